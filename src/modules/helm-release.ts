import { PLAIN_ARGUMENTS } from '../helm/arguments';
import { atomicByDefault } from '../helm/atomic';
import { archiveDigest, folderDigests, isLocalOrPinned, isPinned } from '../helm/chart-files';
import { PINNED_VERSION, storedPassword, UNSENDABLE } from '../helm/rules';
import { conditions } from '../terraform/body';
import {
  call,
  every,
  loop,
  not,
  object,
  op,
  get,
  ref,
  template,
  when,
  type Expr,
  type Term,
} from '../terraform/expression';
import { inFile, Locals, types, variable, type ModuleDefinition, type Variable } from './definition';
import { HELM_PROVIDER, releaseBlocks, releaseOutputs } from './helm-release-parts';
import { dividedValues } from './helm-values';
import { OPENER, placeholderChecks, placeVariables, secretVariables } from './helm-variables';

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
  set_sensitive: ' The provider stores it in state.',
  repository_password: " The provider stores it in state: prefer the provider's `registries`.",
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

const settings = types.list(types.object({ name: types.string, value: optionalText, type: optionalText }));
const listVariables = Object.fromEntries([
  passedOn('set', settings),
  passedOn('set_list', types.list(types.object({ name: types.string, value: types.list(types.string) }))),
  passedOn('set_sensitive', settings),
]);

const divided = dividedValues();

const locals = new Locals();
const chartPath = locals.add('chart_path', when(op(repository, '==', null), chart, template(repository, '/', chart)));
const chartFiles = locals.add(
  'chart_files',
  folderDigests(chartPath, variable('dependency_update')),
  'The provider does not notice an edit of a local chart. Git changes line endings on checkout.',
);
const chartArchive = locals.add('chart_archive', archiveDigest(chartPath));
const hasNoPassword = locals.add(
  'has_no_password',
  op(variable('repository_password'), '==', null),
  'A local, because a failed condition prints the values that it refers to.',
);
const givenSettings = locals.add(
  'given_settings',
  loop('setting', call('nonsensitive', variable('set_wo')), (setting) => ({ value: call('sensitive', setting) })),
  'Each is sensitive, and not the list: state notes what is, and any change to that starts an upgrade.',
);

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
      default: object({}),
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
    ...secretVariables('values', object({})),
    ...plainVariables,
    ...listVariables,
    set_wo: {
      description:
        "helm_release's argument of this name, in the syntax of `helm --set`: nothing is escaped for you. Only a " +
        'change of revision delivers a change to it.',
      type: settings,
      default: [],
      secret: true,
    },
  },
  main: [
    ...inFile('values.tf', divided.blocks),
    locals.block,
    ...releaseBlocks({
      holder: 'values',
      stored: {
        chart,
        repository,
        version: variable('chart_version'),
        values: call('concat', valuesYaml, [call('yamlencode', divided.stored)]),
        ...Object.fromEntries(Object.keys(plainVariables).map((name) => [name, variable(name)])),
        repository_password: call('sensitive', variable('repository_password')),
        atomic: call('coalesce', variable('atomic'), atomicByDefault(variable('wait'), variable('take_ownership'))),
        reset_values: call('coalesce', variable('reset_values'), not(variable('reuse_values'))),
      },
      unseen: [values, chartFiles, chartArchive],
      lists: Object.fromEntries(Object.keys(listVariables).map((name) => [name, variable(name)])),
      settings: call('concat', divided.settings, givenSettings),
      descriptions: divided.descriptions,
      checks: [
        {
          condition: isLocalOrPinned(chartFiles, chartArchive, isPinned(chartPath, variable('chart_version'))),
          message: `chart_version ${PINNED_VERSION.message}`,
        },
        {
          condition: op(divided.unsendable, '==', ''),
          message: template('values at ', divided.unsendable, ` ${UNSENDABLE}`),
        },
      ],
    }),
    {
      comment: 'A failed check is a warning.',
      header: ['check', 'repository_password'],
      body: {
        assert: conditions([
          {
            condition: hasNoPassword,
            message: `repository_password ${storedPassword('from an ephemeral variable or resource')}`,
          },
        ]),
      },
    },
  ],
  outputs: {
    ...releaseOutputs,
    status: { description: "The release's status.", value: get(ref('helm_release.this'), 'status') },
    metadata: {
      description: "The release's revision, chart and notes.",
      value: get(ref('helm_release.this'), 'metadata'),
    },
  },
};
