import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformVariable } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { FLAGS, Workspace } from '../../support/workspace';

const MARKER = 'MARKER-plans-Zq8x';
const EDITED = 'Changed outside Terraform';

suite('the plan of a Secret', ['tools'], () => {
  let cluster: Cluster, vault: VaultServer;
  beforeAll(async () => {
    [cluster, vault] = await Promise.all([Cluster.start(), VaultServer.start()]);
  });
  const edit = (name: string, namespace: string) =>
    cluster.kubectl([
      'patch',
      'secret',
      name,
      '-n',
      namespace,
      '-p',
      '{"stringData":{"password":"edited","more":"x"}}',
    ]);

  test.each([
    ['lean', 'current', 'json'],
    ['lean', 'opentofu', 'hcl'],
    ['first', 'minimum', 'hcl'],
  ] as const)('%s layout, %s, %s: says what changes, and warns of edits by others', async (layout, toolset, format) => {
    const namespace = `${layout}-${toolset}`;
    await cluster.createNamespaces(namespace);
    const workspace = new Workspace({ toolset, context: layout === 'lean' ? FLAGS : {} });
    const configure = (host: string, key: string, labels = { ours: '0' }) =>
      workspace.synth((stack) => {
        new KubernetesProvider(stack, 'kubernetes', { configPath: cluster.kubeconfig, ignoreLabels: ['^theirs$'] });
        vault.provider(stack);
        const password = SecretValue.vault({ mount: 'secret', path: namespace, field: 'password' });
        const data = { password, [key]: password, url: SecretValue.concat(password, host) };
        const namespaces = [namespace];
        new KubernetesSecret(stack, 'db', { name: 'db', namespaces, data, labels });
        new KubernetesSecret(stack, 'shared', { name: 'shared', namespaces, data: { password }, warnOnDrift: false });
      }, format);
    const version = (number: number) => `"Vault secret/${namespace}#password, version ${number}"`;

    await vault.put(`secret/${namespace}`, { password: `${MARKER}-1` });
    let plan = await configure('@one', 'old').shownPlan();
    for (const key of ['password', 'old']) expect(plan).toContain(`+ ${key} = ${version(1)}`);
    await workspace.applySaved();

    await vault.put(`secret/${namespace}`, { password: `${MARKER}-2` });
    plan = await configure('@two', 'new').shownPlan();
    expect(plan).toContain(`~ password = ${version(1)} -> ${version(2)}`);
    expect(plan).toContain(`+ new = ${version(2)}`);
    expect(plan).toContain(`- old = ${version(1)}`);
    expect(plan).toMatch(/~ url = "[^"]+ \+ text (\w{8})" -> "[^"]+ \+ text (?!\1)\w{8}"/);
    expect(plan + (await workspace.succeed('apply', 'tfplan'))).not.toContain(EDITED);

    await edit('shared', namespace);
    expect(await workspace.shownPlan('-detailed-exitcode')).not.toContain(EDITED);
    await edit('db', namespace);
    plan = await workspace.shownPlan('-detailed-exitcode');
    expect(plan).toContain(`${EDITED} since the last write: the Secret ${namespace}/db.`);
    expect(plan).toContain('The next write replaces all keys');

    await cluster.kubectl(['label', 'secret', 'db', '-n', namespace, 'theirs=1']);
    const flag = [...plan.matchAll(/Send it again: terraform apply (-replace=\S+)/g)].at(-1)![1]!;
    expect(await workspace.succeed('apply', '-auto-approve', flag.replaceAll("'", ''))).not.toContain(EDITED);
    const value = `${MARKER}-2`;
    expect(await cluster.secretData('db', namespace)).toEqual({ password: value, new: value, url: `${value}@two` });

    const relabelled = await configure('@two', 'new', { ours: '1' }).succeed('apply', '-auto-approve');
    expect(relabelled + (await workspace.shownPlan('-detailed-exitcode'))).not.toContain(EDITED);
    expect((await cluster.get('secret', 'db', namespace)).metadata.labels).toEqual({ ours: '1', theirs: '1' });
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('turning the lean layout on changes no data, and leaves a handful of records', async () => {
    await cluster.createNamespaces('many', 'more');
    const names = Array.from({ length: 12 }, (_, index) => `s${index}`);
    const workspace = new Workspace();
    workspace.variables = { word: MARKER, places: '["many","more"]' };
    const configure = (revision: number) =>
      workspace.synth((stack) => {
        cluster.provider(stack);
        const [password, namespaces] = [SecretValue.variable('word', { revision }), ['many']];
        const made = names.map((name) => new KubernetesSecret(stack, name, { name, namespaces, data: { password } }));
        // It depends on other Secrets, one of which shares its record.
        const data = { others: made.map(({ name }) => name).join(','), password };
        const places = new TerraformVariable(stack, 'places', { type: 'list(string)' }).listValue;
        new KubernetesSecret(stack, 'last', { name: 'last', namespaces: places, data });
        new KubernetesSecret(stack, 'fixed', { name: 'fixed', namespaces, data: { password }, immutable: true });
      });
    const objects = async () =>
      (await cluster.list('secret', 'many')).map(({ metadata, data }) => [metadata.name, metadata.uid, data]);
    const records = () =>
      workspace.state().resources.flatMap(({ type, instances }: any) => (type === 'terraform_data' ? instances : []));

    await configure(1).succeed('apply', '-auto-approve');
    const before = await objects();
    expect(records().length).toBeGreaterThan(36);
    workspace.context = FLAGS;
    await configure(1).deploy();
    expect(await objects()).toEqual(before);
    expect(records().length).toBeLessThanOrEqual(10);

    workspace.variables.word = `${MARKER}-2`;
    await configure(2).deploy();
    expect((await cluster.secretData('last', 'more')).password).toBe(`${MARKER}-2`);

    // A Secret that is deleted is created again, which is no edit.
    await cluster.kubectl(['delete', 'secret', 's3', '-n', 'many']);
    expect(await workspace.succeed('apply', '-auto-approve')).not.toContain(EDITED);
    await Promise.all([edit('s7', 'many'), edit('last', 'more')]);
    const named = /since the last write: (.*?)\. The data/.exec(await workspace.shownPlan('-detailed-exitcode'))![1]!;
    expect(named.split(', ').sort()).toEqual(['the Secret many/s7', 'the Secret more/last']);
    await workspace.succeed('destroy', '-auto-approve');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });
});
