import { SecretValue } from 'cdktf-secrets';
import { HelmRelease, SecretManifest } from 'cdktf-secrets/helm';
import { bag, BAG_DEFINITION } from '../../../helm/bag';
import { ECHO, echoed } from '../../../helm/echo';
import type { Refusal, Scenario } from '../scenario';

export const scenarios: Scenario[] = [
  {
    name: 'helm release',
    construct(stack, { namespace, secret, word }) {
      new HelmRelease(stack, 'release', {
        name: 'release',
        namespace,
        chart: ECHO,
        description: 'say "${hi}"\\n',
        values: {
          'example.com/key': secret,
          ratio: 0.5,
          env: [{ value: SecretValue.concat('a,', word, '}'), port: 80, code: '007', on: true, none: null, args: [] }],
        },
      });
    },
    module: ({ namespace, revision }) => `
      module "release" {
        source      = "./modules/helm-release"
        name        = "release"
        namespace   = "${namespace}"
        chart       = ${JSON.stringify(ECHO)}
        description = "say \\"$\${hi}\\"\\\\n"
        values = {
          "example.com/key" = "{{secret:key}}"
          ratio             = 0.5
          env               = [{ value = "a,{{secret:word}}}", port = 80, code = "007", on = true, none = null, args = [] }]
        }
        secrets  = { key = var.secret, word = var.word }
        revision = ${revision}
      }`,
    async verify({ cluster, namespace, secretText, wordText }) {
      expect(await echoed(cluster, 'release', namespace)).toEqual({
        'example.com/key': secretText,
        ratio: 0.5,
        env: [{ value: `a,${wordText}}`, port: 80, code: '007', on: true, none: null, args: [] }],
      });
    },
  },
  {
    name: 'helm manifest',
    construct(stack, { namespace, secret }) {
      const stringData = { key: secret, template: '{{ .name }}' };
      const manifests = [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'manifest' }, stringData }];
      new SecretManifest(stack, 'manifest', { name: 'manifest', namespace, manifests });
    },
    module: ({ namespace, revision }) => `
      module "manifest" {
        source    = "./modules/secret-manifest"
        name      = "manifest"
        namespace = "${namespace}"
        manifests = [{
          apiVersion = "v1"
          kind       = "Secret"
          metadata   = { name = "manifest" }
          stringData = { key = "{{secret:tls.key}}", template = "{{ .name }}" }
        }]
        secrets  = { "tls.key" = var.secret }
        revision = ${revision}
      }`,
    async verify({ cluster, namespace, secretText }) {
      expect(await cluster.secretData('manifest', namespace)).toEqual({ key: secretText, template: '{{ .name }}' });
    },
  },
];

const PLACEHOLDER = '{{secret:s}}';

/** The data of a module, as a construct takes it. */
function withSecret(data: unknown, secret: SecretValue): any {
  return JSON.parse(JSON.stringify(data), (_, value) => (value === PLACEHOLDER ? secret : value));
}

function moduleBody(source: string, input: object, secret?: string): string {
  const given = Object.entries(input).map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`);
  return `source = "./modules/${source}"\n${given.join('')}revision = 1\n${secret ? `secrets = { s = var.${secret} }` : ''}`;
}

function releaseRefusal(name: string, message: string, change: object, secret: 'word' | 'empty' = 'word'): Refusal {
  const input = { name: 'a', chart: ECHO, values: { password: PLACEHOLDER }, ...change };
  return {
    name: `helm release with ${name}`,
    message,
    construct: (stack, sources) => new HelmRelease(stack, 'bad', withSecret(input, sources[secret])),
    module: moduleBody('helm-release', input, secret),
  };
}

function manifestRefusal(name: string, message: string, manifests: object[]): Refusal {
  return {
    name: `helm manifest with ${name}`,
    message,
    construct: (stack) => new SecretManifest(stack, 'bad', { name: 'a', manifests }),
    module: moduleBody('secret-manifest', { name: 'a', manifests }),
  };
}

export const refusals: Refusal[] = [
  releaseRefusal('a long name', 'must be at most 53 lower-case letters', { name: 'a'.repeat(54) }),
  releaseRefusal('an empty secret', 'must not be empty. Check that its source is set.', {}, 'empty'),
  releaseRefusal('a remote chart without a version', 'must be one exact version', { chart: 'stable/echo' }),
  releaseRefusal('a fraction beside a secret', '[1] cannot be sent beside a secret', {
    values: { list: [PLACEHOLDER, 0.5] },
  }),
  releaseRefusal('a control character', 'must not hold a control character', { values: { a: '\x7f', b: PLACEHOLDER } }),
  manifestRefusal('no object', 'must be a list of one or more Kubernetes objects', []),
  manifestRefusal('no name', 'must have apiVersion, kind and metadata.name', [{ apiVersion: 'v1', kind: 'Secret' }]),
  manifestRefusal('a resource beside its definition', 'must not hold a custom resource beside', [
    BAG_DEFINITION,
    bag('a', {}),
  ]),
];
