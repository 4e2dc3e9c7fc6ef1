import type { Destination, WriteBlocks } from '../stores/destination';
import type { Input, StoreModule } from '../stores/module';
import { NOT_BLANK } from '../stores/store';
import { STORES } from '../stores/table';
import { identityOf } from '../writers/history';
import { moduleBlocks } from '../terraform/blocks';
import { nested, noted, type Block, type Check } from '../terraform/body';
import { call, expr, object, op, ref, template, when, type Expr, type Term } from '../terraform/expression';
import { ephemeral } from '../terraform/record';
import { fieldsIn, isBare, type Content } from '../writers/content';
import {
  BAD_ADOPTION,
  BAD_REVISION,
  generate,
  isCountUpTo,
  MAX_REVISION,
  stillHeld,
  type Generated,
} from '../writers/generate';
import {
  local,
  types,
  validate,
  validateEach,
  variable,
  type ModuleDefinition,
  type Output,
  type Variable,
} from './definition';

// What generated-secret and generated-key-pair share.

export interface GeneratedStore extends StoreModule {
  /** Beside its `inputs`. */
  readonly variables?: Readonly<Record<string, Variable>>;
  outputs?(stored: Generated, input: (name: string) => Expr): Record<string, Output>;
}

export const STORE_MODULES = STORES.flatMap(({ module }) => module ?? []);

/** Adds to `main`. Locals that follow each other share a block. */
export function writeBlocks(main: Block[]): WriteBlocks {
  return {
    ...moduleBlocks(main),
    local(name, term, comment) {
      const earlier = main.at(-1)?.header[0] === 'locals' ? main.pop()?.body : undefined;
      main.push({ header: ['locals'], body: { ...earlier, [name]: comment ? noted(comment, term) : term } });
      return local(name);
    },
  };
}

export function inputVariable(name: string, input: Input): Variable {
  const value = variable(name);
  const own = input.check?.(value, variable);
  const checks = [
    ...(input.rules ?? []).map((rule) => validate(name, value, rule)),
    ...(own ? [{ ...own, message: template(`${name} `, own.message) }] : []),
  ];
  const unlessNull = ({ condition, message }: Check): Check => ({
    condition: when(op(value, '==', null), true, condition),
    message,
  });
  return {
    description: input.description,
    type: input.type === 'map' ? types.map(types.string) : types[input.type ?? 'string'],
    default: input.default,
    validations: input.default === null ? checks.map(unlessNull) : checks,
  };
}

export function storeVariables({ inputs, variables }: GeneratedStore): Record<string, Variable> {
  const own = Object.entries(inputs).map(([name, input]) => [name, inputVariable(name, input)]);
  return { ...Object.fromEntries(own), ...variables };
}

/** `made` lists the generated fields. `more` are further demands. */
export function fixedFieldsVariable({ holdsFields }: Destination, made: Term, ...more: Check[]): Variable {
  const names = call('keys', variable('fixed_fields'));
  return {
    description: 'Plain text beside the generated values, such as a user name. Changing it needs a new revision.',
    type: types.map(types.string),
    default: object({}),
    validations: [
      validateEach('a key of fixed_fields', 'name', names, holdsFields?.keyRule ?? NOT_BLANK),
      {
        condition: op(call('length', call('setintersection', names, made)), '==', 0),
        message: 'a key of fixed_fields is generated too. Give it another name.',
      },
      ...more,
    ],
  };
}

/** The variables that say when a value is made. */
export function lifeVariables({ noOverwrite, read }: Destination): Record<string, Variable> {
  const [revision, adopt] = [variable('revision'), variable('adopt_revision')];
  const overwrite: Variable = {
    description: 'Writes to an entry that exists already. Without it the apply fails and leaves the entry alone.',
    type: types.bool,
    default: false,
  };
  const adoptValue: Variable = {
    description: 'The value that adopt_revision keeps, as a JSON object for fields.',
    type: types.string,
    default: '',
    secret: true,
  };
  return {
    revision: {
      description: 'Only raising it makes a new value. Lowering it fails the plan.',
      type: types.number,
      validations: [{ condition: isCountUpTo(revision, MAX_REVISION), message: `revision ${BAD_REVISION}` }],
    },
    adopt_revision: {
      description:
        'While revision has this number, the live value is kept and none is made. ' +
        'Use it to take over a live secret, and after a state was lost or restored.',
      type: types.number,
      default: null,
      validations: [
        {
          condition: when(op(adopt, '==', null), true, isCountUpTo(adopt, revision)),
          message: `adopt_revision ${BAD_ADOPTION}`,
        },
      ],
    },
    ...(read ? {} : { adopt_value: adoptValue }),
    ...(noOverwrite ? {} : { overwrite }),
    protect: {
      description:
        'Fails any plan that would delete or replace the entry, for as long as the module is called. ' +
        'To lift it, set it to false and run `terraform state rm` on the terraform_data.protection of the module.',
      type: types.bool,
      default: false,
    },
  };
}

export const overwriteOf = ({ noOverwrite }: Destination): Expr => (noOverwrite ? expr(false) : variable('overwrite'));

/** An output of secret values, which a local named `name` holds. */
export function secretOutput(
  blocks: WriteBlocks,
  name: string,
  description: string,
  value: Term,
  check: Check,
): Output {
  return {
    description,
    // Terraform 1.11 refuses an ephemeral output whose value is not ephemeral, as one that is unknown, null or empty.
    value: ephemeral(blocks.local(name, value)),
    sensitive: true,
    ephemeral: true,
    preconditions: [check],
  };
}

export interface Generation {
  readonly generated: Generated;
  readonly outputs: Record<string, Output>;
  /** Gives a field that is read back, and what must hold for it. Missing where the store cannot be read. */
  readonly field?: (name: Term) => { value: Expr; check: Check };
}

/** Writes `content` to the store, and reads it back. */
export function generation(blocks: WriteBlocks, name: string, store: GeneratedStore, content: Content): Generation {
  const destination = store.destination(variable);
  const { entry, read } = destination;
  const made = generate(blocks, destination, {
    prefix: `${name}: `,
    content,
    revision: variable('revision'),
    adopting: blocks.local('adopting', op(variable('adopt_revision'), '==', variable('revision'))),
    adopted: read ? undefined : variable('adopt_value'),
    adoptProp: 'adopt_revision',
    overwrite: overwriteOf(destination),
    protect: false,
  });
  blocks.resource(
    'terraform_data',
    'protection',
    {
      count: when(variable('protect'), 1, 0),
      triggers_replace: entry.place,
      depends_on: [made.resource],
      lifecycle: nested({ prevent_destroy: true, replace_triggered_by: [identityOf(made)] }),
    },
    'Stands in for the entry, because prevent_destroy cannot depend on a variable.',
  );
  const generated = { ...made, version: blocks.local('revision', made.version) };
  const dependsOn = [ref('terraform_data.revisions')];
  const own = Object.entries(store.outputs?.(generated, variable) ?? {});
  const outputs = {
    revision: {
      description: 'Changes whenever the value does. Give it to each consumer as its revision.',
      value: generated.version,
    },
    ...Object.fromEntries(own.map(([key, output]) => [key, { ...output, dependsOn }])),
  };
  if (!read) return { generated, outputs };
  const text = read.written(blocks, generated.locator);
  const stored = blocks.local('stored', fieldsIn(destination, text, isBare(destination, content)));
  const field = (key: Term): { value: Expr; check: Check } => {
    const value = call('lookup', stored, key, '');
    const { condition, message } = stillHeld(entry, value);
    return { value, check: { condition, message: template(`${name}: value `, message) } };
  };
  return { generated, outputs, field };
}

/** The module for Vault, with a submodule for each other store. */
export function withSubmodules(
  name: string,
  stores: readonly GeneratedStore[],
  opening: (store: GeneratedStore) => string,
  define: (store: GeneratedStore) => Omit<ModuleDefinition, 'name' | 'description'>,
): ModuleDefinition {
  const others = stores.filter(({ folder }) => folder !== '.');
  const root = stores.find(({ folder }) => folder === '.') as GeneratedStore;
  const submodule = (store: GeneratedStore): [string, ModuleDefinition] => [
    store.folder,
    { ...define(store), name: `${name}/${store.folder}`, description: opening(store) },
  ];
  return {
    ...define(root),
    name,
    description: [
      opening(root),
      'Each other store has a submodule, so that you configure no provider but its own:',
      others.map(({ folder, title }) => `- [\`${name}/${folder}\`](${folder}/README.md): ${title}`).join('\n'),
    ].join('\n\n'),
    submodules: Object.fromEntries(others.map(submodule)),
  };
}
