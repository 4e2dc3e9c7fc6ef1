import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { PostgresqlFlexibleServer } from '@cdktf/provider-azurerm/lib/postgresql-flexible-server';
import { SecretValue, WriteOnlyArgument } from 'cdktf-secrets';
import { AwsProvider } from '../../../examples/providers';
import { bareResource } from '../../support/bare-resource';
import { Cluster } from '../../support/cluster';
import { Moto } from '../../support/moto';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { world } from '../azure/world';

// Together, since the providers spend most of the time waiting.
suite('against the stand-ins for clouds', ['tools'], () => {
  test.concurrent("an Azure flexible server's password rotates past a refused update", async () => {
    const { azure, workspace } = await world();
    const configure = (password: string, revision: number) => {
      workspace.variables = { password };
      return workspace.synth((stack) => {
        new AzurermProvider(stack, 'azurerm', { features: [{}] });
        const resource = new PostgresqlFlexibleServer(stack, 'db', {
          name: 'db1',
          resourceGroupName: 'rg',
          location: 'westeurope',
          version: '16',
          skuName: 'B_Standard_B1ms',
          administratorLogin: 'orders',
          timeouts: { update: '5m' },
        });
        const value = SecretValue.variable('password', { revision });
        new WriteOnlyArgument(stack, 'set', { resource, argument: 'administrator_password_wo', value });
      }, 'hcl');
    };
    await configure('Password-marker-one-1', 1).succeed('apply', '-auto-approve');
    const database = azure.databases.get('db1')!;
    database.refusesNextUpdate = true;
    expect(await configure('Password-marker-two-2', 2).refused('apply')).toContain('ServerIsBusy');
    const [, flag] = /Send it again: terraform apply (\S+)/.exec(await workspace.refused())!;
    await workspace.succeed('apply', '-auto-approve', flag!);
    expect(database.passwords).toEqual(['Password-marker-one-1', 'Password-marker-two-2']);
    expect(await workspace.plan()).toEqual({});
    expect(workspace.leaks('Password-marker-one', 'Password-marker-two')).toEqual([]);
  });

  test.concurrent("an RDS instance's password rotates", async () => {
    const moto = await Moto.start();
    const workspace = new Workspace({ env: moto.env });
    const apply = async (password: string, revision: number) => {
      workspace.variables = { password };
      workspace.synth((stack) => {
        new AwsProvider(stack, 'aws', { skip_credentials_validation: true, skip_metadata_api_check: true });
        const resource = bareResource(stack, 'db', 'aws_db_instance', {
          identifier: 'orders',
          engine: 'postgres',
          instance_class: 'db.t3.micro',
          allocated_storage: 20,
          username: 'orders',
          apply_immediately: true,
        });
        const value = SecretValue.variable('password', { revision });
        new WriteOnlyArgument(stack, 'set', { resource, argument: 'password_wo', value });
      });
      await workspace.succeed('apply', '-auto-approve');
    };
    await apply('password-marker-one', 1);
    await apply('password-marker-two', 2);
    // RDS's API never gives a password back.
    expect(moto.formValues('MasterUserPassword')).toEqual(['password-marker-one', 'password-marker-two']);
    expect(workspace.leaks('password-marker-one', 'password-marker-two')).toEqual([]);
  });

  test.concurrent("the example's own source delivers a KMS ciphertext, and follows a new one", async () => {
    const [moto, cluster] = await Promise.all([Moto.start(), Cluster.start()]);
    const { KeyId } = (await moto.api('kms', 'CreateKey', {})).KeyMetadata;
    const workspace = new Workspace({ env: { ...moto.env, ...cluster.env } }).stackExample('custom-source');
    for (const token of ['kms-token-marker "one"\n', 'kms-password-marker-two']) {
      const { CiphertextBlob } = await moto.api('kms', 'Encrypt', { KeyId, Plaintext: btoa(token) });
      workspace.variables = { ciphertext: CiphertextBlob };
      await workspace.succeed('apply', '-auto-approve');
      expect(await cluster.secretData('api')).toEqual({ token });
    }
    expect(await workspace.plan()).toEqual({});
    expect(workspace.leaks('kms-token-marker')).toEqual([]);
  });
});
