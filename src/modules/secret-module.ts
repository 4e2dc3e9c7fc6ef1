import { IMMUTABLE_NAME, OBJECT_NAME } from '../kubernetes/rules';
import { immutableName } from '../kubernetes/secret-resource';
import { nested, noted, type Block, type Body } from '../terraform/body';
import { call, entries, ref, type Expr } from '../terraform/expression';
import { local, types, validate, variable, type ModuleDefinition, type Output, type Variable } from './definition';
import {
  annotationKey,
  confirmationBlocks,
  KUBERNETES_PROVIDER,
  metadataVariables,
  placeVariables,
  SENT_REVISION,
} from './secret-resource';

/** A kind of Secret that is written to several namespaces. */
export interface SecretKind {
  readonly name: string;
  readonly description: string;
  readonly variables: Readonly<Record<string, Variable>>;
  /** Must define `local.revision`. */
  readonly blocks: readonly Block[];
  /** The type and the write-only arguments for a revision. */
  content(revision: Expr): Body;
  /** Further outputs, given the name in the cluster. */
  outputs?(name: Expr): Record<string, Output>;
}

const SECRET = ref('kubernetes_secret_v1.this');

const IMMUTABLE_DESCRIPTION =
  'Each revision is an immutable Secret with a name of its own, created before the one before it is deleted.\n\n' +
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
      {
        header: ['resource', 'kubernetes_secret_v1', 'this'],
        body: { for_each: variable('namespaces'), metadata, ...body },
      },
    ],
    outputs: Object.fromEntries(
      Object.entries(outputs).map(([key, value]) => [key, { ...value, dependsOn: [SECRET] }]),
    ),
  };
}

function immutableModule(kind: SecretKind): ModuleDefinition {
  const module = definition(kind, immutableName(variable('name'), local('revision')), {
    immutable: noted('An immutable Secret cannot be rewritten, so each revision has a name of its own.', true),
    ...kind.content(local('revision')),
    lifecycle: nested({ create_before_destroy: true }),
  });
  return {
    ...module,
    name: `${kind.name}/immutable`,
    description: `${kind.description}\n\n${IMMUTABLE_DESCRIPTION}`,
    variables: { ...module.variables, name: immutableNameVariable },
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
    main: [...module.main, ...confirmationBlocks(SECRET)],
    submodules: { immutable: immutableModule(kind) },
  };
}
