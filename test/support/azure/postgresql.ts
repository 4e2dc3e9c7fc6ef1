import { AzureError, CaselessMap, lastSegment, ok, Reply, Request } from './http';

/** One Azure Database for PostgreSQL flexible server. */
export class Database {
  /** Every administrator password that it accepted, oldest first. */
  readonly passwords: string[] = [];
  /** Set to refuse the next update, which changes nothing. */
  refusesNextUpdate = false;
  document: any;

  constructor(id: string) {
    const name = lastSegment(id);
    const properties = {
      fullyQualifiedDomainName: `${name}.postgres.database.azure.com`,
      authConfig: { activeDirectoryAuth: 'Disabled', passwordAuth: 'Enabled' },
    };
    this.document = { id, name, properties };
  }

  get password(): string | undefined {
    return this.passwords.at(-1);
  }

  write({ properties: { administratorLoginPassword, ...properties }, ...rest }: any): void {
    if (this.refusesNextUpdate) {
      this.refusesNextUpdate = false;
      throw new AzureError(400, 'ServerIsBusy', 'The server is busy with another operation.');
    }
    if (administratorLoginPassword !== undefined) this.passwords.push(administratorLoginPassword);
    this.document = { ...this.document, ...rest, properties: { ...this.document.properties, ...properties } };
  }
}

/** The Microsoft.DBforPostgreSQL resource provider. */
export class Databases {
  private readonly servers = new CaselessMap<Database>();

  get(name: string): Database | undefined {
    return this.servers.get(name);
  }

  serve({ method, host, path, body }: Request): Reply | undefined {
    const name = /\/Microsoft\.DBforPostgreSQL\/flexibleServers\/([^/]+)$/i.exec(path)?.[1];
    if (!name) return undefined;
    if (method === 'PUT' && !this.get(name)) this.servers.set(name, new Database(path));
    const server = this.get(name);
    if (!server) throw new AzureError(404, 'ResourceNotFound', `The resource ${path} was not found.`);
    if (method === 'GET') return ok(server.document);
    if (method === 'DELETE') this.servers.delete(name);
    else server.write(body);
    const headers = { 'Azure-AsyncOperation': `https://${host}/operation?status=Succeeded`, 'Retry-After': '0' };
    return { status: 202, body: {}, headers };
  }
}
