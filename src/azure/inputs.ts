import { Token } from 'cdktf';
import type { Checks } from '../core/checks';
import { sourceOf } from '../core/source';
import { cleanVaultId } from '../stores/key-vault/identifiers';
import { REFERENCE } from '../stores/key-vault/key-vault-reference';
import { VAULT_ID } from '../stores/key-vault/rules';
import { call, knownText, not, op, type Expr } from '../terraform/expression';
import { cleanIdentity, SYSTEM } from './identifiers';
import { EXCEPTED_SECRETS, ITEMS, KEYS, SECRET_USES, TEXT_RULES, VALUES, type Path } from './input-rules';
import { NESTED_PROPS } from './prop-names';
import type { ContainerAppWiring } from './props';
import { IDENTITY, NO_IDENTITY, NO_VAULT_ID, TWO_IDENTITIES, UNKNOWN_SECRET } from './rules';

/** A checked and cleaned entry of `secrets`. */
export interface Secret {
  readonly name: string;
  /** Without a version that was given apart from it. */
  readonly url: Expr;
  /** With that version. */
  readonly pinnedUrl?: Expr;
  readonly rollOut: boolean;
  /** Whether `asGiven` has the vault's name for the secret. */
  readonly hasOwnName: boolean;
  /** Undefined for the new identity, whose ID does not exist yet. */
  readonly identity?: Expr;
  readonly vaultId?: Expr;
  /** The identity, the vault and the vault's secret in the user's own words, which no change to this library alters. */
  readonly asGiven: readonly [identity: string, vault: string, secret: string];
}

const OPTIONAL_FIELDS = ['files', 'except', 'prefix'];

/** Each value at `path` with the name of its place. Refuses what is not written out in the expected shape. */
function valuesAt(checks: Checks, props: object, [input, ...steps]: Path): [place: string, value: unknown][] {
  const walk = (place: string, value: unknown, [step, ...rest]: readonly string[]): [string, unknown][] => {
    if (step === undefined) return [[place, value]];
    const isList = step === ITEMS;
    if (typeof value !== 'object' || value === null || Array.isArray(value) !== isList || Token.isUnresolved(value)) {
      checks.fail(place, `must be ${isList ? 'a list' : 'an object'} that is written out. Its texts may be tokens.`);
    }
    const fields = value as Record<string, unknown>;
    if (![KEYS, VALUES, ITEMS].includes(step)) {
      return fields[step] === undefined && OPTIONAL_FIELDS.includes(step)
        ? []
        : walk(`${place}.${step}`, fields[step], rest);
    }
    return Object.entries(fields).flatMap(([key, item]) => {
      const inner = isList ? `${place}[${key}]` : `${place}['${key}']`;
      return step === KEYS ? [[`the key of ${inner}`, key]] : walk(inner, item, rest);
    });
  };
  const value = (props as Record<string, unknown>)[input];
  return value === undefined ? [] : walk(input, value, steps);
}

/** Whether `name` is one of `names`: a boolean where synth can tell. */
export function isAmong(name: string, names: readonly string[]): Expr | boolean {
  if (names.includes(name)) return true;
  return names.length > 0 && [name, ...names].some(Token.isUnresolved) && call('contains', names, name);
}

export function isNotAmong(name: string, names: readonly string[]): Expr | boolean {
  const found = isAmong(name, names);
  return typeof found === 'boolean' ? !found : not(found);
}

/** Synth decides what to do for the System identity, so a token must not turn out to be it. */
export function refuseHiddenSystem(checks: Checks, identities: readonly Expr[]): void {
  for (const identity of new Set(identities)) {
    if (knownText(identity) !== undefined) continue;
    checks.require('identity', op(identity, '!=', SYSTEM), "is a token for 'System'. Write 'System' out.");
  }
}

/** Checks the props that both constructs have. Consumers may also name one of `otherSecrets`. */
export function checkedSecrets(checks: Checks, props: ContainerAppWiring, otherSecrets: readonly string[]): Secret[] {
  checks.dependsOn(props.dependsOn);
  checks.flag('checkExistence', props.checkExistence);
  checks.flag('followVersions', props.followVersions);
  checkNestedProps(checks, props);
  for (const [path, rule] of TEXT_RULES) {
    for (const [place, value] of valuesAt(checks, props, path)) checks.text(place, value, rule);
  }
  const names = Object.keys(props.secrets ?? {});
  for (const path of [...SECRET_USES, EXCEPTED_SECRETS]) {
    const known = path === EXCEPTED_SECRETS ? names : [...names, ...otherSecrets];
    for (const [place, value] of valuesAt(checks, props, path)) {
      if (typeof value !== 'string') checks.fail(place, UNKNOWN_SECRET);
      checks.require(place, isAmong(value, known), UNKNOWN_SECRET);
    }
  }

  const identity = (place: string, value?: string): Expr | undefined =>
    value === undefined ? undefined : cleanIdentity(checks.text(place, value, IDENTITY));
  const vaultId = (place: string, value?: string): Expr | undefined =>
    value === undefined ? undefined : cleanVaultId(checks.text(place, value, VAULT_ID));
  checks.require('identity', props.identity === undefined || !props.newIdentity, TWO_IDENTITIES);
  const shared = { identity: identity('identity', props.identity), vaultId: vaultId('vaultId', props.vaultId) };

  const hasIdentity = shared.identity !== undefined || props.newIdentity !== undefined;
  if (selects(props)) {
    checks.require('identity', hasIdentity, `${NO_IDENTITY} Found: envFrom.`);
    checks.require('vaultId', shared.vaultId !== undefined, `${NO_VAULT_ID} Found: envFrom.`);
  }

  return Object.entries(props.secrets ?? {}).map(([name, reference]): Secret => {
    const place = `secrets['${name}']`;
    const urls = checkedUrls(checks, place, reference);
    const { _place: at, _options: own } = reference;
    const inVault = at.name ?? /\/secrets\/+([^/]+)/i.exec((at as { url: string }).url)?.[1];
    checks.require('identity', hasIdentity || own.identity !== undefined, `${NO_IDENTITY} Found: ${name}.`);
    return {
      name,
      ...urls,
      rollOut: checks.flag(`${place}.rollOut`, own.rollOut),
      identity: identity(`${place}.identity`, own.identity) ?? shared.identity,
      vaultId: vaultId(`${place}.vaultId`, own.vaultId) ?? shared.vaultId,
      hasOwnName: inVault !== undefined,
      // A URL that is one token differs between pinned and not, so the name on the app stands in for it.
      asGiven: [
        own.identity ?? props.identity ?? '',
        own.vaultId ?? props.vaultId ?? '',
        inVault ?? `app secret ${name}`,
      ],
    };
  });
}

export function selects({ envFrom = {} }: ContainerAppWiring): boolean {
  return Object.keys(envFrom).length > 0;
}

function checkNestedProps(checks: Checks, props: ContainerAppWiring): void {
  for (const [path, names] of NESTED_PROPS) {
    for (const [place, value] of valuesAt(checks, props, path)) checks.props(value, names, place);
  }
  if (!props.newIdentity) return;
  checks.text('newIdentity.resourceGroupName', props.newIdentity.resourceGroupName);
  checks.text('newIdentity.location', props.newIdentity.location);
}

function checkedUrls(checks: Checks, place: string, reference: unknown): Pick<Secret, 'url' | 'pinnedUrl'> {
  if (!REFERENCE.has(reference)) {
    const why = sourceOf(reference) ? ' A SecretValue would be stored in state: put it in a vault first.' : '';
    checks.fail(place, `must be a KeyVaultReference. Use KeyVaultReference.fromUrl or fromVault.${why}`);
  }
  return reference._urls(checks, place);
}
