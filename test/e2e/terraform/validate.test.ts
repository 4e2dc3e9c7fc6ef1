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
const SCARCE = ['azapi', 'infisical'];

function folder(path: string): Configuration {
  const files = [...filesIn(join(ROOT, path))].map(([file, text]) => [relative(join(ROOT, path), file), text]);
  return { name: path, files: Object.fromEntries(files) };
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
  return SCARCE.filter(
    (name) => !workspace.hasProvider(name) && new RegExp(`/${name}"|"${name}_\\w+"`, 'i').test(text),
  );
}

suite('modules, examples and the HCL in the docs', ['tools'], () => {
  test.each([
    ['modules', () => moduleFolders.map(folder).map(({ name, files }) => ({ name, files: topLevel(files) }))],
    ['module examples', () => exampleFolders.map(folder)],
    ['stack examples', () => [...stacks('json'), ...stacks('hcl')]],
    ['the docs', () => documents],
  ])('terraform validate passes on %s', async (_, configurations: () => Configuration[]) => {
    const errors: string[] = [];
    for (const configuration of configurations()) {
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

/** Without the submodules, which are validated on their own. */
function topLevel(files: Record<string, string>) {
  return Object.fromEntries(Object.entries(files).filter(([path]) => !/\/.*\.tf$|^modules\//.test(path)));
}
