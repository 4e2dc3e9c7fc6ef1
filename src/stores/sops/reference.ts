import type { ValsSyntax } from '../references/reference';
import { formatOfName, SopsFormat } from './format';
import { sopsSource } from './source';

export const vals: ValsSyntax = {
  scheme: 'sops',
  parameters: ['format', 'key_type'],
  source({ path, query, fields: [field, ...deeper] }) {
    if ((query.key_type ?? 'filepath') !== 'filepath') throw new Error('the parameter key_type must be filepath.');
    // As in vals, a field of a file whose name tells no format is looked for in YAML.
    const format = query.format ?? formatOfName(path) ?? (field === undefined ? undefined : SopsFormat.YAML);
    return sopsSource(path, { field, format: format as SopsFormat | undefined }, deeper);
  },
};
