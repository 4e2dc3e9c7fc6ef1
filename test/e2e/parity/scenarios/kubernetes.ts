import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret, KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { decoded, kubectlDockerConfig } from '../../../support/cluster';
import type { Refusal, Scenario } from '../scenario';

const BYTES = Buffer.from([0, 255, 254, 128, 10]).toString('base64');

export const scenarios: Scenario[] = [
  {
    name: 'pull secret',
    construct(stack, { namespace, secret }) {
      new ImagePullSecret(stack, 'pull', {
        name: 'regcred',
        namespaces: [namespace],
        labels: { 'example.com/team': 'a' },
        annotations: { note: 'say "${hi}" %{ no } \\n\r\n' },
        registries: [{ server: 'https://gcr.io', username: 'robot$ci%s', email: 'ci@example.com', password: secret }],
      });
    },
    module: ({ namespace, revision }) => `
      module "pull" {
        source      = "./modules/image-pull-secret"
        name        = "regcred"
        namespaces  = ["${namespace}"]
        labels      = { "example.com/team" = "a" }
        annotations = { note = "say \\"$\${hi}\\" %%{ no } \\\\n\\r\\n" }
        registries  = { "https://gcr.io" = { username = "robot$ci%s", email = "ci@example.com" } }
        passwords   = { "https://gcr.io" = var.secret }
        revision    = ${revision}
      }`,
    async verify({ cluster, namespace, secretText: password }) {
      const secret = await cluster.get('secret', 'regcred', namespace);
      const credentials = { server: 'https://gcr.io', username: 'robot$ci%s', email: 'ci@example.com', password };
      expect(decoded(secret)).toEqual({ '.dockerconfigjson': await kubectlDockerConfig(cluster, credentials) });
      expect(secret.type).toBe('kubernetes.io/dockerconfigjson');
      expect(secret.metadata.labels).toEqual({ 'example.com/team': 'a' });
      expect(secret.metadata.annotations).toEqual({ note: 'say "${hi}" %{ no } \\n\r\n' });
    },
  },
  {
    name: 'immutable pull secret for two registries',
    construct(stack, { namespace, secret, word }) {
      new ImagePullSecret(stack, 'frozen', {
        name: 'frozen',
        namespaces: [namespace],
        immutable: true,
        registries: [
          { server: 'quay.io', username: 'q', password: word },
          { server: 'ghcr.io', username: 'g', password: secret },
        ],
      });
    },
    module: ({ namespace, revision }) => `
      module "frozen" {
        source     = "./modules/image-pull-secret/immutable"
        name       = "frozen"
        namespaces = ["${namespace}"]
        registries = { "quay.io" = { username = "q" }, "ghcr.io" = { username = "g" } }
        passwords  = { "quay.io" = var.word, "ghcr.io" = var.secret }
        revision   = ${revision}
      }`,
    async verify({ cluster, namespace, secretText, wordText }) {
      const found = (await cluster.list('secrets', namespace)).filter(({ metadata }) =>
        /^frozen-\d+$/.test(metadata.name),
      );
      const entries = [
        await kubectlDockerConfig(cluster, { server: 'ghcr.io', username: 'g', password: secretText }),
        await kubectlDockerConfig(cluster, { server: 'quay.io', username: 'q', password: wordText }),
      ].map((config) => config.slice('{"auths":{'.length, -2));
      expect(found.map((secret) => [secret.immutable, decoded(secret)])).toEqual([
        [true, { '.dockerconfigjson': `{"auths":{${entries.join(',')}}}` }],
      ]);
    },
  },
  {
    name: 'opaque secret with plain, secret and binary values',
    construct(stack, { namespace, secret }) {
      const data = { user: 'app', 'db.password': secret, store: SecretValue.unsafePlainText(BYTES).base64Decoded() };
      new KubernetesSecret(stack, 'db', { name: 'db', namespaces: [namespace], data });
    },
    module: ({ namespace, revision }) => `
      module "db" {
        source             = "./modules/kubernetes-secret"
        name               = "db"
        namespaces         = ["${namespace}"]
        plain_data         = { user = "app" }
        secret_keys        = ["db.password", "store"]
        secret_data        = { "db.password" = var.secret }
        secret_data_base64 = { store = "${BYTES}" }
        revision           = ${revision}
      }`,
    async verify({ cluster, namespace, secretText }) {
      const { type, data } = await cluster.get('secret', 'db', namespace);
      expect(type).toBe('Opaque');
      expect(data).toEqual({ user: 'YXBw', 'db.password': Buffer.from(secretText).toString('base64'), store: BYTES });
    },
  },
];

function pullRefusal(name: string, message: string, change: Record<string, any>): Refusal {
  const input = { name: 'a', namespaces: ['a'], server: 'ghcr.io', username: 'u', password: 'word', ...change };
  return {
    name: `pull secret with ${name}`,
    message,
    construct(stack, sources) {
      const { server, username, password, ...rest } = input;
      new ImagePullSecret(stack, 'bad', {
        ...rest,
        registries: [{ server, username, password: sources[password as 'word'] }],
      });
    },
    module: `
      source     = "./modules/image-pull-secret"
      name       = "${input.name}"
      namespaces = ${JSON.stringify(input.namespaces)}
      registries = { "${input.server}" = { username = "${input.username}" } }
      passwords  = { "${input.server}" = var.${input.password} }
      revision   = 1`,
  };
}

function secretRefusal(name: string, message: string, key: string, source: 'word' | 'empty', repeat = 1): Refusal {
  return {
    name: `opaque secret with ${name}`,
    message,
    construct(stack, sources) {
      const value = repeat > 1 ? SecretValue.concat(sources[source], 'x'.repeat(repeat)) : sources[source];
      new KubernetesSecret(stack, 'bad', { name: 'a', data: { [key]: value } });
    },
    module: `
      source      = "./modules/kubernetes-secret"
      name        = "a"
      secret_keys = ["${key}"]
      secret_data = { "${key}" = ${repeat > 1 ? `format("%${repeat + 1}s", var.${source})` : `var.${source}`} }
      revision    = 1`,
  };
}

export const refusals: Refusal[] = [
  pullRefusal('an upper-case name', "must be at most 253 lower-case letters, digits, '-' and '.'", { name: 'Cred' }),
  pullRefusal('a dot in a namespace', "must be at most 63 lower-case letters, digits and '-'", { namespaces: ['a.b'] }),
  pullRefusal('no namespace', 'must not be empty, or no Secret would be written', { namespaces: [] }),
  pullRefusal('an empty server', 'must not be empty or contain white space', { server: '' }),
  pullRefusal('an empty user name', "must not be empty or contain ':'", { username: '' }),
  pullRefusal('a colon in the user name', "must not be empty or contain ':'", { username: 'a:b' }),
  pullRefusal('an empty password', 'must not be empty. Check that its source is set.', { password: 'empty' }),
  secretRefusal('a slash in a key', "must be at most 253 letters, digits, '-', '_' and '.'", 'a/b', 'word'),
  secretRefusal('an empty value', 'must not be empty. Check that its source is set.', 'a', 'empty'),
  secretRefusal('more than 1 MiB', 'is larger than the 1 MiB that Kubernetes allows', 'a', 'word', 1024 * 1024),
  {
    name: 'base64 that is only a line break',
    message: 'must not be empty. Check that its source is set.',
    construct(stack, { newline }) {
      new KubernetesSecret(stack, 'bad', { name: 'a', data: { a: newline.base64Decoded() } });
    },
    module: `
      source             = "./modules/kubernetes-secret"
      name               = "a"
      secret_keys        = ["a"]
      secret_data_base64 = { a = "\${var.empty}\\n" }
      revision           = 1`,
  },
];
