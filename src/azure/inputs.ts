import { Token } from 'cdktf';
import type { Checks } from '../core/checks';
import { sourceOf } from '../core/source';
import { cleanUrl, cleanVaultId } from '../stores/key-vault/identifiers';
import { VAULT_ID } from '../stores/key-vault/rules';
import { call, expr, knownText, not, op, template, type Expr } from '../terraform/expression';
import { cleanIdentity, SYSTEM } from './identifiers';
import { EXCEPTED_SECRETS, ITEMS, KEYS, SECRET_USES, TEXT_RULES, VALUES, type Path } from './input-rules';
import { REFERENCE } from '../stores/key-vault/key-vault-reference';
import type { ContainerAppWiring } from './props';
import { IDENTITY, NO_IDENTITY, SECRET_URL, TWO_IDENTITIES, UNKNOWN_SECRET } from './rules';

/** A checked and cleaned entry of `secrets`. */
export interface Secret {
  readonly name: string;
  readonly url: Expr;
  /** Undefined for the new identity, whose ID does not exist yet. */
  readonly identity?: Expr;
  readonly vaultId?: Expr;
  /** The identity, the vault and the vault's secret in the user's own words, which no change to this library alters. */
  readonly asGiven: readonly [identity: string, vault: string, secret: string];
}

const OPTIONAL_FIELDS = ['files', 'except'];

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
export function refuseHiddenSystem(checks: Checks, secrets: readonly Secret[]): void {
  for (const identity of new Set(secrets.flatMap((secret) => secret.identity ?? []))) {
    if (knownText(identity) !== undefined) continue;
    checks.require('identity', op(identity, '!=', SYSTEM), "is a token for 'System'. Write 'System' out.");
  }
}

/** Checks the props that both constructs have. Consumers may also name one of `otherSecrets`. */
export function checkedSecrets(checks: Checks, props: ContainerAppWiring, otherSecrets: readonly string[]): Secret[] {
  if (props.secrets === undefined) checks.fail('secrets', 'is required.');
  checks.dependsOn(props.dependsOn);
  checks.flag('checkExistence', props.checkExistence);
  for (const [path, rule] of TEXT_RULES) {
    for (const [place, value] of valuesAt(checks, props, path)) checks.text(place, value, rule);
  }
  const names = Object.keys(props.secrets);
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

  return Object.entries(props.secrets).map(([name, reference]) => {
    const place = `secrets['${name}']`;
    const url = checkedUrl(checks, place, reference);
    const { _place: at, _options: own } = reference;
    const secret: Secret = {
      name,
      url,
      identity: identity(`${place}.identity`, own.identity) ?? shared.identity,
      vaultId: vaultId(`${place}.vaultId`, own.vaultId) ?? shared.vaultId,
      asGiven: [
        own.identity ?? props.identity ?? '',
        own.vaultId ?? props.vaultId ?? '',
        // A URL that is one token differs between pinned and not, so the name on the app stands in for it.
        'url' in at ? (/\/secrets\/+([^/]+)/i.exec(at.url)?.[1] ?? `app secret ${name}`) : at.name,
      ],
    };
    checks.require('identity', secret.identity !== undefined || props.newIdentity !== undefined, NO_IDENTITY);
    return secret;
  });
}

function checkedUrl(checks: Checks, place: string, reference: unknown): Expr {
  if (!REFERENCE.has(reference)) {
    const why = sourceOf(reference) ? ' A SecretValue would be stored in state: put it in a vault first.' : '';
    checks.fail(place, `must be a KeyVaultReference. Use KeyVaultReference.fromUrl or fromVault.${why}`);
  }
  const at = reference._place;
  for (const [option, value] of Object.entries(reference._options)) {
    const isKnown = value === undefined || ['identity', 'vaultId', 'rollOut'].includes(option);
    const fix = 'To pin a version, put it in the URL or give fromVault the option version.';
    checks.require(`${place}.${option}`, isKnown, `is not an option of this reference. ${fix}`);
  }
  if ('url' in at) return cleanUrl(checks.text(place, at.url, ...SECRET_URL));
  const parts = [checks.text(`${place}.vault`, at.vault), expr('/secrets/'), checks.text(`${place}.name`, at.name)];
  if (at.version !== undefined) {
    const version = checks.text(`${place}.version`, at.version);
    checks.require(`${place}.version`, knownText(version) !== '', 'is empty. Leave it out to follow the latest.');
    parts.push(expr('/'), version);
  }
  const url = template(...parts);
  for (const rule of SECRET_URL) checks.rule(place, url, rule);
  return cleanUrl(url);
}
