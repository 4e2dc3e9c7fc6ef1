import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Cluster } from '../../support/cluster';
import { run, scratch, type Result } from '../../support/process';
import { tool } from '../../support/tools';

/** A private mount namespace gives kubectl the paths that a container has, among them the in-cluster one. */
export const CAN_MOUNT =
  spawnSync('unshare', ['--map-root-user', '--mount', 'mount', '-t', 'tmpfs', 'tmpfs', '/var/run']).status === 0;

/** Does the kubelet's part: lays out a container's mounts from the objects in the cluster. */
export class Container {
  static async of(cluster: Cluster, namespace: string, pod: any, name: string): Promise<Container> {
    const container = [...pod.containers, ...(pod.initContainers ?? [])].find((each) => each.name === name);
    const objects = await cluster.list('secrets,configmaps', namespace);
    const files = (kind: string, from: string, items?: any[]): [string, Buffer][] => {
      const { data } = objects.find((object) => object.kind === kind && object.metadata.name === from);
      const chosen = items ?? Object.keys(data).map((key) => ({ key, path: key }));
      return chosen.map(({ key, path }) => [path, Buffer.from(data[key], kind === 'Secret' ? 'base64' : 'utf8')]);
    };
    const project = ({ secret, configMap, downwardAPI }: any): [string, Buffer][] => {
      if (secret) return files('Secret', secret.name ?? secret.secretName, secret.items);
      if (configMap) return files('ConfigMap', configMap.name, configMap.items);
      const fields: Record<string, string> = { 'metadata.namespace': namespace };
      return downwardAPI.items.map(({ path, fieldRef }: any) => [path, Buffer.from(fields[fieldRef.fieldPath]!)]);
    };

    const root = scratch();
    for (const mount of container.volumeMounts) {
      const volume = pod.volumes.find((each: any) => each.name === mount.name);
      if (volume.emptyDir) continue;
      for (const [path, content] of (volume.projected?.sources ?? [volume]).flatMap(project)) {
        const file = join(root, mount.mountPath, path);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content, { mode: (volume.projected ?? volume.secret).defaultMode });
      }
    }
    const env = Object.fromEntries((container.env ?? []).map((variable: any) => [variable.name, variable.value]));
    return new Container(cluster, root, env);
  }

  private constructor(
    private readonly cluster: Cluster,
    readonly root: string,
    readonly env: Record<string, string>,
  ) {}

  /** kubectl with a kubeconfig that is in the container. */
  withKubeconfig(...args: string[]): Promise<Result> {
    return run(tool('kubectl'), args, { env: { KUBECONFIG: join(this.root, this.env.KUBECONFIG!) } });
  }

  /** kubectl with no configuration but what the kubelet gives every container. */
  inCluster(...args: string[]): Promise<Result> {
    const { hostname, port } = new URL(this.cluster.server);
    const env = { ...this.env, KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port };
    const script = 'mount --bind "$0/var/run" /var/run && exec "$@"';
    return run('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, this.root, tool('kubectl'), ...args], {
      env,
    });
  }
}
