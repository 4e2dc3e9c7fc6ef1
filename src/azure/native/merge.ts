import { Token } from 'cdktf';
import type { Checks } from '../../core/checks';
import { argument } from '../../terraform/argument';
import type { Term } from '../../terraform/expression';
import type { ContainerAppWiring } from '../props';
import type { References } from '../references';
import { digestOf, versionsVariable } from '../versions';
import { CONTAINER_LISTS, containersOf, hasRevisions, RULE_LISTS, scaleRulesOf, visible } from './app';
import type { App, Blocks, Container, Named, ScaleRule, Template } from './app';
import { Lists } from './own-app';

/** Adds one construct's blocks to an azurerm app's own. It changes none of the user's objects, and may run again. */
export class Merge {
  private readonly added = new WeakSet<object>();
  private readonly lists: Lists;

  constructor(
    checks: Checks,
    private readonly app: App,
    private readonly props: ContainerAppWiring,
    private readonly references: References,
  ) {
    this.lists = new Lists(checks, app.node.path);
  }

  run(): void {
    const { app, props, references, lists } = this;
    const secrets = references.secrets.map(({ name, url, identity }) => ({ name, keyVaultSecretId: url, identity }));
    const registries = Object.entries(props.registries ?? {}).map(([server, login]) => ({
      server,
      username: login.username,
      passwordSecretName: login.passwordSecret,
    }));
    app.putSecret(this.add('secrets', app.secretInput, 'name', secrets));
    app.putRegistry(this.add('registries', app.registryInput, 'server', registries));
    const names = (blocks: readonly Named[]): string[] => blocks.map(({ name }) => name);
    lists.checkNames(props, names(containersOf(app)), names(scaleRulesOf(app)));
    app.putIdentity(lists.identity(app.identityInput, references.needed));
    this.mergeTemplate();
  }

  private add<T extends object>(prop: string, own: Blocks<T>, key: string, ours: Record<string, Term>[]): Blocks<T> {
    if (ours.length === 0) return own;
    const theirs = Array.isArray(own) ? own.filter((block) => !this.added.has(block)) : own;
    const blocks = ours.map((fields) => {
      const block = Object.fromEntries(Object.entries(fields).map(([field, value]) => [field, argument(value)]));
      this.added.add(block);
      return block as T;
    });
    return [...this.lists.beside<T>(prop, theirs, key, ours), ...blocks];
  }

  private mergeTemplate(): void {
    const { app, props } = this;
    const update = <T>(blocks: Blocks<T>, change: (block: T) => T): Blocks<T> =>
      Array.isArray(blocks) && !Token.isUnresolved(blocks) ? (blocks as T[]).map(change) : blocks;
    const template: Template = { ...app.templateInput };
    const rolled =
      this.references.hasVersions && hasRevisions(app) ? this.lists.first(visible(template.container)) : undefined;
    for (const list of CONTAINER_LISTS) {
      template[list] = update(template[list], (each) => this.container(each, each === rolled));
    }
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

  private container(container: Container, hasVersions: boolean): Container {
    const { lists, props } = this;
    const { versions } = this.references;
    const bound = Object.entries(lists.entryFor(props.env, container.name) ?? {});
    const env = [
      ...bound.map(([name, secretName]) => ({ name, secretName })),
      ...(hasVersions ? [{ name: versionsVariable(versions), value: digestOf(versions) }] : []),
    ];
    const mounts = Object.entries(props.volumes ?? {}).flatMap(([name, volume]) => {
      const path = lists.entryFor(volume.mounts, container.name);
      return path === undefined ? [] : [{ name, path }];
    });
    return {
      ...container,
      env: this.add(`env['${container.name}']`, container.env, 'name', env),
      volumeMounts: this.add('volumes', container.volumeMounts, 'name', mounts),
    };
  }

  private scaleRule(rule: ScaleRule): ScaleRule {
    const bound = Object.entries(this.lists.entryFor(this.props.scaleRules, rule.name) ?? {});
    const ours = bound.map(([triggerParameter, secretName]) => ({ triggerParameter, secretName }));
    return {
      ...rule,
      authentication: this.add(`scaleRules['${rule.name}']`, rule.authentication, 'triggerParameter', ours),
    };
  }
}
