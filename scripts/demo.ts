import { join } from 'node:path';
import { CdktfProject } from '../test/support/cdktf-project';
import { Cluster, kubectlDockerConfig } from '../test/support/cluster';
import { Postgres } from '../test/support/postgres';
import { cleanUp } from '../test/support/process';
import { ROOT } from '../test/support/tools';
import { VaultServer } from '../test/support/vault';
import { installTools, NO_INSTALLER } from './install-tools';

const MARKER = 'not-a-real-key-4f9c2e';

function example(name: string, env: Record<string, string>): CdktfProject {
  console.log(`\nRunning cdktf deploy on examples/stacks/${name}.ts`);
  return new CdktfProject(env, join(ROOT, 'examples/main.ts'), name);
}

function show(fact: string, holds: boolean): void {
  if (!holds) throw new Error(`This should hold, and does not: ${fact}`);
  console.log(fact);
}

async function pullSecret(cluster: Cluster): Promise<void> {
  const password = `{\n  "type": "service_account",\n  "private_key": "${MARKER}"\n}\n`;
  const project = example('pull-secret', { ...cluster.env, TF_VAR_gcr_key: password });
  await project.deploy();

  const deployed = (await cluster.secretData('regcred', 'prod'))['.dockerconfigjson'];
  const credentials = { server: 'https://gcr.io', username: '_json_key', email: 'ci@example.com', password };
  const expected = await kubectlDockerConfig(cluster, credentials);
  console.log(`\ndeployed: ${deployed}\nkubectl:  ${expected}\n`);
  show('They are equal, byte for byte.', deployed === expected);
  show('The key is in no synth output, plan, state or log.', project.leaks(MARKER).length === 0);
}

async function databasePassword(cluster: Cluster): Promise<void> {
  console.log('\nStarting Vault and PostgreSQL on loopback');
  const [vault, postgres] = await Promise.all([VaultServer.start(), Postgres.start()]);
  await vault.put('secret/postgres/admin', { password: postgres.adminPassword });
  const project = example('database-password', { ...cluster.env, ...vault.env, ...postgres.env });
  const logIn = async (): Promise<string> => {
    const { username = '', password = '' } = await cluster.secretData('orders-db', 'prod');
    show(`Logged in as ${username} with the Secret prod/orders-db.`, await postgres.accepts(username, password));
    return password;
  };

  await project.deploy();
  const first = await logIn();
  console.log('\nRotating, with TF_VAR_password_revision=2');
  const log = await project.deploy({ TF_VAR_password_revision: '2' });
  for (const line of new Set(log.match(/\w+ += "Vault .*" -> ".*"/g))) console.log(`  ~ ${line}`);
  const second = await logIn();
  show('The database refuses the password from before.', !(await postgres.accepts('orders', first)));
  const leaks = project.leaks(first, second, postgres.adminPassword);
  show('No password is in any synth output, plan, state or log.', leaks.length === 0);
}

async function demo(): Promise<void> {
  if (!installTools()) throw new Error(NO_INSTALLER);
  console.log('Starting etcd and kube-apiserver on loopback');
  const cluster = await Cluster.start();
  await cluster.createNamespaces('staging', 'prod');
  await pullSecret(cluster);
  await databasePassword(cluster);
}

process.once('SIGINT', () => void cleanUp().finally(() => process.exit(130)));
demo()
  .catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  })
  .finally(cleanUp);
