import { randomBytes } from 'node:crypto';
import { AzureError, CaselessMap, LOCATION, ok, Reply, Request, TENANT } from './http';

interface Version {
  name: string;
  version: string;
  value: string;
  contentType?: string;
  tags?: Record<string, string>;
  /** `exp`, `nbf` and `created` are in seconds since 1970. */
  attributes: { enabled: boolean; [other: string]: unknown };
}

/** One vault: its Resource Manager document and its data plane. */
export class Vault {
  readonly id: string;
  readonly uri: string;
  /** Access policies, by principal, with the time from which each acts. They count only without RBAC. */
  readonly policies = new Map<string, { entry: any; activeAt: number }>();
  /** How often the data plane handed out a value. */
  valueReads = 0;
  /** Tags that every write gets on top of its own, as from a policy. */
  policyTags: Record<string, string> = {};
  private readonly secrets = new CaselessMap<Version[]>();
  private readonly deleted = new CaselessMap<Version[]>();

  constructor(
    readonly name: string,
    readonly rbac: boolean,
    subscription: string,
  ) {
    this.id = `/subscriptions/${subscription}/resourceGroups/rg/providers/Microsoft.KeyVault/vaults/${name}`;
    this.uri = `https://${name}.vault.azure.net/`;
  }

  /** Adds a version, and returns it. */
  set(name: string, value: string, extra: Partial<Version> = {}): string {
    const version = randomBytes(16).toString('hex');
    const attributes = { enabled: true, created: Math.floor(Date.now() / 1000), ...extra.attributes };
    const tags = { ...extra.tags, ...this.policyTags };
    this.secrets.set(name, [...this.versions(name), { ...extra, name, value, version, attributes, tags }]);
    return version;
  }

  /** Oldest first. */
  versions(name: string): Version[] {
    return this.secrets.get(name) ?? [];
  }

  /** The latest version, unless one is named. */
  get(name: string, version?: string): Version | undefined {
    return this.versions(name).findLast((each) => !version || each.version === version);
  }

  url(name: string): string {
    return `${this.uri}secrets/${name}`;
  }

  get document() {
    const properties = {
      tenantId: TENANT,
      vaultUri: this.uri,
      sku: { family: 'A', name: 'standard' },
      enableRbacAuthorization: this.rbac,
      accessPolicies: [...this.policies.values()].map((policy) => policy.entry),
    };
    return { id: this.id, name: this.name, type: 'Microsoft.KeyVault/vaults', location: LOCATION, properties };
  }

  /** A secret as Resource Manager gives it: the latest version, and never a value. */
  secretDocument(name: string) {
    const secret = this.get(name);
    if (!secret) throw new AzureError(404, 'ResourceNotFound', `The secret ${name} was not found.`);
    const { id: secretUriWithVersion, tags, ...rest } = this.describe(secret);
    const properties = { ...rest, secretUri: this.url(secret.name), secretUriWithVersion };
    const type = 'Microsoft.KeyVault/vaults/secrets';
    return { id: `${this.id}/secrets/${secret.name}`, name: secret.name, type, location: LOCATION, tags, properties };
  }

  serve(request: Request): Reply {
    const [collection, name, version] = request.path.split('/').filter(Boolean);
    if (collection === 'deletedsecrets' && name) return this.serveDeleted(request, name);
    if (collection !== 'secrets') throw new AzureError(404, 'NotFound', `No route for ${request.path}`);
    if (!name) {
      const latest = [...this.secrets.values()].map((versions) => versions.at(-1)!);
      return ok({ value: latest.map((each) => ({ ...this.describe(each), id: this.url(each.name) })) });
    }
    if (version === 'versions') return ok({ value: this.versions(name).map((each) => this.describe(each)) });
    if (request.method === 'PUT') {
      if (this.deleted.get(name)) throw new AzureError(409, 'Conflict', `Secret ${name} is deleted but recoverable.`);
      this.set(name, request.body.value, request.body);
    }
    const secret = this.get(name, version);
    if (!secret) throw new AzureError(404, 'SecretNotFound', `A secret with (name/id) ${name} was not found.`);
    if (request.method === 'PATCH') {
      Object.assign(secret, request.body, { attributes: { ...secret.attributes, ...request.body.attributes } });
      secret.tags = { ...secret.tags, ...this.policyTags };
    } else if (request.method === 'DELETE') {
      this.deleted.set(name, this.versions(name));
      this.secrets.delete(name);
    } else if (request.method === 'GET') {
      if (!secret.attributes.enabled) throw new AzureError(403, 'Forbidden', 'The secret is disabled.');
      this.valueReads++;
      return ok({ ...this.describe(secret), value: secret.value });
    }
    return ok(this.describe(secret));
  }

  private serveDeleted(request: Request, name: string): Reply {
    const versions = this.deleted.get(name);
    if (!versions) throw new AzureError(404, 'SecretNotFound', `Deleted secret ${name} was not found.`);
    if (request.method !== 'GET') this.deleted.delete(name);
    if (request.method === 'POST') this.secrets.set(name, versions);
    return request.method === 'DELETE' ? { status: 204 } : ok(this.describe(versions.at(-1)!));
  }

  private describe({ name, version, contentType, tags, attributes }: Version) {
    return { id: `${this.url(name)}/${version}`, contentType, tags, attributes };
  }
}
