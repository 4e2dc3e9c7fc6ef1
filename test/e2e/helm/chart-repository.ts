import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { copyOfEcho, edit, helm } from '../../helm/echo';
import { scratch } from '../../support/process';

/** A chart repository on loopback that offers the echo chart under each name and version. */
export async function chartRepository(names: string[], versions: string[]) {
  const folder = scratch();
  for (const name of names) {
    const chart = copyOfEcho();
    edit(join(chart, 'Chart.yaml'), 'name: echo', `name: ${name}`);
    for (const version of versions) await helm(undefined, 'package', chart, '--version', version, '-d', folder);
  }
  await helm(undefined, 'repo', 'index', folder);
  const server = createServer((request, response) => {
    const path = join(folder, basename(request.url!));
    response.writeHead(existsSync(path) ? 200 : 404, { Connection: 'close' });
    response.end(existsSync(path) ? readFileSync(path) : '');
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    archive: (name: string, version: string) => join(folder, `${name}-${version}.tgz`),
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}

export type ChartRepository = Awaited<ReturnType<typeof chartRepository>>;
