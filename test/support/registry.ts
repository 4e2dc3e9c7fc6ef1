import { writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { hashSync } from 'bcryptjs';
import { freePort, run, scratch, serve, type Result } from './process';
import { REGISTRY, tool } from './tools';

/** A container registry on loopback that demands one user's password. Gives its host. `tls` is the folder of `selfSigned`. */
export async function startRegistry(username: string, password: string, tls?: string): Promise<string> {
  const dir = scratch();
  const port = await freePort();
  const host = `127.0.0.1:${port}`;
  writeFileSync(join(dir, 'htpasswd'), `${username}:${hashSync(password, 4)}\n`);
  const config = {
    version: '0.1',
    storage: { filesystem: { rootdirectory: join(dir, 'data') } },
    http: { addr: host, tls: tls && { key: join(tls, 'key.pem'), certificate: join(tls, 'cert.pem') } },
    auth: { htpasswd: { realm: 'test', path: join(dir, 'htpasswd') } },
  };
  writeFileSync(join(dir, 'config.yml'), JSON.stringify(config));
  await serve(REGISTRY!, ['serve', join(dir, 'config.yml')], async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    socket.destroy();
    return true;
  });
  return host;
}

/** Runs crane with `dockerConfig` as its only credentials. */
export function crane(dockerConfig: string, ...args: string[]): Promise<Result> {
  const dir = scratch();
  writeFileSync(join(dir, 'config.json'), dockerConfig);
  return run(tool('crane'), args, { cwd: dir, env: { DOCKER_CONFIG: dir } });
}
