import { Token } from 'cdktf';
import type { Checks } from '../core/checks';
import type { Destination } from '../stores/destination';
import { NOT_BLANK } from '../stores/store';
import { blocksUnder, type Blocks } from '../terraform/blocks';
import { call, entries, get, knownText, object, type Expr, type Term } from '../terraform/expression';
import { shortHash, StackSupport } from '../terraform/stack-support';
import { checkedEntries } from './checked-entries';
import { KINDS, singleField, type Content } from './content';
import {
  BAD_HASH,
  Generator,
  GENERATOR,
  MAX_HASHED_LENGTH,
  type KeyPairSettings,
  type RandomSettings,
} from './generator';
import { bytesBlock, passwordBlock, privateKey, RANDOM, settingsList, TLS, UUID_BYTES, uuidOf } from './random';

/** The props that say what a GeneratedSecret holds, as they were given. */
export type ContentProps = Partial<Record<'generator' | 'fields' | 'fixedFields', unknown>>;

export interface CheckedContent extends Content {
  readonly isSingle: boolean;
  /** Those of `fields`. */
  readonly names: readonly string[];
  /** Every field of the entry. */
  readonly keys: readonly Term[];
  readonly keyPair?: KeyPairSettings;
}

type Settings = RandomSettings | KeyPairSettings;

/** Checks the props, and puts the blocks that generate under the scope of `checks`. */
export function checkedContent(checks: Checks, destination: Destination, props: ContentProps): CheckedContent {
  const isSingle = props.fields === undefined;
  const made = checkedGenerators(checks, destination, props);
  const fixed = checkedFixed(checks, destination, props, made);
  const { scope } = checks;
  const passwords = new Map<string, Expr>();
  const blocksFor = (name: string): Blocks =>
    blocksUnder(scope, (_, block) => ({ id: isSingle ? block : `${block}-${shortHash(name)}` }));
  const password = (name: string): Expr => {
    if (!passwords.has(name)) passwords.set(name, passwordBlock(blocksFor(name), made.get(name) as RandomSettings));
    return passwords.get(name) as Expr;
  };
  const fresh = (name: string, settings: Settings): Expr => {
    const support = StackSupport.of(scope);
    if ('algorithm' in settings) {
      support.useProvider('tls', TLS);
      return privateKey(blocksFor(name), settings.type === 'ssh', settings.algorithm);
    }
    support.useProvider('random', RANDOM);
    if (settings.of !== undefined) return get(password(settings.of), 'bcrypt_hash');
    if (settings.type === 'password') return get(password(name), 'result');
    if (settings.type === 'uuid') return uuidOf(get(bytesBlock(blocksFor(name), UUID_BYTES), 'hex'));
    return get(bytesBlock(blocksFor(name), settings.length), settings.type);
  };
  const keyOf = (name: string): Term => (isSingle ? singleField(destination) : name);
  const each = (value: (name: string, settings: Settings) => Term): Expr =>
    entries([...made].map(([name, settings]) => [keyOf(name), value(name, settings)]));
  const hashes = [...made].flatMap(([name, one]): [Term, Term][] => ('of' in one && one.of ? [[name, one.of]] : []));
  const listed = (settings: Settings): Term[] =>
    'algorithm' in settings
      ? [settings.type, settings.algorithm]
      : [...settingsList(settings), ...(settings.of ? [settings.of] : [])];
  const [only] = [...made.values()] as [Settings];
  const plain = fixed.length > 0 ? entries(fixed) : undefined;
  const all = [each((_, settings) => listed(settings)), plain ?? object({})];
  return {
    fresh: StackSupport.of(scope).local('fresh', each(fresh), scope),
    kinds: each((_, { type }) => KINDS[type]),
    hashes: hashes.length > 0 ? entries(hashes) : undefined,
    fixed: plain,
    isSingle,
    settings: isSingle && !plain ? call('jsonencode', listed(only)) : call('sha256', call('jsonencode', all)),
    names: isSingle ? [] : [...made.keys()],
    keys: [...[...made.keys()].map(keyOf), ...fixed.map(([key]) => key)],
    keyPair: isSingle && 'algorithm' in only ? only : undefined,
  };
}

/** The settings by field. A single value has the name ''. */
function checkedGenerators(checks: Checks, { holdsFields }: Destination, props: ContentProps): Map<string, Settings> {
  const { generator = Generator.password(), fields } = props;
  const { option, field, keyRule = NOT_BLANK } = holdsFields ?? {};
  if (fields === undefined && option && !field) checks.fail('destination', `needs a ${option} for the value.`);
  if (fields !== undefined && field) {
    checks.fail('destination', `has a ${option}, but fields has its own names. Remove one of them.`);
  }
  if (fields !== undefined && props.generator !== undefined) {
    checks.fail('generator', 'and fields exclude each other. Keep one.');
  }
  const given = fields === undefined ? [['', generator] as const] : checkedEntries(checks, 'fields', fields, keyRule);
  const propOf = (name: string): string => (fields === undefined ? 'generator' : `fields['${name}']`);
  const made = new Map<string, Settings>();
  for (const [name, each] of given) {
    if (!GENERATOR.has(each)) {
      checks.fail(
        propOf(name),
        'must be Generator.password(...) or another Generator. Plain text goes into fixedFields.',
      );
    }
    made.set(name, each._settings);
  }
  for (const [name, settings] of made) {
    if (settings.type !== 'bcrypt') continue;
    const hashed = made.get(settings.of ?? '');
    checks.require(propOf(name), hashed?.type === 'password' && hashed.length <= MAX_HASHED_LENGTH, BAD_HASH);
  }
  return made;
}

function checkedFixed(
  checks: Checks,
  { holdsFields }: Destination,
  { fields, fixedFields }: ContentProps,
  made: Map<string, Settings>,
): [Term, Expr][] {
  const isEmpty = !Token.isUnresolved(fixedFields) && JSON.stringify(fixedFields) === '{}';
  if (fixedFields === undefined || isEmpty) return [];
  if (fields === undefined && !holdsFields) {
    checks.fail('fixedFields', 'needs fields in place of generator, so that the generated value has a name too.');
  }
  return checkedEntries(checks, 'fixedFields', fixedFields, holdsFields?.keyRule ?? NOT_BLANK).map(([name, text]) => {
    const prop = `fixedFields['${name}']`;
    const isGenerated = made.has(name) || name === knownText(holdsFields?.field ?? null);
    checks.require(prop, !isGenerated, 'is generated too. Give it another name.');
    return [name, checks.text(prop, text)];
  });
}
