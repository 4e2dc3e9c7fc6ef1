import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cluster, kubectlDockerConfig } from '../test/support/cluster';
import { filesIn, placesWith } from '../test/support/leaks';
import { cleanUp, output, scratch } from '../test/support/process';
import { ROOT, tool } from '../test/support/tools';
import { cliConfiguration } from '../test/support/toolsets';
import { installTools, NO_INSTALLER } from './install-tools';

const MARKER = 'not-a-real-key-4f9c2e';
const password = `{\n  "type": "service_account",\n  "private_key": "${MARKER}"\n}\n`;

async function demo(): Promise<void> {
  if (!installTools()) throw new Error(NO_INSTALLER);
  console.log('Starting etcd and kube-apiserver on loopback');
  const cluster = await Cluster.start();
  await cluster.createNamespaces('staging', 'prod');

  console.log('Running cdktf deploy on examples/stacks/pull-secret.ts');
  const cwd = scratch();
  const tsx = `"${join(ROOT, 'node_modules/.bin/tsx')}" --tsconfig "${join(ROOT, 'tsconfig.json')}"`;
  const app = `${tsx} "${join(ROOT, 'examples/main.ts')}" pull-secret`;
  writeFileSync(
    join(cwd, 'cdktf.json'),
    JSON.stringify({ language: 'typescript', app, projectId: 'demo', sendCrashReports: 'false' }),
  );
  const env = {
    ...cluster.env,
    DISABLE_VERSION_CHECK: '1',
    TERRAFORM_BINARY_NAME: tool('terraform'),
    TF_CLI_CONFIG_FILE: cliConfiguration('current').path,
    TF_VAR_gcr_key: password,
  };
  const deploy = ['deploy', 'pull-secret', '--auto-approve', '--skip-provider-lock', '--no-color'];
  const log = await output(join(ROOT, 'node_modules/.bin/cdktf'), deploy, { cwd, env });

  const deployed = (await cluster.secretData('regcred', 'prod'))['.dockerconfigjson'];
  const credentials = { server: 'https://gcr.io', username: '_json_key', email: 'ci@example.com', password };
  const expected = await kubectlDockerConfig(cluster, credentials);
  console.log(`\ndeployed: ${deployed}\nkubectl:  ${expected}\n`);
  if (deployed !== expected) throw new Error('They differ.');
  console.log('They are equal, byte for byte.');

  const leaks = placesWith(MARKER, [['the log', log], ...filesIn(cwd)]);
  if (leaks.length > 0) throw new Error(`The key is in ${leaks.join(', ')}.`);
  console.log('The key is in neither the synth output, the state nor the log.');
}

process.once('SIGINT', () => void cleanUp().finally(() => process.exit(130)));
demo()
  .catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  })
  .finally(cleanUp);
