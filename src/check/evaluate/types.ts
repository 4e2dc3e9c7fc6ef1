import type { Expression } from '../hcl/ast';
import { type Entry, type Value, NULL, UNKNOWN, isNull, list, literal, mapEntries, mapping } from '../model/value';
import { toSet } from './functions';
import type { Run } from './run';

/** Converts a value to a variable's type, as far as rules can tell: sets, and the defaults of optional attributes. */
export function conform(value: Value, type: Expression, run: Run, evaluate: (expression: Expression) => Value): Value {
  run.spend(1);
  if (type.kind === 'variable' && type.name === 'string' && value.kind === 'literal' && !isNull(value)) {
    return literal(String(value.value), value.marks);
  }
  // A switch is no credential, whatever its name.
  if (type.kind === 'variable' && type.name === 'bool' && value.kind === 'unknown') return UNKNOWN;
  const [inner] = type.kind === 'call' ? type.args : [];
  if (type.kind !== 'call' || !inner) return value;
  const convert = (item: Value, to: Expression = inner): Value => conform(item, to, run, evaluate);

  if (type.name === 'optional') return convert(isNull(value) && type.args[1] ? evaluate(type.args[1]) : value);
  if ((type.name === 'list' || type.name === 'set') && value.kind === 'list') {
    const items = list(
      value.items.map((item) => convert(item)),
      value.open,
    );
    return type.name === 'set' ? toSet(items, run) : items;
  }
  if (type.name === 'set' && value.kind === 'unknown') return toSet(value, run);
  if (value.kind !== 'object') return value;
  if (type.name === 'map') return mapEntries(value, (entry) => convert(entry.value));
  if (type.name !== 'object' || inner.kind !== 'object') return value;

  const fields = new Map<string, Entry>();
  const loose = [...value.loose];
  for (const { key, value: memberType } of inner.members) {
    if (key.kind !== 'literal') continue;
    const name = String(key.value);
    const given = value.fields.get(name);
    const entry = { ...given, key: literal(name), value: convert(given?.value ?? NULL, memberType) };
    if (given || value.loose.length === 0) fields.set(name, entry);
    else loose.push(entry);
  }
  return mapping(fields, loose, value.at);
}
