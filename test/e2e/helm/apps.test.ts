import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { App, LocalBackend, TerraformAsset, TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease } from 'cdktf-secrets/helm';
import { ChartSecretStack } from '../../../examples/stacks/chart-secret';
import { ServiceMeshStack } from '../../../examples/stacks/service-mesh';
import { copyOfEcho, ECHO, echoed, edit } from '../../helm/echo';
import { Cluster } from '../../support/cluster';
import { Moto } from '../../support/moto';
import { output, scratch } from '../../support/process';
import { ROOT, suite, tool } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { chartRepository } from './chart-repository';

const MARKER = 'MARKER-helm-apps-Zq8x';

suite('whole apps with Helm', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
    await cluster.createNamespaces('prod', 'argocd');
  });

  function newWorkspace(env: Record<string, string> = {}) {
    const workspace = new Workspace({ env: { ...cluster.env, ...env } });
    workspace.variables = { db_password: MARKER, git_token: MARKER };
    return workspace;
  }

  /** Synthesizes into the workspace, and gives the argument that runs Terraform in the output folder as CDKTF does. */
  function synthInto(workspace: Workspace, create: (app: App) => TerraformStack): string {
    const app = new App({ outdir: join(workspace.dir, 'cdktf.out') });
    const stack = create(app);
    new LocalBackend(stack, { path: join(workspace.dir, 'terraform.tfstate') });
    app.synth();
    return `-chdir=cdktf.out/stacks/${stack.node.id}`;
  }

  async function deploy(workspace: Workspace, chdir: string) {
    await workspace.succeed(chdir, 'init');
    await workspace.succeed(chdir, 'apply', '-auto-approve');
  }

  test('the example chart-secret gives the chart only a name, and rolls its pods on a rotation', async () => {
    const workspace = newWorkspace();
    const chdir = synthInto(workspace, (app) => new ChartSecretStack(app, 'example'));
    await deploy(workspace, chdir);
    const pod = async () => (await cluster.get('deployment', 'shop', 'prod')).spec.template;
    const before = await pod();
    expect(before.spec.containers[0].env[0].valueFrom.secretKeyRef).toEqual({ name: 'shop-db', key: 'password' });
    expect(await cluster.secretData('shop-db', 'prod')).toEqual({ password: MARKER });

    const variable = SecretValue.variable;
    const raised = jest.spyOn(SecretValue, 'variable').mockImplementation((name) => variable(name, { revision: 2 }));
    synthInto(workspace, (app) => new ChartSecretStack(app, 'example'));
    raised.mockRestore();
    workspace.variables.db_password = `${MARKER}-2`;
    await workspace.succeed(chdir, 'apply', '-auto-approve');
    expect(await cluster.secretData('shop-db', 'prod')).toEqual({ password: `${MARKER}-2` });
    expect((await pod()).metadata.annotations).not.toEqual(before.metadata.annotations);
    expect(await output(tool('helm'), ['get', 'all', 'shop', '-n', 'prod'], cluster)).not.toContain(MARKER);
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('the example service-mesh takes its issuer from Secrets Manager, and names a missing field', async () => {
    const [moto, repository] = await Promise.all([
      Moto.start(),
      chartRepository(['linkerd-crds', 'linkerd-control-plane'], ['2025.4.4']),
    ]);
    try {
      const home = scratch();
      const helmEnv = { HELM_REPOSITORY_CONFIG: join(home, 'repositories.yaml'), HELM_REPOSITORY_CACHE: home };
      await output(tool('helm'), ['repo', 'add', 'linkerd', repository.url], { env: helmEnv });
      const workspace = newWorkspace({ ...moto.env, ...helmEnv });
      const chdir = synthInto(workspace, (app) => new ServiceMeshStack(app, 'example'));
      const pem = (kind: string) => `-----BEGIN ${kind}-----\n${MARKER}+/==\n-----END ${kind}-----\n`;
      const [caPEM, crtPEM, keyPEM] = ['CA', 'CERTIFICATE', 'EC PRIVATE KEY'].map(pem);

      await moto.putSecret('prod/linkerd', JSON.stringify({ caPEM, crtPEM }));
      const refusal = await deploy(workspace, chdir).catch(({ message }) => message.replace(/\s+/g, ' '));
      expect(refusal).toMatch(/values\.identity\.issuer\.tls\.keyPEM needs the field keyPEM of [^.]*prod\/linkerd/);

      await moto.putSecret('prod/linkerd', JSON.stringify({ caPEM, crtPEM, keyPEM }));
      await workspace.succeed(chdir, 'apply', '-auto-approve');
      expect(await echoed(cluster, 'linkerd-control-plane', 'linkerd')).toEqual({
        controllerReplicas: 2,
        identityTrustAnchorsPEM: caPEM,
        identity: { issuer: { tls: { crtPEM, keyPEM } } },
      });
      expect(workspace.leaks(MARKER)).toEqual([]);
    } finally {
      await repository.stop();
    }
  });

  test.each([
    ['helm-release', 'shop', 'prod'],
    ['secret-manifest', 'shop-repository', 'argocd'],
  ])('the example for the module %s delivers its password', async (name, secret, namespace) => {
    await output(tool('helm'), ['uninstall', secret, '-n', namespace, '--ignore-not-found'], cluster);
    const workspace = newWorkspace();
    for (const folder of [`modules/${name}`, 'charts']) {
      cpSync(join(ROOT, 'examples', folder), join(workspace.dir, 'examples', folder), { recursive: true });
    }
    await deploy(workspace, `-chdir=examples/modules/${name}`);
    expect((await cluster.secretData(secret, namespace)).password).toBe(MARKER);
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('relative paths, an asset, dependencies and references work from the output folder', async () => {
    const vault = await VaultServer.start();
    await vault.put('secret/db', { user: 'app', password: MARKER });
    const workspace = newWorkspace();
    const near = (name: string) => relative(process.cwd(), join(workspace.dir, name));
    copyOfEcho(near('echo'));
    const parent = copyOfEcho(near('parent'));
    edit(join(parent, 'Chart.yaml'), 'name: echo', 'name: parent');
    const dependency = { name: 'echo', version: '1.0.0', repository: 'file://../echo', condition: 'sub' };
    appendFileSync(join(parent, 'Chart.yaml'), `dependencies: ${JSON.stringify([dependency])}\n`);
    writeFileSync(near('relabel'), '#!/bin/sh\nsed s/first/edited/\n', { mode: 0o755 });
    writeFileSync(
      near('values.yaml'),
      'sub: no\nurl: db://ref+vault://secret/db#/user+:ref+vault://secret/db#/password+@host\n',
    );

    const create = (app: App) => {
      const stack = new TerraformStack(app, 'paths');
      new HelmProvider(stack, 'helm');
      vault.provider(stack);
      const shared = { valuesFiles: [near('values.yaml')], resolveReferences: true };
      const postrender = { binaryPath: near('relabel') };
      new HelmRelease(stack, 'parent', {
        ...shared,
        name: 'parent',
        chart: parent,
        dependencyUpdate: true,
        postrender,
      });
      const asset = new TerraformAsset(stack, 'asset', { path: ECHO });
      new HelmRelease(stack, 'own', { ...shared, name: 'asset', chart: asset.path, set: [{ name: 'n', value: '1' }] });
      return stack;
    };
    const chdir = synthInto(workspace, create);
    await deploy(workspace, chdir);
    const values = { sub: false, url: `db://app:${MARKER}@host` };
    expect(await echoed(cluster, 'parent')).toMatchObject(values);
    expect((await cluster.get('secret', 'parent')).metadata.labels.edition).toBe('edited');
    expect(await echoed(cluster, 'asset')).toEqual({ ...values, n: 1 });
    expect(readFileSync(join(workspace.dir, 'terraform.tfstate'), 'utf8')).not.toContain(workspace.dir);

    await workspace.succeed(synthInto(workspace, create), 'plan', '-detailed-exitcode');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });
});
