import { attemptRecord, firstRecord } from '../core/confirmed-write';
import { uniqueSuffix } from '../kubernetes/confirmation';
import { IMMUTABLE_NAME, OBJECT_NAME } from '../kubernetes/rules';
import { immutableName } from '../kubernetes/secret-resource';
import { conditions, nested, noted, type Block, type Body, type Check } from '../terraform/body';
import { call, entries, get, ref, when, type Expr } from '../terraform/expression';
import {
  inFile,
  local,
  replaceFlags,
  types,
  validate,
  variable,
  type ModuleBlock,
  type ModuleDefinition,
  type Output,
  type Variable,
} from './definition';
import { guardVariables, recordBlock, recordBlocks, SENT_REVISION } from './secret-records';
import { annotationKey, KUBERNETES_PROVIDER, metadataVariables, placeVariables } from './secret-resource';

/** A kind of Secret that is written to several namespaces. */
export interface SecretKind {
  readonly name: string;
  readonly description: string;
  readonly variables: Readonly<Record<string, Variable>>;
  /** Must define `local.revision`, and `local.descriptions` with the plan's line for each key. */
  readonly blocks: readonly ModuleBlock[];
  /** On the finished data. They run once, however many namespaces there are. */
  readonly checks: readonly Check[];
  /** The type and the write-only arguments for a revision. */
  content(revision: Expr): Body;
  /** Further outputs, given the name in the cluster. */
  outputs?(name: Expr): Record<string, Output>;
}

const SECRET = ref('kubernetes_secret_v1.this');
const CHECKS = ref('terraform_data.checks');

const IMMUTABLE_DESCRIPTION =
  'Each revision is an immutable Secret with a name of its own, created before the one before it is deleted. ' +
  'Set `unique_names = true`, so that a rotation that failed halfway can be reverted.\n\n' +
  'Terraform extends that order, `create_before_destroy`, to every resource that this module depends on. When one of ' +
  'those is replaced under the same name, its creation fails, or the deletion that follows removes the new object. ' +
  'See "Immutable Secrets" in `docs/kubernetes-secrets.md` of the repository.';

const immutableNameVariable: Variable = {
  description: "The Secret's name, to which its revision is appended.",
  type: types.string,
  validations: [OBJECT_NAME, IMMUTABLE_NAME].map((rule) => validate('name', variable('name'), rule)),
};

function definition(kind: SecretKind, name: Expr, body: Body): ModuleDefinition {
  const metadata = nested({
    name,
    namespace: ref('each.key'),
    labels: variable('labels'),
    annotations: variable('annotations'),
  });
  const outputs: Record<string, Output> = {
    name: { description: 'The name in the cluster. Whatever uses it is applied after the Secrets.', value: name },
    pod_annotations: {
      description:
        'Annotations for a pod template. They change with the Secret, which rolls the pods after a rotation.',
      value: entries([[annotationKey(variable('name')), call('tostring', local('revision'))]]),
    },
    ...kind.outputs?.(name),
  };
  return {
    name: kind.name,
    description: kind.description,
    providers: KUBERNETES_PROVIDER,
    variables: { ...placeVariables, ...kind.variables, ...metadataVariables },
    main: [
      ...kind.blocks,
      recordBlock('checks', 'Checks the finished data once, however many namespaces there are.', {
        lifecycle: nested({ precondition: conditions(kind.checks) }),
      }),
      {
        header: ['resource', 'kubernetes_secret_v1', 'this'],
        body: { for_each: variable('namespaces'), metadata, ...body, depends_on: [CHECKS] },
      },
    ],
    outputs: Object.fromEntries(
      Object.entries(outputs).map(([key, value]) => [key, { ...value, dependsOn: [SECRET] }]),
    ),
  };
}

const uniqueNamesVariable: Variable = {
  description:
    'Gives every rotation a name that no earlier one had, so that one that failed halfway can be reverted, and shows ' +
    'the source of each key in the plan. Set it everywhere: turning it on renames nothing.',
  type: types.bool,
  default: false,
};

function immutableModule(kind: SecretKind): ModuleDefinition {
  const [isUnique, revision] = [variable('unique_names'), local('revision')];
  const module = definition(kind, local('name'), {
    immutable: noted('An immutable Secret cannot be rewritten, so each revision has a name of its own.', true),
    ...kind.content(revision),
    lifecycle: nested({ create_before_destroy: true }),
  });
  const count = when(isUnique, 1, 0);
  const only = (name: string): Expr => get(ref(`terraform_data.${name}`), 0);
  const suffix = noted(
    'The Secret of an earlier revision stays until all its users have moved on, so a revert needs another name.',
    call('try', uniqueSuffix(revision, only('first'), only('attempt')), revision),
  );
  const blocks: Block[] = [
    recordBlock('first', 'Notes the first plan with unique_names.', { count, ...firstRecord() }),
    recordBlock('attempt', 'Notes the plan that began the latest write. That plan shows the source of each key here.', {
      count,
      ...attemptRecord(revision, local('descriptions')),
    }),
    { header: ['locals'], body: { suffix, name: immutableName(variable('name'), local('suffix')) } },
  ];
  return {
    ...module,
    name: `${kind.name}/immutable`,
    description: `${kind.description}\n\n${IMMUTABLE_DESCRIPTION}`,
    variables: { ...module.variables, name: immutableNameVariable, unique_names: uniqueNamesVariable },
    main: [...module.main, ...inFile('records.tf', blocks)],
  };
}

/**
 * The immutable form is a module of its own, not a variable. Terraform spreads `create_before_destroy` to all that a
 * resource depends on even when it has no instance, which would change how every caller's resources are replaced.
 */
export function secretModule(kind: SecretKind): ModuleDefinition {
  const module = definition(kind, variable('name'), kind.content(SENT_REVISION));
  return {
    ...module,
    description: `${kind.description}\n\nFor an immutable Secret, call [\`${kind.name}/immutable\`](immutable/README.md).`,
    variables: { ...module.variables, ...guardVariables },
    main: [...module.main, ...recordBlocks(CHECKS, replaceFlags('kubernetes_secret_v1.this', variable('namespaces')))],
    submodules: { immutable: immutableModule(kind) },
  };
}
