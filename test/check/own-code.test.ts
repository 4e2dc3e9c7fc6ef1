import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'cdktf';
import { EXAMPLES, addExampleStacks } from '../../examples/all-stacks';
import { check } from '../../src/check/check';
import { ROOT } from '../support/tools';
import { folderWith } from './support/run';

async function expectClean(folder: string, leastFiles: number) {
  const { findings, summary } = await check([folder], { strict: true });
  expect(findings).toEqual([]);
  expect(summary.suppressed).toBe(0);
  expect(summary.files).toBeGreaterThanOrEqual(leastFiles);
  expect(summary.passed).toBeGreaterThan(0);
}

test.each(['modules', 'examples/modules'])('%s passes with --strict', async (name) => {
  await expectClean(join(ROOT, name), readdirSync(join(ROOT, name)).length);
});

test.each(['JSON', 'HCL'])('the example stacks pass with --strict, synthesized as %s', async (format) => {
  const outdir = folderWith({});
  // CDKTF's CLI asks for HCL through this variable.
  process.env.SYNTH_HCL_OUTPUT = String(format === 'HCL');
  try {
    const app = new App({ outdir });
    addExampleStacks(app);
    app.synth();
  } finally {
    delete process.env.SYNTH_HCL_OUTPUT;
  }
  await expectClean(outdir, EXAMPLES.length);
});
