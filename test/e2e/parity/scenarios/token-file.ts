import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { SecretValue } from 'cdktf-secrets';
import { TokenFile, TokenMode } from 'cdktf-secrets/kubernetes';
import type { Refusal, Scenario } from '../scenario';

const labels = { app: 'token-file' };

/** The blocks of a pod spec for the module calls in `local.token_files`, whatever their modes. */
const POD_SPEC = `
  dynamic "container" {
    for_each = local.token_files
    content {
      name  = "c\${container.key}"
      image = "app"
      dynamic "env" {
        for_each = container.value.env
        content {
          name  = env.value.name
          value = env.value.value
        }
      }
      volume_mount {
        name       = container.value.volume_mounts[0].name
        mount_path = container.value.volume_mounts[0].mountPath
        read_only  = container.value.volume_mounts[0].readOnly
      }
    }
  }
  dynamic "volume" {
    for_each = flatten(local.token_files[*].volumes)
    content {
      name = volume.value.name
      dynamic "secret" {
        for_each = try([volume.value.secret], [])
        content {
          secret_name  = secret.value.secretName
          default_mode = format("0%o", secret.value.defaultMode)
          items {
            key  = secret.value.items[0].key
            path = secret.value.items[0].path
          }
        }
      }
      dynamic "projected" {
        for_each = try([volume.value.projected], [])
        content {
          default_mode = format("0%o", projected.value.defaultMode)
          dynamic "sources" {
            for_each = projected.value.sources
            content {
              ${[
                ['secret', 'secret'],
                ['config_map', 'configMap'],
              ]
                .map(
                  ([block, field]) => `dynamic "${block}" {
                for_each = try([sources.value.${field}], [])
                content {
                  name = ${block}.value.name
                  items {
                    key  = ${block}.value.items[0].key
                    path = ${block}.value.items[0].path
                  }
                }
              }`,
                )
                .join('\n')}
              dynamic "downward_api" {
                for_each = try(sources.value.downwardAPI.items, [])
                content {
                  items {
                    path = downward_api.value.path
                    field_ref {
                      field_path = downward_api.value.fieldRef.fieldPath
                    }
                  }
                }
              }
            }
          }
        }
      }
    }
  }`;

const source = (name: string, key: string, path = key) => ({ name, items: [{ key, path }], optional: false });
const CA = { configMap: source('kube-root-ca.crt', 'ca.crt') };
const NAMESPACE_FILE = { path: 'namespace', fieldRef: { apiVersion: 'v1', fieldPath: 'metadata.namespace' } };
const [FILE, KUBECONFIG, ACCOUNT] = ['file-04f3ff2725eb', 'kubeconfig-af1dac15f9dc', 'service-account-af1dac15f9dc'];

const firstRevisions = new Map<string, string>();

export const scenarios: Scenario[] = [
  {
    name: 'token file in each mode',
    construct(stack, { namespace, word }) {
      const container = ['c0', 'c1', 'c2'].map((name) => ({ name, image: 'app' }));
      const deployment = new DeploymentV1(stack, 'token-user', {
        metadata: { name: 'token-user', namespace },
        spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { container } } },
        waitForRollout: false,
      });
      const token = SecretValue.concat('\uFEFF ', word, '\r\n');
      new TokenFile(stack, 'token', { name: 'bearer', namespace, token, labels }).mount(deployment, {
        container: 'c0',
        env: 'TOKEN_PATH',
      });
      const theirs = new TokenFile(stack, 'theirs', { name: 'theirs', namespace, existingKey: 'jwt', labels });
      theirs.mount(deployment, { container: 'c1', mode: TokenMode.KUBECONFIG, mountPath: '/home/app/.kube' });
      theirs.mount(deployment, { container: 'c2', mode: TokenMode.SERVICE_ACCOUNT, rollPods: false });
    },
    module: ({ namespace, revision }) => `
      module "token" {
        source    = "./modules/token-file"
        name      = "bearer"
        namespace = "${namespace}"
        labels    = { app = "token-file" }
        token     = "\\ufeff \${var.word}\\r\\n"
        revision  = ${revision}
        env       = "TOKEN_PATH"
      }
      module "token_kubeconfig" {
        source       = "./modules/token-file"
        name         = "theirs"
        namespace    = "${namespace}"
        labels       = { app = "token-file" }
        existing_key = "jwt"
        mode         = "kubeconfig"
        mount_path   = "/home/app/.kube"
      }
      module "token_account" {
        source       = "./modules/token-file"
        name         = "theirs"
        namespace    = "${namespace}"
        existing_key = "jwt"
        mode         = "service-account"
        roll_pods    = false
      }
      locals {
        token_files = [module.token, module.token_kubeconfig, module.token_account]
      }
      resource "kubernetes_deployment_v1" "token_user" {
        wait_for_rollout = false
        metadata {
          name      = "token-user"
          namespace = "${namespace}"
        }
        spec {
          selector {
            match_labels = { app = "token-file" }
          }
          template {
            metadata {
              labels      = { app = "token-file" }
              annotations = merge(local.token_files[*].pod_annotations...)
            }
            spec {
              ${POD_SPEC}
            }
          }
        }
      }`,
    async verify({ cluster, namespace, revision, wordText }) {
      const wanted = ['secret/bearer', 'configmap/theirs-kubeconfig', 'deployment/token-user'];
      const found = await cluster.kubectl(['get', ...wanted, '-n', namespace, '-ojson']);
      const [secret, configMap, deployment] = JSON.parse(found).items;
      expect(secret).toMatchObject({ type: 'Opaque', metadata: { labels } });
      expect(secret.data).toEqual({ token: Buffer.from(wordText).toString('base64') });
      expect(configMap.metadata.labels).toEqual(labels);
      expect(JSON.parse(configMap.data.kubeconfig)).toMatchObject({
        clusters: [{ cluster: { server: 'https://kubernetes.default.svc', 'certificate-authority': 'ca.crt' } }],
        users: [{ user: { tokenFile: 'token' } }],
        contexts: [{ context: { namespace } }],
      });

      const { metadata, spec } = deployment.spec.template;
      const theirs = { secret: source('theirs', 'jwt', 'token') };
      const projected = (last: object) => ({ defaultMode: 0o444, sources: [theirs, CA, last] });
      const items = [{ key: 'token', path: 'token' }];
      expect(spec.volumes).toEqual([
        { name: FILE, secret: { secretName: 'bearer', items, defaultMode: 0o444, optional: false } },
        { name: KUBECONFIG, projected: projected({ configMap: source('theirs-kubeconfig', 'kubeconfig') }) },
        { name: ACCOUNT, projected: projected({ downwardAPI: { items: [NAMESPACE_FILE] } }) },
      ]);
      const mounts = (name: string, mountPath: string) => [
        { name, mountPath, readOnly: true, mountPropagation: 'None' },
      ];
      expect(spec.containers.map(({ env, volumeMounts }: any) => [env, volumeMounts])).toEqual([
        [
          [{ name: 'TOKEN_PATH', value: '/var/run/secrets/token/bearer/token' }],
          mounts(FILE, '/var/run/secrets/token/bearer'),
        ],
        [[{ name: 'KUBECONFIG', value: '/home/app/.kube/kubeconfig' }], mounts(KUBECONFIG, '/home/app/.kube')],
        [undefined, mounts(ACCOUNT, '/var/run/secrets/kubernetes.io/serviceaccount')],
      ]);
      expect(metadata.annotations).toEqual({
        'cdktf-secrets/bearer': expect.stringMatching(/^\d+$/),
        [`cdktf-secrets/${KUBECONFIG}`]: 'https://kubernetes.default.svc',
      });
      const rolled = metadata.annotations['cdktf-secrets/bearer'];
      if (revision === 1) firstRevisions.set(namespace, rolled);
      else expect(rolled).not.toBe(firstRevisions.get(namespace));
    },
  },
];

const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** `token` names one of the sources, and a prop that is undefined is left out. */
function refusal(name: string, message: string, change: Record<string, unknown>): Refusal {
  const { token, ...input }: Record<string, any> = { name: 'a', token: 'word', env: 'TOKEN', ...change };
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  return {
    name: `token file with ${name}`,
    message,
    construct(stack, sources) {
      new TokenFile(stack, 'bad', { name: 'a', ...input, token: sources[token as 'word'] }).podEntries(input);
    },
    module: [
      'source = "./modules/token-file"',
      ...(token ? [`token = var.${token}`, 'revision = 1'] : []),
      ...given.map(([key, value]) => `${snakeCase(key)} = ${JSON.stringify(value)}`),
    ].join('\n'),
  };
}

export const refusals: Refusal[] = [
  refusal('an empty token', 'token must not be empty. Check that its source is set.', { token: 'empty' }),
  refusal('a space in the token', 'token must be printable ASCII with no white space inside.', { token: 'secret' }),
  refusal('no token', 'must be given, but not both', { token: undefined }),
  refusal('a token and an existing key', 'must be given, but not both', { existingKey: 'jwt' }),
  refusal('no variable', "env must name the variable that gets the token's path", { env: undefined }),
  refusal('a relative mount path', 'must be an absolute directory', { mountPath: 'tokens' }),
  refusal('a mount over the service account', "would hide the service account's files", { mountPath: '/run/secrets' }),
  refusal('a variable in the service-account mode', 'env must be left out', { mode: 'service-account' }),
  refusal('a server without TLS', 'server must be an https:// address', { server: 'http://example.com' }),
  refusal('rolling for an existing Secret', 'cannot be true for an existing Secret', {
    token: undefined,
    existingKey: 'jwt',
    rollPods: true,
  }),
];
