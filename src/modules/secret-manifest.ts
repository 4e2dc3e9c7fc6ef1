import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { atomicByDefault } from '../helm/atomic';
import { MANIFEST_CHART, MANIFEST_HISTORY, manifestSecret, manifestValues } from '../helm/manifest-chart';
import { DEFINED_BESIDE, INCOMPLETE_MANIFEST, NO_MANIFEST } from '../helm/rules';
import { and, call, every, get, loop, not, object, op, ref, template, type Expr } from '../terraform/expression';
import { Locals, types, variable, type ModuleDefinition } from './definition';
import { HELM_PROVIDER, releaseBlocks, releaseOutputs, secretLines } from './helm-release-parts';
import { OPENER, placeholderChecks, placeVariables, secretVariables } from './helm-variables';

const manifests = variable('manifests');

/** Holds for what is no list too, which the first validation explains. */
function everyManifest(test: (manifest: Expr) => Expr): Expr {
  return call('try', every('manifest', manifests, test), true);
}

function isComplete(manifest: Expr): Expr {
  const identity = [get(manifest, 'apiVersion'), get(manifest, 'kind'), get(manifest, 'metadata', 'name')];
  const isPlain = (part: Expr): Expr => and(op(part, '!=', ''), not(call('strcontains', part, OPENER)));
  return call('try', every('part', identity, isPlain), false);
}

function isDefinedElsewhere(manifest: Expr): Expr {
  const defined = loop('other', manifests, (other) => ({
    value: [get(other, 'spec', 'group'), get(other, 'spec', 'names', 'kind')],
    filter: op(get(other, 'kind'), '==', 'CustomResourceDefinition'),
  }));
  const group = get(call('split', '/', get(manifest, 'apiVersion')), 0);
  return not(call('contains', defined, [group, get(manifest, 'kind')]));
}

function chartFiles(): Record<string, string> {
  const templates = readdirSync(join(MANIFEST_CHART, 'templates')).map((name) => `templates/${name}`);
  const read = (path: string): string => readFileSync(join(MANIFEST_CHART, path), 'utf8').replaceAll('\r\n', '\n');
  return Object.fromEntries(['Chart.yaml', ...templates].map((path) => [`chart/${path}`, read(path)]));
}

const locals = new Locals();
const settings = locals.add(
  'settings',
  loop('name, text', variable('secrets'), (name, text) => ({ value: manifestSecret(name, text) })),
  'The secrets in the syntax of `helm --set`. The chart puts each in the place of its placeholders.',
);
const descriptions = locals.add(
  'descriptions',
  secretLines('manifests', locals.add),
  'What the plan says of each secret.',
);

export const secretManifest: ModuleDefinition = {
  name: 'secret-manifest',
  description:
    'Any Kubernetes objects with secrets in them, as a Helm release. The secrets are in neither plan nor state, and ' +
    "a custom resource's definition may arrive in the same apply.",
  providers: HELM_PROVIDER,
  variables: {
    ...placeVariables,
    manifests: {
      description: `A list of Kubernetes objects. Any text in them may hold \`${OPENER}NAME}}\`.`,
      type: types.any,
      validations: [
        { condition: call('can', get(manifests, 0)), message: `manifests ${NO_MANIFEST}` },
        { condition: everyManifest(isComplete), message: `each of manifests ${INCOMPLETE_MANIFEST}` },
        { condition: everyManifest(isDefinedElsewhere), message: `manifests ${DEFINED_BESIDE}` },
        ...placeholderChecks('manifests'),
      ],
    },
    ...secretVariables('manifests', object({})),
    wait: {
      description:
        'Whether to wait until built-in kinds are ready, and at destroy until every object is gone. Without it, a ' +
        'failed apply is not undone.',
      type: types.bool,
      default: true,
    },
    timeout: { description: 'How many seconds to wait.', type: types.number, default: 300 },
    take_ownership: {
      description:
        'Whether to adopt objects that exist already. With it, a failed apply is not undone, which would delete them.',
      type: types.bool,
      default: false,
    },
    force_update: {
      description:
        'Whether an upgrade replaces objects instead of patching them. That restores an edited custom resource, and ' +
        'drops what others have added to an object, such as finalizers.',
      type: types.bool,
      default: false,
    },
  },
  main: [
    locals.block,
    ...releaseBlocks({
      holder: 'manifests',
      stored: {
        chart: template(ref('path.module'), '/chart'),
        values: [manifestValues(manifests, OPENER, variable('take_ownership'), variable('force_update'))],
        wait: variable('wait'),
        timeout: variable('timeout'),
        take_ownership: variable('take_ownership'),
        force_update: variable('force_update'),
        atomic: atomicByDefault(variable('wait'), variable('take_ownership')),
        max_history: MANIFEST_HISTORY,
        replace: true,
      },
      settings,
      descriptions,
    }),
  ],
  outputs: releaseOutputs,
  files: chartFiles(),
};
