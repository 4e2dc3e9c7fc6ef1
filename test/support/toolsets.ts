import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './process';
import { COMPAT, CURRENT, providersIn, SUPPLIED_PROVIDERS, tool } from './tools';

/** Which program runs, and which providers it takes from environment.compat.yml instead of environment.yml. */
export const TOOLSETS = {
  current: { program: tool('terraform'), compat: [] as string[] },
  minimum: { program: join(COMPAT, 'bin', 'terraform'), compat: ['azurerm'] },
  kubernetes3: { program: tool('terraform'), compat: ['kubernetes'] },
  opentofu: { program: tool('tofu'), compat: [] as string[] },
};

export type Toolset = keyof typeof TOOLSETS;

/**
 * A CLI configuration that installs providers from this machine alone. Terraform hashes a provider on every command,
 * which takes seconds for the large ones, so the mirror holds scripts that start the real binaries.
 */
export function cliConfiguration(toolset: Toolset) {
  const { compat } = TOOLSETS[toolset];
  const providers = [
    ...providersIn(join(CURRENT, 'plugins')).filter(({ name }) => !compat.includes(name)),
    ...providersIn(join(COMPAT, 'plugins')).filter(({ name }) => compat.includes(name)),
    ...SUPPLIED_PROVIDERS,
  ];
  const mirror = scratch();
  const host = toolset === 'opentofu' ? 'registry.opentofu.org' : 'registry.terraform.io';
  for (const { namespace, name, version, platform, file } of providers) {
    // conda-forge files every provider under hashicorp.
    const folder = join(mirror, host, name === 'postgresql' ? 'cyrilgdn' : namespace, name, version, platform);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `terraform-provider-${name}_v${version}`), `#!/bin/sh\nexec '${file}' "$@"\n`, {
      mode: 0o755,
    });
  }
  const path = join(mirror, 'cli.tfrc');
  writeFileSync(path, `provider_installation {\n  filesystem_mirror {\n    path = ${JSON.stringify(mirror)}\n  }\n}\n`);
  return { path, versions: new Map(providers.map(({ name, version }) => [name, version])) };
}
