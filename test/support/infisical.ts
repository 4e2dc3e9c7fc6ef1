import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';

/** The stand-in's one project and environment, as the library's options name them. */
export const INFISICAL_PROJECT = { projectId: 'c2f75015-37b7-40b6-8412-3523ce0ee7b1', environment: 'prod' };

const TOKEN = 'stand-in';
const ROUTE = /^\/api\/v3\/secrets\/raw\/(id\/)?([^/]+)$/;

interface Secret {
  id: string;
  secretKey: string;
  secretPath: string;
  secretValue: string;
  version: number;
  updatedAt: string;
  secretMetadata: { key: string; value: string }[];
  tagIds: string[];
}

type Change = Partial<Pick<Secret, 'secretKey' | 'secretValue' | 'secretMetadata' | 'tagIds'>>;

class Refusal extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message);
  }
}

/** Its `host` is always set, so the provider never turns to Infisical's cloud. JSON output only. */
class InfisicalProvider extends TerraformProvider {
  constructor(
    scope: Construct,
    private readonly host: string,
  ) {
    super(scope, 'infisical', { terraformResourceType: 'infisical', terraformProviderSource: 'infisical/infisical' });
  }

  protected override synthesizeAttributes() {
    return { host: this.host, auth: { token: TOKEN } };
  }
}

/**
 * As much of Infisical's API as the provider's secrets need, on loopback, after the server's v3 routes. It neither
 * expands references nor follows imports, since the server does so only when asked. Paths end in the name: `/api/KEY`.
 */
export class InfisicalStandIn {
  static async start(): Promise<InfisicalStandIn> {
    const infisical = new InfisicalStandIn();
    await once(infisical.server.listen(0, '127.0.0.1'), 'listening');
    return infisical;
  }

  /** A secret can be made only in one of these. */
  readonly folders = new Set(['/']);
  /** `forbidden` answers writes with 403. `approval` is an approval policy: 200, and nothing is written. */
  writes: 'allowed' | 'forbidden' | 'approval' = 'allowed';
  /** The path of each secret whose value was asked for by name. */
  readonly valueReads: string[] = [];

  private secrets: Secret[] = [];
  private readonly server = createServer(async (request, response) => {
    const [code, body] = await this.answer(request).then(
      (result) => [200, result] as const,
      ({ statusCode = 500, message }: Refusal) => [statusCode, { statusCode, message, reqId: 'req-1' }] as const,
    );
    response.writeHead(code, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
  });

  private get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Points an infisical provider that has no settings at this server. */
  get env(): Record<string, string> {
    return { INFISICAL_HOST: this.origin, INFISICAL_TOKEN: TOKEN };
  }

  provider(scope: Construct): TerraformProvider {
    return new InfisicalProvider(scope, this.origin);
  }

  /** Creates or changes a secret as a person would, and its folder too. Gives its version. */
  put(path: string, secretValue: string): number {
    const [folder, name] = split(path);
    this.folders.add(folder);
    return update(this.find(folder, name) ?? this.create(folder, name), { secretValue }).version;
  }

  get(path: string): string | undefined {
    return this.secret(path)?.secretValue;
  }

  /** All that is kept of a secret. */
  secret(path: string): Readonly<Secret> | undefined {
    return this.find(...split(path));
  }

  /** Like any other update, this makes a new version. */
  edit(path: string, change: Change): void {
    update(this.secret(path)!, change);
  }

  delete(path: string): void {
    const gone = this.secret(path);
    this.secrets = this.secrets.filter((secret) => secret !== gone);
  }

  async stop(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), 'close');
  }

  private find(folder: string, name: string): Secret | undefined {
    return this.secrets.find(({ secretPath, secretKey }) => secretPath === folder && secretKey === name);
  }

  private create(secretPath: string, secretKey: string): Secret {
    const empty = { secretValue: '', version: 0, updatedAt: '', secretMetadata: [], tagIds: [] };
    this.secrets.push({ id: randomUUID(), secretKey, secretPath, ...empty });
    return this.secrets.at(-1)!;
  }

  private async answer(request: IncomingMessage): Promise<object> {
    const { method, headers } = request;
    const url = new URL(request.url!, this.origin);
    const input = method === 'GET' ? Object.fromEntries(url.searchParams) : JSON.parse(await text(request));
    const [, byId, segment] = ROUTE.exec(url.pathname) ?? [];
    if (!segment) throw new Refusal(404, `Route ${method}:${url.pathname} not found`);
    if (headers.authorization !== `Bearer ${TOKEN}`) throw new Refusal(401, 'Token missing');
    const name = decodeURIComponent(segment).trim();
    if (byId) return { secret: described(found(this.secrets.find(({ id }) => id === name))) };

    const folder = (input.secretPath ?? '/').trim().replace(/(?<=.)\/$/, '');
    const { projectId, environment } = INFISICAL_PROJECT;
    if (input.workspaceId !== projectId) throw new Refusal(404, `No project ${input.workspaceId}`);
    if (input.environment !== environment || !this.folders.has(folder)) {
      throw new Refusal(404, `No folder ${folder} in the environment ${input.environment}`);
    }
    const existing = this.find(folder, name);
    if (method !== 'GET') return this.write(method!, folder, name, input, existing);
    const secret = described(found(existing));
    if (input.viewSecretValue === 'false') return { secret: { ...secret, secretValue: '<hidden-by-infisical>' } };
    this.valueReads.push(`${folder.replace(/\/$/, '')}/${name}`);
    return { secret };
  }

  private write(method: string, folder: string, name: string, input: any, existing?: Secret): object {
    if (this.writes === 'forbidden') throw new Refusal(403, 'The identity may not change secrets');
    if (this.writes === 'approval') return { approval: { id: randomUUID(), status: 'open' } };
    const { secretValue, secretMetadata, tagIds, newSecretName: secretKey } = input;
    if ((method === 'POST' && existing) || (secretKey && this.find(folder, secretKey))) {
      throw new Refusal(400, `The secret ${secretKey ?? name} already exists`);
    }
    const secret = method === 'POST' ? this.create(folder, name) : found(existing);
    if (method === 'DELETE') this.secrets = this.secrets.filter((each) => each !== secret);
    else update(secret, { secretKey, secretValue, secretMetadata, tagIds });
    return { secret: { ...described(secret), secretMetadata: undefined, tags: undefined } };
  }
}

function split(path: string): [folder: string, name: string] {
  const end = path.lastIndexOf('/');
  return [path.slice(0, end) || '/', path.slice(end + 1)];
}

function found(secret: Secret | undefined): Secret {
  if (!secret) throw new Refusal(404, 'No such secret');
  return secret;
}

/** What is left out stays. White space around a value goes, but for one newline at its end. */
function update(secret: Secret, change: Change): Secret {
  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  Object.assign(secret, Object.fromEntries(given), {
    version: secret.version + 1,
    updatedAt: new Date().toISOString(),
  });
  secret.secretValue = secret.secretValue.trim() + (secret.secretValue.endsWith('\n') ? '\n' : '');
  return secret;
}

function described({ tagIds, ...secret }: Secret): object {
  const { projectId: workspace, environment } = INFISICAL_PROJECT;
  return { ...secret, workspace, environment, type: 'shared', tags: tagIds.map((id) => ({ id, slug: id, name: id })) };
}
