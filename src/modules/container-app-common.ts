import { snakeCase } from '../azure/azapi-provider';
import { each, type Declarations } from '../azure/declarations';
import { cleanIdentity } from '../azure/identifiers';
import { ITEMS, KEYS, SECRET_USES, TEXT_RULES, VALUES, type Path } from '../azure/input-rules';
import { IDENTITY, SECRET_URL, UNKNOWN_SECRET } from '../azure/rules';
import { cleanUrl } from '../stores/key-vault/identifiers';
import { moduleBlocks } from '../terraform/blocks';
import { noted, type Block, type Check } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import { call, every, get, object, op, when, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { local, types, validateEach, variable, type Variable } from './definition';

/** Gathers a recipe's blocks as a module's main.tf. */
export class ModuleDeclarations implements Declarations {
  readonly main: Block[] = [];
  readonly blocks = moduleBlocks(this.main);

  local(name: string, value: Term, comment?: string): Expr {
    const before = this.main.at(-1)?.header[0] === 'locals' ? this.main.pop()?.body : {};
    this.main.push({ header: ['locals'], body: { ...before, [name]: comment ? noted(comment, value) : value } });
    return local(name);
  }

  place(input: string): string {
    return snakeCase(input);
  }
}

export const TEXT_MAP = types.map(types.string);

export const isNull = (value: Term): Expr => op(value, '==', null);

/** A condition on a variable that may be null. */
export const unlessNull = (value: Term, condition: Term): Expr => when(isNull(value), true, condition);

/** Whether `test` holds for every text at `path`. */
function everyAt([input, ...steps]: Path, test: (text: Expr) => Expr): Expr {
  const walk = (value: Expr, [step, ...rest]: readonly string[], depth: number): Expr => {
    if (step === undefined) return test(value);
    if (step === KEYS) return every('key', call('keys', value), test);
    if (step !== VALUES && step !== ITEMS) return walk(get(value, snakeCase(step)), rest, depth);
    return every(depth === 0 ? 'entry' : 'text', value, (item) => walk(item, rest, depth + 1));
  };
  const root = variable(snakeCase(input));
  const isObject = ![KEYS, VALUES, ITEMS].includes(steps[0] as string);
  return isObject ? unlessNull(root, walk(root, steps, 0)) : walk(root, steps, 0);
}

function placeOf([input, ...steps]: Path): string {
  const words = steps.map((step) => (step === KEYS ? '' : step === VALUES || step === ITEMS ? '[*]' : `.${step}`));
  return snakeCase(`${steps.includes(KEYS) ? 'each key of ' : ''}${input}${words.join('')}`);
}

export function mustBeAmong(path: Path, names: Term, message: string): Check {
  return { condition: everyAt(path, (name) => call('contains', names, name)), message: `${placeOf(path)} ${message}` };
}

export function optionalRule(name: string, rule: Rule): Check {
  const condition = unlessNull(variable(name), ruleCondition(rule, variable(name)));
  return { condition, message: `${name} ${rule.message}` };
}

export const SECRET_NAMES = call('keys', variable('secrets'));

/** A map by the name of a secret, for what single secrets have of their own. */
export function perSecretVariable(name: string, description: string, rule: Rule): Variable {
  const validations = [
    mustBeAmong([name, KEYS], SECRET_NAMES, UNKNOWN_SECRET),
    validateEach(`${name}[*]`, 'id', variable(name), rule),
  ];
  return { description, type: TEXT_MAP, default: object({}), validations };
}

export const WIRING_VARIABLES: Record<string, Variable> = {
  secrets: {
    description:
      'The URL of each Key Vault secret, by the name that the secret has on the app. ' +
      'A URL without a version follows the latest one.',
    type: TEXT_MAP,
    validations: SECRET_URL.map((rule) => validateEach('secrets[*]', 'url', variable('secrets'), rule)),
  },
  identity: {
    description: 'The resource ID of the user-assigned identity that reads the secrets, or System.',
    type: types.string,
    default: null,
    validations: [optionalRule('identity', IDENTITY)],
  },
  secret_identities: perSecretVariable('secret_identities', 'Another identity for single secrets, by name.', IDENTITY),
  env: {
    description: 'The secret for each environment variable, by container or init container.',
    type: types.map(TEXT_MAP),
    default: object({}),
  },
  registries: {
    description: "Logins to private registries, by the registry's host. password_secret names a secret.",
    type: types.map(types.object({ username: types.string, password_secret: types.string })),
    default: object({}),
  },
  scale_rules: {
    description: 'The secret for each trigger parameter, by the name of a scale rule that the app has.',
    type: types.map(TEXT_MAP),
    default: object({}),
  },
};

/** Gives the variables the rules that the constructs apply, and then `more`. Consumers may name `usableSecrets`. */
export function withRules(
  variables: Record<string, Variable>,
  usableSecrets: Term,
  more: Record<string, readonly Check[]>,
): Record<string, Variable> {
  const shared = [
    ...TEXT_RULES.map(([path, rule]): [Path, Check] => [
      path,
      { condition: everyAt(path, (text) => ruleCondition(rule, text)), message: `${placeOf(path)} ${rule.message}` },
    ]),
    ...SECRET_USES.map((path): [Path, Check] => [path, mustBeAmong(path, usableSecrets, UNKNOWN_SECRET)]),
  ];
  return Object.fromEntries(
    Object.entries(variables).map(([name, definition]) => {
      const own = shared.filter(([[input]]) => snakeCase(input) === name).map(([, check]) => check);
      return [name, { ...definition, validations: [...own, ...(definition.validations ?? []), ...(more[name] ?? [])] }];
    }),
  );
}

/** Whether each of `names` has an entry in the variable `overrides`, and so needs no shared value. */
export function allOverridden(names: Term, overrides: string): Expr {
  return op(call('length', call('setsubtract', names, call('keys', variable(overrides)))), '==', 0);
}

/**
 * A clean value for each of `names`. Unlike `lookup`, `merge` keeps one unknown value from hiding the others. A null
 * becomes text, or a function's error would come before the validation that explains it.
 */
export function bySecret(
  to: Declarations,
  names: Term,
  shared: Term,
  overrides: string,
  clean: (id: Expr) => Expr,
): Expr {
  const fallback = each('name', names, (key) => ({ key, value: when(isNull(shared), '', shared) }));
  const given = to.local(`given_${overrides}`, call('merge', fallback, variable(overrides)));
  return each('name, id', given, (key, id) => ({ key, value: clean(id) }));
}

export function declareReferences(to: Declarations, identity: Term): { urls: Expr; identities: Expr } {
  const urls = each('name, url', variable('secrets'), (key, url) => ({ key, value: cleanUrl(url) }));
  return {
    urls: to.local('urls', urls, 'As Azure writes them: the host in lower case, no doubled or trailing slash.'),
    identities: to.local(
      'identities',
      bySecret(to, SECRET_NAMES, identity, 'secret_identities', cleanIdentity),
      'Azure hands out IDs in any case, and azurerm takes only one.',
    ),
  };
}
