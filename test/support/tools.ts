import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const ROOT = join(__dirname, '..', '..');
export const CURRENT = join(ROOT, '.tools', 'current');
export const COMPAT = join(ROOT, '.tools', 'compat');
/** The programs of environment.flavours.yml: Python, and the Node that cdktn needs. */
export const FLAVOURS_BIN = join(ROOT, '.tools', 'flavours', 'bin');

/** Other projects' schemas and CRDs: `schemas/azapi.json`, `crds/infisical` and `crds/external-secrets`. */
export const REFERENCE_DIR = process.env.CDKTF_SECRETS_REFERENCE_DIR;
/** A filesystem mirror with the providers that conda-forge lacks: azapi, Infisical and sops. */
const MIRROR = process.env.CDKTF_SECRETS_PROVIDER_MIRROR;

const PROVIDER_FILE = /^[^/]+\/([^/]+)\/([^/]+)\/([^/]+)\/([^/]+)\/terraform-provider-[^/]+$/;

export function providersIn(mirror: string | undefined) {
  if (!mirror || !existsSync(mirror)) return [];
  return readdirSync(mirror, { recursive: true, encoding: 'utf8' }).flatMap((path) => {
    const [, namespace, name, version, platform] = PROVIDER_FILE.exec(path) ?? [];
    return name
      ? [{ namespace: namespace!, name, version: version!, platform: platform!, file: join(mirror, path) }]
      : [];
  });
}

export const SUPPLIED_PROVIDERS = providersIn(MIRROR);

const supplied = (provider: string) => ({
  met: SUPPLIED_PROVIDERS.some(({ name }) => name === provider),
  reason: `CDKTF_SECRETS_PROVIDER_MIRROR names no mirror with the ${provider} provider; see CONTRIBUTING.md`,
  optional: true,
});

/** The path of a tool from environment.yml. */
export function tool(name: string): string {
  return join(CURRENT, 'bin', name);
}

export const REGISTRY = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'docker-registry'))
  .find(existsSync);

const NEEDS = {
  tools: {
    met: [tool('terraform'), join(COMPAT, 'bin', 'terraform'), join(FLAVOURS_BIN, 'python')].every(existsSync),
    reason: 'the real tools are not installed; put micromamba, mamba or conda on PATH and run npm test',
    optional: false,
  },
  registry: {
    met: REGISTRY !== undefined,
    reason: "docker-registry is not on PATH; install Debian's package of that name",
    optional: false,
  },
  reference: {
    met: REFERENCE_DIR !== undefined && existsSync(REFERENCE_DIR),
    reason: 'CDKTF_SECRETS_REFERENCE_DIR names no folder with the schemas and CRDs; see CONTRIBUTING.md',
    optional: true,
  },
  azapi: supplied('azapi'),
  infisical: supplied('infisical'),
  sops: supplied('sops'),
};

/** `describe`, skipped with the reason when something is missing. With CI=true a missing tool is a failure. */
export function suite(name: string, needs: (keyof typeof NEEDS)[], body: () => void) {
  const missing = needs.map((need) => NEEDS[need]).filter(({ met }) => !met);
  if (missing.length === 0) return describe(name, body);
  const reason = missing.map((need) => need.reason).join('; ');
  if (process.env.CI === 'true' && missing.some(({ optional }) => !optional)) {
    return test(name, () => Promise.reject(new Error(`Cannot run: ${reason}`)));
  }
  process.stderr.write(`SKIPPED ${name}: ${reason}\n`);
  return describe.skip(name, body);
}
