import { chownSync, cpSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { freePort, output, run, scratch, serve } from './process';
import { CURRENT, tool } from './tools';

const NOBODY = 65534;

/** PostgreSQL refuses to run as root, and another user may not reach the checkout. So root runs a copy as nobody. */
async function copyFor(folder: string): Promise<string> {
  const programs = ['postgres', 'initdb'].map(tool);
  const libraries = (await output('ldd', programs)).match(/(?<==> ).*\.tools.*(?= \(0x)/g) ?? [];
  const modules = ['plpgsql.so', 'dict_snowball.so'].map((name) => join(CURRENT, 'lib', name));
  const copy = (from: string, to: string) => cpSync(from, join(folder, to, basename(from)), { dereference: true });
  for (const program of programs) copy(program, 'bin');
  for (const library of new Set([...libraries, ...modules])) copy(library, 'lib');
  const unused = /\/share\/(doc|gtk-doc|info|locale|man|terminfo|zoneinfo|licenses)$/;
  cpSync(join(CURRENT, 'share'), join(folder, 'share'), { recursive: true, filter: (path) => !unused.test(path) });
  chownSync(folder, NOBODY, NOBODY);
  return folder;
}

/** A real PostgreSQL on loopback that asks every role for its password. */
export class Postgres {
  static async start(): Promise<Postgres> {
    const postgres = new Postgres(await freePort());
    const folder = scratch();
    const isRoot = process.getuid?.() === 0;
    const bin = join(isRoot ? await copyFor(folder) : CURRENT, 'bin');
    const options = { cwd: folder, env: { TZ: 'GMT', LC_ALL: 'C' }, user: isRoot ? NOBODY : undefined };
    const [data, passwordFile] = [join(folder, 'data'), join(folder, 'password')];
    writeFileSync(passwordFile, postgres.adminPassword);
    const init = ['-D', data, '-U', 'postgres', '-A', 'scram-sha-256', '--pwfile', passwordFile, '-E', 'UTF8', '-N'];
    await output(join(bin, 'initdb'), init, options);
    const settings = [`port=${postgres.port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', 'fsync=off'];
    const args = ['-D', data, ...settings.flatMap((setting) => ['-c', setting])];
    const ready = () => postgres.accepts('postgres', postgres.adminPassword);
    // Killed outright, it would leave its shared memory behind.
    await serve(join(bin, 'postgres'), args, ready, { ...options, stopSignal: 'SIGQUIT' });
    await postgres.sql(`create role admin superuser login password '${postgres.adminPassword}'`);
    return postgres;
  }

  readonly adminPassword = 'admin-marker-7c1e';

  private constructor(readonly port: number) {}

  /** Points psql, and a postgresql provider that has only a password, at this server. */
  get env(): Record<string, string> {
    return {
      PGHOST: '127.0.0.1',
      PGPORT: String(this.port),
      PGUSER: 'admin',
      PGDATABASE: 'postgres',
      PGSSLMODE: 'disable',
    };
  }

  async accepts(user: string, password: string): Promise<boolean> {
    const env = { ...this.env, PGUSER: user, PGPASSWORD: password };
    return (await run(tool('psql'), ['-w', '-c', 'select 1'], { env })).code === 0;
  }

  sql(statement: string): Promise<string> {
    const env = { ...this.env, PGPASSWORD: this.adminPassword, PGUSER: 'postgres' };
    return output(tool('psql'), ['-w', '-At', '-c', statement], { env });
  }

  /** The provider's user can read roles, and may not change them. */
  async whileRefusing<T>(work: () => Promise<T>): Promise<T> {
    await this.sql('alter role admin nosuperuser');
    try {
      return await work();
    } finally {
      await this.sql('alter role admin superuser');
    }
  }
}
