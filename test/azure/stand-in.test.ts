import { ContainerApps } from '../support/azure/container-apps';
import { Directory } from '../support/azure/directory';

function setUp() {
  const directory = new Directory();
  const vault = directory.addVault('kv1');
  vault.set('db', 'value');
  const { id, principalId } = directory.addIdentity('reader');
  const apps = new ContainerApps(directory);
  const app = apps.add(apps.id('app'), {
    identity: { type: 'UserAssigned', userAssignedIdentities: { [id]: {} } },
    properties: {
      configuration: { secrets: [{ name: 'plain', value: 'value' }] },
      template: { containers: [{ name: 'main', image: 'main:1', env: [{ name: 'A', secretRef: 'plain' }] }] },
    },
  });
  const reference = { name: 'db', keyVaultUrl: vault.url('db'), identity: id };
  return { app, reference, grant: (scope: string) => directory.grant(principalId, vault.id + scope) };
}

// The tests that deploy prove something only while the stand-in refuses what Azure refuses.
describe('the Azure stand-in refuses', () => {
  test('what its own GET gave, since that has no values', () => {
    const { app } = setUp();
    expect(() => app.write(app.read())).toThrow('value or keyVaultUrl and identity should be provided');
  });

  test('a use of a secret that is not there', () => {
    const { app } = setUp();
    expect(() => app.edit(({ properties }) => (properties.configuration.secrets = []))).toThrow('was not found');
  });

  test('to drop a secret in the request that drops its last use', () => {
    const { app } = setUp();
    const dropBoth = ({ properties }: any) => {
      properties.configuration.secrets = [];
      properties.template.containers[0].env = [];
    };
    expect(() => app.edit(dropBoth)).toThrow('An active revision references');
  });

  test('a reference until its identity may read that secret', () => {
    const { app, reference, grant } = setUp();
    const add = () => app.edit(({ properties }) => properties.configuration.secrets.push(reference));
    grant('/secrets/other');
    expect(add).toThrow('Unable to get value using Managed identity');
    grant('/secrets/db');
    add();
    expect(app.secretValues.db).toBe('value');
  });
});
