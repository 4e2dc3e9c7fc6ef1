import { join } from 'node:path';
import { SECRET, base64, cli, folderWith } from '../check/support/run';
import { CONFIG_JSON, manifest } from '../check/support/sources';

const config = (...servers: string[]) =>
  JSON.stringify({ auths: Object.fromEntries(servers.map((server) => [server, { auth: base64(`ci:${SECRET}`) }])) });

async function explain(image: string, stdin: string) {
  const result = await cli(['explain-pull', image, '--secret', '-'], { stdin });
  expect(result.stdout + result.stderr).not.toContain(SECRET);
  return result;
}

test.each([
  ['ghcr.io/org/app:1', 'ghcr.io'],
  ['ghcr.io/org/app', 'https://ghcr.io/v2/'],
  ['ghcr.io/org/app', 'http://ghcr.io/v1/org'],
  ['ghcr.io/organisation/app', 'ghcr.io/org'],
  [`ghcr.io/app:1@sha256:${'0'.repeat(64)}`, 'ghcr.io/app'],
  ['a.azurecr.io/app', '*.azurecr.io'],
  ['eu-docker.pkg.dev/a/b', '*-docker.pkg.*'],
  ['localhost:5000/app', 'localhost:5000'],
  ['[::1]:5000/app', '[::1]:5000'],
  ['nginx', 'https://index.docker.io/v1/'],
  ['nginx', 'docker.io/library'],
  // The kubelet's isDefaultRegistryMatch takes a host without a dot or a port for a user of Docker Hub.
  ['localhost/app', 'https://index.docker.io/v1/'],
  ['org/app', 'index.docker.io'],
  ['index.docker.io/org/app', 'docker.io'],
  ['registry-1.docker.io/org/app', 'registry-1.docker.io'],
  ['ghcr.io/app', `https://ci:${SECRET}@ghcr.io`],
])('%s is served by %s', async (image, server) => {
  expect(await explain(image, config(server))).toMatchObject({ code: 0, stdout: expect.stringContaining('It uses ') });
});

test.each([
  ['nginx', 'registry-1.docker.io', 'the host differs'],
  ['org/app', 'index.docker.io/org', 'the host differs'],
  ['ghcr.io/app', 'https://index.docker.io/v1/', 'the host differs'],
  ['localhost:5000/app', 'https://index.docker.io/v1/', 'the host differs'],
  ['localhost/app', 'docker.io', 'the host differs'],
  ['ghcr.io/app', 'GHCR.io', 'differs in case'],
  ['ghcr.io/app', 'ghcr.io:443', 'the port differs'],
  ['ghcr.io/app', 'ghcr.io/v2', 'not a prefix'],
  ['ghcr.io/app', 'ghcr.io/app/', 'not a prefix'],
  ['ghcr.io/app:1', 'ghcr.io/app:1', 'not a prefix'],
  ['ghcr.io/org/app', 'ghcr.io/*', 'not a prefix'],
  ['a.b.azurecr.io/app', '*.azurecr.io', 'one label'],
  ['ghcr.io/app', 'ghcr.io ', 'cannot read'],
  ['ghcr.io/app', 'ghcr.io:*', 'cannot read'],
])('%s is not served by %s', async (image, server, reason) => {
  expect(await explain(image, config(server))).toMatchObject({ code: 1, stdout: expect.stringContaining(reason) });
});

test('lists the matches in the order they are tried, then the others', async () => {
  const { stdout } = await explain('org/app', config('docker.io', 'index.docker.io', 'docker.io/org'));
  expect(stdout.trimEnd().split('\n')).toEqual([
    'The kubelet looks up docker.io/org/app.',
    'It uses the entry for docker.io/org in Docker config.',
    'If that fails, it tries the entry for docker.io in Docker config.',
    "It skips the entry for index.docker.io in Docker config: Docker Hub's default entry is used only when no other matches.",
  ]);
});

test.each([
  [
    manifest(`data: { .dockerconfigjson: ${base64(CONFIG_JSON)} }`),
    0,
    'It uses the entry for ghcr.io in Secret regcred.',
  ],
  [
    manifest(
      `stringData: { .dockercfg: '{"ghcr.io": {"username": "u", "password": "p"}}' }`,
      'kubernetes.io/dockercfg',
    ),
    0,
    'It uses',
  ],
  [manifest(`data: { .dockerconfigjson: ${base64(CONFIG_JSON)} }`, 'Opaque'), 1, 'its type is not'],
  [manifest(`data: { .dockerconfigjson: ${base64(base64(CONFIG_JSON))} }`), 1, 'base64-encoded twice'],
  [{ 'config.json': '{"auths": {"ghcr.io": {}}}' }, 1, 'which has no password'],
  [{ 'config.json': CONFIG_JSON.replace('{"ghcr', `{"a.io": {"auth": "${SECRET}"}, "ghcr`) }, 1, 'the whole document'],
])('reads a file (%#)', async (files, code, text) => {
  const file = join(folderWith(files), Object.keys(files)[0]);
  const result = await cli(['explain-pull', 'ghcr.io/app', '--secret', file]);
  expect(result).toMatchObject({ code, stdout: expect.stringContaining(text) });
});

test("says why Docker Hub's entry is sent to localhost", async () => {
  expect((await explain('localhost/app', config('index.docker.io'))).stdout).toContain('for a user of Docker Hub');
});

test.each([
  ['an auth without a colon', JSON.stringify({ auths: { 'a.io': { auth: base64('ci') } } }), 1],
  ['no JSON', 'token', 1],
  ['no entries', '{}', 0],
])('a good Secret beside one with %s', async (_, other, code) => {
  const secrets = [CONFIG_JSON, other].map((text) => manifest(`data: { .dockerconfigjson: ${base64(text)} }`));
  const result = await explain('ghcr.io/app', secrets.map((files) => files['secret.yaml']).join('---\n'));
  expect(result).toMatchObject({ code, stdout: expect.stringContaining(code ? 'fails each pull' : 'It ignores') });
});

test.each([
  ['https://ghcr.io/app', CONFIG_JSON, 'no scheme'],
  ['ghcr.io/App', CONFIG_JSON, 'lower-case'],
  [`ci:${SECRET}@ghcr.io/app`, CONFIG_JSON, 'digest'],
  ['nginx', 'kind: Pod', 'holds no Kubernetes Secret'],
  ['nginx', `{\n"auths": ${SECRET}}`, '<stdin>:2:'],
])('cannot run for %s (%#)', async (image, input, reason) => {
  expect(await explain(image, input)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(reason) });
});

test('cannot run without the file', async () => {
  expect(await cli(['explain-pull', 'nginx', '--secret', '/no/such/file'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('ENOENT'),
  });
});
