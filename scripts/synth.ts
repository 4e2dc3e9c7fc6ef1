import { spawnSync } from 'node:child_process';

// The CLI would otherwise ask HashiCorp for its newest version and report its use.
const env = { ...process.env, CHECKPOINT_DISABLE: '1', DISABLE_VERSION_CHECK: '1' };
const cdktf = require.resolve('cdktf-cli/bundle/bin/cdktf');
const { status } = spawnSync(process.execPath, [cdktf, 'synth', ...process.argv.slice(2)], { env, stdio: 'inherit' });
if (status === 0) console.log('The output is in cdktf.out/stacks, one folder for each file of examples/stacks.');
process.exit(status ?? 1);
