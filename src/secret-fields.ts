import { Token } from 'cdktf';
import { NOT_A_SECRET_VALUE } from './core/delivery';
import { lineOf, printable } from './core/description';
import { dotenvFields, except, jsonFields, oneField, only, prefixed, renamed } from './core/fields';
import { Call } from './core/options';
import { attachFields, fieldsOf, sourceOf, type SecretSource } from './core/source';
import { isMap } from './core/tree';
import { SecretValue } from './secret-value';
import { sopsDocument, type SopsFileOptions } from './stores/sops/source';
import { NOT_BLANK } from './stores/store';
import { vaultDocument, type VaultEntryOptions } from './stores/vault/source';
import type { Expr } from './terraform/expression';

const MISUSE =
  'SecretFields are not text: Terraform reads them when it applies. Pass them to a prop that takes them, such as ' +
  'dataFrom, or take one SecretValue with field(name).';

/**
 * Named secrets whose names are known only when Terraform runs, such as all fields of a Vault entry. A number or boolean
 * arrives as its text, an object or list as JSON.
 */
export class SecretFields {
  /** All fields of a secret in Vault's KV engine. A field that is added or removed lands with the next apply. */
  static vault(options: VaultEntryOptions): SecretFields {
    return new SecretFields(jsonFields(vaultDocument('SecretFields.vault', options)));
  }

  /** The top-level fields of a file that SOPS has encrypted. A change to the file lands with the next apply. */
  static sops(path: string, options?: SopsFileOptions): SecretFields {
    return new SecretFields(jsonFields(sopsDocument('SecretFields.sops', path, options)));
  }

  /** The members of a JSON object. */
  static fromJson(document: SecretValue): SecretFields {
    return new SecretFields(jsonFields(documentOf('fromJson', document)));
  }

  /** The variables of a .env file. A line that parsers read in different ways fails the plan. */
  static fromDotenv(document: SecretValue): SecretFields {
    return new SecretFields(dotenvFields(documentOf('fromDotenv', document)));
  }

  /** Where the fields live, and what is done to their names. It never holds a value. */
  readonly description: string;

  /** `mayHave` is false for a name that `prefixed` or `renamed` has ruled out. */
  private constructor(
    source: SecretSource,
    private readonly mayHave: (name: string) => boolean = () => true,
  ) {
    attachFields(this, source);
    this.description = printable(lineOf(source.describe()));
  }

  /** These fields alone. One that is missing fails the plan. */
  only(...names: string[]): SecretFields {
    return new SecretFields(only(this.source(), checkedNames('only', names)), this.mayHave);
  }

  /** All but these fields, which need not exist. */
  except(...names: string[]): SecretFields {
    const checked = checkedNames('except', names);
    const stale = names.find((name) => !Token.isUnresolved(name) && !this.mayHave(name));
    if (stale !== undefined) {
      argumentsOf('except').fail(
        `'${stale}'`,
        'names no field after prefixed or renamed. Call except first, or give the new name.',
      );
    }
    return new SecretFields(except(this.source(), checked), this.mayHave);
  }

  /** With `prefix` before each name. */
  prefixed(prefix: string): SecretFields {
    const mayHave = (name: string): boolean =>
      Token.isUnresolved(prefix) || (name.startsWith(prefix) && this.mayHave(name.slice(prefix.length)));
    return new SecretFields(prefixed(this.source(), argumentsOf('prefixed').text('prefix', prefix)), mayHave);
  }

  /** With new names for some fields: `{ oldName: 'NEW_NAME' }`. One that is missing fails the plan. */
  renamed(names: Record<string, string>): SecretFields {
    const call = argumentsOf('renamed');
    if (!isMap(names)) call.fail('names', "must be an object, such as { oldName: 'NEW_NAME' }.");
    const pairs = Object.entries(names).sort(([a], [b]) => (a < b ? -1 : 1));
    checkedNames('renamed', pairs.flat());
    if (pairs.flat().some((name) => Token.isUnresolved(name))) call.fail('each name', 'must be known at synth.');
    const twice = pairs.find(([, to], position) => pairs.findIndex(([, other]) => other === to) < position);
    if (twice) call.fail('names', `gives two fields the name '${twice[1]}'. Give each its own.`);
    const mayHave = (name: string): boolean =>
      pairs.some(([, to]) => to === name) || (!pairs.some(([from]) => from === name) && this.mayHave(name));
    return new SecretFields(renamed(this.source(), pairs), mayHave);
  }

  /** One of the fields. If it is missing, the plan fails. */
  field(name: string): SecretValue {
    return SecretValue._of(oneField(this.source(), argumentsOf('field').text('name', name, NOT_BLANK)));
  }

  /** Always throws. */
  toString(): string {
    throw new Error(MISUSE);
  }

  /** Always throws. */
  toJSON(): string {
    throw new Error(MISUSE);
  }

  /** CDKTF calls this on a prop of any other resource, which it would otherwise render as an object. */
  private resolve(): never {
    throw new Error(MISUSE);
  }

  private source(): SecretSource {
    return fieldsOf(this) as SecretSource;
  }
}

function argumentsOf(method: string): Call {
  return new Call(`SecretFields.${method}`);
}

function documentOf(method: string, document: unknown): SecretSource {
  return sourceOf(document) ?? argumentsOf(method).fail('the document', NOT_A_SECRET_VALUE);
}

function checkedNames(method: string, names: readonly unknown[]): Expr[] {
  const call = argumentsOf(method);
  if (names.length === 0) call.fail('the list of names', 'must not be empty.');
  return names.map((name) => call.text('each name', name));
}
