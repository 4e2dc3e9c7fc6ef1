import { SecretValue } from 'cdktf-secrets';
import { lineOf } from '../../src/core/description';
import { sourceOf } from '../../src/core/source';
import { print } from '../../src/terraform/print';
import { StackSupport } from '../../src/terraform/stack-support';
import { BareProvider, INFISICAL, storesStack, VAULT_ID } from './stack';

const { awsSecretsManager, awsSsm, gcpSecretManager, infisical, keyVault, sops, vault } = SecretValue;
const db = { mount: 'secret', path: 'db', field: 'password' };
const provider = new BareProvider(storesStack([]), 'vault', 'team');

// A star stands for what Terraform looks up.
test.each<[string, SecretValue]>([
  ['Vault secret/db#password, version *', vault(db)],
  ['Vault secret/db#password, version 2', vault({ ...db, version: 2 })],
  ['Vault secret/db#password, revision 3', vault({ ...db, kvVersion: 1, revision: 3 })],
  [
    'Vault (ns, provider team) secret/db#password#a, version *',
    vault({ ...db, namespace: 'ns', provider }).jsonField('a'),
  ],
  ['Secrets Manager (eu-west-1) db#key, version *', awsSecretsManager('db', { jsonField: 'key', region: 'eu-west-1' })],
  ['Secrets Manager db, version v1', awsSecretsManager('db', { versionId: 'v1' })],
  ['SSM /db, version *', awsSsm('/db')],
  ['SSM /db, version 2', awsSsm('/db', { version: 2 })],
  ['SSM /db, revision 3', awsSsm('/db', { revision: 3 })],
  ['Key Vault (kv1) db, revision 3', keyVault({ vaultId: VAULT_ID, name: 'db', revision: 3 })],
  ['Google (shop) db, version *', gcpSecretManager('db', { project: 'shop' })],
  ['Infisical (p1, prod, /) DB, version *, revision 3', infisical({ ...INFISICAL, name: 'DB', revision: 3 })],
  ['SOPS app.yaml#password, digest *', sops('app.yaml', { field: 'password' })],
])('a plan shows %s', (expected, value) => {
  const line = print(lineOf(sourceOf(value)!.describe(StackSupport.of(storesStack()))));
  expect(line.replace(/\$\{.*\}/, '*')).toBe(`"${expected}"`);
});
