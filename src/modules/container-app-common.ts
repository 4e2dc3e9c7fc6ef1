import { snakeCase } from '../azure/azapi-provider';
import { each, type Declarations } from '../azure/declarations';
import { cleanIdentity } from '../azure/identifiers';
import { ITEMS, KEYS, SECRET_USES, TEXT_RULES, VALUES, type Path } from '../azure/input-rules';
import { IDENTITY, UNKNOWN_SECRET } from '../azure/rules';
import { cleanUrl, cleanVaultId } from '../stores/key-vault/identifiers';
import { SECRET_URL, SECRET_VERSION, VAULT_ID } from '../stores/key-vault/rules';
import { moduleBlocks } from '../terraform/blocks';
import { noted, type Check } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import { call, get, loop, not, object, op, template, when, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { inFile, local, types, variable, type ModuleBlock, type Variable } from './definition';

/** Gathers a recipe's blocks as those of a module. */
export class ModuleDeclarations implements Declarations {
  readonly main: ModuleBlock[] = [];
  readonly blocks = moduleBlocks(this.main);

  local(name: string, value: Term, comment?: string): Expr {
    this.main.push({ header: ['locals'], body: { [name]: comment ? noted(comment, value) : value } });
    return local(name);
  }

  part<T>(name: string, declare: () => T): T {
    const start = this.main.length;
    const result = declare();
    this.main.push(...inFile(`${name}.tf`, this.main.splice(start)));
    return result;
  }

  name(input: string): string {
    return snakeCase(input);
  }

  place(input: string): string {
    return this.name(input);
  }
}

export const TEXT_MAP = types.map(types.string);

export const isNull = (value: Term): Expr => op(value, '==', null);

/** A condition on a variable that may be null. */
export const unlessNull = (value: Term, condition: Term): Expr => when(isNull(value), true, condition);

/** A validation that names the entries that break it, and shows no value. */
export function refuse(offenders: Term, message: string): Check {
  // Terraform would withhold the whole message if a value that was only tested is sensitive.
  const names = call('nonsensitive', call('join', ', ', offenders));
  return { condition: op(call('length', offenders), '==', 0), message: template(`${message} Found: `, names, '.') };
}

const STEPS = [KEYS, VALUES, ITEMS];

/** Demands `test` of every text at `path`. */
export function demand(path: Path, test: (text: Expr) => Expr, message: string): Check {
  const [input, ...steps] = path;
  const root = variable(snakeCase(input));
  const whole = `${placeOf(path)} ${message}`;
  const walk = (value: Expr, rest: readonly string[], keys: Expr[]): Expr => {
    const [step = '', ...after] = rest;
    if (!STEPS.includes(step)) return walk(get(value, snakeCase(step)), after, keys);
    const isLast = !after.some((next) => STEPS.includes(next));
    const variables = isLast ? 'key, value' : keys.length === 0 ? 'name, entry' : 'position, item';
    return loop(variables, value, (key, item) => {
      if (!isLast) return { value: walk(item, after, [...keys, key]) };
      const text = step === KEYS ? key : get(item, ...after.map(snakeCase));
      return { value: template(...keys.flatMap((outer) => [outer, '.']), key), filter: not(test(text)) };
    });
  };
  const depth = steps.filter((step) => STEPS.includes(step)).length;
  if (depth === 0) return { condition: unlessNull(root, test(get(root, ...steps))), message: whole };
  const offenders = depth > 1 ? call('flatten', walk(root, steps, [])) : walk(root, steps, []);
  return refuse(STEPS.includes(steps[0] as string) ? offenders : when(isNull(root), [], offenders), whole);
}

export const demandRule = (path: Path, rule: Rule): Check =>
  demand(path, (text) => ruleCondition(rule, text), rule.message);

function placeOf([input, ...steps]: Path): string {
  const words = steps.map((step) => (step === KEYS ? '' : step === VALUES || step === ITEMS ? '[*]' : `.${step}`));
  return snakeCase(`${steps.includes(KEYS) ? 'each key of ' : ''}${input}${words.join('')}`);
}

export function mustBeAmong(path: Path, names: Term, message: string): Check {
  return demand(path, (name) => call('contains', names, name), message);
}

export function optionalRule(name: string, rule: Rule): Check {
  const condition = unlessNull(variable(name), ruleCondition(rule, variable(name)));
  return { condition, message: `${name} ${rule.message}` };
}

export const SECRET_NAMES = call('keys', variable('secrets'));

/** A map by the name of a secret, for what single secrets have of their own. */
export function perSecretVariable(name: string, description: string, rule: Rule): Variable {
  const validations = [mustBeAmong([name, KEYS], SECRET_NAMES, UNKNOWN_SECRET), demandRule([name, VALUES], rule)];
  return { description, type: TEXT_MAP, default: object({}), validations };
}

export const SECRETS: Variable = {
  description:
    'The URL of each Key Vault secret, by the name that the secret has on the app. ' +
    'A URL without a version follows the latest one.',
  type: TEXT_MAP,
  validations: SECRET_URL.map((rule) => demandRule(['secrets', VALUES], rule)),
};

export const SECRET_VAULT_IDS = perSecretVariable(
  'secret_vault_ids',
  'Another vault for single secrets, by name.',
  VAULT_ID,
);

export const WIRING_VARIABLES: Record<string, Variable> = {
  secrets: SECRETS,
  secret_versions: {
    description:
      'The version to pin, by the name of a secret. When one changes, the app gets a new revision. ' +
      'Take it from a generated secret, or from the module key-vault-versions.',
    type: TEXT_MAP,
    default: object({}),
    validations: [demandRule(['secret_versions', VALUES], SECRET_VERSION)],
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
    ...TEXT_RULES.map(([path, rule]): [Path, Check] => [path, demandRule(path, rule)]),
    ...SECRET_USES.map((path): [Path, Check] => [path, mustBeAmong(path, usableSecrets, UNKNOWN_SECRET)]),
  ];
  return Object.fromEntries(
    Object.entries(variables).map(([name, definition]) => {
      const own = shared.filter(([[input]]) => snakeCase(input) === name).map(([, check]) => check);
      return [name, { ...definition, validations: [...own, ...(definition.validations ?? []), ...(more[name] ?? [])] }];
    }),
  );
}

/** Refuses those of `names` that have no entry in the variable `overrides`, unless there is a shared value. */
export function needsShared(isShared: Term, names: Term, overrides: string, message: string): Check {
  return refuse(when(isShared, [], call('setsubtract', names, call('keys', variable(overrides)))), message);
}

/**
 * A clean value for each of `names`. Unlike `lookup`, `merge` keeps one unknown value from hiding the others. A null
 * becomes text, or a function's error would come before the validation that explains it.
 */
function bySecret(to: Declarations, names: Term, shared: Term, overrides: string, clean: (id: Expr) => Expr): Expr {
  const fallback = each('name', names, (key) => ({ key, value: when(isNull(shared), '', shared) }));
  const given = to.local(`given_${overrides}`, call('merge', fallback, variable(overrides)));
  return each('name, id', given, (key, id) => ({ key, value: clean(id) }));
}

export function declareUrls(to: Declarations, name = 'urls'): Expr {
  const urls = each('name, url', variable('secrets'), (key, url) => ({ key, value: cleanUrl(url) }));
  return to.local(name, urls, 'As Azure writes them: the host in lower case, no doubled or trailing slash.');
}

export function declareIdentities(to: Declarations, names: Term, identity: Term): Expr {
  const identities = bySecret(to, names, identity, 'secret_identities', cleanIdentity);
  return to.local('identities', identities, 'Azure hands out IDs in any case, and azurerm takes only one.');
}

export function declareVaultIds(to: Declarations, names: Term): Expr {
  return to.local('vault_ids', bySecret(to, names, variable('vault_id'), 'secret_vault_ids', cleanVaultId));
}
