import { PLAIN_ARGUMENTS } from '../helm/arguments';
import { atomicByDefault } from '../helm/atomic';
import { archiveDigest, folderDigests, isLocalOrPinned, isPinned } from '../helm/chart-files';
import { isSendable, leafSetting, leavesOf, opened, outermostList, rootNodes } from '../helm/leaves';
import { PINNED_VERSION, UNSENDABLE } from '../helm/rules';
import { conditions, nested, noted, type Body } from '../terraform/body';
import { call, every, get, loop, not, op, ref, template, when, type Expr, type Term } from '../terraform/expression';
import { local, types, variable, type ModuleDefinition, type Variable } from './definition';
import {
  HELM_PROVIDER,
  JSON_TEXT_PATTERN,
  OPENER,
  OPENER_PATTERN,
  PLACEHOLDER_PATTERN,
  placeholderChecks,
  placeVariables,
  releaseBlocks,
  releaseOutputs,
  secretVariables,
} from './helm-release-parts';

const DEPTH = 16;

const [chart, repository, values, valuesYaml] = ['chart', 'repository', 'values', 'values_yaml'].map(variable) as [
  Expr,
  Expr,
  Expr,
  Expr,
];

const DEFAULTS: Record<string, Term> = { replace: true, dependency_update: false, reuse_values: false };
const REMARKS: Record<string, string> = {
  atomic: ' It is true unless wait is false or take_ownership is true.',
  replace: ' It lets a failed install be retried.',
  reset_values: ' It is true unless reuse_values is.',
  repository_password: ' The provider stores it in state.',
};

function passedOn(name: string, type: Expr): [string, Variable] {
  const description = `helm_release's argument of this name.${REMARKS[name] ?? ''}`;
  return [name, { description, type, default: DEFAULTS[name] ?? null }];
}

const optionalText = types.optional(types.string);
const plainVariables = Object.fromEntries([
  ...Object.entries(PLAIN_ARGUMENTS).map(([prop, type]) =>
    passedOn(
      prop.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      types[type],
    ),
  ),
  passedOn('postrender', types.object({ binary_path: types.string, args: types.optional(types.list(types.string)) })),
  passedOn(
    'timeouts',
    types.object({ create: optionalText, read: optionalText, update: optionalText, delete: optionalText }),
  ),
]);

const levels: Body = Object.fromEntries(
  Array.from({ length: DEPTH }, (_, level) => [`level_${level + 1}`, opened(local(`level_${level}`))]),
);

const unsendableNames = loop('leaf', local('sent'), (leaf) => ({
  value: when(op(get(leaf, 'name'), '==', ''), '""', get(leaf, 'name')),
  filter: not(isSendable(leaf)),
}));

/** A text with its placeholders filled in. A secret's own text is never searched for placeholders. */
function filled(text: Expr): Expr {
  const pieces = call('regexall', `(?s)(.*?)(?:${PLACEHOLDER_PATTERN}|$)`, text);
  const parts = loop('piece', pieces, (piece) => {
    const name = get(piece, 1);
    return { value: template(get(piece, 0), when(op(name, '==', null), '', get(variable('secrets'), name))) };
  });
  return call('join', '', parts);
}

export const helmRelease: ModuleDefinition = {
  name: 'helm-release',
  description:
    'A Helm release with secrets anywhere in its values. They are in neither plan nor state, and a plan that would ' +
    'upgrade the release without them fails.',
  providers: HELM_PROVIDER,
  variables: {
    ...placeVariables,
    chart: {
      description: "A chart's name in repository, its URL, or the relative path of its folder or archive.",
      type: types.string,
    },
    repository: { description: "The URL or name of the chart's repository.", type: types.string, default: null },
    chart_version: {
      description:
        'One exact version of the chart. Only a chart on this machine, or a URL that pins it, can do without.',
      type: types.string,
      default: null,
    },
    values: {
      description: `The chart's values as an object. Any text in it may hold \`${OPENER}NAME}}\`.`,
      type: types.any,
      validations: [
        {
          condition: call('can', call('keys', values)),
          message: 'values must be an object, such as { replicas = 2 }. For YAML, use values_yaml.',
        },
        ...placeholderChecks('values'),
      ],
    },
    values_yaml: {
      description: 'YAML documents without placeholders. A later one wins, and values wins over all.',
      type: types.list(types.string),
      default: [],
      validations: [
        {
          condition: every('document', valuesYaml, (document) => not(call('strcontains', document, OPENER))),
          message: 'values_yaml must not hold a placeholder. Move it to values.',
        },
      ],
    },
    ...secretVariables('values'),
    ...plainVariables,
  },
  main: [
    {
      comment: 'Takes the values apart into { path, value }, one level at a time: Terraform has no recursion.',
      header: ['locals'],
      body: { level_0: rootNodes([], values), ...levels },
    },
    {
      header: ['locals'],
      body: {
        leaves: noted('Each name is in the syntax of `helm --set`.', leavesOf(local(`level_${DEPTH}`))),
        secret_places: noted(
          'Helm merges maps but replaces a list whole, so all of a list that holds a secret is sent write-only.',
          loop('leaf', local('leaves'), (leaf) => ({
            value: outermostList(leaf),
            filter: call('strcontains', get(leaf, 'json'), OPENER),
          })),
        ),
        sent: loop('leaf', local('leaves'), (leaf) => ({
          value: leaf,
          filter: call('contains', local('secret_places'), outermostList(leaf)),
        })),
        unsendable: noted(
          'Names only, so the message can show them even where the values are sensitive.',
          call('nonsensitive', call('sensitive', call('join', ', ', unsendableNames))),
        ),
        settings: noted(
          "A comma ends a text, even an empty one. An empty key makes an empty map, and '[0]' alone an empty list.",
          loop('leaf', local('sent'), (leaf) => ({ value: leafSetting(leaf, filled(get(leaf, 'value'))) })),
        ),
        stored_values: noted(
          "Null for each text with a placeholder, which also takes the chart's default password away.",
          call(
            'jsondecode',
            call(
              'replace',
              call('jsonencode', values),
              `/"${JSON_TEXT_PATTERN}${OPENER_PATTERN}${JSON_TEXT_PATTERN}"/`,
              'null',
            ),
          ),
        ),
        chart_path: when(op(repository, '==', null), chart, template(repository, '/', chart)),
        chart_files: noted(
          'The provider does not notice an edit of a local chart. Git changes line endings on checkout.',
          folderDigests(local('chart_path'), variable('dependency_update')),
        ),
        chart_archive: archiveDigest(local('chart_path')),
      },
    },
    ...releaseBlocks(
      {
        chart,
        repository,
        version: variable('chart_version'),
        values: call('concat', valuesYaml, [call('yamlencode', local('stored_values'))]),
        ...Object.fromEntries(Object.keys(plainVariables).map((name) => [name, variable(name)])),
        repository_password: call('sensitive', variable('repository_password')),
        atomic: call('coalesce', variable('atomic'), atomicByDefault(variable('wait'), variable('take_ownership'))),
        reset_values: call('coalesce', variable('reset_values'), not(variable('reuse_values'))),
      },
      [values, local('chart_files'), local('chart_archive')],
      {
        set_wo: local('settings'),
        lifecycle: nested({
          precondition: conditions([
            {
              condition: isLocalOrPinned(
                local('chart_files'),
                local('chart_archive'),
                isPinned(local('chart_path'), variable('chart_version')),
              ),
              message: `chart_version ${PINNED_VERSION.message}`,
            },
            {
              condition: op(local('unsendable'), '==', ''),
              message: template(
                'values at ',
                local('unsendable'),
                ` ${UNSENDABLE} Nor can this module send anything from more than ${DEPTH} levels down.`,
              ),
            },
          ]),
        }),
      },
    ),
  ],
  outputs: {
    ...releaseOutputs,
    metadata: {
      description: "The release's revision, chart and notes.",
      value: get(ref('helm_release.this'), 'metadata'),
    },
  },
};
