import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { TerraformVariable } from 'cdktf';
import { SecretFields, SecretValue } from 'cdktf-secrets';
import { KubernetesSecret, type KubernetesSecretProps } from 'cdktf-secrets/kubernetes';
import { Resource } from '../../../src/terraform/elements';
import { ref } from '../../../src/terraform/expression';
import { Cluster } from '../../support/cluster';
import { scratch } from '../../support/process';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { diagnostics, held, oneEach } from './support';

const MARKER = 'MARKER-fields-Zq8x';

suite('SecretFields in a Secret', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  test.each([
    ['current', 'hcl'],
    ['minimum', 'json'],
  ] as const)('%s, %s output: every kind of field arrives, and a pod takes them all', async (toolset, format) => {
    const bytes = join(scratch(), 'bytes');
    writeFileSync(bytes, Buffer.from([0, 255]));
    const workspace = new Workspace({ toolset });
    workspace.synth((stack) => {
      cluster.provider(stack);
      const json = `\uFEFF{"text": "${MARKER}\\n", "port": 5432, "big": 12345678901234567890123, "on": true,
        "tree": {"a": [1, null]}, "list": [], "gone": null, "a b": "renamed"}`;
      const all = SecretFields.fromJson(held(workspace, json));
      const env = SecretFields.fromDotenv(held(workspace, `export A = '${MARKER} #1'\r\nB=\r\nC=c\r\n`));
      const secret = new KubernetesSecret(stack, 'all', {
        name: format,
        dataFrom: [
          all.except('gone', 'never').renamed({ 'a b': 'on', on: 'was-on' }),
          env.only('A', 'B').prefixed('E_'),
        ],
        data: { user: 'app', c: env.field('C') },
        allowEmpty: true,
      });
      new KubernetesSecret(stack, 'bytes', {
        name: `${format}-bytes`,
        dataFrom: [all.only('text')],
        data: { bytes: SecretValue.file(bytes, { revision: 1 }) },
      });
      if (format === 'hcl') return;
      const container = {
        name: 'app',
        image: 'app',
        envFrom: [secret.envFrom('APP_')],
        env: [secret.env('P', 'port')],
      };
      const labels = { app: 'app' };
      new DeploymentV1(stack, 'app', {
        metadata: { name: 'app' },
        waitForRollout: false,
        spec: {
          selector: { matchLabels: labels },
          template: { metadata: { labels }, spec: { container: [container] } },
        },
      });
    }, format);
    await workspace.deploy();

    expect(await cluster.secretData(format)).toEqual({
      text: `${MARKER}\n`,
      port: '5432',
      big: '12345678901234567890123',
      'was-on': 'true',
      on: 'renamed',
      tree: '{"a":[1,null]}',
      list: '[]',
      E_A: `${MARKER} #1`,
      E_B: '',
      user: 'app',
      c: 'c',
    });
    expect((await cluster.get('secret', `${format}-bytes`)).data).toEqual({ bytes: 'AP8=', text: btoa(`${MARKER}\n`) });
    if (format === 'json') {
      const [container] = (await cluster.get('deployment', 'app')).spec.template.spec.containers;
      expect(container.envFrom).toMatchObject([{ prefix: 'APP_', secretRef: { name: 'json' } }]);
    }
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('fields that only the apply knows are delivered, and a bad one stops it before the write', async () => {
    const workspace = new Workspace().synth((stack) => {
      cluster.provider(stack);
      const late = (name: string) => {
        new TerraformVariable(stack, name, { type: 'string', sensitive: true });
        const holder = new Resource(stack, `holds_${name}`, {
          type: 'terraform_data',
          body: { input: ref(`var.${name}`) },
        });
        return SecretValue.fromToken(holder.getStringAttribute('output'));
      };
      const [json, env] = [SecretFields.fromJson(late('json')), SecretFields.fromDotenv(late('env'))];
      new KubernetesSecret(stack, 'late', {
        name: 'late',
        dataFrom: [json.renamed({ a: 'b' }), env.only('A')],
        data: { yaml: SecretValue.yaml({ env }), env: SecretValue.dotenv(json), java: SecretValue.properties(json) },
      });
    });
    workspace.variables = { json: '{"a": 1}', env: 'A=2' };
    await workspace.deploy();
    const written = { b: '1', A: '2', yaml: 'env: {"A":"2"}\n', env: 'a=1\n', java: 'a=1\n' };
    expect(await cluster.secretData('late')).toEqual(written);
    workspace.variables.env = 'B=2';
    expect(await workspace.refused('apply')).toContain("dataFrom[1] needs 'A' of the token");
    expect(await cluster.secretData('late')).toEqual(written);
  });

  test.each(['current', 'minimum', 'opentofu'] as const)(
    '%s: each mistake fails the plan once, by name',
    async (toolset) => {
      const workspace = new Workspace({ toolset });
      workspace.synth((stack) => {
        cluster.provider(stack);
        const json = (value: unknown) => SecretFields.fromJson(held(workspace, JSON.stringify(value)));
        const env = (text: string) => SecretFields.fromDotenv(held(workspace, text));
        const secret = (name: string, dataFrom: SecretFields[], more?: Partial<KubernetesSecretProps>) =>
          new KubernetesSecret(stack, name, { name, dataFrom, ...more });
        const two = json({ A: MARKER, B: MARKER });
        secret('clash', [two, json({ C: MARKER }), env(`B=${MARKER}`)]);
        secret('clash-data', [two], { data: { A: 'plain' }, namespaces: ['a', 'b'] });
        secret('key', [json({ 'a b': MARKER, größe: MARKER, '': MARKER, fine: MARKER })]);
        secret('many', [json(Object.fromEntries(Array.from({ length: 99 }, (_, index) => [`key ${index}`, MARKER])))]);
        secret('missing', [two.only('A', 'X', 'Y').prefixed('P')]);
        secret('none', [two.except('A', 'B')]);
        secret('no-rename', [two.renamed({ X: 'Y' })]);
        secret('onto', [two.renamed({ A: 'B' })]);
        secret('null', [json({ A: MARKER, N: null })]);
        secret('mark', [SecretFields.fromJson(held(workspace, `{"M": ["${MARKER}\\n\\u0303"]}`))]);
        secret('blank', [env(`A=${MARKER}\nB=`)]);
        secret('list', [json([MARKER]).only('A')]).env('B', 'B');
        secret('no-json', [SecretFields.fromJson(held(workspace, MARKER))], { data: { a: 'b' } });
        secret('no-file', [SecretFields.fromDotenv(SecretValue.file('absent.env', { revision: 1 })).only('A')]);
        secret('line', [env(`A="1\n2"\r\n\r\n${MARKER}\n${MARKER}`).only('X')]);
        secret('env', [two]).env('X', 'X');
        secret('field', [], { data: { a: two.field('X') } });
        const large = join(scratch(), 'large');
        writeFileSync(large, JSON.stringify({ a: 'x'.repeat(2 ** 19), b: 'x'.repeat(2 ** 19 + 1) }));
        secret('large', [SecretFields.fromJson(SecretValue.file(large, { revision: 1 }))]);
      });
      expect(await diagnostics(workspace)).toEqual(
        oneEach({
          clash: "dataFrom[2] has 'B', and so has dataFrom[0].",
          'clash-data': "dataFrom[0] has 'A', and so has data.",
          key: "dataFrom[0] has '', 'a b', 'gr??e' from the variable v3, but a key must be",
          many: '... from the variable v4',
          missing: "dataFrom[0] needs 'X', 'Y' of the variable v0, which has no such field.",
          none: 'dataFrom[0] has no field from the variable v0.',
          'no-rename': "needs 'X' of the variable v0",
          onto: "renames a field to 'B', which the variable v0 has already.",
          null: "has 'N' from the variable v5, which is null",
          mark: "has 'M' from the variable v6, which is null, or JSON that Terraform cannot write.",
          blank: "has 'B' from the variable v7, which is empty.",
          list: 'needs a JSON object, which the variable v8 is not.',
          'no-json': 'needs a JSON object, which the variable v9 is not.',
          'no-file': 'needs the file absent.env, which Terraform cannot read.',
          line: 'reads the variable v10 as .env, but line 4 is not NAME=value.',
          env: "dataFrom has no key 'X'",
          field: 'needs the field X of the variable v0, which is absent or null.',
          large: 'larger than the 1 MiB',
        }),
      );
      expect(workspace.leaks(MARKER)).toEqual([]);
    },
  );
});
