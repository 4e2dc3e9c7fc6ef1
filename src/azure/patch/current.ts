import { conditions, nested } from '../../terraform/body';
import { and, call, every, get, not, object, op, ref, when, type Expr, type Term } from '../../terraform/expression';
import {
  declare,
  each,
  joined,
  keysOf,
  nonEmpty,
  type Declaration,
  type Declarations,
  type Flag,
} from '../declarations';
import { unboundIn } from './guards';
import type { PatchInput } from './input';
import type { Target } from './target';

type Moment = Pick<Declaration, 'name' | 'comment' | 'when' | 'after'>;

const NOT_NORMAL =
  'has a plain secret that is not in Unicode normal form C, which Terraform would change while handing it back. ' +
  'Move that secret to Key Vault, and name it in secrets.';

/** Azure gives an absent list as null, or not at all. */
function listAt(owner: Expr, ...path: Term[]): Expr {
  return call('try', call('coalescelist', get(owner, ...path)), []);
}

/** Null for text that is absent, null or empty. */
function textAt(owner: Expr, name: string): Expr {
  return call('try', call('coalesce', get(owner, name)), null);
}

/** Reads what the app has at one moment of the apply. All of it is ephemeral. */
export class Current {
  constructor(
    private readonly to: Declarations,
    private readonly input: PatchInput,
    private readonly app: Target,
  ) {}

  /** Every secret of the app, with its value. */
  secrets(moment: Moment): Expr {
    const output = ref('self.output');
    const unchanged = every('position, secret', get(output, 'value'), (position, secret) => {
      const characters = call('length', call('regexall', '(?s).', get(secret, 'value')));
      const isKeptValue = and(this.isKept(secret), op(textAt(secret, 'keyVaultUrl'), '==', null));
      return when(isKeptValue, call('try', op(characters, '==', get(output, 'lengths', position)), true), true);
    });
    const check = { condition: unchanged, message: `${this.to.place('appId')} ${NOT_NORMAL}` };
    const listed = this.read(moment, {
      action: 'listSecrets',
      method: 'POST',
      response_export_values: object({ value: 'value || `[]`', lengths: "value[].length(value || '')" }),
      lifecycle: nested({ postcondition: conditions([check]) }),
    });
    return this.named(moment.name, moment.when, get(listed, 'output', 'value'));
  }

  /** Those that the patch neither sets nor removes, each as Azure wants it back, in order of name. */
  kept(secrets: Expr): Expr {
    const byName = each('secret', secrets, (secret) => {
      const keyVaultUrl = textAt(secret, 'keyVaultUrl');
      const value = when(op(keyVaultUrl, '==', null), textAt(secret, 'value'), null);
      const name = get(secret, 'name');
      return {
        key: name,
        value: object({ name, keyVaultUrl, identity: textAt(secret, 'identity'), value }),
        filter: this.isKept(secret),
      };
    });
    return call('values', byName);
  }

  /** Those that the patch removes, each as a plain value. */
  leaving(secrets: Expr): Expr {
    return each('secret', secrets, (secret) => ({
      value: object({ name: get(secret, 'name'), value: get(secret, 'value'), keyVaultUrl: null, identity: null }),
      filter: and(call('contains', this.input.remove, get(secret, 'name')), op(textAt(secret, 'value'), '!=', null)),
    }));
  }

  /** The lists of containers and init containers, whole but for the variables that the patch removes. */
  unboundContainers(moment: Moment): Expr {
    const template = this.read(moment, { method: 'GET', response_export_values: ['properties.template'] });
    const lists = each('list', ['containers', 'initContainers'], (key) => ({
      key,
      value: listAt(template, 'output', 'properties', 'template', key),
    }));
    const current = this.to.local('container_lists', lists);
    return each('list, containers', current, (key, containers) => ({
      key,
      value: each('container', containers, (container) => {
        const env = each('variable', listAt(container, 'env'), (value) => ({
          value,
          filter: not(call('contains', unboundIn(this.input, container), get(value, 'name'))),
        }));
        const rest = each('k, v', container, (field, value) => ({ key: field, value, filter: op(field, '!=', 'env') }));
        return { value: call('merge', rest, nonEmpty({ env })) };
      }),
      filter: op(call('length', containers), '>', 0),
    }));
  }

  private isKept(secret: Expr): Expr {
    return not(call('contains', joined(keysOf(this.input.urls), this.input.remove), get(secret, 'name')));
  }

  private read(moment: Moment, request: Declaration['body']): Expr {
    const body = { ...this.app.found, ...request };
    return declare(this.to, { mode: 'ephemeral', type: 'azapi_resource_action', ...moment, body }).value;
  }

  private named(name: string, wanted: Flag | undefined, list: Expr): Expr {
    return this.to.local(name, typeof wanted === 'object' ? call('try', list, []) : list);
  }
}
