import { setTimeout as sleep } from 'node:timers/promises';
import type { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import {
  InfisicalApi,
  InfisicalAuth,
  InfisicalDeletionPolicy,
  InfisicalGenerator,
  InfisicalPushSecret,
  InfisicalUpdatePolicy,
  type InfisicalPushSecretProps,
} from 'cdktf-secrets/operators';
import { Cluster, decoded } from '../../support/cluster';
import { suite } from '../../support/tools';
import { Workspace, type Format } from '../../support/workspace';
import { computed, crdChart, installOperator, objectsIn, render, validateStrictly } from './support';

const MARKER = 'MARKER-infisical-Zq8x';
const CA = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
const HOST = 'db"{{ .x }}\\<';
const KINDS = [
  'secrets',
  'infisicalpushsecrets',
  'clustergenerators',
  'infisicalstaticsecretpushes',
  'infisicalauths',
  'infisicalconnections',
];
const APIS = { alpha: InfisicalApi.V1ALPHA1, beta: InfisicalApi.V1BETA1 };

const secretText = (revision: number) => `"\\ {{ .a }} ,{b} ${MARKER}-${revision}\n`;

/** What the operator gives a template. In Go, `index` gives an empty struct for a missing key. */
function context(data: Record<string, string>, missing: string[] = []) {
  const present = Object.entries(data).map(([key, Value]) => [key, { Value, SecretPath: '/' }]);
  return Object.fromEntries([...present, ...missing.map((key) => [key, { Value: '', SecretPath: '' }])]);
}

suite('InfisicalPushSecret', ['tools', 'reference'], () => {
  let cluster: Cluster;
  let workspace: Workspace;
  let chart: string;
  const objects: Record<string, Record<string, any>> = {};

  /** Revision 2 has another secret, and signs in with AWS where revision 1 uses LDAP. */
  function build(stack: TerraformStack, revision: number) {
    const dependsOn = [installOperator(stack, cluster, chart)];
    const secret = SecretValue.variable('secret', { revision });
    const host = computed(stack, 'host', '');
    const identityId = 'id';
    const data = { user: 'app', 'db.password': secret, blank: '' };
    const source = new KubernetesSecret(stack, 'db', { name: 'db', namespaces: Object.keys(APIS), data });

    for (const [namespace, api] of Object.entries(APIS)) {
      const add = (name: string, auth: InfisicalAuth, props: Partial<InfisicalPushSecretProps> = {}) =>
        new InfisicalPushSecret(stack, `${namespace}-${name}`, {
          ...{ name, namespace, api, auth, dependsOn, source: { name: 'theirs' } },
          ...{ projectId: namespace, environment: name },
          updatePolicy: InfisicalUpdatePolicy.NONE,
          deletionPolicy: InfisicalDeletionPolicy.NONE,
          ...props,
        });
      const URL = `{${host}}/{{ .user.Value | upper }}:{{ (index . "db.password").Value }}\${x}`;
      add('universal', InfisicalAuth.universal({ clientId: 'client', clientSecret: secret }), {
        source,
        template: {
          data: { URL, user: '{{- $name := $.user.Value }}{{/* .other */}}{{ $name }}@shop' },
          includeAllKeys: true,
        },
        ...{ projectId: undefined, projectSlug: namespace, folder: '/db', resyncInterval: '90m' },
        ...{ address: 'https://infisical.example.com', caCertificate: CA },
        updatePolicy: InfisicalUpdatePolicy.REPLACE,
        deletionPolicy: InfisicalDeletionPolicy.DELETE,
      });
      const ldap = InfisicalAuth.ldap({ identityId, username: 'ci', password: secret });
      add('ldap', revision === 1 ? ldap : InfisicalAuth.awsIam({ identityId }));
      add('kubernetes', InfisicalAuth.kubernetes({ identityId, serviceAccount: 'pusher', audiences: ['infisical'] }), {
        template: { data: { ONLY: '{{ .user.Value }}' }, includeAllKeys: false },
      });
      add('azure', InfisicalAuth.azure({ identityId, resource: 'https://management.azure.com/' }));
      add('gcp-iam', InfisicalAuth.gcpIam({ identityId, keyFilePath: '/key.json' }));
      const generators = {
        PASSWORD: InfisicalGenerator.password({ length: 64, symbolCharacters: '-_{', allowRepeat: true }),
        ID: InfisicalGenerator.uuid(),
      };
      add(
        'gcp-id-token',
        InfisicalAuth.gcpIdToken({ identityId }),
        api === InfisicalApi.V1ALPHA1 ? { source: undefined, generators, rotateAtEveryReconcile: true } : {},
      );
    }
  }

  function configure(revision: number, format: Format) {
    workspace.variables = { secret: secretText(revision), host: HOST };
    workspace.synth((stack) => build(stack, revision), format);
  }

  async function look() {
    for (const namespace of Object.keys(APIS)) objects[namespace] = await objectsIn(cluster, namespace, KINDS);
  }

  const alpha = (name: string) => objects.alpha![`InfisicalPushSecret/${name}`];
  const beta = (name: string, kind = 'InfisicalStaticSecretPush') => objects.beta![`${kind}/${name}`];
  const credentials = (namespace: string, name: string) => decoded(objects[namespace]![`Secret/${name}-push-auth`]);
  const whole = (name: string) => ({ secretName: `${name}-push-auth`, secretNamespace: 'alpha' });
  const keys = (name: string, ...names: string[]) =>
    Object.fromEntries(names.map((key) => [`${key}Ref`, { name: `${name}-push-auth`, namespace: 'beta', key }]));

  beforeAll(async () => {
    cluster = await Cluster.start();
    await cluster.createNamespaces(...Object.keys(APIS), 'prod');
    chart = crdChart('infisical', /push|generators|auths|connections/);
    workspace = new Workspace({ env: cluster.env });
    configure(1, 'json');
    await workspace.succeed('apply', '-auto-approve');
    await look();
  });

  test('every object passes strict validation against CRDs from the same apply', async () => {
    expect(await validateStrictly(cluster, 'alpha')).toHaveLength(6 + 2 + 2);
    expect(await validateStrictly(cluster, 'beta')).toHaveLength(6 * 4);
    const misspell = (object: any) => object.spec && (object.spec.hostApi = 'x');
    await expect(validateStrictly(cluster, 'alpha', misspell)).rejects.toThrow('unknown field "spec.hostApi"');
  });

  test('v1alpha1 gets every setting', () => {
    expect(alpha('universal').spec).toEqual({
      hostAPI: 'https://infisical.example.com',
      tls: { caRef: { ...whole('universal'), key: 'ca.crt' } },
      authentication: { universalAuth: { credentialsRef: whole('universal') } },
      destination: { projectSlug: 'alpha', environmentSlug: 'universal', secretsPath: '/db' },
      updatePolicy: 'Replace',
      deletionPolicy: 'Delete',
      resyncInterval: '90m',
      push: {
        secret: {
          secretName: 'db',
          secretNamespace: 'alpha',
          template: { includeAllSecrets: true, data: expect.anything() },
        },
      },
    });
    expect(alpha('kubernetes').spec).toMatchObject({
      destination: { projectId: 'alpha', secretsPath: '/' },
      updatePolicy: 'None',
      deletionPolicy: 'None',
      push: { secret: { template: { includeAllSecrets: false } } },
    });
  });

  test('v1beta1 gets every setting, and none of its defaults that delete', () => {
    const own = { name: 'universal', namespace: 'beta' };
    expect(beta('universal').spec).toEqual({
      infisicalAuthRef: own,
      sources: { secrets: [{ name: 'db', namespace: 'beta' }] },
      targets: [
        {
          projectSlug: 'beta',
          environmentSlug: 'universal',
          secretPath: '/db',
          template: { engineVersion: 'v1', data: expect.anything() },
        },
      ],
      syncOptions: {
        updatePolicy: 'Replace',
        deletionPolicy: 'Delete',
        refreshInterval: '90m',
        createMissingFolders: true,
      },
    });
    expect(beta('universal', 'InfisicalConnection').spec).toEqual({
      address: 'https://infisical.example.com',
      tls: { caCertificate: { name: 'universal-push-auth', namespace: 'beta', key: 'ca.crt' } },
    });
    expect(beta('azure').spec.syncOptions).toMatchObject({ updatePolicy: 'None', deletionPolicy: 'None' });
  });

  const account = (namespace: string) => ({
    serviceAccountRef: { name: 'pusher', namespace },
    serviceAccountTokenAudiences: ['infisical'],
  });
  const resource = { resource: 'https://management.azure.com/' };
  const file = { serviceAccountKeyFilePath: '/key.json' };

  test.each([
    ['ldap', 'ldap', { credentialsRef: whole('ldap') }, keys('ldap', 'username', 'password')],
    ['kubernetes', 'kubernetes', { ...account('alpha'), autoCreateServiceAccountToken: true }, account('beta')],
    ['azure', 'azure', resource, resource],
    ['gcp-iam', 'gcpIam', file, file],
    ['gcp-id-token', 'gcpIdToken', {}, {}],
  ])('%s is the one method in both versions', (method, field, inAlpha, inBeta) => {
    expect(alpha(method).spec.authentication).toEqual({ [`${field}Auth`]: { identityId: 'id', ...inAlpha } });
    expect(beta(method, 'InfisicalAuth').spec).toEqual({
      method,
      [field]: { ...keys(method, 'identityId'), ...inBeta },
      infisicalConnectionRef: { name: method, namespace: 'beta' },
    });
    expect(credentials('beta', method).identityId).toBe('id');
  });

  test('the credentials arrive exactly, under the keys that the operator reads', () => {
    const universal = { clientId: 'client', clientSecret: secretText(1), 'ca.crt': CA };
    expect([credentials('alpha', 'universal'), credentials('beta', 'universal')]).toEqual([universal, universal]);
    expect(beta('universal', 'InfisicalAuth').spec.universal).toEqual(keys('universal', 'clientId', 'clientSecret'));
    expect(credentials('alpha', 'ldap')).toEqual({ username: 'ci', password: secretText(1) });
  });

  test('each generator has its ClusterGenerator', () => {
    const found = alpha('gcp-id-token').spec.push.generators.map(({ destinationSecretName, generatorRef }: any) => [
      destinationSecretName,
      generatorRef.kind,
      objects.alpha![`ClusterGenerator/${generatorRef.name}`].spec,
    ]);
    const passwordSpec = {
      length: 64,
      digits: 16,
      symbols: 16,
      symbolCharacters: '-_{',
      noUpper: false,
      allowRepeat: true,
    };
    expect(found).toEqual([
      ['ID', 'UUID', { kind: 'UUID', generator: { uuidSpec: {} } }],
      ['PASSWORD', 'Password', { kind: 'Password', generator: { passwordSpec } }],
    ]);
  });

  async function rendered(templates: Record<string, string>, data: object) {
    const values = await render(Object.values(templates).map((template) => ({ template, data })));
    return Object.fromEntries(Object.keys(templates).map((key, position) => [key, values[position]]));
  }

  test('both versions push the same keys and values', async () => {
    const source = decoded(objects.beta!['Secret/db']);
    const expected = {
      blank: '',
      'db.password': secretText(1),
      user: 'app@shop',
      URL: `{${HOST}}/APP:${secretText(1)}\${x}`,
    };
    expect({
      ...source,
      ...(await rendered(alpha('universal').spec.push.secret.template.data, context(source))),
    }).toEqual(expected);
    expect(await rendered(beta('universal').spec.targets[0].template.data, context(source))).toEqual(expected);
  });

  test.each([
    ['URL', context({ user: 'app' }, ['db.password']), 'key db.password is missing or empty'],
    ['URL', context({ user: '', 'db.password': 'x' }), 'key user is missing or empty'],
    ['blank', context({}, ['blank']), 'key blank is missing'],
  ])('the template of %s fails closed', async (key, data, message) => {
    await expect(render([{ template: beta('universal').spec.targets[0].template.data[key], data }])).rejects.toThrow(
      message,
    );
  });

  test('the next plan is empty, as HCL too', async () => {
    configure(1, 'hcl');
    expect(await workspace.plan()).toEqual({});
  });

  test('new credentials make the operator sign in again, and a new method leaves nothing of the old', async () => {
    const annotations = () =>
      [alpha('universal'), beta('universal'), alpha('gcp-id-token')].map(({ metadata }) =>
        JSON.stringify(metadata.annotations),
      );
    const before = annotations();
    configure(2, 'hcl');
    await workspace.succeed('apply', '-auto-approve');
    await look();
    expect(annotations().map((now, position) => now !== before[position])).toEqual([true, true, false]);
    expect(credentials('alpha', 'universal').clientSecret).toBe(secretText(2));
    expect(alpha('ldap').spec.authentication).toEqual({ awsIamAuth: { identityId: 'id' } });
    expect(objects.alpha!['Secret/ldap-push-auth']).toBeUndefined();
    expect(beta('ldap', 'InfisicalAuth').spec).toEqual({
      method: 'aws-iam',
      awsIam: keys('ldap', 'identityId'),
      infisicalConnectionRef: expect.anything(),
    });
    expect(credentials('beta', 'ldap')).toEqual({ identityId: 'id' });
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('what synth cannot know is refused at plan', async () => {
    const own = new Workspace({ env: cluster.env }).synth((stack) => {
      installOperator(stack, cluster, chart);
      new InfisicalPushSecret(stack, 'bad', {
        ...{ name: 'bad', source: { name: 'db' }, projectId: 'p', environment: 'prod' },
        auth: InfisicalAuth.universal({
          clientId: 'client',
          clientSecret: SecretValue.variable('empty', { revision: 1 }),
        }),
        resyncInterval: computed(stack, 'interval', '1h30m'),
        updatePolicy: InfisicalUpdatePolicy.NONE,
        deletionPolicy: InfisicalDeletionPolicy.NONE,
      });
    });
    own.variables = { empty: '' };
    const { stdout } = await own.terraform('plan', '-json');
    const details = stdout
      .trim()
      .split('\n')
      .flatMap((line) => JSON.parse(line).diagnostic?.detail ?? []);
    expect(details.sort()).toEqual([
      expect.stringContaining('test/bad: auth.clientSecret must not be empty'),
      expect.stringContaining('test/bad: resyncInterval must be one whole number and one unit'),
    ]);
  });

  describe('the example', () => {
    let own: Workspace;
    beforeAll(async () => {
      own = new Workspace({ env: cluster.env });
      own.variables = { infisical_client_secret: MARKER };
      own.stackExample('infisical-push');
      await own.deploy();
    });

    test('pushes a password that was generated in the same apply', async () => {
      const source = await cluster.secretData('db', 'prod');
      const push = await cluster.get('infisicalstaticsecretpush', 'db', 'prod');
      const { DB_PASSWORD, DB_URL } = await rendered(push.spec.targets[0].template.data, context(source));
      expect(DB_PASSWORD).toHaveLength(32);
      expect([DB_PASSWORD, decodeURIComponent(new URL(DB_URL!).password)]).toEqual([
        source.DB_PASSWORD,
        source.DB_PASSWORD,
      ]);
      expect(await validateStrictly(cluster, 'prod')).toHaveLength(4);
      expect(own.leaks(MARKER)).toEqual([]);
      expect(JSON.stringify(own.state())).not.toContain(JSON.stringify(DB_PASSWORD).slice(1, -1));
    });

    test("at destroy, keeps what the push needs until the operator's finalizer is gone", async () => {
      const setFinalizers = (finalizers: string[]) =>
        cluster.kubectl([
          'patch',
          'infisicalstaticsecretpush',
          'db',
          '-nprod',
          '--type=merge',
          '-p',
          JSON.stringify({ metadata: { finalizers } }),
        ]);
      await setFinalizers(['example.com/operator']);
      let ended = false;
      const destroyed = own.terraform('destroy', '-auto-approve').finally(() => (ended = true));
      while (!ended && !(await cluster.get('infisicalstaticsecretpush', 'db', 'prod')).metadata.deletionTimestamp)
        await sleep(500);
      await sleep(3000);
      const during = Object.keys(await objectsIn(cluster, 'prod', KINDS));
      await setFinalizers([]);

      expect((await destroyed).code).toBe(0);
      expect(during).toEqual(
        expect.arrayContaining(['Secret/db', 'Secret/db-push-auth', 'InfisicalAuth/db', 'InfisicalConnection/db']),
      );
      expect(
        await objectsIn(
          cluster,
          'prod',
          KINDS.filter((kind) => kind !== 'clustergenerators'),
        ),
      ).toEqual({});
    });
  });
});
