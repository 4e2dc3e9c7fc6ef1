import { providerFor, within, type ValsSyntax } from '../references/reference';
import { infisicalSource } from './source';
import { INFISICAL } from './store';

export const vals: ValsSyntax = {
  scheme: 'infisical',
  parameters: ['project_id', 'environment', 'path'],
  source({ path: name, query, fields }, options) {
    const { project_id: projectId, environment, path = '' } = query;
    if (!projectId || !environment) throw new Error('the parameters project_id and environment are required.');
    const folder = `/${path.replace(/^\/|\/$/g, '')}`;
    const provider = providerFor(INFISICAL, options);
    const { revision } = options;
    return within(infisicalSource({ name, projectId, environment, folder, provider, revision }), fields);
  },
};
