import { providerFor, versionNumber, type ValsSyntax } from '../references/reference';
import { vaultSource } from './source';
import { VAULT } from './store';

export const vals: ValsSyntax = {
  scheme: 'vault',
  parameters: ['namespace', 'version'],
  source({ path, query, fields }, options) {
    const { vaultMounts = [], vaultKv1Mounts = [], revision } = options;
    const longestFirst = [...vaultMounts, ...vaultKv1Mounts].sort((a, b) => b.length - a.length);
    const mount = longestFirst.find((each) => path.startsWith(`${each}/`)) ?? (path.split('/')[0] as string);
    const isKv1 = vaultKv1Mounts.includes(mount);
    const names = path.slice(mount.length + 1).split('/');
    // As in vals: the path may have the engine's `data/` in it, and without a fragment it ends with the field.
    if (names[0] === 'data' && !isKv1) names.shift();
    const [field, ...deeper] = fields.length > 0 ? fields : names.splice(-1);
    if (!field || !names[0]) throw new Error('it must name a mount, a path and a field: MOUNT/PATH#/FIELD.');
    const place = { mount, path: names.join('/'), namespace: query.namespace, provider: providerFor(VAULT, options) };
    const engine = isKv1 ? { kvVersion: 1, revision } : {};
    return vaultSource({ ...place, ...engine, field, version: versionNumber(query.version) }, deeper);
  },
};
