import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformVariable, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret, KubernetesSecret, Registry, type RegistryCredentials } from 'cdktf-secrets/kubernetes';
import { Cluster } from '../../support/cluster';
import { scratch } from '../../support/process';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

const MARKER = 'MARKER-failing-Zq8x';
const secret = (name: string) => SecretValue.variable(name, { revision: 1 });

suite('failures', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  function pull(stack: TerraformStack, id: string, registry: Partial<RegistryCredentials>, namespaces?: string[]) {
    const registries = [{ server: 'ghcr.io', username: 'u', password: secret('word'), ...registry }];
    new ImagePullSecret(stack, id, { name: id, namespaces, registries });
  }

  test.each(['current', 'minimum', 'opentofu'] as const)(
    '%s: what only Terraform can see fails the plan, unseen',
    async (toolset) => {
      const dir = scratch();
      writeFileSync(join(dir, 'decomposed'), `${MARKER}e\u0301`);
      writeFileSync(join(dir, 'utf16'), Buffer.from(`\uFEFF${MARKER}`, 'utf16le'));
      const workspace = new Workspace({ toolset });
      workspace.variables = {
        word: MARKER,
        empty: '',
        text: `not base64 or JSON! ${MARKER}`,
        document: JSON.stringify({ a: MARKER, nested: { b: MARKER }, nothing: null }),
        bytes: Buffer.concat([Buffer.from(MARKER), Buffer.from([255])]).toString('base64'),
        mark: `${MARKER}\n\u0303`,
        colon: 'a:b',
        server: 'ghcr.io',
        upper: 'Upper',
        held: `${MARKER} is no JSON`,
      };
      workspace.synth((stack) => {
        cluster.provider(stack);
        const token = (name: string) => new TerraformVariable(stack, name, { type: 'string' }).value;
        const file = (name: string) => SecretValue.file(join(dir, name), { revision: 1 });
        pull(stack, 'blank', { password: secret('empty') }, ['a', 'b']);
        pull(stack, 'blank-part', { password: SecretValue.concat('x', secret('empty')) });
        pull(stack, 'user', { username: token('colon') });
        pull(stack, 'place', {}, [token('upper')]);
        pull(stack, 'no-base64', { password: secret('text').base64Decoded() });
        pull(stack, 'no-text', { password: secret('bytes').base64Decoded() });
        pull(stack, 'no-json', { password: secret('text').jsonField('a') });
        pull(stack, 'held-no-json', { password: SecretValue.fromToken(token('held')).jsonField('a') });
        pull(stack, 'no-field', { password: secret('document').jsonField('b') });
        pull(stack, 'object-field', { password: secret('document').jsonField('nested') });
        pull(stack, 'null-field', { password: secret('document').jsonField('nothing') });
        pull(stack, 'no-file', { password: file('absent') });
        pull(stack, 'decomposed', { password: file('decomposed') });
        pull(stack, 'utf16', { password: file('utf16') });
        pull(stack, 'combining', { password: secret('mark') });
        pull(stack, 'google', Registry.google({ server: 'gcr.io', key: secret('word') }));
        pull(stack, 'large', { password: SecretValue.concat(secret('word'), 'x'.repeat(450_000)) });
        const twice = ['ghcr.io', token('server')].map((server) => ({
          server,
          username: 'u',
          password: secret('word'),
        }));
        new ImagePullSecret(stack, 'twice', { name: 'twice', registries: twice });
      });

      const { code, stdout } = await workspace.terraform('plan', '-json');
      const events = stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      const errors = events.flatMap(({ diagnostic }) => (diagnostic?.severity === 'error' ? [diagnostic.detail] : []));
      const password = 'registries[0].password';
      expect(code).toBe(1);
      expect(errors.filter((error) => !error.startsWith('test/'))).toEqual([]);
      for (const message of [
        `test/blank: ${password} must not be empty. Check that its source is set. It is the variable empty.`,
        `test/blank-part: ${password} has an empty part: the variable empty.`,
        "test/user: registries[0].username must not be empty or contain ':'",
        'test/place: namespaces[0] must be at most 63 lower-case letters',
        `test/no-base64: ${password} is the variable text, which must be padded base64.`,
        `test/no-text: ${password} takes text, but the variable bytes does not decode to UTF-8`,
        `test/no-json: ${password} needs the field a of the variable text, which is not JSON.`,
        `test/held-no-json: ${password} needs the field a of the token, which is not JSON.`,
        `test/no-field: ${password} needs the field b of the variable document, which has no such field`,
        `test/object-field: ${password} needs the field nested of the variable document, which has no such field`,
        `test/null-field: ${password} needs the field nothing of the variable document, which has no such field`,
        `test/no-file: ${password} needs the file ${dir}/absent, which Terraform cannot read.`,
        `test/decomposed: ${password} takes text, but the file ${dir}/decomposed is not UTF-8 in Unicode normal form C.`,
        `test/utf16: ${password} takes text, but the file ${dir}/utf16 is not UTF-8`,
        'test/combining: registries has a combining mark',
        `test/google: ${password} needs a JSON key, which the variable word is not.`,
        'test/large: registries is larger than the 1 MiB',
        'test/twice: registries names a server twice',
      ]) {
        expect(errors).toContainEqual(expect.stringContaining(message));
      }
      await workspace.refused('plan');
      expect(workspace.leaks(MARKER)).toEqual([]);
    },
  );

  test('an apply that the API server refuses shows nothing, and the next one delivers', async () => {
    const workspace = new Workspace();
    workspace.variables = { word: MARKER };
    workspace.synth((stack) => {
      cluster.provider(stack);
      pull(stack, 'late', {}, ['late']);
    });
    expect(await workspace.refused('apply')).toContain('namespaces "late" not found');
    await cluster.createNamespaces('late');
    await workspace.deploy();
    expect((await cluster.secretData('late', 'late'))['.dockerconfigjson']).toContain(MARKER);
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test.each([
    ['current', 'known'],
    ['opentofu', 'computed'],
    ['minimum', 'module'],
  ] as const)(
    '%s, %s revision: after a rotation fails, no apply succeeds with the old value',
    async (toolset, form) => {
      await cluster.createNamespaces(form);
      const workspace = new Workspace({ toolset, env: cluster.env });
      const configure = (revision: number) => {
        workspace.variables = { word: `${MARKER}-${revision}`, user: 'app' };
        if (form === 'module') {
          const call = `source = "./modules/kubernetes-secret"\nname = "db"\nnamespaces = ["module"]\nrevision = ${revision}`;
          const data = 'secret_keys = ["a"]\nsecret_data = { a = var.word }';
          return workspace.write(
            'main.tf',
            `variable "word" {\nephemeral = true\n}\nmodule "db" {\n${call}\n${data}\n}\n`,
          );
        }
        return workspace.synth((stack) => {
          cluster.provider(stack);
          const user = form === 'known' ? 'app' : new TerraformVariable(stack, 'user', {}).stringValue;
          const data = { user, a: SecretValue.variable('word', { revision }) };
          new KubernetesSecret(stack, 'db', { name: 'db', namespaces: [form], data });
        });
      };
      await configure(1).deploy();
      await cluster.whileRefusingUpdates(form, 'db', async () => {
        expect(await configure(2).refused('apply')).toContain('refused for the test');
      });

      const message = await workspace.refused('apply');
      expect(message).toMatch(/Secret (db )?may still hold its old data/);
      expect((await cluster.secretData('db', form)).a).toBe(`${MARKER}-1`);
      if (form === 'module') await configure(3).deploy();
      else
        await workspace.succeed(
          'apply',
          '-auto-approve',
          `-replace=${[...message.matchAll(/-replace='(.*?)'/g)].at(-1)![1]}`,
        );
      expect(await workspace.plan()).toEqual({});
      expect((await cluster.secretData('db', form)).a).toBe(workspace.variables.word);
      expect(workspace.leaks(MARKER)).toEqual([]);
    },
  );

  test.each([[['one']], [['two', 'three']]])(
    'a variable that is empty only at apply overwrites nothing in %j',
    async (namespaces) => {
      await cluster.createNamespaces(...namespaces);
      const workspace = new Workspace();
      workspace.variables = { word: MARKER };
      const configure = (revision: number) =>
        workspace.synth((stack) => {
          cluster.provider(stack);
          new KubernetesSecret(stack, 'db', {
            name: 'db',
            namespaces,
            data: { a: SecretValue.variable('word', { revision }) },
          });
        });
      await configure(1).deploy();
      await configure(2).plan();
      workspace.variables.word = '';
      const apply = await workspace.terraform('apply', 'tfplan');
      expect(apply).toMatchObject({ code: 1, output: expect.stringContaining('precondition failed') });
      expect(await cluster.secretData('db', namespaces[0])).toEqual({ a: MARKER });
    },
  );

  test('the limit that the docs state: a variable is normalised', async () => {
    const workspace = new Workspace();
    workspace.variables = { word: 'e\u0301' };
    workspace.synth((stack) => {
      cluster.provider(stack);
      new KubernetesSecret(stack, 'limits', { name: 'limits', data: { a: secret('word') } });
    });
    await workspace.deploy();
    expect(await cluster.secretData('limits')).toEqual({ a: '\u00e9' });
  });
});
