import { Token } from 'cdktf';
import type { Checks } from '../../core/checks';
import { argument, codeOf, resolveTokens, token } from '../../terraform/argument';
import { call, knownText, type Expr, type Term } from '../../terraform/expression';
import type { Access } from '../access';
import { SYSTEM } from '../identifiers';
import type { ContainerAppWiring } from '../props';
import { UNKNOWN_CONTAINER, UNKNOWN_SCALE_RULE } from '../rules';
import {
  CONTAINER_LISTS,
  containersOf,
  RULE_LISTS,
  scaleRulesOf,
  visible,
  type App,
  type Blocks,
  type Container,
  type Named,
  type ScaleRule,
  type Template,
} from './app';

/** Adds one construct's blocks to an app's own. It changes none of the user's objects, and may run again. */
export class Merge {
  private readonly added = new WeakSet<object>();

  constructor(
    private readonly checks: Checks,
    private readonly app: App,
    private readonly props: ContainerAppWiring,
    private readonly access: Access,
  ) {}

  run(): void {
    const { app, props } = this;
    const secrets = this.access.secrets.map(({ name, url, identity }) => ({
      name,
      keyVaultSecretId: url,
      identity,
    }));
    const registries = Object.entries(props.registries ?? {}).map(([server, login]) => ({
      server,
      username: login.username,
      passwordSecretName: login.passwordSecret,
    }));
    app.putSecret(this.add('secrets', app.secretInput, 'name', secrets));
    app.putRegistry(this.add('registries', app.registryInput, 'server', registries));
    this.checkNames();
    this.mergeIdentity();
    this.mergeTemplate();
  }

  private same(a: Term, b: Term): boolean {
    return codeOf(this.app, a) === codeOf(this.app, b);
  }

  private entryFor<T>(map: Record<string, T> | undefined, { name }: Named): T | undefined {
    return Object.entries(map ?? {}).find(([key]) => this.same(key, name))?.[1];
  }

  private add<T extends object>(prop: string, own: Blocks<T>, key: string, ours: Record<string, Term>[]): Blocks<T> {
    if (ours.length === 0) return own;
    if (own !== undefined && (!Array.isArray(own) || Token.isUnresolved(own))) {
      this.checks.fail(prop, `cannot be added to blocks that are a token. Write out those of ${this.app.node.path}.`);
    }
    const kept = visible(own).filter((block) => !this.added.has(block));
    const blocks = ours.map((fields) => {
      const name = fields[key] as string;
      if (kept.some((block) => this.same((block as Record<string, string>)[key] ?? '', name))) {
        this.checks.fail(`${prop}['${name}']`, `is set on ${this.app.node.path} already. Keep one of the two.`);
      }
      const block = Object.fromEntries(Object.entries(fields).map(([field, value]) => [field, argument(value)]));
      this.added.add(block);
      return block as T;
    });
    return [...kept, ...blocks];
  }

  private checkNames(): void {
    const { env = {}, volumes = {}, scaleRules = {} } = this.props;
    const demand = (prop: string, wanted: object, among: readonly Named[], message: string): void => {
      const hint = among.some(({ name }) => Token.isUnresolved(name)) ? ' Where it is a token, use that token.' : '';
      for (const key of Object.keys(wanted)) {
        const found = among.some(({ name }) => this.same(key, name));
        this.checks.require(`the key of ${prop}['${key}']`, found, message + hint);
      }
    };
    const containers = containersOf(this.app);
    demand('env', env, containers, UNKNOWN_CONTAINER);
    for (const [name, { mounts }] of Object.entries(volumes)) {
      demand(`volumes['${name}'].mounts`, mounts, containers, UNKNOWN_CONTAINER);
    }
    demand('scaleRules', scaleRules, scaleRulesOf(this.app), UNKNOWN_SCALE_RULE);
  }

  private mergeIdentity(): void {
    const { type = '', identityIds = [] } = this.app.identityInput ?? {};
    if (Token.isUnresolved(type)) {
      this.checks.fail('identity', `cannot be added while the identity type of ${this.app.node.path} is a token.`);
    }
    const needed = [...this.access.secrets.map(({ identity }) => identity), ...this.access.createdIds];
    const users = needed.filter((identity) => knownText(identity) !== SYSTEM);
    const kinds = {
      SystemAssigned: users.length < needed.length,
      UserAssigned: users.length > 0,
    };
    this.app.putIdentity({
      type: Object.entries(kinds)
        .flatMap(([kind, isNeeded]) => (isNeeded || type.includes(kind) ? [kind] : []))
        .join(', '),
      identityIds: users.length > 0 ? this.union(identityIds, users) : this.app.identityInput?.identityIds,
    });
  }

  private union(own: string[], ours: Expr[]): string[] {
    if (Token.isUnresolved(own)) {
      if (this.added.has(own)) return own;
      const all = Token.asList(token(call('setunion', own, ours)));
      this.added.add(all);
      return all;
    }
    // The argument is a set, so IDs that only Terraform can compare may be there twice.
    const ids = [...own, ...ours.map(argument)];
    return [...new Map(ids.map((id) => [resolveTokens(this.app, id).toLowerCase(), id])).values()];
  }

  private mergeTemplate(): void {
    const { app, props } = this;
    const update = <T>(blocks: Blocks<T>, change: (block: T) => T): Blocks<T> =>
      Array.isArray(blocks) && !Token.isUnresolved(blocks) ? (blocks as T[]).map(change) : blocks;
    const template: Template = { ...app.templateInput };
    for (const list of CONTAINER_LISTS) template[list] = update(template[list], (each) => this.container(each));
    for (const list of RULE_LISTS) template[list] = update(template[list], (each) => this.scaleRule(each));
    const volumes = Object.keys(props.volumes ?? {}).map((name) => ({ name, storageType: 'Secret' }));
    app.putTemplate({ ...template, volume: this.add('volumes', template.volume, 'name', volumes) });

    const trigger = app.eventTriggerConfigInput;
    if (!trigger) return;
    const scale = update(trigger.scale, (each) => ({
      ...each,
      rules: update(each.rules, (rule) => this.scaleRule(rule)),
    }));
    app.putEventTriggerConfig({ ...trigger, scale });
  }

  private container(container: Container): Container {
    const bound = Object.entries(this.entryFor(this.props.env, container) ?? {});
    const env = bound.map(([name, secretName]) => ({ name, secretName }));
    const mounts = Object.entries(this.props.volumes ?? {}).flatMap(([name, volume]) => {
      const path = this.entryFor(volume.mounts, container);
      return path === undefined ? [] : [{ name, path }];
    });
    return {
      ...container,
      env: this.add(`env['${container.name}']`, container.env, 'name', env),
      volumeMounts: this.add('volumes', container.volumeMounts, 'name', mounts),
    };
  }

  private scaleRule(rule: ScaleRule): ScaleRule {
    const bound = Object.entries(this.entryFor(this.props.scaleRules, rule) ?? {});
    const ours = bound.map(([triggerParameter, secretName]) => ({ triggerParameter, secretName }));
    return {
      ...rule,
      authentication: this.add(`scaleRules['${rule.name}']`, rule.authentication, 'triggerParameter', ours),
    };
  }
}
