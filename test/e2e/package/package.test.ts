import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Cluster } from '../../support/cluster';
import { output, scratch } from '../../support/process';
import { ROOT, suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { Consumer, npm, pinned } from './consumer';

const KUBERNETES_USER = ['cdktf', 'constructs', '@cdktf/provider-kubernetes'].map(pinned);
const MARKER = 'MARKER-package-Zq8x';

const resourceTypes = (json: string) => Object.keys(JSON.parse(json).resource);
const BOTH_JOBS = expect.arrayContaining(['kubernetes_secret_v1', 'azapi_update_resource']);

/** A repository with the files of the working tree. */
async function repository(): Promise<string> {
  const dir = scratch();
  const files = await output('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  for (const file of files.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(dir, file));
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'test']])
    await output('git', args, { cwd: dir });
  return `file://${dir}`;
}

async function validates(source: string) {
  const call = readFileSync(join(ROOT, 'examples/modules/image-pull-secret/main.tf'), 'utf8');
  const workspace = new Workspace().write(
    'main.tf',
    `variable "gcr_key" {}\n${call.replace(/"\.\..*"/, JSON.stringify(source))}`,
  );
  expect(await workspace.succeed('validate')).toContain('The configuration is valid');
}

suite('the package, installed outside the checkout', ['tools'], () => {
  let tarball: string;
  beforeAll(async () => {
    // npm test has built lib/, which other suites are using.
    const dir = scratch();
    await npm(ROOT, 'pack', '--ignore-scripts', '--pack-destination', dir);
    tarball = join(dir, readdirSync(dir)[0]!);
  });

  describe('from npm pack', () => {
    let consumer: Consumer;
    beforeAll(async () => {
      consumer = new Consumer();
      await consumer.install(tarball, ...KUBERNETES_USER);
    });

    test('a Kubernetes user gets no other provider package, and is told of one that is missing', async () => {
      expect(readdirSync(join(consumer.dir, 'node_modules/@cdktf'))).toEqual(['provider-kubernetes']);
      consumer.writeApp('pull.cjs', 'kubernetes');
      expect(resourceTypes(await consumer.synth('pull.cjs'))).toContain('kubernetes_secret_v1');
      for (const entry of ['helm', 'operators']) {
        const { output: error } = await consumer.node('-e', `require('cdktf-secrets/${entry}')`);
        expect(error).toContain('for Helm releases. Add it: npm install @cdktf/provider-helm');
      }
      expect(await consumer.node('-e', "require('cdktf-secrets/stores')")).toMatchObject({ code: 0 });
    });

    test.each(['both.cjs', 'both.mjs'])('%s synthesizes both main jobs', async (file) => {
      consumer.writeApp(file, 'kubernetes', 'azure');
      expect(resourceTypes(await consumer.synth(file))).toEqual(BOTH_JOBS);
    });

    test('the checker runs, and finds a fault', async () => {
      consumer.write('bad.tf', 'resource "kubernetes_secret_v1" "a" {\n  data_wo = { a = var.a }\n}\n');
      const result = await consumer.node('node_modules/.bin/cdktf-secrets', 'check', 'bad.tf', '--format', 'json');
      expect(result.code).toBe(1);
      expect(JSON.parse(result.stdout).findings).toMatchObject([{ severity: 'error', file: 'bad.tf' }]);
    });

    test('its modules can be called', () =>
      validates(join(consumer.dir, 'node_modules/cdktf-secrets/modules/image-pull-secret')));

    test('it type-checks under the tsconfig of cdktf init and under nodenext', async () => {
      await consumer.install('typescript5@npm:typescript@5.9', pinned('@types/node'), pinned('@cdktf/provider-helm'));
      const compilers = [join(consumer.dir, 'node_modules/typescript5/bin/tsc'), require.resolve('typescript/bin/tsc')];
      const template = readFileSync(
        join(ROOT, 'node_modules/cdktf-cli/bundle/templates/typescript/tsconfig.json'),
        'utf8',
      );
      consumer.writeApp('main.ts', 'kubernetes', 'azure');
      consumer.write(
        'entries.ts',
        ['helm', 'stores', 'operators'].map((entry) => `export * from 'cdktf-secrets/${entry}';`).join('\n'),
      );
      consumer.write('tsconfig.json', template);
      for (const tsc of compilers) expect(await consumer.node(tsc, '--noEmit')).toMatchObject({ code: 0, output: '' });

      // Without skipLibCheck, so that a declaration that names a stripped or absent type is an error.
      consumer.writeApp('main.mts', 'kubernetes', 'azure');
      const compilerOptions = { module: 'nodenext', strict: true, noEmit: true, types: ['node'] };
      consumer.write('tsconfig.json', JSON.stringify({ compilerOptions, files: ['main.mts', 'entries.ts'] }));
      expect(await consumer.node(compilers[1]!)).toMatchObject({ code: 0, output: '' });
    });
  });

  test('from a git URL, it builds itself and synthesizes both main jobs, and its modules can be called', async () => {
    const url = await repository();
    const consumer = new Consumer();
    await consumer.install(`git+${url}`, ...KUBERNETES_USER);
    for (const file of ['both.cjs', 'both.mjs']) {
      consumer.writeApp(file, 'kubernetes', 'azure');
      expect(resourceTypes(await consumer.synth(file))).toEqual(BOTH_JOBS);
    }
    await validates(`git::${url}//modules/image-pull-secret`);
  });

  test('with cdktn under the name cdktf, it deploys', async () => {
    const dependencies = { cdktf: 'npm:cdktn@0.24.0', constructs: '~10.7.0' };
    const consumer = new Consumer({ dependencies, overrides: { cdktf: '$cdktf' } });
    await consumer.install(tarball, pinned('@cdktf/provider-kubernetes'));
    expect((await consumer.node('-p', "require('cdktf/package.json').name")).stdout).toBe('cdktn\n');
    consumer.writeApp('both.cjs', 'kubernetes', 'azure');
    expect(resourceTypes(await consumer.synth('both.cjs'))).toEqual(BOTH_JOBS);

    const cluster = await Cluster.start();
    consumer.writeApp('pull.cjs', 'kubernetes');
    const workspace = new Workspace({ env: cluster.env });
    workspace.variables = { key: MARKER };
    await workspace.write('cdk.tf', await consumer.synth('pull.cjs', 'hcl')).deploy();
    expect((await cluster.secretData('regcred'))['.dockerconfigjson']).toContain(MARKER);
    rmSync(join(workspace.dir, 'cdk.tf'));
    expect(await workspace.write('cdk.tf.json', await consumer.synth('pull.cjs')).plan()).toEqual({});
    expect(existsSync(join(consumer.dir, 'cdktf.out/stacks/app/cdk.tf'))).toBe(false);
    expect(workspace.leaks(MARKER)).toEqual([]);
  });
});
