import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, CommanderError, Option } from 'commander';
import { type CheckOptions, UsageError, check } from '../check/check';
import { explainPull } from '../check/explain';
import type { FixOptions } from '../check/fix/fix';
import { InputError, LIMITS } from '../check/limits';
import { STANDARD_INPUT, readNamed, readStream } from '../check/readers/files';
import { printable, printableJson } from '../check/reporters/printable';
import { formatSarif } from '../check/reporters/sarif';
import { formatText } from '../check/reporters/text';

export { RULE_IDS } from '../check/rules/catalog';

/** The parts of `process` that the command uses. */
export interface Terminal {
  readonly stdin: AsyncIterable<Buffer | string>;
  readonly stdout: { write(text: string): unknown; readonly isTTY?: boolean };
  readonly stderr: { write(text: string): unknown };
  readonly env: Readonly<Record<string, string | undefined>>;
  exitCode?: number | string | null;
}

const EXIT = { clean: 0, found: 1, failed: 2 };

function packageVersion(): string {
  return (JSON.parse(readFileSync(join(__dirname, '../../package.json'), 'utf8')) as { version: string }).version;
}

function wantsColour({ stdout, env }: Terminal): boolean {
  if (env.NO_COLOR) return false;
  return env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : stdout.isTTY === true && env.TERM !== 'dumb';
}

export function createProgram(terminal: Terminal = process): Command {
  const version = packageVersion();
  const standardInput = (): Promise<string> => readStream(terminal.stdin, LIMITS.jsonBytes);
  const program = new Command('cdktf-secrets')
    .description('Find broken and leaking secrets in Terraform and Kubernetes files.')
    .version(version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text.split('\n').map(printable).join('\n')),
    });

  program
    .command('check')
    .description('check Terraform source, plan JSON, state, Kubernetes Secrets and Docker configs')
    .argument('<path...>', 'files and folders, or - for standard input')
    .addOption(
      new Option('--format <format>', 'how to print the result').choices(['text', 'json', 'sarif']).default('text'),
    )
    .option('--strict', 'also fail on everything that keeps a secret value in state')
    .option('--fixable-only', 'make a secret in state only a warning where there is no way out today')
    .option(
      '--schema <file>',
      'add providers from `terraform providers schema -json`; may be repeated',
      (file, files: string[] = []) => [...files, file],
    )
    .option('--baseline <file>', 'accept the findings that this file lists')
    .option('--update-baseline', "write today's findings to the baseline file")
    .addHelpText('after', '\nExit code: 0 no error found, 1 at least one error, 2 could not run.')
    .action(async (paths: string[], { format, ...options }: CheckOptions & { format: string }) => {
      const result = await check(paths, { ...options, standardInput });
      if (format === 'text') terminal.stdout.write(formatText(result, wantsColour(terminal)));
      else terminal.stdout.write(format === 'json' ? printableJson(result) : formatSarif(result, version));
      terminal.exitCode = result.findings.some(({ severity }) => severity === 'error') ? EXIT.found : EXIT.clean;
    });

  program
    .command('fix')
    .description('rewrite Terraform source so that its secrets leave state and go on rotating')
    .argument('<path...>', 'folders, which must hold the local modules too')
    .option('--write', 'edit the files; without it, only print the diff')
    .addHelpText(
      'after',
      '\nExit code: 0 it ran, also if it left some secrets as they are, 2 it could not run and changed nothing.',
    )
    .action(async (paths: string[], options: FixOptions) => {
      /* eslint-disable @typescript-eslint/no-require-imports -- Loading these would slow the start of `check`. */
      const { fix } = require('../check/fix/fix') as typeof import('../check/fix/fix');
      const { formatFix } = require('../check/fix/report') as typeof import('../check/fix/report');
      /* eslint-enable @typescript-eslint/no-require-imports */
      terminal.stdout.write(formatFix(await fix(paths, options)));
      terminal.exitCode = EXIT.clean;
    });

  program
    .command('explain-pull')
    .description('say which entry of a pull secret the kubelet would use for an image, or why none')
    .argument('<image>', 'the image as a Pod names it')
    .requiredOption(
      '--secret <file>',
      'Kubernetes Secrets (YAML or JSON) or a Docker config.json, or - for standard input',
    )
    .addHelpText('after', '\nExit code: 0 an entry with credentials matches, 1 none does, 2 could not run.')
    .action(async (image: string, { secret }: { secret: string }) => {
      const file = secret === '-' ? STANDARD_INPUT : secret;
      try {
        const text = secret === '-' ? await standardInput() : await readNamed(file);
        const { authenticated, lines } = explainPull(image, file, text);
        terminal.stdout.write(`${lines.map(printable).join('\n')}\n`);
        terminal.exitCode = authenticated ? EXIT.clean : EXIT.found;
      } catch (error) {
        throw error instanceof InputError ? new UsageError(`${file} ${error.message}`) : error;
      }
    });
  return program;
}

/** Another library's message may quote the input, so only the error's kind and where it arose are shown. */
function describeCrash(error: unknown): string {
  const frames = error instanceof Error ? (error.stack ?? '').slice(String(error).length).split('\n').slice(1, 6) : [];
  return [
    `internal ${error instanceof Error ? error.name : 'error'}; please report it.`,
    ...frames.map(printable),
  ].join('\n');
}

/** Runs the command line and sets the exit code. It never rejects. */
export async function run(args: readonly string[], terminal: Terminal = process): Promise<void> {
  try {
    await createProgram(terminal).parseAsync(args, { from: 'user' });
  } catch (error) {
    const isCommander = error instanceof CommanderError;
    if (!isCommander)
      terminal.stderr.write(
        `error: ${error instanceof UsageError ? printable(error.message) : describeCrash(error)}\n`,
      );
    terminal.exitCode = isCommander && error.exitCode === 0 ? EXIT.clean : EXIT.failed;
  }
}
