import { secretNameOf } from '../stores/key-vault/identifiers';
import { ruleCondition } from '../terraform/conditions';
import {
  and,
  call,
  entries,
  every,
  get,
  not,
  object,
  op,
  spreadCall,
  template,
  type Expr,
} from '../terraform/expression';
import { anyIn, declare, declareGuards, each, flatEach, isEmpty, NONE, type Declarations } from './declarations';
import { APP_SECRET_NAME, VARIABLE_NAME } from './rules';

export interface SelectionInput {
  /** By container, a list of `{ prefix, tags, except }`. */
  readonly envFrom: Expr;
  readonly vaultId: Expr;
  /** What the user has named, which wins. */
  readonly urls: Expr;
  readonly env: Expr;
}

/** What the selectors add to the secrets and variables that the user has named. */
export interface Selection {
  readonly urls: Expr;
  readonly env: Expr;
  /** What must come before any write. */
  readonly guards: readonly Expr[];
}

export const NO_SELECTION: Selection = { urls: NONE, env: NONE, guards: [] };

/** Picks secrets from a vault's list of names and tags. */
export function declareSelection(to: Declarations, { envFrom, vaultId, urls, env }: SelectionInput): Selection {
  if (isEmpty(envFrom)) return NO_SELECTION;
  const wanted = anyIn(envFrom);
  const vault = declare(to, {
    mode: 'data',
    type: 'azurerm_key_vault_secrets',
    name: 'vault',
    comment: 'Lists names and tags. No value is read.',
    when: wanted,
    body: { key_vault_id: vaultId },
  }).value;
  const matches = to.local(
    'matches',
    each('container, selectors', envFrom, (key, selectors) => ({
      key,
      value: each('selector', selectors, (selector) => ({ value: matching(get(vault, 'secrets'), selector) })),
    })),
    'For each selector, its secrets by the name of their variable.',
  );
  const bound = to.local(
    'selected_variables',
    each('container, found', matches, (container, found) => ({
      key: container,
      value: each('variable, secret', spreadCall('merge', found), (key, value) => ({
        key,
        value,
        filter: not(call('contains', call('keys', call('try', get(env, container), NONE)), key)),
      })),
    })),
    'A later selector wins over an earlier one, and env over both.',
  );
  const picked = to.local(
    'selected',
    call(
      'distinct',
      flatEach('found', bound, (found) => call('values', found)),
    ),
  );
  const single = each('secret', picked, (secret) => ({ value: entries([[get(secret, 'name'), get(secret, 'url')]]) }));
  const selected = to.local(
    'selected_urls',
    each('name, url', spreadCall('merge', single), (key, value) => ({
      key,
      value,
      filter: not(call('contains', call('keys', urls), key)),
    })),
  );
  return {
    urls: selected,
    env: to.local(
      'selected_env',
      each('container, found', bound, (key, found) => ({
        key,
        value: each('variable, secret', found, (variable, secret) => ({ key: variable, value: get(secret, 'name') })),
      })),
    ),
    guards: declareSelectionGuards(to, wanted, { matches, bound, picked, all: call('merge', selected, urls) }),
  };
}

function matching(secrets: Expr, selector: Expr): Expr {
  const prefix = get(selector, 'prefix');
  return each('secret', secrets, (secret) => {
    const name = get(secret, 'name');
    return {
      key: call('replace', call('substr', name, call('length', prefix), -1), '-', '_'),
      value: object({ name: call('lower', call('replace', name, '/-+/', '-')), url: get(secret, 'id') }),
      filter: and(
        get(secret, 'enabled'),
        call('startswith', call('lower', name), call('lower', prefix)),
        every('other', get(selector, 'except'), (other) => op(call('lower', other), '!=', call('lower', name))),
        every('tag, text', get(selector, 'tags'), (tag, text) =>
          op(call('try', get(secret, 'tags', tag), null), '==', text),
        ),
      ),
    };
  });
}

function declareSelectionGuards(
  to: Declarations,
  wanted: boolean | Expr,
  { matches, bound, picked, all }: Record<'matches' | 'bound' | 'picked' | 'all', Expr>,
): readonly Expr[] {
  const inVault = (secret: Expr): Expr => call('basename', get(secret, 'url'));
  const place = (url: Expr): Expr[] => [get(call('split', '/', url), 2), secretNameOf(url)];
  const guards = [
    {
      name: 'empty_selectors',
      message: 'has a selector that matches no enabled secret of the vault. Correct its prefix or tags.',
      offenders: flatEach('container, found', matches, (container, found) =>
        each('position, secrets', found, (position, secrets) => ({
          value: template(container, '[', position, ']'),
          filter: op(call('length', secrets), '==', 0),
        })),
      ),
    },
    {
      name: 'selected_with_bad_names',
      message:
        'selects a secret that gives no valid name for a variable or for a secret of the app. ' +
        'Rename it, or bind it in secrets and env.',
      offenders: flatEach('found', bound, (found) =>
        each('variable, secret', found, (variable, secret) => ({
          value: inVault(secret),
          filter: not(and(ruleCondition(VARIABLE_NAME, variable), ruleCondition(APP_SECRET_NAME, get(secret, 'name')))),
        })),
      ),
    },
    {
      name: 'selected_with_taken_names',
      message: 'selects a secret whose name on the app is that of another secret. Rename one of the two.',
      offenders: each('secret', picked, (secret) => ({
        value: inVault(secret),
        filter: op(place(get(all, get(secret, 'name'))), '!=', place(get(secret, 'url'))),
      })),
    },
  ];
  const ofEnvFrom = guards.map((guard) => ({ ...guard, input: 'envFrom' }));
  return declareGuards(to, 'selection_guards', ofEnvFrom, { when: wanted }).address;
}

/** The variables that the user has named, and the selected ones. */
export function withSelected(env: Expr, selected: Expr): Expr {
  if (isEmpty(selected)) return env;
  const both = each('container, variables', selected, (key, variables) => ({
    key,
    value: call('merge', variables, call('try', get(env, key), NONE)),
  }));
  return call('merge', env, both);
}
