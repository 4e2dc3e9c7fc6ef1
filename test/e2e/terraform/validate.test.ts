import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { App, TerraformProvider } from 'cdktf';
import { addExampleStacks, EXAMPLES } from '../../../examples/all-stacks';
import { codeBlocks, DOCUMENTS } from '../../support/documents';
import { filesIn } from '../../support/leaks';
import { run } from '../../support/process';
import { ROOT, suite, tool } from '../../support/tools';
import { Workspace } from '../../support/workspace';

/** A configuration to validate: its files, by path. */
interface Configuration {
  name: string;
  files: Record<string, string>;
}

/** No package source here has these providers. */
const SCARCE = { azapi: /azure\/azapi"|"azapi_\w+"/i, infisical: /infisical\/infisical"|"infisical_secret"/i };

/** Tests download nothing. */
const REGISTRY_MODULE = /source\s*=\s*"\w+\/[\w-]+\/\w+"/;

function folder(path: string): Configuration {
  const files = [...filesIn(join(ROOT, path))].map(([file, text]) => [relative(join(ROOT, path), file), text]);
  return { name: path, files: Object.fromEntries(files) };
}

/** Calls a module with unknown arguments. As a root module, one with an ephemeral output would not be valid. */
function caller(path: string): Configuration {
  const variables = folder(path)
    .files['variables.tf']!.split(/^variable /m)
    .slice(1);
  const required = variables.filter((text) => !/^ {2}default /m.test(text)).map((text) => text.split('"')[1]);
  const call = `module "it" {\nsource = "./${path}"\n${required.map((name) => `${name} = var.unknown\n`).join('')}}\n`;
  return { name: path, files: { 'main.tf': `variable "unknown" {}\n${call}` } };
}

function stacks(format: 'json' | 'hcl'): Configuration[] {
  return EXAMPLES.map((name) => {
    const [stack] = addExampleStacks(new App(), [name]);
    // The prebuilt packages pin one exact version.
    for (const provider of stack!.node.findAll().filter(TerraformProvider.isTerraformProvider)) {
      stack!.addOverride(`terraform.required_providers.${provider.terraformResourceType}.version`, '>= 0');
    }
    stack!.prepareStack();
    const files =
      format === 'hcl'
        ? { 'cdk.tf': stack!.toHclTerraform().hcl }
        : { 'cdk.tf.json': JSON.stringify(stack!.toTerraform()) };
    return { name: `${name} as ${format}`, files };
  });
}

const documents = DOCUMENTS.flatMap((document) => codeBlocks(document, 'hcl')).map(({ place, code }) => ({
  name: place,
  files: { 'main.tf': code },
}));

const moduleFolders = readdirSync(join(ROOT, 'modules'), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('versions.tf'))
  .map((path) => join('modules', path, '..'));
const exampleFolders = readdirSync(join(ROOT, 'examples/modules')).map((name) => `examples/modules/${name}`);

/** The providers that a configuration needs, itself or through a module, and that this machine lacks. */
function lacking({ files }: Configuration, workspace: Workspace): string[] {
  const own = Object.values(files).join('\n');
  const called = [...own.matchAll(/source\s*=\s*"[./]*\/(modules\/[\w/-]+)"/g)].map(
    ([, path]) => folder(path!).files['versions.tf'],
  );
  const text = [own, ...called].join('\n');
  return Object.entries(SCARCE).flatMap(([name, use]) =>
    !workspace.hasProvider(name) && use.test(text) ? [name] : [],
  );
}

suite('modules, examples and the HCL in the docs', ['tools'], () => {
  test.each([
    ['modules', () => moduleFolders.map(caller)],
    ['module examples', () => exampleFolders.map(folder)],
    ['stack examples', () => [...stacks('json'), ...stacks('hcl')]],
    ['the docs', () => documents],
  ])('terraform validate passes on %s', async (_, configurations: () => Configuration[]) => {
    const errors: string[] = [];
    for (const configuration of configurations()) {
      if (REGISTRY_MODULE.test(configuration.files['main.tf'] ?? '')) {
        process.stderr.write(`SKIPPED validate of ${configuration.name}: it calls a module of the public registry\n`);
        continue;
      }
      const workspace = new Workspace();
      for (const [path, text] of Object.entries(configuration.files)) {
        workspace.write(path, text.replaceAll('"../../../modules/', '"./modules/'));
      }
      const missing = lacking(configuration, workspace);
      if (missing.length > 0) {
        process.stderr.write(
          `SKIPPED validate of ${configuration.name}: no ${missing.join(' or ')} provider; syntax only\n`,
        );
      }
      const { code, output } = missing.length > 0 ? await workspace.syntax() : await workspace.terraform('validate');
      if (code !== 0) errors.push(`${configuration.name}:\n${output}`);
    }
    expect(errors.join('\n')).toBe('');
  });

  test('terraform fmt finds nothing to change', async () => {
    const workspace = new Workspace();
    for (const { name, files } of documents) workspace.write(`${name.replace(':', '-')}.tf`, files['main.tf']);
    const folders = [join(ROOT, 'modules'), join(ROOT, 'examples/modules'), join(workspace.dir)];
    const result = await run(tool('terraform'), ['fmt', '-check', '-diff', '-recursive', ...folders]);
    expect(result).toMatchObject({ code: 0, output: '' });
  });

  test.each(['modules', 'examples/modules'])('tflint finds nothing in %s', async (path) => {
    const result = await run(tool('tflint'), ['--recursive', '--no-color'], { cwd: join(ROOT, path) });
    expect(result).toMatchObject({ code: 0, output: '' });
  });
});
