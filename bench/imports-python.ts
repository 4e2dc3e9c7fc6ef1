import { CDKTN_KUBERNETES, cdktfProvider, VirtualEnvironment } from '../test/support/python';
import { compared, race, type Command, type Row } from './measure';

const KUBERNETES = [
  { cdk: 'cdktf', requirement: cdktfProvider('kubernetes'), module: 'cdktf_cdktf_provider_kubernetes' },
  { cdk: 'cdktn', requirement: CDKTN_KUBERNETES, module: 'cdktn_provider_kubernetes' },
] as const;

/** An app's imports with ours, against those of a Secret written by hand. */
export async function benchPythonImports(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { cdk, requirement, module } of KUBERNETES) {
    const { python } = await VirtualEnvironment.withWheel(cdk, requirement);
    const load = (name: string): Command => [python, '-c', `import ${cdk}, ${module}.provider, ${name}`];
    const commands = [load(`${cdk}_secrets.kubernetes`), load(`${module}.secret_v1`)] as const;
    // The first run compiles the Python, and has jsii unpack the JavaScript.
    await race(1, commands);
    const [ours, theirs] = await race(11, commands);
    const work = `importing \`${cdk}_secrets.kubernetes\` in Python`;
    rows.push([work, `\`${cdk}\` and \`${module}\``, '1.3x', compared(ours.time, theirs.time, 's')]);
  }
  return rows;
}
