// Adds providers' schemas to src/check/catalog/generated.ts. Without arguments it reads the providers in .tools/current.
// An argument is another conda environment with providers, or the output of `terraform providers schema -json` for one
// provider, in a file named NAME-VERSION.json.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { SCHEMAS } from '../src/check/catalog/generated';
import { type BlockSchema, type ProviderSchema, type Schemas, readSchemas } from '../src/check/catalog/schema';
import { compareVersions } from '../src/check/catalog/versions';

const ROOT = join(__dirname, '..');
const TOOLS = join(ROOT, '.tools', 'current');

export function installedSchemas(environment: string = TOOLS): Schemas {
  const plugins = join(environment, 'plugins', 'registry.terraform.io', 'hashicorp');
  const versions = new Map(readdirSync(plugins).map((name) => [name, readdirSync(join(plugins, name))[0] ?? '']));
  const folder = mkdtempSync(join(tmpdir(), 'cdktf-secrets-catalog-'));
  try {
    // Overrides need no `terraform init`, which would hash each provider.
    const overrides = [...versions].map(([name, version]) => {
      const [platform = ''] = readdirSync(join(plugins, name, version));
      return `"hashicorp/${name}" = ${JSON.stringify(join(plugins, name, version, platform))}`;
    });
    mkdirSync(join(folder, 'home'));
    writeFileSync(join(folder, 'cli.tfrc'), `provider_installation {\ndev_overrides {\n${overrides.join('\n')}\n}\n}`);
    writeFileSync(join(folder, 'main.tf'), [...versions.keys()].map((name) => `provider "${name}" {}\n`).join(''));
    const json = execFileSync(join(TOOLS, 'bin', 'terraform'), ['providers', 'schema', '-json'], {
      cwd: folder,
      env: { HOME: join(folder, 'home'), CHECKPOINT_DISABLE: '1', TF_CLI_CONFIG_FILE: join(folder, 'cli.tfrc') },
      maxBuffer: Infinity,
    });
    return readSchemas(JSON.parse(json.toString()), (name) => versions.get(name) ?? '');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** From the providers' changelogs, for forms that are older than any build that conda-forge has. */
const FIRST_VERSIONS: Readonly<Record<string, string>> = {
  azurerm_key_vault_secret: '4.23.0',
  azurerm_mssql_job_credential: '4.21.0',
  azurerm_mssql_server: '4.21.0',
  azurerm_mysql_flexible_server: '4.21.0',
  // Before this, an update did not send the password.
  azurerm_postgresql_flexible_server: '4.39.0',
  azurerm_postgresql_server: '4.21.0',
  'ephemeral.azurerm_key_vault_certificate': '4.11.0',
  'ephemeral.azurerm_key_vault_secret': '4.11.0',
  'ephemeral.vault_kv_secret_v2': '5.0.0',
  vault_kv_secret_v2: '5.0.0',
};

/** What was sensitive once stays listed, for those who use the older version. A way out must be in the newer one. */
function mergeBlock(type: string, older: BlockSchema = {}, newer: BlockSchema = {}): BlockSchema {
  const union = (a: readonly string[] = [], b: readonly string[] = []): string[] => [...new Set([...a, ...b])].sort();
  const oldest = (a: string, b = a): string => FIRST_VERSIONS[type] ?? (compareVersions(a, b) < 0 ? a : b);
  const sensitive = union(older.sensitive, newer.sensitive);
  const computed = union(older.computed, newer.computed).filter((path) => !sensitive.includes(path));
  const twins = Object.entries(newer.writeOnly ?? {}).map(([plain, twin]) => [
    plain,
    { ...twin, since: oldest(twin.since, older.writeOnly?.[plain]?.since) },
  ]);
  return {
    ...(sensitive.length > 0 && { sensitive }),
    ...(computed.length > 0 && { computed }),
    ...(twins.length > 0 && { writeOnly: Object.fromEntries(twins) }),
    ...(newer.since !== undefined && { since: oldest(newer.since, older.since) }),
  };
}

function mergeProvider(known: ProviderSchema | undefined, read: ProviderSchema): ProviderSchema {
  const [older, newer] = known && compareVersions(known.version, read.version) > 0 ? [read, known] : [known, read];
  const types = [...new Set([...Object.keys(older?.blocks ?? {}), ...Object.keys(newer.blocks)])].sort();
  const blocks = types
    .map((type) => [type, mergeBlock(type, older?.blocks[type], newer.blocks[type])] as const)
    .filter(([type, block]) =>
      type.startsWith('ephemeral.') ? block.since : Object.keys(block).length > 0 || type in newer.blocks,
    );
  return { version: newer.version, blocks: Object.fromEntries(blocks) };
}

export function merged(known: Schemas, read: Schemas): Schemas {
  const changed = Object.entries(read).map(([name, provider]) => [name, mergeProvider(known[name], provider)] as const);
  return Object.fromEntries([...new Map([...Object.entries(known), ...changed])].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function fromFile(file: string): Schemas {
  const [, name = '', version] = /^(.+)-(\d[\d.]*)\.json$/.exec(basename(file)) ?? [];
  const provider = version && readSchemas(JSON.parse(readFileSync(file, 'utf8')), () => version)[name];
  if (!provider) throw new Error(`${file} must be named NAME-VERSION.json, after a provider that it describes.`);
  return { [name]: provider };
}

/** One line for each type, so that a diff shows what a new version changed. */
function printed(schemas: Schemas): string {
  const providers = Object.entries(schemas).flatMap(([name, { version, blocks }]) => [
    `  "${name}": { version: "${version}", blocks: {`,
    ...Object.entries(blocks).map(([type, block]) => `    "${type}": ${JSON.stringify(block)},`),
    '  } },',
  ]);
  return [
    "// Written by scripts/generate-catalog.ts from the providers' own schemas. Do not edit.",
    "import type { Schemas } from './schema';\n",
    '// prettier-ignore',
    'export const SCHEMAS: Schemas = {',
    ...providers,
    '};\n',
  ].join('\n');
}

if (require.main === module) {
  const files = process.argv.slice(2);
  const read =
    files.length > 0
      ? files.map((file) => (file.endsWith('.json') ? fromFile(file) : installedSchemas(resolve(file))))
      : [installedSchemas()];
  writeFileSync(join(ROOT, 'src', 'check', 'catalog', 'generated.ts'), printed(read.reduce(merged, SCHEMAS)));
}
