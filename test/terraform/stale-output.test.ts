import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack } from 'cdktf';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import { scratch } from '../support/process';

afterAll(() => delete process.env.SYNTH_HCL_OUTPUT);

test('a switch of format leaves one configuration in the output folder', () => {
  const outdir = scratch();
  const configurations = [false, true, false].map((hcl) => {
    process.env.SYNTH_HCL_OUTPUT = String(hcl);
    const app = new App({ outdir });
    const stack = new TerraformStack(app, 'test');
    new KubernetesProvider(stack, 'kubernetes');
    new KubernetesSecret(stack, 'db', { name: 'db', data: { user: 'app' } });
    app.synth();
    return readdirSync(join(outdir, 'stacks', 'test')).filter((file) => file.includes('.tf'));
  });
  expect(configurations).toEqual([['cdk.tf.json'], ['cdk.tf'], ['cdk.tf.json']]);
});
