import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Cluster } from '../../support/cluster';
import { codeBlocks, runBlock } from '../../support/documents';
import { placesWith } from '../../support/leaks';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

const MARKER = 'MARKER-migrated-Zq8x';
const PAGE = 'docs/migration.md';
const [before, after] = codeBlocks(PAGE, 'hcl');
const [moduleAddress, constructAddress] = codeBlocks(PAGE, 'sh').flatMap(
  ({ code }) => /-replace='(.*)'/.exec(code)?.[1] ?? [],
);

suite('the migration page', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
    await cluster.createNamespaces('prod');
  });

  test.each(['module', 'construct'])('ends with the Secret in place and out of state, with a %s', async (form) => {
    const workspace = new Workspace({ env: cluster.env });
    workspace.variables = { db_password: MARKER };
    const inState = () =>
      placesWith(MARKER, [['state', readFileSync(join(workspace.dir, 'terraform.tfstate'), 'utf8')]]);
    // A stack has a local backend, which the configuration before it must have too.
    if (form === 'construct') workspace.write('backend.tf', 'terraform {\n backend "local" {}\n}\n');
    await workspace.write('main.tf', before!.code).deploy();
    expect(inState()).toEqual(['state']);

    for (const file of ['main.tf', 'backend.tf']) rmSync(join(workspace.dir, file), { force: true });
    if (form === 'module') workspace.write('main.tf', after!.code);
    else {
      workspace.synth((stack) => {
        cluster.provider(stack);
        runBlock(codeBlocks(PAGE, 'ts')[0]!, stack);
      }, 'hcl');
      const refusal = await workspace.refused('apply');
      expect(refusal).toContain('still has its old data in state');
      expect(refusal).toContain(`terraform apply -replace=${constructAddress}`);
    }
    await workspace.succeed(
      'apply',
      '-auto-approve',
      `-replace=${form === 'module' ? moduleAddress : constructAddress}`,
    );

    expect(await workspace.plan()).toEqual({});
    expect(await cluster.secretData('db', 'prod')).toEqual({ password: MARKER });
    expect(inState()).toEqual([]);
    await workspace.succeed('destroy', '-auto-approve');
  });
});
