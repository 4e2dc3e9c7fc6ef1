import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Construct } from 'constructs';
import { GoogleProvider } from '../../examples/providers';

export const PROJECT = 'test-project';
/** Google's answers name a project by its number. */
const PROJECT_NUMBER = '123456789';

const ROUTE = /^\/v1\/projects\/([^/]+)\/secrets(?:\/([\w-]+))?(?:\/versions\/([\w-]+))?(?::(\w+))?$/;

interface Secret {
  document: object;
  /** While `latest` lags: the version that it names. */
  latest?: number;
  versions: { data: Buffer; createTime: string; state: string }[];
}

class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** As much of Google Secret Manager as the google provider needs, for one project, on loopback. */
export class GoogleStandIn {
  static async start(): Promise<GoogleStandIn> {
    const google = new GoogleStandIn();
    google.server.on('connect', (_, socket) =>
      socket.on('error', () => undefined).end('HTTP/1.1 403 Forbidden\r\n\r\n'),
    );
    await once(google.server.listen(0, '127.0.0.1'), 'listening');
    return google;
  }

  /** Whether `latest` stays where it was after a write through the API, until `catchUp`. */
  lags = false;

  private readonly secrets = new Map<string, Secret>();
  private readonly server = createServer(async (request, response) => {
    const [code, body] = await this.answer(request).then(
      (result) => [200, result] as const,
      ({ code = 400, message }: Refusal) => [code, { error: { code, message } }] as const,
    );
    response.writeHead(code, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
  });

  private get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The provider asks Google who it is signed in as. This proxy, which is the stand-in, refuses that. */
  get env(): Record<string, string> {
    return { HTTPS_PROXY: this.origin, NO_PROXY: '127.0.0.1' };
  }

  get endpoint(): string {
    return `${this.origin}/v1/`;
  }

  provider(scope: Construct): GoogleProvider {
    return new GoogleProvider(scope, 'google', {
      project: PROJECT,
      access_token: 'stand-in',
      secret_manager_custom_endpoint: this.endpoint,
    });
  }

  /** Adds a version, and the secret if it is new. Gives the version's number. */
  put(id: string, value: string | Buffer): number {
    if (!this.secrets.has(id)) this.secrets.set(id, { document: { replication: { automatic: {} } }, versions: [] });
    const version = { data: Buffer.from(value), createTime: new Date().toISOString(), state: 'ENABLED' };
    return this.secrets.get(id)!.versions.push(version);
  }

  get(id: string): string | undefined {
    return this.secrets.get(id)?.versions.at(-1)?.data.toString();
  }

  catchUp(): void {
    for (const secret of this.secrets.values()) secret.latest = undefined;
  }

  async stop(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), 'close');
  }

  private async answer(request: IncomingMessage): Promise<object> {
    const url = new URL(request.url!, this.origin);
    const body = JSON.parse((await text(request)) || '{}');
    const [, project, id = url.searchParams.get('secretId')!, version, verb] = ROUTE.exec(url.pathname) ?? [];
    if (project !== PROJECT && project !== PROJECT_NUMBER) throw new Refusal(400, `No route for ${url.pathname}`);
    const name = `projects/${PROJECT_NUMBER}/secrets/${id}`;
    if (request.method === 'POST' && url.searchParams.has('secretId')) {
      if (this.secrets.has(id)) throw new Refusal(409, `Secret [${name}] already exists.`);
      this.secrets.set(id, { document: body, versions: [] });
    }
    const secret = this.secrets.get(id);
    if (!secret) throw new Refusal(404, `Secret [${name}] not found.`);
    if (verb === 'addVersion' && this.lags) secret.latest ??= secret.versions.length;
    if (verb === 'addVersion') this.put(id, Buffer.from(body.payload.data, 'base64'));
    else if (!version) {
      if (request.method === 'DELETE') this.secrets.delete(id);
      return { ...secret.document, name };
    }
    const newest = secret.versions.length;
    const number = version === 'latest' ? (secret.latest ?? newest) : Number(version ?? newest);
    const found = secret.versions[number - 1];
    if (!found) throw new Refusal(404, `Secret Version [${name}/versions/${version}] not found.`);
    if (verb === 'destroy') Object.assign(found, { state: 'DESTROYED', data: Buffer.alloc(0) });
    const { createTime, state, data } = found;
    const payload = verb === 'access' ? { data: data.toString('base64') } : undefined;
    return { name: `${name}/versions/${number}`, createTime, state, payload };
  }
}
