import { conditions, nested } from '../../terraform/body';
import { call, every, get, not, object, op, or, ref, type Expr, type Term } from '../../terraform/expression';
import { declare, each, joined, keysOf, type Declaration, type Declarations } from '../declarations';
import type { PatchInput } from './input';
import { query, type Target } from './target';

export type Moment = Pick<Declaration, 'name' | 'comment' | 'when' | 'after'>;

const NOT_NORMAL =
  'has a plain secret that is not in Unicode normal form C, which Terraform would change while handing it back. ' +
  'Move that secret to Key Vault, and name it in secrets.';

/** Azure gives what is absent as null, as an empty string, or not at all. */
const LISTS = {
  // In order of name, because azapi compares a digest of what it sent.
  secrets: query(
    'sort_by(value || `[]`, &name)[].{name: name, keyVaultUrl: keyVaultUrl || `null`,',
    'identity: identity || `null`, value: !keyVaultUrl && value || `null`}',
  ),
  plain: 'value[?!keyVaultUrl && value].{name: name, value: value, length: length(value)} || `[]`',
};
const AS_PLAIN = 'value[?value].{name: name, value: value, keyVaultUrl: `null`, identity: `null`} || `[]`';

/** Reads what the app has at one moment of the apply. All of it is ephemeral. */
export class Current {
  /** The names of the secrets that the patch sets or removes. */
  private readonly ours: Expr;

  constructor(
    private readonly to: Declarations,
    private readonly input: PatchInput,
    private readonly app: Target,
  ) {
    this.ours = to.local('set_or_removed', joined(keysOf(input.urls), input.remove));
  }

  /** The secrets that the patch neither sets nor removes, each as Azure wants it back. */
  kept(moment: Moment): Expr {
    return this.keptOf(this.list(moment, {}));
  }

  /** The same, and then those that the patch removes, each as a plain value. */
  keptAndLeaving(moment: Moment): Expr {
    const listed = this.list(moment, { as_plain: AS_PLAIN });
    const leaving = each('secret', listed('as_plain'), (value) => ({
      value,
      filter: call('contains', this.input.leaving, get(value, 'name')),
    }));
    return joined(this.keptOf(listed), leaving);
  }

  /** Gives each of the lists that `queries` name, which is empty where the block has no instance. */
  read(moment: Moment, request: Declaration['body'], queries: Record<string, Term>): (list: Term) => Expr {
    const body = { ...this.app.found, response_export_values: object(queries), ...request };
    const { value } = declare(this.to, { mode: 'ephemeral', type: 'azapi_resource_action', ...moment, body });
    return (list) =>
      typeof moment.when === 'object' ? call('try', get(value, 'output', list), []) : get(value, 'output', list);
  }

  private keptOf(listed: (list: Term) => Expr): Expr {
    return each('secret', listed('secrets'), (value) => ({ value, filter: not(this.isOurs(value)) }));
  }

  private isOurs(secret: Expr): Expr {
    return call('contains', this.ours, get(secret, 'name'));
  }

  private list(moment: Moment, more: Record<string, string>): (list: Term) => Expr {
    const unchanged = every('secret', ref('self.output.plain'), (secret) => {
      const characters = call('length', call('regexall', '(?s).', get(secret, 'value')));
      return or(this.isOurs(secret), op(characters, '==', get(secret, 'length')));
    });
    const check = { condition: unchanged, message: `${this.to.place('appId')} ${NOT_NORMAL}` };
    const request = {
      action: 'listSecrets',
      method: 'POST',
      lifecycle: nested({ postcondition: conditions([check]) }),
    };
    return this.read(moment, request, { ...LISTS, ...more });
  }
}
