import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CdktfProject } from '../support/cdktf-project';
import { Cluster, kubectlDockerConfig } from '../support/cluster';
import { codeBlocks } from '../support/documents';
import { scratch } from '../support/process';
import { ROOT, suite } from '../support/tools';

const MARKER = 'MARKER-readme-Zq8x';

suite("the README's program", ['tools'], () => {
  test('deploys as it stands with the cdktf command, which can also send it again', async () => {
    const cluster = await Cluster.start();
    const home = scratch();
    cpSync(cluster.kubeconfig, join(home, '.kube', 'config'));
    const project = new CdktfProject({ HOME: home, TF_VAR_registry_token: MARKER }, 'main.ts');
    symlinkSync(join(ROOT, 'node_modules'), join(project.dir, 'node_modules'));
    writeFileSync(join(project.dir, 'main.ts'), codeBlocks('README.md', 'ts')[0]!.code);
    const expected = await kubectlDockerConfig(cluster, { server: 'ghcr.io', username: 'ci', password: MARKER });

    await project.deploy();
    expect(await cluster.secretData('regcred')).toEqual({ '.dockerconfigjson': expected });

    await cluster.kubectl(['patch', 'secret', 'regcred', '-p', '{"stringData":{"added":"by hand"}}']);
    await project.deploy({ TF_CLI_ARGS_apply: '-replace=terraform_data.secrets_resend' });
    expect(await cluster.secretData('regcred')).toEqual({ '.dockerconfigjson': expected });
    expect(project.leaks(MARKER)).toEqual([]);
  });
});
