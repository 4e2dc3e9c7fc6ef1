import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { asAzureGives, inVersion, withoutDefaults } from './api-versions';
import { Directory } from './directory';
import { AzureError, CaselessMap, GROUP, lastSegment, LOCATION, ok, Reply, Request, sameId, TENANT } from './http';

export const ENVIRONMENT_ID = `${GROUP}/providers/Microsoft.App/managedEnvironments/env`;

const isObject = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Under Jest, what `structuredClone` gives is strictly equal to nothing. */
const copyOf = (value: unknown) => JSON.parse(JSON.stringify(value));

/** Azure keeps neither nulls nor empty strings. */
function withoutBlanks(value: any): any {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([, item]) => item !== null && item !== '');
  return Object.fromEntries(kept.map(([key, item]) => [key, withoutBlanks(item)]));
}

/** RFC 7386: objects merge, lists are replaced. A key that is an ID matches in any case. */
function mergePatch(target: any, patch: any): any {
  if (!isObject(patch)) return patch;
  const merged = Object.entries(patch).map(([given, item]) => {
    const key = Object.keys(target ?? {}).find((own) => sameId(own, given)) ?? given;
    return [key, mergePatch(target?.[key], item)];
  });
  return { ...target, ...Object.fromEntries(merged) };
}

function secretRefs(value: any): string[] {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, item]) =>
    /secretRef$/i.test(key) ? [item as string] : secretRefs(item),
  );
}

function refuse(code: string, message: string): never {
  throw new AzureError(400, code, message);
}

/** One Container App or job, under the rules that Azure documents or is reported to apply. */
export class App {
  /** As last written, with the values of plain secrets. */
  document: any;
  readonly systemPrincipalId = randomUUID();
  /** The bodies of the PUT and PATCH requests it was sent, accepted or not. */
  readonly writes: any[] = [];
  /** Those of the PUT requests, in which an empty list deletes what the app has. */
  readonly puts: any[] = [];
  /** Which lists every GET reverses: the secrets, or the containers and their variables too. */
  reorders?: 'secrets' | 'all';
  /** Lets `after` writes pass and fails the next: in its response, or in its operation, having stored it or not. */
  failure?: { mode: 'at once' | 'asynchronously' | 'after storing'; after?: number };
  /** The values that each revision started with, oldest first. Only a change to the template makes one. */
  readonly revisions: App['secretValues'][] = [];
  private reads = 0;
  /** Azure keeps what a reference last resolved to. */
  private fetched: App['secretValues'] = {};

  constructor(
    readonly id: string,
    private readonly directory: Directory,
  ) {}

  /** Plain values, and what each reference resolves to now. */
  get secretValues(): Record<string, string | undefined> {
    const secrets = this.document.properties.configuration.secrets ?? [];
    return Object.fromEntries(secrets.map((secret: any) => [secret.name, this.resolve(this.document, secret)]));
  }

  /** The environment that a container or init container would start with. */
  environment(container: string): Record<string, string | undefined> {
    const { containers, initContainers = [] } = this.document.properties.template;
    const { env = [] } = [...containers, ...initContainers].find(({ name }) => name === container);
    return Object.fromEntries(env.map((v: any) => [v.name, v.secretRef ? this.secretValues[v.secretRef] : v.value]));
  }

  /** Changes the app as its owner would. */
  edit(change: (document: any) => void): void {
    const document = copyOf(this.document);
    change(document);
    document.properties.template.revisionSuffix &&= `${document.properties.template.revisionSuffix}e`;
    this.write(document);
  }

  write(body: any): void {
    const next = withoutDefaults(withoutBlanks({ ...body, id: this.id, name: lastSegment(this.id) }));
    this.checkTemplate(next.properties.template);
    this.checkSecrets(next);
    const { type = 'None', userAssignedIdentities = {} } = next.identity ?? {};
    if (/User/.test(type) !== Object.keys(userAssignedIdentities).length > 0) {
      refuse('InvalidIdentityValues', 'The type of the identity does not fit its user-assigned identities.');
    }
    for (const id of Object.keys(userAssignedIdentities)) {
      if (!this.directory.identities.get(id)) refuse('FailedIdentityOperation', `The identity ${id} was not found.`);
    }
    for (const registry of next.properties.configuration.registries ?? []) {
      if (registry.identity && registry.passwordSecretRef) refuse('ContainerAppRegistryInvalid', 'Two credentials.');
    }
    const [was, is] = [this.document, next].map((each) => ({ ...each?.properties.template, revisionSuffix: '' }));
    this.document = next;
    this.fetched = this.secretValues;
    if (!isDeepStrictEqual(was, is)) this.revisions.push(this.fetched);
  }

  read(): any {
    const view = copyOf(this.document);
    const { configuration, template } = view.properties;
    view.properties.provisioningState = 'Succeeded';
    view.identity ??= { type: 'None' };
    if (/System/.test(view.identity.type)) {
      Object.assign(view.identity, { principalId: this.systemPrincipalId, tenantId: TENANT });
    }
    // Azure answers with IDs in a case of its own.
    const assigned = Object.keys(view.identity.userAssignedIdentities ?? {});
    const entries = assigned.map((id) => [
      id.replace('resourceGroups', 'resourcegroups'),
      this.directory.identities.get(id)?.properties,
    ]);
    view.identity.userAssignedIdentities = entries.length > 0 ? Object.fromEntries(entries) : undefined;
    for (const secret of configuration.secrets ?? []) delete secret.value;
    if (this.reorders) configuration.secrets?.reverse();
    const lists = [template.containers, ...template.containers.map((each: any) => each.env)];
    if (this.reorders === 'all') for (const list of lists) list?.reverse();
    return asAzureGives(view);
  }

  /** Resolves references too, which is the worse case for leaks. */
  listSecrets(): any[] {
    const secrets = this.document.properties.configuration.secrets ?? [];
    const listed = secrets.map((secret: any) => ({
      identity: '',
      keyVaultUrl: null,
      ...secret,
      value: this.resolve(this.document, secret) ?? this.fetched[secret.name],
    }));
    return this.reorders && this.reads++ % 2 === 0 ? listed.reverse() : listed;
  }

  private resolve(document: any, { value, keyVaultUrl, identity }: any): string | undefined {
    if (!keyVaultUrl) return value;
    const { type = 'None', userAssignedIdentities = {} } = document.identity ?? {};
    if (sameId(identity, 'system')) {
      return /System/.test(type) ? this.directory.fetch(this.systemPrincipalId, keyVaultUrl) : undefined;
    }
    if (!Object.keys(userAssignedIdentities).some((id) => sameId(id, identity))) return undefined;
    return this.directory.fetch(this.directory.identities.get(identity)?.properties.principalId, keyVaultUrl);
  }

  private checkTemplate(template: any): void {
    if (!template.containers?.length) refuse('ContainerAppInvalidSchema', 'The template needs a container.');
    for (const { name, image, env = [], volumeMounts = [] } of template.containers.concat(
      template.initContainers ?? [],
    )) {
      if (!image) refuse('ContainerAppImageRequired', `Container ${name} must have an image.`);
      if (env.some((v: any) => v.value && v.secretRef)) refuse('ContainerAppEnvVarInvalid', 'Value and secretRef.');
      for (const { volumeName } of volumeMounts) {
        if (!template.volumes?.some((v: any) => v.name === volumeName)) refuse('VolumeNotFound', volumeName);
      }
    }
    const before = this.document?.properties.template;
    const { revisionSuffix } = template;
    if (revisionSuffix && revisionSuffix === before?.revisionSuffix) {
      if (
        !isDeepStrictEqual(template, before) &&
        !isDeepStrictEqual(template, withoutDefaults(withoutBlanks(this.read())).properties.template)
      ) {
        refuse('InvalidParameterValueInContainerTemplate', `revision with suffix ${revisionSuffix} already exists.`);
      }
    }
  }

  private checkSecrets(next: any): void {
    const secrets = next.properties.configuration.secrets ?? [];
    const names = secrets.map((secret: any) => secret.name);
    if (new Set(names).size < names.length) refuse('ContainerAppDuplicateSecretNames', 'A name is used twice.');
    for (const secret of secrets) {
      const { name, value, keyVaultUrl, identity } = secret;
      if (keyVaultUrl ? !identity : !value) {
        refuse('ContainerAppSecretInvalid', `Secret '${name}': value or keyVaultUrl and identity should be provided.`);
      }
      if (!keyVaultUrl) continue;
      if (!/^https:\/\/[-a-z0-9]+\.vault\.[.a-z]+\/secrets\/[-a-zA-Z0-9]+(\/[0-9a-f]{32})?$/.test(keyVaultUrl)) {
        refuse('ContainerAppSecretKeyVaultUrlInvalid', `Secret '${name}' has an invalid keyVaultUrl.`);
      }
      if (this.resolve(next, secret) === undefined) {
        const message = `Unable to get value using Managed identity ${identity} for secret ${name}.`;
        refuse('InvalidParameterValueInContainerTemplate', message);
      }
      delete secret.value;
    }
    const missing = (part: unknown) => secretRefs(part).find((name) => !names.includes(name));
    const dangling = missing(next.properties);
    if (dangling) refuse('ContainerAppSecretRefNotFound', `SecretRef '${dangling}' was not found.`);
    // The revision that is running still needs its secrets, so one request cannot both unbind and remove.
    const inUse = this.id.includes('/containerApps/') && missing(this.document?.properties.template);
    if (inUse) throw new AzureError(409, 'ContainerAppSecretInUse', `An active revision references '${inUse}'.`);
  }
}

/** The Microsoft.App resource provider. */
export class ContainerApps {
  private readonly apps = new CaselessMap<App>();

  constructor(private readonly directory: Directory) {}

  id(name: string, kind = 'containerApps'): string {
    return `${GROUP}/providers/Microsoft.App/${kind}/${name}`;
  }

  /** Makes an app that Terraform does not own. */
  add(id: string, document: any): App {
    const app = new App(id, this.directory);
    app.write({ location: LOCATION, ...document });
    this.apps.set(id, app);
    return app;
  }

  get(id: string): App | undefined {
    return this.apps.get(id);
  }

  delete(id: string): void {
    this.apps.delete(id);
  }

  serve(request: Request): Reply | undefined {
    const { method, path, query } = request;
    if (sameId(path, ENVIRONMENT_ID)) return ok({ id: ENVIRONMENT_ID, name: 'env', location: LOCATION });
    if (path === '/operation') {
      const error = { code: 'ContainerAppOperationError', message: 'Failed to provision revision.' };
      return ok(query.get('status') === 'Failed' ? { status: 'Failed', error } : { status: 'Succeeded' });
    }
    const [, id, listing] = /^(.*\/Microsoft\.App\/(?:containerApps|jobs)\/[^/]+)(\/listSecrets)?$/i.exec(path) ?? [];
    if (!id) return undefined;
    const app = this.apps.get(id) ?? (method === 'PUT' ? new App(id, this.directory) : undefined);
    if (!app) throw new AzureError(404, 'ResourceNotFound', `The resource ${id} was not found.`);
    if (listing) return ok({ value: app.listSecrets() });
    if (method === 'GET') return ok(inVersion(app.read(), query));
    if (method !== 'DELETE') return this.serveWrite(request, app);
    this.apps.delete(id);
    return ok();
  }

  private serveWrite({ method, host, query, body }: Request, app: App): Reply {
    app.writes.push(body);
    if (method === 'PUT') app.puts.push(body);
    let failure;
    if (app.failure?.after) app.failure.after--;
    else [failure, app.failure] = [app.failure?.mode, undefined];
    if (failure === 'at once') refuse('ContainerAppOperationInProgress', 'Another operation is in progress.');
    const known = inVersion(body, query);
    if (failure !== 'asynchronously') app.write(method === 'PATCH' ? mergePatch(app.document, known) : known);
    this.apps.set(app.id, app);
    const operation = `https://${host}/operation?status=${failure ? 'Failed' : 'Succeeded'}`;
    const view = inVersion(app.read(), query);
    view.properties.provisioningState = 'InProgress';
    // azurerm reads the standard header and azapi the one in milliseconds. Either would otherwise wait 10 s.
    const headers = { 'Azure-AsyncOperation': operation, 'Retry-After': '0', 'Retry-After-Ms': '1' };
    return { status: method === 'PATCH' ? 202 : 201, body: view, headers };
  }
}
