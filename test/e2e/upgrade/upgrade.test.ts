import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import type { TerraformStack } from 'cdktf';
import { Cluster, decoded } from '../../support/cluster';
import { GoogleStandIn } from '../../support/google';
import { InfisicalStandIn } from '../../support/infisical';
import { Moto } from '../../support/moto';
import { scratch } from '../../support/process';
import { ROOT, suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { VALUES, world } from '../azure/world';
import * as programs from './programs';
import { libraryIn, unpackRelease } from './release';

const FORMS = ['constructs', 'modules'] as const;
const [OLD, NEW] = ['upgrade-marker-old', 'upgrade-marker-new'];

interface Program {
  providers(stack: TerraformStack): void;
  constructs(library: any, stack: TerraformStack): void;
  modules(folder: string): object;
}

let release: string;
beforeAll(() => void (release = unpackRelease()));

/** Configures the workspace with the package in `folder`. */
function configure(workspace: Workspace, form: (typeof FORMS)[number], folder: string, program: Program) {
  workspace.synth((stack) => {
    program.providers(stack);
    if (form === 'constructs') program.constructs(libraryIn(folder), stack);
  });
  if (form === 'constructs') return workspace;
  // One place for both, as when a module's source gets another ref.
  // It is a copy, because Terraform would follow a link and remember where it led.
  rmSync(join(workspace.dir, 'package'), { force: true, recursive: true });
  cpSync(join(folder, 'modules'), join(workspace.dir, 'package'), { recursive: true });
  return workspace.write('main.tf.json', JSON.stringify(program.modules('package')));
}

/** Deploys with the release, and insists that the working tree then plans nothing and warns of nothing new. */
async function upgrade(workspace: Workspace, form: (typeof FORMS)[number], program: Program) {
  await configure(workspace, form, release, program).succeed('apply', '-auto-approve');
  const plan = await configure(workspace, form, ROOT, program).succeed('plan', '-detailed-exitcode');
  expect(plan).not.toContain('Check block assertion failed');
}

suite('an upgrade from the first release plans nothing, and then rotates', ['tools'], () => {
  test.each(FORMS)('in a cluster and Vault, with %s', async (form) => {
    const [cluster, vault] = await Promise.all([Cluster.start(), VaultServer.start()]);
    await cluster.createNamespaces('prod');
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    for (const kind of ['InfisicalAuth', 'InfisicalConnection', 'InfisicalStaticSecretPush']) {
      const plural = `${kind.toLowerCase()}s`;
      await cluster.create({
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: `${plural}.secrets.infisical.com` },
        spec: {
          group: 'secrets.infisical.com',
          scope: 'Namespaced',
          names: { plural, kind },
          versions: [{ name: 'v1beta1', served: true, storage: true, schema }],
        },
      });
    }
    const workspace = new Workspace({ env: cluster.env });
    const file = join(scratch(), 'secret');
    const program = async (revision: number, secret: string): Promise<Program> => {
      workspace.variables = { secret };
      writeFileSync(file, secret);
      await vault.put('secret/source', { password: secret });
      return {
        providers: (stack) => [cluster.provider(stack), vault.provider(stack), new HelmProvider(stack, 'helm')],
        constructs: (library, stack) => programs.clusterConstructs(library, stack, revision, file),
        modules: (folder) => programs.clusterModules(folder, revision),
      };
    };
    const delivered = async (secret: string) => {
      const all = (await cluster.list('secrets')).filter(({ type }) => !type.startsWith('helm.sh'));
      const data = Object.fromEntries(all.map((each) => [each.metadata.name.replace(/-\d+$/, ''), decoded(each)]));
      const made = (await vault.get('secret/made'))!.password!;
      expect(data).toMatchObject({
        opaque: { given: secret, made, user: 'app' },
        frozen: { password: secret },
        pull: { '.dockerconfigjson': expect.stringContaining(secret) },
        token: { token: secret },
        shop: { password: secret },
        manifest: { given: secret },
      });
      if (form === 'constructs') {
        expect(data).toMatchObject({ opaque: { stored: secret, url: `db://${secret}` }, file: { given: secret } });
        expect(await vault.get('secret/pushed')).toEqual({ given: secret, user: 'app' });
        expect(Object.values(data['operator-push-auth']!)).toContain(secret);
      }
      return [made, data['made-here']!.id!];
    };

    await upgrade(workspace, form, await program(1, OLD));
    const before = await delivered(OLD);
    await configure(workspace, form, ROOT, await program(2, NEW)).deploy();
    const after = await delivered(NEW);
    expect(new Set([...before, ...after]).size).toBe(4);
    expect(workspace.leaks(OLD, NEW, ...before, ...after)).toEqual([]);
  });

  test('with sensitive and other tokens', async () => {
    const [cluster, vault] = await Promise.all([Cluster.start(), VaultServer.start()]);
    await vault.put('secret/source', { password: OLD });
    const workspace = new Workspace({ env: cluster.env });
    workspace.variables = { secret: OLD };
    await upgrade(workspace, 'constructs', {
      providers: (stack) => [cluster.provider(stack), vault.provider(stack), new HelmProvider(stack, 'helm')],
      constructs: programs.tokenConstructs,
      modules: () => ({}),
    });
  });

  test.each(FORMS)('in the clouds, with %s', async (form) => {
    const [{ azure, vault, reader }, moto, google] = await Promise.all([world(), Moto.start(), GoogleStandIn.start()]);
    const workspace = new Workspace({ env: azure.env });
    const place = { vaultId: vault.id, vaultUri: vault.uri, identity: reader.id };
    const program = async (revision: number, secret: string): Promise<Program> => {
      await Promise.all([moto.putSecret('source', secret), moto.putParameter('/source', secret)]);
      vault.set('source', secret);
      google.put('source', secret);
      return {
        providers: (stack) => [
          moto.provider(stack),
          google.provider(stack),
          new AzurermProvider(stack, 'azurerm', { features: [{}] }),
        ],
        constructs: (library, stack) => programs.cloudConstructs(library, stack, revision, place),
        modules: (folder) => programs.cloudModules(folder, revision, place),
      };
    };
    const stored = async (name: string) => ({
      secretsmanager: (await moto.getSecret(name))!,
      ssm: (await moto.getParameter(`/${name}`))!,
      keyvault: vault.get(name)!.value,
      google: google.get(name)!,
    });
    const delivered = async (secret: string) => {
      const made = await stored('made');
      const sources = Object.fromEntries(Object.keys(made).map((store) => [`source-${store}`, secret]));
      if (form === 'constructs') {
        for (const json of Object.values(await stored('pushed')))
          expect(JSON.parse(json)).toEqual({ ...made, ...sources });
      }
      return Object.values(made);
    };

    try {
      await upgrade(workspace, form, await program(1, OLD));
      const before = await delivered(OLD);
      expect(azure.apps.get(azure.apps.id('shop'))!.environment('shop')).toEqual({ DB: OLD });
      await configure(workspace, form, ROOT, await program(2, NEW)).deploy();
      const after = await delivered(NEW);
      expect(new Set([...before, ...after]).size).toBe(8);
      expect(workspace.leaks(OLD, NEW, ...before, ...after)).toEqual([]);
    } finally {
      await google.stop();
    }
  });
});

suite('an upgrade in Infisical from the first release plans nothing, and then rotates', ['tools', 'infisical'], () => {
  const cases = FORMS.flatMap((form) => (['current', 'opentofu'] as const).map((toolset) => [form, toolset] as const));
  test.each(cases)('with %s on %s', async (form, toolset) => {
    const infisical = await InfisicalStandIn.start();
    const workspace = new Workspace({ toolset });
    const program = (revision: number, secret: string): Program => {
      infisical.put('/SOURCE', secret);
      return {
        providers: (stack) => infisical.provider(stack),
        constructs: (library, stack) => programs.infisicalConstructs(library, stack, revision),
        modules: (folder) => programs.infisicalModule(folder, revision),
      };
    };
    const delivered = (secret: string) => {
      const [made, ...pushed] = ['/MADE', '/ONE', '/COPY', '/USER'].map((path) => infisical.get(path));
      if (form === 'constructs') expect(pushed).toEqual([made, secret, 'app']);
      return made!;
    };

    try {
      await upgrade(workspace, form, program(1, OLD));
      const before = delivered(OLD);
      await configure(workspace, form, ROOT, program(2, NEW)).deploy();
      expect(delivered(NEW)).not.toBe(before);
      expect(workspace.leaks(OLD, NEW, before, delivered(NEW))).toEqual([]);
    } finally {
      await infisical.stop();
    }
  });
});

suite('an upgrade of a patch from the first release plans nothing, and then rotates', ['tools', 'azapi'], () => {
  test.each(FORMS)('with %s', async (form) => {
    const { vault, reader, workspace, foreignApp } = await world();
    const app = foreignApp();
    const program = (url: string): Program => ({
      providers: () => undefined,
      constructs: (library, stack) => programs.patchConstruct(library, stack, app.id, reader.id, url),
      modules: (folder) => programs.patchModule(folder, app.id, reader.id, url),
    });
    await upgrade(workspace, form, program(vault.url('db')));
    expect(app.environment('main').LEGACY).toBe(VALUES.db);
    await configure(workspace, form, ROOT, program(vault.url('api'))).deploy();
    expect(app.environment('main').LEGACY).toBe(VALUES.api);
  });
});
