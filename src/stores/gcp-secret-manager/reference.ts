import { providerFor, within, type ValsSyntax } from '../references/reference';
import { gcpSource } from './source';
import { GCP } from './store';

export const vals: ValsSyntax = {
  scheme: 'gcpsecrets',
  parameters: ['version'],
  source({ path, query, fields }, options) {
    const [secret = '', project, ...rest] = path.split('/').reverse();
    if (rest.length > 0) throw new Error('the path must be PROJECT/SECRET.');
    return within(gcpSource(secret, { project, version: query.version, provider: providerFor(GCP, options) }), fields);
  },
};
