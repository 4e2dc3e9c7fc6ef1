import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformVariable, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret, KubernetesSecret, Registry } from 'cdktf-secrets/kubernetes';
import fc from 'fast-check';
import { Resource } from '../../../src/terraform/elements';
import { ref } from '../../../src/terraform/expression';
import { hardText, samples } from '../../support/arbitraries';
import { Cluster, decoded, kubectlDockerConfig, type Credentials } from '../../support/cluster';
import { output, scratch } from '../../support/process';
import { crane, startRegistry } from '../../support/registry';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

const JSON_KEY = `${JSON.stringify({ type: 'service_account', private_key: '-----BEGIN-----\nA+/=\n-----END-----\n' }, null, 2)}\n`;

const CASES: Credentials[] = [
  { server: 'https://gcr.io', username: '_json_key', password: JSON_KEY, email: 'ci@example.com' },
  { server: 'harbor.example.com:8443/team', username: 'robot$team+ci', password: 'ends in a newline\n' },
  ...samples(
    fc.record({
      server: fc.constantFrom('ghcr.io', 'https://index.docker.io/v1/', '*.example.com', 'a.io/<&>%s${x}'),
      username: hardText,
      password: hardText,
      email: fc.option(hardText, { nil: undefined, freq: 2 }),
    }),
    26,
    20_261_225,
  ),
];

let cluster: Cluster;
const started = async () => (cluster ??= await Cluster.start());

/** A token that Terraform does not know until apply. */
function unknownUntilApply(stack: TerraformStack, name: string): string {
  new TerraformVariable(stack, name, { type: 'string' });
  const holder = new Resource(stack, `holds_${name}`, { type: 'terraform_data', body: { input: ref(`var.${name}`) } });
  return holder.getStringAttribute('output');
}

suite('deployed bytes', ['tools'], () => {
  beforeAll(started);

  let expected: string[];
  test.each(['json', 'hcl'] as const)('arbitrary credentials equal kubectl, from %s output', async (format) => {
    await cluster.createNamespaces(format);
    const workspace = new Workspace();
    const files = scratch();
    workspace.synth((stack) => {
      cluster.provider(stack);
      CASES.forEach((credentials, index) => {
        const { password, username, email } = credentials;
        const name = `c${index}`;
        writeFileSync(join(files, name), password);
        Object.assign(workspace.variables, {
          [name]: password,
          [`${name}_user`]: username,
          [`${name}_email`]: email ?? '',
        });
        const ways = [
          () => ({ password: SecretValue.variable(name, { revision: 1 }) }),
          () => ({ password: SecretValue.unsafePlainText(password) }),
          () => ({ password: SecretValue.file(join(files, name), { revision: 1 }) }),
          () => ({
            password: SecretValue.fromToken(unknownUntilApply(stack, name)),
            username: unknownUntilApply(stack, `${name}_user`),
            email: unknownUntilApply(stack, `${name}_email`),
          }),
        ];
        const way = ways[(index + (format === 'hcl' ? 1 : 0)) % ways.length]!();
        new ImagePullSecret(stack, `pull-${name}`, {
          name,
          namespaces: [format],
          registries: [{ ...credentials, ...way }],
        });
      });
    }, format);
    await workspace.deploy();

    expected ??= await Promise.all(CASES.map((credentials) => kubectlDockerConfig(cluster, credentials)));
    const secrets = new Map(
      (await cluster.list('secrets', format)).map((secret) => [secret.metadata.name, decoded(secret)]),
    );
    expect(CASES.map((_, index) => secrets.get(`c${index}`)?.['.dockerconfigjson'])).toEqual(expected);
  });

  test('files and base64 reach a KubernetesSecret byte for byte, also when they are not text in normal form C', async () => {
    const dir = scratch();
    const files = {
      binary: Buffer.from([0, 200, 255, 13, 10]),
      decomposed: Buffer.from('e\u0301'),
      bom: Buffer.from('\uFEFFa\r\n'),
    };
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(dir, name), bytes);
    const store = Buffer.from(Array.from({ length: 200 }, (_, index) => 255 - index));
    const workspace = new Workspace();
    workspace.variables = { store: `${store.toString('base64').replace(/.{76}/g, '$&\r\n')}\n`, text: 'a"b\\' };
    workspace.synth((stack) => {
      cluster.provider(stack);
      const data = Object.fromEntries(
        Object.keys(files).map((name) => [name, SecretValue.file(join(dir, name), { revision: 1 })]),
      );
      data.store = SecretValue.variable('store', { revision: 1 }).base64Decoded();
      data.text = SecretValue.variable('text', { revision: 1 });
      new KubernetesSecret(stack, 'bytes', { name: 'bytes', data });
    });
    await workspace.deploy();
    const all = Object.entries({ ...files, store, text: Buffer.from('a"b\\') });
    expect((await cluster.get('secret', 'bytes')).data).toEqual(
      Object.fromEntries(all.map(([key, bytes]) => [key, bytes.toString('base64')])),
    );
  });

  test('transforms and shortcuts', async () => {
    const workspace = new Workspace();
    workspace.variables = {
      document: '\uFEFF{"db":{"pass word":"p@ss w/rd+:é","port":5432},"on":true,"a.b":"dotted"}\r\n',
      padded: '\uFEFF  token\r\n',
      key: Buffer.from(JSON_KEY).toString('base64'),
    };
    const [document, padded, key] = Object.keys(workspace.variables).map((name) =>
      SecretValue.variable(name, { revision: 1 }),
    );
    workspace.synth((stack) => {
      cluster.provider(stack);
      const password = document!.jsonField('db', 'pass word');
      const url = SecretValue.concat(
        'postgres://app:',
        password.urlEncoded(),
        '@db:',
        document!.jsonField('db', 'port'),
        '/$',
        '{x}',
      );
      const data = { url, on: document!.jsonField('on'), dotted: document!.jsonField('a.b'), token: padded!.trimmed() };
      new KubernetesSecret(stack, 'made', { name: 'made', data: { ...data, ['__proto__']: 'odd', empty: '' } });
      const google = Registry.google({ server: 'gcr.io', key: key!.base64Decoded() });
      new ImagePullSecret(stack, 'google', { name: 'google', registries: [google] });
      new ImagePullSecret(stack, 'hub', {
        name: 'hub',
        registries: [Registry.dockerHub({ username: padded!.trimmed(), password })],
      });
    });
    await workspace.deploy();

    expect(Object.entries(await cluster.secretData('made'))).toEqual([
      ['__proto__', 'odd'],
      ['dotted', 'dotted'],
      ['empty', ''],
      ['on', 'true'],
      ['token', 'token'],
      ['url', 'postgres://app:p%40ss%20w%2Frd%2B%3A%C3%A9@db:5432/${x}'],
    ]);
    const config = async (name: string) => (await cluster.secretData(name))['.dockerconfigjson'];
    expect(await config('google')).toBe(
      await kubectlDockerConfig(cluster, { server: 'gcr.io', username: '_json_key', password: JSON_KEY }),
    );
    // Without a server, kubectl writes its default one.
    expect(await config('hub')).toBe(
      await kubectlDockerConfig(cluster, { server: '', username: 'token', password: 'p@ss w/rd+:é' }),
    );
  });
});

suite('a registry', ['tools', 'registry'], () => {
  beforeAll(started);

  test('lets crane pull with the deployed Secret, and not with a trimmed password', async () => {
    const [username, password] = ['robot$ci', 'p"a\\ss:${x} <&> 😀\n'];
    const server = await startRegistry(username, password);
    const image = `${server}/team/app:1`;
    const layer = join(scratch(), 'layer.tar');
    await output('tar', ['-cf', layer, '-C', __dirname, 'exact.test.ts']);
    const push = await crane(
      await kubectlDockerConfig(cluster, { server, username, password }),
      'append',
      '-f',
      layer,
      '-t',
      image,
    );
    expect(push).toMatchObject({ code: 0 });

    const workspace = new Workspace();
    workspace.variables = { password };
    workspace.synth((stack) => {
      cluster.provider(stack);
      const secret = SecretValue.variable('password', { revision: 1 });
      new ImagePullSecret(stack, 'right', { name: 'right', registries: [{ server, username, password: secret }] });
      new ImagePullSecret(stack, 'wrong', {
        name: 'wrong',
        registries: [{ server, username, password: secret.trimmed() }],
      });
    });
    await workspace.deploy();

    const pull = async (name: string) =>
      crane((await cluster.secretData(name))['.dockerconfigjson']!, 'pull', image, 'image.tar');
    expect(await pull('right')).toMatchObject({ code: 0 });
    expect(await pull('wrong')).toMatchObject({ code: 1, output: expect.stringContaining('UNAUTHORIZED') });
  });
});
