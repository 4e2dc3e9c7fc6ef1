import { SecretValue } from 'cdktf-secrets';
import { PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { INFISICAL_PROJECT, InfisicalStandIn } from '../../support/infisical';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { apply } from './helpers';

const MARKER = 'infisical-marker-1d77';
const pem = (round: number) => `-----BEGIN KEY-----\n${MARKER}-${round}\n-----END KEY-----\n`;

suite('PushSecret to Infisical', ['tools', 'infisical'], () => {
  let infisical: InfisicalStandIn;
  let workspace: Workspace;

  beforeAll(async () => {
    infisical = await InfisicalStandIn.start();
    workspace = new Workspace();
  });
  afterAll(() => infisical.stop());

  function configure(key: string, revision: number, keepReferences?: boolean) {
    workspace.variables = { key };
    return workspace.synth((stack) => {
      infisical.provider(stack);
      const destination = SecretDestination.infisical({ ...INFISICAL_PROJECT, folder: '/app', keepReferences });
      const values = { KEY: SecretValue.variable('key', { revision: 1 }), URL: 'db://${HOST}' };
      new PushSecret(stack, 'app', { destination, values, revision });
    });
  }

  test('needs its folder, and then keeps the newline of a PEM and a reference in plain text', async () => {
    expect(await configure(pem(1), 1).refused('apply')).toContain('No folder /app');
    infisical.folders.add('/app');
    await workspace.deploy();
    expect([infisical.get('/app/KEY'), infisical.get('/app/URL')]).toEqual([pem(1), 'db://${HOST}']);
  });

  test('keeps the metadata and tags that someone adds, and converges', async () => {
    const added = { secretMetadata: [{ key: 'owner', value: 'them' }], tagIds: ['pci'] };
    infisical.edit('/app/KEY', added);
    expect(await workspace.refused()).toContain('was changed outside Terraform. Raise revision');
    await configure(pem(2), 2).deploy();
    expect(infisical.secret('/app/KEY')).toMatchObject({ secretValue: pem(2), ...added });
  });

  test('refuses a secret that its readers would get changed', async () => {
    expect(await configure(`${pem(3)}\n`, 3).refused()).toContain("values['KEY'] has white space at an end");
    expect(await configure(`${MARKER}\${HOST}`, 3).refused()).toContain("values['KEY'] has a ${reference}");
    await apply(configure(`${MARKER}\${HOST}`, 3, true));
    expect(infisical.get('/app/KEY')).toBe(`${MARKER}\${HOST}`);
  });

  test('never reports a write that only waits for approval as done', async () => {
    infisical.writes = 'approval';
    await configure(pem(4), 4).refused('apply');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });
});
