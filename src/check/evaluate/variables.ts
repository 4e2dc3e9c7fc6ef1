// What is known of an input variable beyond the value that it is given.
import type { Expression } from '../hcl/ast';
import { namesCredential, namesCredentialIn, namesPublicValue, soundsSecret } from '../model/names';
import { asPartlySecret, asSecret, isCredential } from '../model/secrecy';
import { type Marks, type Source, type Value, isEmpty, mapEntries, unknown } from '../model/value';

/** The variable, or the attribute at a path in it, as its user will give it. */
export function unset(source: Source, path: readonly string[] = []): Value {
  const marksAt = (steps: readonly string[]): Marks | undefined =>
    namesCredentialIn([source.address, ...steps.slice(0, -1)].join('.'), steps.at(-1) ?? '')
      ? { secrets: [source] }
      : undefined;
  return unknown({ source, ...marksAt(path) }, { address: source.address, type: '', path, marksAt });
}

/** An empty default stands for what the user will give, and a switch may be turned either way. So also within an object. */
export function leftOpen(value: Value, source: Source, path: readonly string[] = []): Value {
  const isSwitch = value.kind === 'literal' && (typeof value.value === 'boolean' || value.value === 0);
  if (isSwitch) return unknown({ source }, { address: source.address, type: '', path });
  if (isEmpty(value)) return unset(source, path);
  if (value.kind !== 'object') return value;
  return mapEntries(value, (entry, name) => (name ? leftOpen(entry.value, source, [...path, name]) : entry.value));
}

export interface Variable {
  readonly name: string;
  readonly type?: Expression;
  /** Declared sensitive or ephemeral. */
  readonly isSensitive: boolean;
}

/** Marks what the declaration says is secret. `written` is the source of a value that has none. */
export function withSecrecy({ name, type, isSensitive }: Variable, value: Value, written: Source): Value {
  const primitive = type?.kind === 'variable' ? type.name : undefined;
  if (primitive === 'bool') return value;
  if (isSensitive && !namesPublicValue(name)) return (soundsSecret(name) ? asSecret : asPartlySecret)(value, written);
  return primitive !== 'number' && namesCredential(name) && isCredential(value, name)
    ? asSecret(value, written)
    : value;
}
