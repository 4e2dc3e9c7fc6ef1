import { Token } from 'cdktf';
import type { Checks } from '../../core/checks';
import { argument, codeOf, resolveTokens, token } from '../../terraform/argument';
import { call, knownText, type Expr, type Term } from '../../terraform/expression';
import { SYSTEM } from '../identifiers';
import type { ContainerAppWiring } from '../props';
import type { References } from '../references';
import { UNKNOWN_CONTAINER, UNKNOWN_SCALE_RULE } from '../rules';

/** An app or job of the stack, of either provider. */
export interface OwnApp {
  /** Whether Azure keeps what a running revision uses. A job has no revisions. */
  readonly hasRevisions: boolean;
  secretNames(): string[];
  variableNames(container: string): string[];
  /** The secrets that its variables and scale rules name. */
  usedSecrets(): string[];
  /** Adds the references and their uses, and keeps them there whatever is set on the app later. */
  add(props: ContainerAppWiring, references: References, needs: readonly string[]): void;
}

export interface Identity {
  readonly type: string;
  readonly identityIds?: string[];
}

/** What adding to the lists of an app involves, whatever their shape. */
export class Lists {
  private readonly unions = new WeakSet<object>();

  constructor(
    private readonly checks: Checks,
    private readonly path: string,
  ) {}

  same(a: Term, b: Term): boolean {
    return codeOf(this.checks.scope, a) === codeOf(this.checks.scope, b);
  }

  entryFor<T>(map: Record<string, T> | undefined, name: string): T | undefined {
    return Object.entries(map ?? {}).find(([key]) => this.same(key, name))?.[1];
  }

  /** The items of `own`, unless one has a `key` that is among `ours`. */
  beside<T>(prop: string, own: unknown, key: string, ours: readonly Record<string, Term>[]): T[] {
    if (own !== undefined && own !== null && (!Array.isArray(own) || Token.isUnresolved(own))) {
      this.checks.fail(prop, `cannot be added to blocks that are a token. Write out those of ${this.path}.`);
    }
    const items = (own ?? []) as Record<string, string>[];
    for (const name of ours.map((fields) => fields[key] as string)) {
      if (!items.some((item) => this.same(item[key] ?? '', name))) continue;
      this.checks.fail(`${prop}['${name}']`, `is set on ${this.path} already. Keep one of the two.`);
    }
    return items as T[];
  }

  /** The container that gets the variable which changes with the versions. */
  first<T>([container]: readonly T[]): T {
    const message = `need a new revision when they change, so the containers of ${this.path} must be written out.`;
    return container ?? this.checks.fail('secrets', message);
  }

  /** Refuses a container or scale rule that the app does not have. */
  checkNames(props: ContainerAppWiring, containers: readonly string[], rules: readonly string[]): void {
    const { env = {}, envFrom = {}, volumes = {}, scaleRules = {} } = props;
    const demand = (prop: string, wanted: object, among: readonly string[], message: string): void => {
      const hint = among.some(Token.isUnresolved) ? ' Where it is a token, use that token.' : '';
      for (const key of Object.keys(wanted)) {
        const found = among.some((name) => this.same(key, name));
        this.checks.require(`the key of ${prop}['${key}']`, found, message + hint);
      }
    };
    demand('env', env, containers, UNKNOWN_CONTAINER);
    demand('envFrom', envFrom, containers, UNKNOWN_CONTAINER);
    for (const [name, { mounts }] of Object.entries(volumes)) {
      demand(`volumes['${name}'].mounts`, mounts, containers, UNKNOWN_CONTAINER);
    }
    demand('scaleRules', scaleRules, rules, UNKNOWN_SCALE_RULE);
  }

  /** The app's identities and the `needed` ones. */
  identity(own: Partial<Identity> | undefined, needed: readonly Expr[]): Identity {
    const { type = '', identityIds } = own ?? {};
    if (Token.isUnresolved(type)) {
      this.checks.fail('identity', `cannot be added while the identity type of ${this.path} is a token.`);
    }
    const users = needed.filter((identity) => knownText(identity) !== SYSTEM);
    const kinds = { SystemAssigned: users.length < needed.length, UserAssigned: users.length > 0 };
    return {
      type: Object.entries(kinds)
        .flatMap(([kind, isNeeded]) => (isNeeded || type.includes(kind) ? [kind] : []))
        .join(', '),
      identityIds: users.length > 0 ? this.union(identityIds ?? [], users) : identityIds,
    };
  }

  private union(own: string[], ours: Expr[]): string[] {
    if (Token.isUnresolved(own)) {
      if (this.unions.has(own)) return own;
      // azapi takes a list, and azurerm makes a set of it.
      const all = Token.asList(token(call('tolist', call('setunion', own, ours))));
      this.unions.add(all);
      return all;
    }
    // IDs that only Terraform can compare may be there twice, which Azure does not mind.
    const ids = [...own, ...ours.map(argument)];
    return [...new Map(ids.map((id) => [resolveTokens(this.checks.scope, id).toLowerCase(), id])).values()];
  }
}
