import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { SecretValue } from 'cdktf-secrets';
import { HelmRelease, SecretManifest } from 'cdktf-secrets/helm';
import { bag, BAG_DEFINITION } from '../../helm/bag';
import { copyOfEcho } from '../../helm/echo';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

// Helm patches a custom resource from its own record, so it keeps whatever else got into the object.

const [GOOD, BAD] = ['MARKER-good-Zq8x', 'MARKER-bad-Zq8x'];
/** Is refused after the other objects were written. */
const REFUSED = bag('Not_A_Name', {});

suite('a custom resource has the declared secret', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
    await cluster.create(BAG_DEFINITION);
    await cluster.kubectl(['wait', '--for=condition=established', 'crd/bags.example.com']);
  });

  async function tokens(...names: string[]) {
    const bags = await cluster.list('bag');
    return names.map((name) => bags.find(({ metadata }) => metadata.name === name)?.spec.token);
  }

  const moduleCall = (name: string, source: string, revision: number, input: object) => ({
    [name]: { source: `./modules/${source}`, name, secrets: { token: '${var.token}' }, revision, ...input },
  });

  /** Gives the variable that the construct declares to the modules too. */
  function configure(
    workspace: Workspace,
    token: string,
    module: object | undefined,
    build: Parameters<Workspace['synth']>[0],
  ) {
    workspace.variables = { token };
    return workspace.write('modules.tf.json', JSON.stringify({ module })).synth((stack) => {
      new HelmProvider(stack, 'helm');
      build(stack);
    });
  }
  const secret = (revision: number) => SecretValue.variable('token', { revision });

  test('after a failed install, and after a failed upgrade that is reverted', async () => {
    const workspace = new Workspace({ env: cluster.env });
    const chart = copyOfEcho();
    const template = `${JSON.stringify(bag('{{ .Release.Name }}', { token: '{{ .Values.token }}' }))}
{{ range .Values.more }}
---
{{ toJson . }}
{{ end }}`;
    writeFileSync(join(chart, 'templates/bag.yaml'), template);

    function all(revision: number, text: string, more: object[]) {
      const token = '{{secret:token}}';
      const modules = {
        ...moduleCall('c', 'secret-manifest', revision, { manifests: [bag('c', { token }), ...more] }),
        ...moduleCall('d', 'helm-release', revision, { chart, values: { token, more } }),
      };
      return configure(workspace, text, modules, (stack) => {
        new SecretManifest(stack, 'a', { name: 'a', manifests: [bag('a', { token: secret(revision) }), ...more] });
        new HelmRelease(stack, 'b', { name: 'b', chart, values: { token: secret(revision), more } });
      });
    }

    for (const revision of [1, 3]) {
      expect(await all(revision, BAD, [REFUSED]).refused('apply')).toContain('Not_A_Name');
      await all(2, GOOD, []).succeed('apply', '-auto-approve');
      expect(await tokens('a', 'b', 'c', 'd')).toEqual([GOOD, GOOD, GOOD, GOOD]);
    }
    expect(await workspace.plan()).toEqual({});
    expect(workspace.leaks(GOOD, BAD)).toEqual([]);
  });

  test('when it is taken over, which no failure undoes and no upgrade pretends', async () => {
    const workspace = new Workspace({ env: cluster.env });
    const names = ['e1', 'f1', 'e2', 'f2'];
    await cluster.create(...names.map((name) => bag(name, { token: 'foreign' })));

    function both(count: number, forceUpdate: boolean, ...more: object[]) {
      const manifests = (name: string, token: unknown) => [
        ...[1, 2].slice(0, count).map((position) => bag(name + position, { token })),
        ...more,
      ];
      const input = { manifests: manifests('f', '{{secret:token}}'), take_ownership: true, force_update: forceUpdate };
      return configure(workspace, more.length ? BAD : GOOD, moduleCall('f', 'secret-manifest', 1, input), (stack) => {
        const props = { name: 'e', manifests: manifests('e', secret(1)), takeOwnership: true, forceUpdate };
        new SecretManifest(stack, 'e', props);
      });
    }

    await both(1, false, REFUSED).refused('apply');
    expect(await tokens('e1', 'f1')).toEqual([BAD, BAD]);
    await both(1, false).succeed('apply', '-auto-approve');
    expect(await tokens('e1', 'f1')).toEqual([GOOD, GOOD]);
    const output = await both(2, false).refused('apply');
    for (const name of ['e2', 'f2']) expect(output).toContain(`The Bag ${name} exists already`);
    await both(2, true).succeed('apply', '-auto-approve');
    expect(await tokens(...names)).toEqual([GOOD, GOOD, GOOD, GOOD]);
  });

  test('or the retry of an install that was not undone fails', async () => {
    const workspace = new Workspace({ env: cluster.env });
    const manifest = (token: string, ...more: object[]) =>
      configure(workspace, token, undefined, (stack) => {
        const manifests = [bag('g', { token: secret(1) }), ...more];
        new SecretManifest(stack, 'g', { name: 'g', manifests, wait: false });
      });
    expect(await manifest(BAD, REFUSED).refused('apply')).toContain('Not_A_Name');
    expect(await manifest(GOOD).refused('apply')).toContain('The Bag g is left from an earlier install');
    await cluster.kubectl(['delete', 'bag', 'g']);
    await workspace.succeed('apply', '-auto-approve');
    expect(await tokens('g')).toEqual([GOOD]);
  });
});
