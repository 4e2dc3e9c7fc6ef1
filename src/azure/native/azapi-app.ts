import type { TerraformResource } from 'cdktf';
import type { Checks } from '../../core/checks';
import { argument, json } from '../../terraform/argument';
import { codeToken, editBody } from '../../terraform/cdktf-internals';
import { call, data, entries, get, object, type Expr, type Term } from '../../terraform/expression';
import { ownHcl } from '../../terraform/hcl-synthesis';
import { templateToHcl } from '../../terraform/template-syntax';
import { each, isEmpty, NONE } from '../declarations';
import type { ContainerAppWiring } from '../props';
import type { References } from '../references';
import { digestOf, versionsVariable } from '../versions';
import { Lists, type OwnApp } from './own-app';
import { argumentsIn, isObject, type Json } from './selected-blocks';

const APP_TYPE = /^Microsoft\.App\/(containerApps|jobs)@/i;
const RULE_KINDS = ['azureQueue', 'custom', 'http', 'tcp'];

const at = (value: unknown, ...path: string[]): unknown =>
  path.reduce((parent, name) => (isObject(parent) ? parent[name] : undefined), value);

const itemsAt = (value: unknown, ...path: string[]): Json[] => [at(value, ...path)].flat().filter(isObject);

const namesOf = (items: readonly Json[]): string[] => items.map(({ name }) => name as string);

/** Tokens stay as they are. */
function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copyOf(item)])) as T;
}

/** A part of the body as an expression that means the same: each of a resource's strings is a template. */
function asWritten(value: unknown): Expr {
  if (typeof value === 'string' && /[$%]\{/.test(value)) {
    return data(codeToken((context) => templateToHcl(String(context.resolve(value)))));
  }
  if (!isObject(value)) return data(value);
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return entries(fields.map(([name, item]) => [name, asWritten(item)]));
}

function containersIn(body: unknown): Json[] {
  return ['containers', 'initContainers'].flatMap((list) => itemsAt(body, 'properties', 'template', list));
}

function rulesIn(body: unknown): Json[] {
  const owners = [at(body, 'properties', 'template'), at(body, 'properties', 'configuration', 'eventTriggerConfig')];
  return owners.flatMap((owner) => itemsAt(owner, 'scale', 'rules'));
}

/** An app's rule keeps its authentication under the rule's kind, a job's rule at its top. */
const authOwner = (rule: Json): Json => RULE_KINDS.map((kind) => rule[kind]).find(isObject) ?? rule;

/** An `azapi_resource` of any binding. Its `body` is merged as it is written, so later changes to it are kept. */
export class AzapiApp implements OwnApp {
  readonly hasRevisions: boolean;
  private readonly lists: Lists;

  constructor(
    private readonly checks: Checks,
    private readonly app: TerraformResource,
  ) {
    const kind = APP_TYPE.exec(String(this.own.type))?.[1];
    if (!kind) checks.fail('app', 'must have the type Microsoft.App/containerApps or Microsoft.App/jobs, written out.');
    this.hasRevisions = kind.toLowerCase() !== 'jobs';
    this.lists = new Lists(checks, app.node.path);
  }

  private get own(): Json {
    return argumentsIn(this.app.toTerraform());
  }

  secretNames(): string[] {
    const { body, sensitive_body: hidden } = this.own;
    return [body, hidden].flatMap((part) => namesOf(itemsAt(part, 'properties', 'configuration', 'secrets')));
  }

  variableNames(container: string): string[] {
    const found = containersIn(this.own.body).find(({ name }) => this.lists.same(name as string, container));
    return namesOf(itemsAt(found, 'env'));
  }

  usedSecrets(): string[] {
    const { body } = this.own;
    const uses = [
      ...containersIn(body).flatMap((container) => itemsAt(container, 'env')),
      ...rulesIn(body).flatMap((rule) => itemsAt(authOwner(rule), 'auth')),
      ...itemsAt(body, 'properties', 'template', 'volumes').flatMap((volume) => itemsAt(volume, 'secrets')),
    ];
    return uses.flatMap(({ secretRef }) => (typeof secretRef === 'string' ? [secretRef] : []));
  }

  add(props: ContainerAppWiring, references: References, needs: readonly string[]): void {
    const hidden = itemsAt(this.own.sensitive_body, 'properties', 'configuration', 'secrets');
    this.lists.beside(
      'secrets',
      hidden,
      'name',
      references.secrets.map(({ name }) => ({ name })),
    );
    ownHcl(this.app, ['identity', 'timeouts']);
    editBody(this.app, (own) => {
      own.body = this.merged(copyOf(own.body), props, references);
      const [given] = itemsAt(own, 'identity');
      const ids = given?.identity_ids as string[] | undefined;
      const { type, identityIds } = this.lists.identity(
        { type: given?.type as string, identityIds: ids },
        references.needed,
      );
      own.identity = [{ type, identity_ids: identityIds }];
      own.depends_on = [...new Set([...((own.depends_on ?? []) as string[]), ...needs])];
      return own;
    });
    // Mistakes fail here, where the stack trace shows the construct.
    this.app.toTerraform();
  }

  private merged(body: unknown, props: ContainerAppWiring, references: References): unknown {
    const { lists } = this;
    const checks: Checks = this.checks;
    const [properties, template] = [at(body, 'properties'), at(body, 'properties', 'template')];
    if (!isObject(properties) || !isObject(template) || !isObject((properties.configuration ??= {}))) {
      checks.fail('app', 'must have a body whose properties, configuration and template are written out.');
    }
    const identity = at(body, 'identity');
    checks.require('app', identity === undefined, 'has an identity in its body. Move it to the identity block.');
    lists.checkNames(props, namesOf(containersIn(body)), namesOf(rulesIn(body)));
    const configuration = properties.configuration as Json;

    const { selection, appUrls, identities } = references;
    const secrets = references.secrets.map(({ name, url, identity }) => ({ name, keyVaultUrl: url, identity }));
    const selected = each('name, url', selection.urls, (name) => ({
      value: object({ name, keyVaultUrl: get(appUrls, name), identity: get(identities, name) }),
    }));
    this.append('secrets', configuration, 'secrets', 'name', secrets, selected);
    const logins = Object.entries(props.registries ?? {}).map(([server, { username, passwordSecret }]) => ({
      server,
      username,
      passwordSecretRef: passwordSecret,
    }));
    this.append('registries', configuration, 'registries', 'server', logins);
    const volumes = Object.entries(props.volumes ?? {}).map(([name, { files = {} }]) => {
      const listed = Object.entries(files).map(([path, secretRef]) => object({ path, secretRef }));
      return { name, storageType: 'Secret', ...(listed.length > 0 ? { secrets: listed } : {}) };
    });
    this.append('volumes', template, 'volumes', 'name', volumes);

    const rolled =
      references.hasVersions && this.hasRevisions ? lists.first(itemsAt(template, 'containers')) : undefined;
    for (const container of containersIn(body)) this.bind(container, props, references, container === rolled);
    for (const rule of rulesIn(body)) {
      const bound = Object.entries(lists.entryFor(props.scaleRules, rule.name as string) ?? {});
      const auth = bound.map(([triggerParameter, secretRef]) => ({ triggerParameter, secretRef }));
      this.append(`scaleRules['${rule.name}']`, authOwner(rule), 'auth', 'triggerParameter', auth);
    }
    return body;
  }

  private bind(container: Json, props: ContainerAppWiring, { selection, versions }: References, rolls: boolean): void {
    const { lists } = this;
    const own = container.name as string;
    const env = [
      ...Object.entries(lists.entryFor(props.env, own) ?? {}).map(([name, secretRef]) => ({ name, secretRef })),
      ...(rolls ? [{ name: versionsVariable(versions), value: digestOf(versions) }] : []),
    ];
    const found = lists.entryFor(props.envFrom, own) ? get(selection.env, own) : NONE;
    const selected = each('name, secret', found, (name, secretRef) => ({ value: object({ name, secretRef }) }));
    this.append(`env['${own}']`, container, 'env', 'name', env, selected);
    const mounts = Object.entries(props.volumes ?? {}).flatMap(([volumeName, volume]) => {
      const mountPath = lists.entryFor(volume.mounts, own);
      return mountPath === undefined ? [] : [{ volumeName, mountPath }];
    });
    this.append('volumes', container, 'volumeMounts', 'volumeName', mounts);
  }

  private append(
    prop: string,
    owner: Json,
    list: string,
    key: string,
    ours: Record<string, Term>[],
    selected?: Expr,
  ): void {
    const more = selected && !isEmpty(selected) ? selected : undefined;
    if (ours.length === 0 && !more) return;
    const own = this.lists.beside(prop, owner[list], key, ours);
    const named = ours.map(object);
    owner[list] = more
      ? argument(call('concat', [...own.map(asWritten), ...named], more))
      : [...own, ...named.map(json)];
  }
}
