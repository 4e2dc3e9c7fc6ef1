import { randomUUID } from 'node:crypto';
import {
  AzureError,
  CaselessMap,
  GROUP,
  lastSegment,
  LOCATION,
  ok,
  Reply,
  Request,
  sameId,
  SUBSCRIPTION,
  TENANT,
} from './http';
import { Vault } from './key-vault';

const SECRETS_USER = {
  id: `/subscriptions/${SUBSCRIPTION}/providers/Microsoft.Authorization/roleDefinitions/4633458b-17de-408a-b874-0445c86b69e6`,
  properties: { roleName: 'Key Vault Secrets User' },
};

const VAULT_PATH = /\/vaults\/([^/]+)(?:\/accessPolicies\/(\w+)|\/secrets\/([^/]+))?$/;

interface Assignment {
  id: string;
  name: string;
  properties: { scope: string; principalId: string; roleDefinitionId: string };
  activeAt: number;
}

/** Identities, vaults, and who may read which secret. */
export class Directory {
  readonly identities = new CaselessMap<any>();
  readonly vaults = new CaselessMap<Vault>();
  readonly assignments = new CaselessMap<Assignment>();
  /** Milliseconds until a grant made through the API acts. */
  grantDelay = 0;

  addIdentity(name: string): { id: string; principalId: string } {
    const id = `${GROUP}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${name}`;
    const properties = { principalId: randomUUID(), clientId: randomUUID(), tenantId: TENANT };
    this.identities.set(id, { id, name, location: LOCATION, properties });
    return { id, principalId: properties.principalId };
  }

  addVault(name: string, { rbac = true, subscription = SUBSCRIPTION } = {}): Vault {
    const vault = new Vault(name, rbac, subscription);
    this.vaults.set(name, vault);
    return vault;
  }

  /** Gives the Key Vault Secrets User role at once. */
  grant(principalId: string, scope: string): void {
    const id = `${scope}/providers/Microsoft.Authorization/roleAssignments/${randomUUID()}`;
    this.assign(id, { principalId, roleDefinitionId: SECRETS_USER.id }, 0);
  }

  /** The value behind a URL, as the principal would get it. */
  fetch(principalId: string, url: string): string | undefined {
    const [, host = '', name = '', version] = /^https:\/\/([^.]+)[^/]+\/secrets\/([^/]+)\/?(.+)?$/.exec(url) ?? [];
    const vault = this.vaults.get(host);
    const secret = vault?.get(name, version);
    return vault && secret?.attributes.enabled && this.mayRead(principalId, vault, name) ? secret.value : undefined;
  }

  serve(request: Request): Reply | undefined {
    const { path } = request;
    if (/\/roleAssignments\/[^/]+$/.test(path)) return this.serveAssignment(request);
    if (path.endsWith('/roleDefinitions')) {
      const named = request.query.get('$filter') === `roleName eq '${SECRETS_USER.properties.roleName}'`;
      return ok({ value: named ? [SECRETS_USER] : [] });
    }
    if (path.endsWith(lastSegment(SECRETS_USER.id))) return ok(SECRETS_USER);
    if (/\/userAssignedIdentities\/[^/]+$/i.test(path)) return this.serveIdentity(request);
    const visible = [...this.vaults.values()].filter(({ id }) => id.split('/')[2] === path.split('/')[2]);
    if (/\/(vaults|resources)$/.test(path)) return ok({ value: visible.map((vault) => vault.document) });
    const [, name, policyChange, secret] = VAULT_PATH.exec(path) ?? [];
    if (!name) return undefined;
    const vault = visible.find((each) => sameId(each.name, name));
    if (!vault) throw new AzureError(404, 'ResourceNotFound', `The vault ${name} was not found.`);
    return secret ? ok(vault.secretDocument(secret)) : this.serveVault(request, vault, policyChange);
  }

  private mayRead(principalId: string, vault: Vault, secret: string): boolean {
    if (!vault.rbac) {
      const policy = vault.policies.get(principalId);
      return !!policy && policy.activeAt <= Date.now() && /\bget\b/i.test(String(policy.entry.permissions.secrets));
    }
    return [...this.assignments.values()].some(
      ({ properties, activeAt }) =>
        activeAt <= Date.now() &&
        properties.principalId === principalId &&
        lastSegment(properties.roleDefinitionId) === lastSegment(SECRETS_USER.id) &&
        [vault.id, `${vault.id}/secrets/${secret}`].some((scope) => sameId(scope, properties.scope)),
    );
  }

  private assign(id: string, properties: any, delay: number): void {
    const scope = id.slice(0, id.lastIndexOf('/providers/'));
    for (const { properties: other } of this.assignments.values()) {
      if (sameId(other.scope, scope) && other.principalId === properties.principalId) {
        throw new AzureError(409, 'RoleAssignmentExists', 'The role assignment already exists.');
      }
    }
    const activeAt = Date.now() + delay;
    this.assignments.set(id, { id, name: lastSegment(id), properties: { ...properties, scope }, activeAt });
  }

  private serveAssignment({ method, path, body }: Request): Reply {
    if (method === 'PUT') this.assign(path, body.properties, this.grantDelay);
    const assignment = this.assignments.get(path);
    if (!assignment) throw new AzureError(404, 'RoleAssignmentNotFound', 'The role assignment was not found.');
    if (method === 'DELETE') this.assignments.delete(path);
    return { status: method === 'PUT' ? 201 : 200, body: assignment };
  }

  private serveIdentity({ method, path, body }: Request): Reply {
    if (method === 'PUT' && !this.identities.get(path)) this.addIdentity(lastSegment(path));
    const identity = this.identities.get(path);
    if (!identity) throw new AzureError(404, 'ResourceNotFound', `The resource ${path} was not found.`);
    if (method === 'DELETE') this.identities.delete(path);
    if (body) identity.tags = body.tags;
    return ok(identity);
  }

  private serveVault({ body }: Request, vault: Vault, policyChange?: string): Reply {
    for (const entry of policyChange ? body.properties.accessPolicies : []) {
      if (policyChange === 'remove') vault.policies.delete(entry.objectId);
      else vault.policies.set(entry.objectId, { entry, activeAt: Date.now() + this.grantDelay });
    }
    return ok(vault.document);
  }
}
