import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const ROOT = join(__dirname, '..', '..');
export const CURRENT = join(ROOT, '.tools', 'current');
export const COMPAT = join(ROOT, '.tools', 'compat');

/** Other projects' schemas and CRDs: `schemas/azapi.json`, `crds/infisical` and `crds/external-secrets`. */
export const REFERENCE_DIR = process.env.CDKTF_SECRETS_REFERENCE_DIR;
/** A filesystem mirror that holds the azapi provider. */
export const AZAPI_MIRROR = process.env.CDKTF_SECRETS_AZAPI_MIRROR;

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
    met: existsSync(tool('terraform')) && existsSync(join(COMPAT, 'bin', 'terraform')),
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
  azapi: {
    met: AZAPI_MIRROR !== undefined && existsSync(AZAPI_MIRROR),
    reason: 'CDKTF_SECRETS_AZAPI_MIRROR names no mirror with the azapi provider; see CONTRIBUTING.md',
    optional: true,
  },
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
