import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cli } from '../../check/support/run';
import { placesWith } from '../../support/leaks';
import { run } from '../../support/process';
import { tool } from '../../support/tools';
import { Workspace } from '../../support/workspace';

/** A root module that was written by hand, and so has none of this package's modules. */
export class HandWritten extends Workspace {
  constructor(env: Record<string, string>) {
    super({ env });
    rmSync(join(this.dir, 'modules'));
  }

  /** Runs `fix --write` and `terraform init`, and gives what the first printed. */
  async fix(): Promise<string> {
    const { stdout, stderr, code } = await cli(['fix', this.dir, '--write']);
    expect({ stderr, code }).toEqual({ stderr: '', code: 0 });
    expect(stdout).not.toContain('Left as it is');
    await this.succeed('init');
    return stdout;
  }

  /** Gives the printed command to a shell. */
  async applyAsPrinted(summary: string): Promise<void> {
    const lines = summary.split('\n').filter((line) => line.startsWith('terraform apply'));
    expect(lines).toHaveLength(1);
    const variables = Object.entries(this.variables).map(([name, value]) => [`TF_VAR_${name}`, value]);
    const PATH = `${dirname(tool('terraform'))}:${process.env.PATH}`;
    const env = { ...this.env, ...Object.fromEntries(variables), PATH };
    const result = await run('sh', ['-c', `${lines[0]} -auto-approve -no-color`], { cwd: this.dir, env });
    if (result.code !== 0) throw new Error(`The printed command failed:\n${result.output.slice(-12_000)}`);
    expect(result.output).not.toMatch(
      /(helm_release|postgresql_\w+|container_app)\.\S+ (must|will) be (replaced|destroyed)/,
    );
  }

  /** The resources whose state holds one of the markers. */
  holders(...markers: string[]): string[] {
    const texts = this.state().resources.map((one) => [
      `${one.module ?? ''} ${one.type}.${one.name}`,
      JSON.stringify(one),
    ]);
    return markers.flatMap((marker) => placesWith(marker, texts));
  }

  edit(file: string, from: string | RegExp, to: string): void {
    const text = readFileSync(join(this.dir, file), 'utf8');
    expect(text).toMatch(from);
    this.write(file, text.replace(from, to));
  }

  /** The code is formatted, `check --strict` finds nothing in it or in its state, and `fix` has no more to do. */
  async expectClean(): Promise<void> {
    expect((await this.terraform('fmt', '-check', '-recursive', '-diff')).output).toBe('');
    rmSync(join(this.dir, 'terraform.tfstate.backup'), { force: true });
    const { stdout } = await cli(['check', this.dir, '--strict', '--format', 'json']);
    expect(JSON.parse(stdout).findings).toEqual([]);
    expect((await cli(['fix', this.dir])).stdout).toBe('Nothing to change.\n');
  }
}
