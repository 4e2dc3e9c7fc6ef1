import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Construct } from 'constructs';
import { VaultProvider } from '../../examples/providers';
import { freePort, scratch, serve } from './process';
import { ROOT, tool } from './tools';

const ROOT_TOKEN = 'root-token';

/** `vault server -dev` on loopback, with KV version 2 mounted at `secret`. Paths start with the mount: `secret/db`. */
export class VaultServer {
  static async start(): Promise<VaultServer> {
    const host = `127.0.0.1:${await freePort()}`;
    const vault = new VaultServer(`http://${host}`);
    const args = [
      'server',
      '-dev',
      '-dev-no-store-token',
      `-dev-root-token-id=${ROOT_TOKEN}`,
      `-dev-listen-address=${host}`,
    ];
    const server = await serve(
      tool('vault'),
      args,
      async () => (await vault.api('GET', 'secret/config')) !== undefined,
    );
    vault.unsealKey = () => /Unseal Key: (\S+)/.exec(server.output)![1]!;
    await vault.api('PUT', 'sys/audit/file', { type: 'file', options: { file_path: vault.auditLog } });
    return vault;
  }

  private readonly auditLog = join(scratch(), 'audit.log');
  private unsealKey = (): string => '';

  private constructor(readonly address: string) {}

  /** Points a vault provider that has no settings at this server. */
  get env(): Record<string, string> {
    return { VAULT_ADDR: this.address, VAULT_TOKEN: ROOT_TOKEN };
  }

  provider(scope: Construct, alias?: string, token = ROOT_TOKEN): VaultProvider {
    return new VaultProvider(scope, alias ?? 'vault', { alias, address: this.address, token, skip_child_token: true });
  }

  /** The response's body, or undefined for a 404. */
  async api(method: string, path: string, body?: object): Promise<any> {
    const headers = { 'X-Vault-Token': ROOT_TOKEN };
    const response = await fetch(`${this.address}/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (response.status === 404) return undefined;
    if (!response.ok) throw new Error(`Vault answered ${method} ${path} with ${response.status}: ${text}`);
    return text === '' ? {} : JSON.parse(text);
  }

  /** Writes a new version, and gives its number. */
  async put(path: string, data: Record<string, unknown>): Promise<number> {
    return (await this.api('POST', under('data', path), { data })).data.version;
  }

  /** The current version's fields, or undefined when there is none. */
  async get(path: string): Promise<Record<string, string> | undefined> {
    return (await this.api('GET', under('data', path)))?.data.data;
  }

  async version(path: string): Promise<number | undefined> {
    return (await this.api('GET', under('metadata', path)))?.data.current_version;
  }

  async whileSealed<T>(work: () => Promise<T>): Promise<T> {
    await this.api('PUT', 'sys/seal');
    try {
      return await work();
    } finally {
      await this.api('PUT', 'sys/unseal', { key: this.unsealKey() });
    }
  }

  /** Creates or changes a token's policy. The token is its own name. */
  async allow(token: string, capabilities: Record<string, string[]>): Promise<void> {
    const path = Object.fromEntries(Object.entries(capabilities).map(([key, list]) => [key, { capabilities: list }]));
    const isNew = !(await this.api('GET', `sys/policies/acl/${token}`));
    await this.api('PUT', `sys/policies/acl/${token}`, { policy: JSON.stringify({ path }) });
    if (isNew) await this.api('POST', 'auth/token/create', { id: token, policies: [token] });
  }

  /** Creates a token that has this policy alone, without Vault's default one. The token is its own name. */
  async allowExactly(token: string, policy: string): Promise<void> {
    await this.api('PUT', `sys/policies/acl/${token}`, { policy });
    await this.api('POST', 'auth/token/create', { id: token, policies: [token], no_default_policy: true });
  }

  /** How often the secret's data or metadata has been read so far, by Vault's audit log. */
  reads(path: string): number {
    const paths = [under('data', path), under('metadata', path)];
    return readFileSync(this.auditLog, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ type, request }) => type === 'request' && request.operation === 'read' && paths.includes(request.path))
      .length;
  }
}

/** The Vault policy that a page under docs/ shows. */
export function documentedPolicy(page: string): string {
  return /```text\n((?:#.*\n)*path [^`]+)```/.exec(readFileSync(join(ROOT, 'docs', page), 'utf8'))![1]!;
}

function under(prefix: string, path: string): string {
  return path.replace('/', `/${prefix}/`);
}
