import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { App, LocalBackend, TerraformStack } from 'cdktf';
import { addExampleStacks } from '../../examples/all-stacks';
import { filesIn, placesWith } from './leaks';
import { run, scratch, type Result } from './process';
import { ROOT } from './tools';
import { cliConfiguration, TOOLSETS, type Toolset } from './toolsets';

export type Format = 'json' | 'hcl';
type Variables = Record<string, string>;

export interface WorkspaceOptions {
  toolset?: Toolset;
  env?: Record<string, string>;
  context?: Record<string, unknown>;
}

/** The feature flags that new projects set. */
export const FLAGS: Record<string, unknown> = JSON.parse(readFileSync(join(ROOT, 'cdktf.json'), 'utf8')).context;

/** The flags of the commands in a module's messages, without those in the code that Terraform quotes. */
export function flagsIn(text: string): string[] {
  return [...text.matchAll(/-replace='(module\.[^']+)'/g)].map(([, address]) => `-replace=${address}`);
}

/** One root module with its state, run by a real Terraform. It remembers all that a secret could have leaked into. */
export class Workspace {
  readonly dir = scratch();
  /** Set as TF_VAR_<name> for every command. */
  variables: Variables = {};
  readonly env: Record<string, string>;
  /** The context of the app. Without one, an example gets FLAGS and any other stack none. */
  context?: Record<string, unknown>;
  private readonly program: string;
  private readonly versions: Map<string, string>;
  private readonly seen: [string, string][] = [];
  private initialised = false;

  constructor({ toolset = 'current', env, context }: WorkspaceOptions = {}) {
    this.context = context;
    const configuration = cliConfiguration(toolset);
    this.program = TOOLSETS[toolset].program;
    this.versions = configuration.versions;
    this.env = { TF_CLI_CONFIG_FILE: configuration.path, TF_IN_AUTOMATION: '1', TF_INPUT: '0', ...env };
    symlinkSync(join(ROOT, 'modules'), join(this.dir, 'modules'));
  }

  /** Synthesizes a stack as the configuration, replacing the one before and keeping the state. */
  synth(build: (stack: TerraformStack) => void, format: Format = 'json'): this {
    return this.synthStack((app) => {
      const stack = new TerraformStack(app, 'test');
      build(stack);
      return stack;
    }, format);
  }

  /** Makes a file of examples/stacks the configuration. */
  stackExample(name: string, format: Format = 'json'): this {
    return this.synthStack((app) => addExampleStacks(app, [name])[0]!, format, this.context ?? FLAGS);
  }

  /** Makes a folder of examples/modules the configuration. */
  moduleExample(name: string): this {
    const folder = join(ROOT, 'examples', 'modules', name);
    for (const [path, text] of filesIn(folder)) {
      this.write(relative(folder, path), text.replaceAll('"../../../modules/', '"./modules/'));
    }
    return this;
  }

  private synthStack(create: (app: App) => TerraformStack, format: Format, context = this.context): this {
    const outdir = scratch();
    // CDKTF's CLI asks for HCL through this variable.
    process.env.SYNTH_HCL_OUTPUT = String(format === 'hcl');
    try {
      const app = new App({ outdir, context });
      const stack = create(app);
      new LocalBackend(stack, { path: 'terraform.tfstate' });
      // The prebuilt packages pin one exact version.
      for (const { terraformResourceType: name } of stack.allProviders()) {
        if (this.versions.has(name))
          stack.addOverride(`terraform.required_providers.${name}.version`, this.versions.get(name));
      }
      app.synth();
    } finally {
      delete process.env.SYNTH_HCL_OUTPUT;
    }
    const from = join(outdir, 'stacks', readdirSync(join(outdir, 'stacks'))[0]!);
    for (const file of ['cdk.tf', 'cdk.tf.json']) rmSync(join(this.dir, file), { force: true });
    for (const path of filesIn(from).keys()) {
      if (!path.endsWith('metadata.json')) this.write(path.slice(from.length + 1), readFileSync(path));
    }
    return this;
  }

  /** Writes a file. The generated modules are at ./modules. */
  write(path: string, content: string | Buffer): this {
    mkdirSync(dirname(join(this.dir, path)), { recursive: true });
    writeFileSync(join(this.dir, path), content);
    this.initialised = false;
    return this;
  }

  /** Runs any command, after `init` when the configuration is new. It may fail. */
  async terraform(...args: string[]): Promise<Result> {
    if (!this.initialised) {
      const init = await this.execute(['init', '-reconfigure']);
      if (init.code !== 0) return init;
      this.initialised = true;
    }
    return this.execute(args);
  }

  /** Saves a plan and gives the actions of what would change, by address. */
  async plan(...args: string[]): Promise<Record<string, string>> {
    // The stream of events names the changes, which saves starting the providers again for `show`.
    const events = (await this.succeed('plan', '-json', '-out=tfplan', ...args)).trim().split('\n');
    const planned = events.map((line) => JSON.parse(line)).filter(({ type }) => type === 'planned_change');
    // OpenTofu also lists each ephemeral block that it will open.
    const changes = planned.filter(({ change }) => change.action !== 'open');
    return Object.fromEntries(changes.map(({ change }) => [change.resource.addr, change.action]));
  }

  /** What a plan prints, on one line. */
  async shownPlan(...args: string[]): Promise<string> {
    return (await this.succeed('plan', '-out=tfplan', ...args)).replace(/\s+/g, ' ');
  }

  /** Applies the plan that `plan` saved. */
  async applySaved(): Promise<void> {
    await this.succeed('apply', 'tfplan');
  }

  /** Plans, applies the saved plan, and insists that the next plan is empty. Gives what `plan` gave. */
  async deploy(): Promise<Record<string, string>> {
    const changes = await this.plan();
    await this.applySaved();
    const next = await this.terraform('plan', '-detailed-exitcode');
    if (next.code !== 0) throw new Error(`The plan after the apply is not empty:\n${next.output}`);
    return changes;
  }

  /** Runs a command that must fail, and gives its output on one line, since Terraform wraps its messages. */
  async refused(command: 'validate' | 'plan' | 'apply' | 'destroy' = 'plan'): Promise<string> {
    const result = await this.terraform(command, ...(['apply', 'destroy'].includes(command) ? ['-auto-approve'] : []));
    if (result.code === 0) throw new Error(`terraform ${command} succeeded:\n${result.output}`);
    return result.output.replace(/\s+/g, ' ');
  }

  async succeed(...args: string[]): Promise<string> {
    const result = await this.terraform(...args);
    if (result.code !== 0) throw new Error(`terraform ${args.join(' ')} failed:\n${result.output}`);
    return result.stdout;
  }

  hasProvider(name: string): boolean {
    return this.versions.has(name);
  }

  /** Loads the configuration without its providers, which checks the syntax and the module calls. */
  syntax(): Promise<Result> {
    return this.execute(['get']);
  }

  state(): any {
    return JSON.parse(readFileSync(join(this.dir, 'terraform.tfstate'), 'utf8'));
  }

  /** Where a marker has been so far, raw or in base64: any configuration, saved plan, state or console output. */
  leaks(...markers: string[]): string[] {
    const texts = [...this.seen, ...filesIn(this.dir)];
    return [...new Set(markers.flatMap((marker) => placesWith(marker, texts)))];
  }

  private async execute(args: string[]): Promise<Result> {
    const variables = Object.entries(this.variables).map(([name, value]) => [`TF_VAR_${name}`, value]);
    const env = { ...this.env, ...Object.fromEntries(variables), TF_CLI_ARGS: '-no-color' };
    const result = await run(this.program, args, { cwd: this.dir, env });
    this.seen.push([`output of ${args[0]}`, result.output], ...filesIn(this.dir));
    return result;
  }
}
