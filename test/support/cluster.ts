import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import type { Construct } from 'constructs';
import { freePort, output, run, scratch, serve } from './process';
import { tool } from './tools';

const ADMIN_TOKEN = 'admin-token';

/** etcd and kube-apiserver on loopback, with RBAC. No controllers run: no pods start and no default accounts appear. */
export class Cluster {
  /** `users` maps further bearer tokens to user names, which have no rights until a test grants some. */
  static async start(users: Record<string, string> = {}): Promise<Cluster> {
    const dir = scratch();
    const [client, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
    const etcd = [
      `--data-dir=${dir}/etcd`,
      `--listen-client-urls=${client}`,
      `--advertise-client-urls=${client}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
    ];
    await serve(tool('etcd'), etcd, async () => (await fetch(`${client}/health`)).ok);

    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    writeFileSync(join(dir, 'sa.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
    const others = Object.entries(users).map(([token, user]) => `${token},${user},${user}\n`);
    writeFileSync(join(dir, 'tokens.csv'), `${ADMIN_TOKEN},admin,admin,system:masters\n${others.join('')}`);

    const port = await freePort();
    const cluster = new Cluster(`https://127.0.0.1:${port}`, dir);
    const apiserver = [
      `--etcd-servers=${client}`,
      `--cert-dir=${dir}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${port}`,
      `--token-auth-file=${dir}/tokens.csv`,
      '--authorization-mode=RBAC',
      `--service-account-key-file=${dir}/sa.key`,
      `--service-account-signing-key-file=${dir}/sa.key`,
      `--service-account-issuer=${cluster.server}`,
      '--service-cluster-ip-range=127.16.0.0/24',
      '--endpoint-reconciler-type=none',
    ];
    await serve(tool('kube-apiserver'), apiserver, async () => {
      const ready = await run(tool('kubectl'), ['--kubeconfig', cluster.kubeconfig, 'get', '--raw', '/readyz']);
      return ready.code === 0;
    });
    return cluster;
  }

  readonly kubeconfig: string;
  readonly caFile: string;

  private constructor(
    readonly server: string,
    dir: string,
  ) {
    this.kubeconfig = join(dir, 'kubeconfig');
    this.caFile = join(dir, 'apiserver.crt');
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster: { server, 'certificate-authority': this.caFile } }],
      users: [{ name: 'admin', user: { token: ADMIN_TOKEN } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin' } }],
      'current-context': 'test',
    };
    writeFileSync(this.kubeconfig, JSON.stringify(config), { mode: 0o600 });
  }

  /** Points the kubernetes and helm providers, kubectl and helm at this cluster. */
  get env(): Record<string, string> {
    return { KUBE_CONFIG_PATH: this.kubeconfig, KUBECONFIG: this.kubeconfig };
  }

  provider(scope: Construct, alias?: string): KubernetesProvider {
    return new KubernetesProvider(scope, alias ?? 'kubernetes', { configPath: this.kubeconfig, alias });
  }

  kubectl(args: string[], input?: string): Promise<string> {
    return output(tool('kubectl'), args, { env: this.env, input });
  }

  async create(...objects: object[]): Promise<void> {
    await this.kubectl(['create', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));
  }

  createNamespaces(...names: string[]): Promise<void> {
    return this.create(...names.map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })));
  }

  /** Runs `work` while an admission policy refuses every update of the Secrets in a namespace. `probe` is one of them. */
  async whileRefusingUpdates(namespace: string, probe: string, work: () => Promise<void>): Promise<void> {
    const [apiVersion, name] = ['admissionregistration.k8s.io/v1', `refuse-${namespace}`];
    const resourceRules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['secrets'] }];
    const validations = [{ expression: `request.namespace != '${namespace}'`, message: 'refused for the test' }];
    const binding = { policyName: name, validationActions: ['Deny'] };
    await this.create(
      {
        apiVersion,
        kind: 'ValidatingAdmissionPolicy',
        metadata: { name },
        spec: { matchConstraints: { resourceRules }, validations },
      },
      { apiVersion, kind: 'ValidatingAdmissionPolicyBinding', metadata: { name }, spec: binding },
    );
    // The API server takes a moment to notice a policy, and its removal.
    const update = ['label', 'secret', probe, '-n', namespace, 'probe=1', '--dry-run=server'];
    const until = async (code: number) => {
      for (let tries = 0; (await run(tool('kubectl'), update, { env: this.env })).code !== code; tries++) {
        if (tries > 300) throw new Error('The admission policy did not take effect.');
      }
    };
    await until(1);
    await work();
    await this.kubectl(['delete', 'validatingadmissionpolicybinding,validatingadmissionpolicy', name]);
    await until(0);
  }

  /** The object, or undefined when there is none. */
  async get(kind: string, name: string, namespace = 'default'): Promise<any> {
    const json = await this.kubectl(['get', kind, name, '-n', namespace, '-o', 'json', '--ignore-not-found']);
    return json.trim() === '' ? undefined : JSON.parse(json);
  }

  async list(kind: string, namespace = 'default'): Promise<any[]> {
    return JSON.parse(await this.kubectl(['get', kind, '-n', namespace, '-o', 'json'])).items;
  }

  async secretData(name: string, namespace = 'default'): Promise<Record<string, string>> {
    const secret = await this.get('secret', name, namespace);
    if (!secret) throw new Error(`There is no Secret ${namespace}/${name}.`);
    return decoded(secret);
  }
}

/** A Secret's data as text. */
export function decoded(secret: { data?: Record<string, string> }): Record<string, string> {
  const entries = Object.entries(secret.data ?? {});
  return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]));
}

export interface Credentials {
  server: string;
  username: string;
  password: string;
  email?: string;
}

/** The `.dockerconfigjson` that `kubectl create secret docker-registry` writes. */
export async function kubectlDockerConfig(cluster: Cluster, credentials: Credentials): Promise<string> {
  const flags = Object.entries(credentials).flatMap(([name, value]) => (value ? [`--docker-${name}=${value}`] : []));
  const json = await cluster.kubectl([
    'create',
    'secret',
    'docker-registry',
    'x',
    ...flags,
    '--dry-run=client',
    '-ojson',
  ]);
  return decoded(JSON.parse(json))['.dockerconfigjson']!;
}
