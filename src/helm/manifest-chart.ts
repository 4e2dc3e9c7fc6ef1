import { join } from 'node:path';
import { call, object, template, type Expr, type Term } from '../terraform/expression';
import { keyStep, textSetting } from './set-syntax';

// What SecretManifest and its module know of the bundled chart.

export const MANIFEST_CHART = join(__dirname, '..', '..', 'charts', 'secret-manifest');

export const PLACEHOLDER_END = '}}';

/** Old revisions hold old secrets. */
export const MANIFEST_HISTORY = 2;

/**
 * In any text of `manifests`, the chart puts a secret in the place of `opener`, its name and `PLACEHOLDER_END`.
 * The other two are the release's arguments, which a chart cannot see.
 */
export function manifestValues(manifests: Term, opener: string, takeOwnership: Term, forceUpdate: Term): Expr {
  return call('yamlencode', object({ manifests, opener, takeOwnership, forceUpdate }));
}

export function manifestSecret(name: Term, text: Term): Expr {
  return textSetting(template('secrets', keyStep(name)), text);
}
