import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { AddressInfo, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { selfSigned } from '../tls';
import { ContainerApps } from './container-apps';
import { Directory } from './directory';
import { AzureError, CLIENT, Reply, Request, SUBSCRIPTION, TENANT } from './http';
import { Databases } from './postgresql';
import { serveSignIn } from './sign-in';

export { App, ENVIRONMENT_ID } from './container-apps';
export { GROUP, LOCATION, OTHER_SUBSCRIPTION, SUBSCRIPTION, TENANT } from './http';
export { Vault } from './key-vault';

const VAULT_HOST = /^([^.]+)\.vault\.azure\.net(:443)?$/;

const addressOf = (server: http.Server) => `127.0.0.1:${(server.address() as AddressInfo).port}`;

/**
 * As much of Azure as the azurerm and azapi providers need for Container Apps, Key Vault and PostgreSQL, on loopback.
 *
 * azurerm dials a vault by its public name. `env` therefore names a proxy that hands those connections to this
 * server and refuses all others, so no name is looked up and nothing leaves the machine.
 */
export class AzureStandIn {
  static async start(): Promise<AzureStandIn> {
    const azure = new AzureStandIn();
    await Promise.all([azure.server, azure.proxy].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
    return azure;
  }

  readonly directory = new Directory();
  readonly apps = new ContainerApps(this.directory);
  readonly databases = new Databases();
  /** The PUT, PATCH and DELETE requests that succeeded, in order, each as its method and path. */
  readonly changes: string[] = [];
  private readonly folder = mkdtempSync(join(tmpdir(), 'azure-stand-in-'));
  private readonly sockets = new Set<Socket>();
  private readonly server = https.createServer(
    selfSigned(this.folder, '*.vault.azure.net'),
    (from, to) => void this.answer(from, to),
  );
  private readonly proxy = http.createServer((_, response) => response.writeHead(403).end());

  private constructor() {
    this.proxy.on('connect', (request: http.IncomingMessage, socket: Socket) => {
      socket.on('error', () => socket.destroy());
      if (!VAULT_HOST.test(request.url!)) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      this.server.emit('connection', socket);
    });
    this.server.on('connection', (socket: Socket) => this.sockets.add(socket));
  }

  /** Points both providers here. Their blocks need no settings beyond azurerm's empty `features`. */
  get env(): Record<string, string> {
    const host = addressOf(this.server);
    return {
      SSL_CERT_FILE: join(this.folder, 'cert.pem'),
      HTTPS_PROXY: `http://${addressOf(this.proxy)}`,
      NO_PROXY: '127.0.0.1',
      ARM_SUBSCRIPTION_ID: SUBSCRIPTION,
      ARM_TENANT_ID: TENANT,
      ARM_CLIENT_ID: CLIENT,
      ARM_CLIENT_SECRET: 'stand-in',
      ARM_USE_CLI: 'false',
      ARM_USE_MSI: 'false',
      ARM_USE_OIDC: 'false',
      ARM_METADATA_HOSTNAME: host,
      ARM_PROVIDER_ENHANCED_VALIDATION: 'false',
      ARM_SKIP_PROVIDER_REGISTRATION: 'true',
      ARM_DISABLE_INSTANCE_DISCOVERY: 'true',
      ARM_ACTIVE_DIRECTORY_AUTHORITY_HOST: `https://${host}/`,
      ARM_RESOURCE_MANAGER_ENDPOINT: `https://${host}`,
      ARM_RESOURCE_MANAGER_AUDIENCE: `https://${host}/`,
    };
  }

  async stop(): Promise<void> {
    for (const socket of this.sockets) socket.destroy();
    await Promise.all([this.server, this.proxy].map((server) => once(server.close(), 'close')));
    rmSync(this.folder, { recursive: true });
  }

  private async answer(incoming: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const url = new URL(`https://${incoming.headers.host}${incoming.url}`);
    let reply: Reply;
    try {
      const content = await text(incoming);
      const body = content.startsWith('{') ? JSON.parse(content) : undefined;
      const path = url.pathname.replace(/\/+/g, '/');
      reply = this.route({ method: incoming.method!, host: url.host, path, query: url.searchParams, body });
    } catch (error) {
      // Not a 500, which the providers would retry until they time out.
      const failure = error instanceof AzureError ? error : new AzureError(400, 'StandInFault', String(error));
      reply = { status: failure.status, body: failure.document };
    }
    response.writeHead(reply.status, { 'Content-Type': 'application/json', ...reply.headers });
    response.end(JSON.stringify(reply.body));
  }

  private route(request: Request): Reply {
    const vault = this.directory.vaults.get(VAULT_HOST.exec(request.host)?.[1] ?? '');
    const reply =
      vault?.serve(request) ??
      serveSignIn(request) ??
      this.apps.serve(request) ??
      this.databases.serve(request) ??
      this.directory.serve(request);
    if (!reply) throw new AzureError(400, 'StandInFault', `No route for ${request.method} ${request.path}`);
    if (['PUT', 'PATCH', 'DELETE'].includes(request.method)) this.changes.push(`${request.method} ${request.path}`);
    return reply;
  }
}
