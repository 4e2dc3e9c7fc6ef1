import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease } from 'cdktf-secrets/helm';
import { ECHO, echoed, helm } from '../../helm/echo';
import { Cluster } from '../../support/cluster';
import { scratch } from '../../support/process';
import { startRegistry } from '../../support/registry';
import { selfSigned } from '../../support/tls';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

const PASSWORD = 'MARKER-registry-Zq8x';

suite('a chart from a private registry', ['tools', 'registry'], () => {
  test("is installed with a password that is only in Helm's file of logins", async () => {
    const folder = scratch();
    selfSigned(folder);
    const certificate = join(folder, 'cert.pem');
    const [cluster, host] = await Promise.all([Cluster.start(), startRegistry('ci', PASSWORD, folder)]);
    const url = `oci://${host}`;
    const asPublisher = ['--ca-file', certificate, '--registry-config', join(folder, 'publisher.json')];
    await helm(undefined, 'package', ECHO, '-d', folder);
    await helm(undefined, 'registry', 'login', host, '-u', 'ci', '-p', PASSWORD, ...asPublisher);
    await helm(undefined, 'push', join(folder, 'echo-1.0.0.tgz'), url, ...asPublisher);

    const logins = join(folder, 'registry', 'config.json');
    const workspace = new Workspace({
      env: { ...cluster.env, SSL_CERT_FILE: certificate, HELM_CONFIG_HOME: folder },
    });
    workspace.synth((stack) => {
      const password = SecretValue.variable('password', { revision: 1 }).asEphemeral(stack);
      new HelmProvider(stack, 'helm', { registries: [{ url, username: 'ci', password }] });
      new HelmRelease(stack, 'app', {
        name: 'app',
        repository: url,
        chart: 'echo',
        version: '1.0.0',
        values: { a: 1 },
      });
    });
    workspace.variables = { password: 'wrong' };
    expect(await workspace.refused()).toContain('401');
    workspace.variables = { password: PASSWORD };
    await workspace.deploy();
    expect(await echoed(cluster, 'app')).toEqual({ a: 1 });
    expect(workspace.leaks(PASSWORD)).toEqual([]);
    expect(readFileSync(logins, 'utf8')).toContain(btoa(`ci:${PASSWORD}`));
  });
});
