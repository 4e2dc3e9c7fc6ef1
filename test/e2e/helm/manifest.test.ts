import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { SecretValue } from 'cdktf-secrets';
import { SecretManifest } from 'cdktf-secrets/helm';
import { MANIFEST_CHART } from '../../../src/helm/manifest-chart';
import { bag, BAG_DEFINITION } from '../../helm/bag';
import { edit, helm } from '../../helm/echo';
import { Cluster } from '../../support/cluster';
import { scratch } from '../../support/process';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

const [FIRST, SECOND] = ['MARKER-first-manifest-Zq8x', 'MARKER-second-manifest-Zq8x'];

const secret = (content: object) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'keys' }, ...content });

suite('SecretManifest', ['tools'], () => {
  let cluster: Cluster;
  let workspace: Workspace;
  beforeAll(async () => {
    cluster = await Cluster.start();
    workspace = new Workspace({ env: cluster.env });
  });

  function configure(revision: number, content: (token: SecretValue) => object, more = {}) {
    workspace.variables = { token: revision === 1 ? FIRST : `${SECOND}!` };
    return workspace.synth((stack) => {
      new HelmProvider(stack, 'helm');
      const token = SecretValue.variable('token', { revision });
      const definition = new SecretManifest(stack, 'definition', { name: 'definition', manifests: [BAG_DEFINITION] });
      const manifests = [bag('one', { items: [{ token, weight: 0.5, options: {} }] }), secret(content(token))];
      const place = { namespace: 'shop', createNamespace: true, ...more };
      new SecretManifest(stack, 'objects', { name: 'objects', ...place, manifests, dependsOn: [definition] });
    });
  }

  test('creates a custom resource in the same apply as its definition', async () => {
    await configure(1, (token) => ({ stringData: { token, old: 'x' }, data: { raw: 'cmF3' } })).deploy();
    expect((await cluster.get('bag', 'one', 'shop')).spec).toEqual({
      items: [{ token: FIRST, weight: 0.5, options: {} }],
    });
    expect(await cluster.secretData('keys', 'shop')).toEqual({ token: FIRST, old: 'x', raw: 'raw' });
  });

  test('refuses data that is not base64, which the API server would print', async () => {
    const output = await configure(2, (token) => ({ data: { token } })).refused('apply');
    expect(output).toContain('data.token of the Secret keys must be base64');
    expect((await cluster.secretData('keys', 'shop')).token).toBe(FIRST);
  });

  test('delivers a rotation, and takes dropped keys off a Secret', async () => {
    await configure(2, (token) => ({ stringData: { token } })).deploy();
    expect((await cluster.get('bag', 'one', 'shop')).spec.items[0].token).toBe(`${SECOND}!`);
    expect(await cluster.secretData('keys', 'shop')).toEqual({ token: `${SECOND}!` });
  });

  test('restores an edited Secret and a deleted resource when the revision is raised', async () => {
    await cluster.kubectl(['delete', 'bag', 'one', '-n', 'shop']);
    await cluster.kubectl(['patch', 'secret', 'keys', '-n', 'shop', '-p', '{"stringData":{"token":"edited"}}']);
    await configure(2, (token) => ({ stringData: { token } }), { revision: 2 }).succeed('apply', '-auto-approve');
    expect((await cluster.get('bag', 'one', 'shop')).spec.items[0].token).toBe(`${SECOND}!`);
    expect(await cluster.secretData('keys', 'shop')).toEqual({ token: `${SECOND}!` });
  });

  test('refuses to plan after a rollback, but still destroys, dependents first', async () => {
    await helm(cluster, 'rollback', 'objects', '-n', 'shop');
    expect(await workspace.refused()).toContain('was changed outside Terraform');
    const output = await workspace.succeed('destroy', '-auto-approve');
    expect(output).toMatch(/helm_release\.objects\w+: Destruction complete[^]*helm_release\.definition\w+: Destroying/);
    expect(await cluster.get('secret', 'keys', 'shop')).toBeUndefined();
    expect(await cluster.get('crd', 'bags.example.com')).toBeUndefined();
    expect(workspace.leaks(FIRST, SECOND)).toEqual([]);
  });

  describe('its chart', () => {
    function render(values: object, chart = MANIFEST_CHART) {
      const path = join(scratch(), 'values.json');
      writeFileSync(path, JSON.stringify(values));
      return helm(undefined, 'template', chart, '-f', path);
    }
    const stored = { opener: '{{s:', manifests: [secret({ stringData: { a: '{{s:a}}' } }), bag('b', ['x{{s:a}}y'])] };

    test.each([
      ['without values', {}, 'No manifests were sent'],
      ['without its secrets', stored, 'The secret a was not sent'],
      ['an object without a name', { ...stored, manifests: [{ apiVersion: 'v1', kind: 'Pod' }] }, 'manifests[0] must'],
    ])('fails rather than render %s', (_, values, message) => expect(render(values)).rejects.toThrow(message));

    test('renders the same objects when it was checked out with CRLF', async () => {
      const chart = scratch();
      cpSync(MANIFEST_CHART, chart, { recursive: true });
      for (const file of ['Chart.yaml', 'templates/_render.tpl', 'templates/manifests.yaml']) {
        edit(join(chart, file), '\n', '\r\n');
      }
      const values = { ...stored, secrets: { a: 'A\n' } };
      const clean = await render(values);
      expect(clean).toContain('["xA\\ny",]');
      expect((await render(values, chart)).replaceAll('\r\n', '\n')).toBe(clean);
    });
  });
});
