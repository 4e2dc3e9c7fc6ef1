import { ServiceAccountV1 } from '@cdktf/provider-kubernetes/lib/service-account-v1';
import { TerraformVariable, Token, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { RefreshedPullSecret, TokenRegistry } from 'cdktf-secrets/operators';
import { hardText, samples } from '../../support/arbitraries';
import { Cluster, decoded, kubectlDockerConfig } from '../../support/cluster';
import { suite } from '../../support/tools';
import { Workspace, type Format } from '../../support/workspace';
import { computed, crdChart, installOperator, objectsIn, render, validateStrictly } from './support';

const MARKER = 'MARKER-cloud-key-Zq8x';
const ECR = '123456789012.dkr.ecr.eu-west-1.amazonaws.com';
const GOOGLE = { server: 'europe-docker.pkg.dev', projectId: 'shop' };
const GKE = { clusterName: 'main', clusterLocation: 'europe-west1' };
const NOTE = 'say "{{ .password }}" ${hi}\n';
const KINDS = ['secrets', 'externalsecrets', 'ecrauthorizationtokens', 'acraccesstokens', 'gcraccesstokens'];

const keyText = (revision: number) => `{"private_key":"${MARKER}\\n${revision}"}\n`;

suite('RefreshedPullSecret', ['tools', 'reference'], () => {
  let cluster: Cluster;
  let workspace: Workspace;
  let chart: string;
  let objects: Record<string, any>;
  const template = (name: string) => objects[`ExternalSecret/${name}`].spec.target.template;

  function build(stack: TerraformStack, revision: number) {
    const dependsOn = [installOperator(stack, cluster, chart)];
    const key = SecretValue.variable('key', { revision });
    const add = (name: string, registry: TokenRegistry, props: object = {}) =>
      new RefreshedPullSecret(stack, name, { name, namespaces: ['one'], registry, dependsOn, ...props });
    const acr = { server: 'shop.azurecr.io', tenantId: 'tenant' };

    const pull = add(
      'ecr-key',
      TokenRegistry.ecr({ server: ECR, accessKey: { id: 'AKIA1', secret: key }, role: 'arn:role' }),
      {
        namespaces: revision === 1 ? ['one', 'gone'] : ['one', 'new'],
        refreshInterval: '1h30m',
        labels: { team: 'a' },
        annotations: { note: NOTE },
      },
    );
    pull.attachTo(new ServiceAccountV1(stack, 'app', { metadata: { name: 'app', namespace: 'one' } }));
    const annotations = new TerraformVariable(stack, 'annotations', {
      type: 'map(string)',
    });
    add(
      'ecr-account',
      TokenRegistry.ecr({ server: computed(stack, 'ecr', `https://${ECR}`), serviceAccount: 'puller' }),
      {
        namespaces: [computed(stack, 'namespace', 'one')],
        annotations: Token.asStringMap(annotations.value),
      },
    );
    add('acr-principal', TokenRegistry.acr({ ...acr, servicePrincipal: { clientId: 'app', clientSecret: key } }));
    add(
      'acr-account',
      TokenRegistry.acr({ ...acr, server: computed(stack, 'acr', 'shop.azurecr.cn'), serviceAccount: 'puller' }),
    );
    add('acr-managed', TokenRegistry.acr({ ...acr, managedIdentity: revision === 1 ? 'System' : 'client' }));
    add('acr-own', TokenRegistry.acr({ ...acr, server: 'shop.azurecr.us' }));
    add('google-key', TokenRegistry.google({ ...GOOGLE, key }));
    add('google-account', TokenRegistry.google({ ...GOOGLE, workloadIdentity: { ...GKE, serviceAccount: 'puller' } }));
  }

  function configure(revision: number, format: Format) {
    workspace.variables = { key: keyText(revision), annotations: JSON.stringify({ note: '{{ .password }}' }) };
    workspace.synth((stack) => build(stack, revision), format);
  }

  beforeAll(async () => {
    cluster = await Cluster.start();
    await cluster.createNamespaces('one', 'gone', 'new', 'staging', 'prod');
    chart = crdChart('external-secrets', /_externalsecrets|token/);
    workspace = new Workspace({ env: cluster.env });
    configure(1, 'json');
    await workspace.succeed('apply', '-auto-approve');
    objects = await objectsIn(cluster, 'one', KINDS);
  });

  test('every object passes strict validation against CRDs from the same apply', async () => {
    expect(await validateStrictly(cluster, 'one')).toHaveLength(8 * 2 + 3);
    const misspell = (object: any) => object.spec && (object.spec.regio = 'x');
    await expect(validateStrictly(cluster, 'one', misspell)).rejects.toThrow('unknown field "spec.regio"');
  });

  const account = { serviceAccountRef: { name: 'puller' } };
  const reference = (name: string, key: string) => ({ name: `${name}-refresh`, key });
  const acr = (suffix: string, environmentType: string, auth: object) => ({
    registry: `shop.azurecr.${suffix}`,
    tenantId: 'tenant',
    environmentType,
    auth,
  });
  const accessKey = {
    accessKeyIDSecretRef: reference('ecr-key', 'accessKeyId'),
    secretAccessKeySecretRef: reference('ecr-key', 'secretAccessKey'),
  };
  const principal = {
    clientId: reference('acr-principal', 'clientId'),
    clientSecret: reference('acr-principal', 'clientSecret'),
  };

  test.each([
    ['ecr-key', '1h30m', { region: 'eu-west-1', role: 'arn:role', auth: { secretRef: accessKey } }],
    ['ecr-account', '180m', { region: 'eu-west-1', auth: { jwt: account } }],
    ['acr-principal', '45m', acr('io', 'PublicCloud', { servicePrincipal: { secretRef: principal } })],
    ['acr-account', '45m', acr('cn', 'ChinaCloud', { workloadIdentity: account })],
    ['acr-managed', '45m', acr('io', 'PublicCloud', { managedIdentity: {} })],
    ['acr-own', '45m', acr('us', 'USGovernmentCloud', { workloadIdentity: {} })],
    [
      'google-key',
      '15m',
      { projectID: 'shop', auth: { secretRef: { secretAccessKeySecretRef: reference('google-key', 'key.json') } } },
    ],
    ['google-account', '15m', { projectID: 'shop', auth: { workloadIdentity: { ...GKE, ...account } } }],
  ])('%s is refreshed every %s from its generator', (name, refreshInterval, generator) => {
    const { spec } = objects[`ExternalSecret/${name}`];
    expect(spec).toMatchObject({
      refreshInterval,
      target: { name, template: { type: 'kubernetes.io/dockerconfigjson' } },
    });
    const { generatorRef } = spec.dataFrom[0].sourceRef;
    expect(objects[`${generatorRef.kind}/${generatorRef.name}`].spec).toEqual(generator);
  });

  test('the credentials arrive exactly', () => {
    expect(
      ['ecr-key', 'acr-principal', 'google-key'].map((name) => decoded(objects[`Secret/${name}-refresh`])),
    ).toEqual([
      { accessKeyId: 'AKIA1', secretAccessKey: keyText(1) },
      { clientId: 'app', clientSecret: keyText(1) },
      { 'key.json': keyText(1) },
    ]);
  });

  test("the template equals kubectl's output for any password", async () => {
    const servers = [
      ['ecr-key', ECR],
      ['ecr-account', `https://${ECR}`],
      ['google-key', GOOGLE.server],
    ] as const;
    const passwords = [
      '<no value>',
      '{{ .username }}',
      'a:b',
      'e\u0301',
      '\n\u0303',
      keyText(1),
      ...samples(hardText, 24, 5),
    ];
    const cases = passwords.map((password, position) => {
      const [name, server] = servers[position % servers.length]!;
      return { template: template(name).data['.dockerconfigjson'], data: { server, username: 'A"WS', password } };
    });
    const expected: string[] = [];
    for (const { data } of cases) expected.push(await kubectlDockerConfig(cluster, data));
    expect(await render(cases)).toEqual(expected);
  });

  test.each([{ password: '' }, {}])('the template fails on %j', async (data) => {
    const cases = [{ template: template('ecr-key').data['.dockerconfigjson'], data: { username: 'AWS', ...data } }];
    await expect(render(cases)).rejects.toThrow('the generator gave no password');
  });

  test('annotations stay text when the operator renders them', async () => {
    const cases = ['ecr-key', 'ecr-account'].map((name) => ({
      template: template(name).metadata.annotations.note,
      data: { password: 'x' },
    }));
    expect(await render(cases)).toEqual([NOTE, '{{ .password }}']);
    expect(template('ecr-key').metadata.labels).toEqual({ team: 'a' });
  });

  test('a ServiceAccount gets it', async () => {
    expect((await cluster.get('serviceaccount', 'app', 'one')).imagePullSecrets).toEqual([{ name: 'ecr-key' }]);
  });

  test('the next plan is empty, as HCL too', async () => {
    configure(1, 'hcl');
    expect(await workspace.plan()).toEqual({});
  });

  test('new credentials, a new identity and other namespaces land, and make the operator refresh', async () => {
    configure(2, 'hcl');
    await workspace.deploy();
    const now = await objectsIn(cluster, 'one', KINDS);
    const nudged = Object.keys(now).filter(
      (id) =>
        id.startsWith('ExternalSecret/') &&
        JSON.stringify(now[id].metadata.annotations) !== JSON.stringify(objects[id].metadata.annotations),
    );
    expect(nudged).toEqual(
      ['acr-managed', 'acr-principal', 'ecr-key', 'google-key'].map((name) => `ExternalSecret/${name}`),
    );
    expect(decoded(now['Secret/google-key-refresh'])).toEqual({ 'key.json': keyText(2) });
    expect(await objectsIn(cluster, 'gone', KINDS)).toEqual({});
    expect((await cluster.get('externalsecret', 'ecr-key', 'new')).spec).toEqual(now['ExternalSecret/ecr-key'].spec);
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('what synth cannot know is refused at plan', async () => {
    const own = new Workspace({ env: cluster.env }).synth((stack) => {
      installOperator(stack, cluster, chart);
      const key = SecretValue.variable('key', { revision: 1 });
      new RefreshedPullSecret(stack, 'a', {
        name: 'a',
        registry: TokenRegistry.ecr({ server: computed(stack, 'server', 'ghcr.io') }),
      });
      new RefreshedPullSecret(stack, 'b', { name: 'b', registry: TokenRegistry.google({ ...GOOGLE, key }) });
    });
    own.variables = { key: MARKER };
    const { stdout } = await own.terraform('plan', '-json');
    const details = stdout
      .trim()
      .split('\n')
      .flatMap((line) => JSON.parse(line).diagnostic?.detail ?? []);
    expect(details.sort()).toEqual([
      expect.stringContaining("test/a: registry.server must be a private registry's host"),
      expect.stringContaining('test/b: registry.key needs a JSON key'),
    ]);
    expect(own.leaks(MARKER)).toEqual([]);
  });

  test('the example deploys', async () => {
    const own = new Workspace({ env: cluster.env });
    own.stackExample('refreshed-pull-secret');
    await own.succeed('apply', '-auto-approve');
    for (const namespace of ['staging', 'prod']) expect(await validateStrictly(cluster, namespace)).toHaveLength(2);
    expect((await cluster.get('ecrauthorizationtoken', 'ecr', 'staging')).spec).toEqual({ region: 'eu-west-1' });
    expect((await cluster.get('serviceaccount', 'app', 'prod')).imagePullSecrets).toEqual([{ name: 'ecr' }]);
  });
});
