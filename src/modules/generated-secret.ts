import { moduleBlocks } from '../terraform/blocks';
import { nested, noted, type Block } from '../terraform/body';
import { and, call, expr, get, object, op, or, template, when, type Expr } from '../terraform/expression';
import { BAD_REVISION, generate, isRevision, RANDOM, settingsList, stillHeld } from '../writers/generate';
import {
  BAD_LENGTH,
  MAX_LENGTH,
  MIN_LENGTH,
  NO_CHARACTERS,
  password,
  PASSWORD_DEFAULTS,
  REPEATED_SYMBOL,
  SYMBOLS,
  uuid,
  type GeneratorSettings,
} from '../writers/generator';
import { local, types, validate, variable, type ModuleDefinition, type Output, type Variable } from './definition';
import { OTHER_STORES, VAULT_STORE, type StoreModule } from './generated-secret-stores';

const NAME = 'generated-secret';

const setting = (name: keyof GeneratorSettings): Expr => get(variable('generator'), name);
const settings = {
  type: setting('type'),
  length: setting('length'),
  lowercase: setting('lowercase'),
  uppercase: setting('uppercase'),
  digits: setting('digits'),
  symbols: setting('symbols'),
};
const { length, symbols } = settings;

const generator: Variable = {
  description:
    'A password, in which each kind of character that is on appears at least once, or a uuid. ' +
    'symbols is the ASCII punctuation to draw from. Changing it without raising revision fails the plan.',
  type: types.object({
    type: types.optional(types.string, 'password'),
    length: types.optional(types.number, PASSWORD_DEFAULTS.length),
    lowercase: types.optional(types.bool, PASSWORD_DEFAULTS.lowercase),
    uppercase: types.optional(types.bool, PASSWORD_DEFAULTS.uppercase),
    digits: types.optional(types.bool, PASSWORD_DEFAULTS.digits),
    symbols: types.optional(types.string, PASSWORD_DEFAULTS.symbols),
  }),
  default: object({}),
  validations: [
    { condition: call('contains', ['password', 'uuid'], settings.type), message: 'type must be password or uuid.' },
    {
      condition: and(
        op(length, '>=', MIN_LENGTH),
        op(length, '<=', MAX_LENGTH),
        op(call('floor', length), '==', length),
      ),
      message: `length ${BAD_LENGTH}`,
    },
    validate('symbols', symbols, SYMBOLS),
    {
      condition: op(call('length', call('distinct', call('split', '', symbols))), '==', call('length', symbols)),
      message: `symbols ${REPEATED_SYMBOL}`,
    },
    {
      condition: or(settings.lowercase, settings.uppercase, settings.digits, op(call('length', symbols), '>=', 2)),
      message: `generator ${NO_CHARACTERS}`,
    },
  ],
};

const overwrite: Variable = {
  description: 'Writes to an entry that exists already. Without it the apply fails and leaves the entry alone.',
  type: types.bool,
  default: false,
};

const protect: Variable = {
  description:
    'Fails any plan that would delete or replace the entry, for as long as the module is called. ' +
    'To lift it, set it to false and run `terraform state rm` on the terraform_data.protection of the module.',
  type: types.bool,
  default: false,
};

function definition(store: StoreModule, description: string): ModuleDefinition {
  const { destination } = store;
  const main: Block[] = [];
  const blocks = moduleBlocks(main);
  const fresh = when(op(settings.type, '==', 'uuid'), uuid(blocks), password(blocks, settings));
  main.push({ header: ['locals'], body: { fresh_value: fresh, generator: settingsList(settings) } });
  const generated = generate(blocks, destination, {
    prefix: `${NAME}: `,
    value: local('fresh_value'),
    generator: local('generator'),
    revision: variable('revision'),
    overwrite: destination.noOverwrite ? expr(false) : variable('overwrite'),
    protect: false,
  });
  blocks.resource(
    'terraform_data',
    'protection',
    {
      count: when(variable('protect'), 1, 0),
      triggers_replace: destination.entry.place,
      depends_on: [generated.resource],
      lifecycle: nested({ prevent_destroy: true }),
    },
    'Stands in for the entry, because prevent_destroy cannot depend on a variable.',
  );

  const outputs: Record<string, Output> = {
    revision: {
      description: 'Changes whenever the value does. Give it to each consumer as its revision.',
      value: generated.version,
    },
    ...store.outputs?.(generated),
  };
  if (destination.readBack) {
    const locator = noted(
      'Unknown until a write is done, which keeps the read below from seeing the old value.',
      generated.locator,
    );
    main.push({ header: ['locals'], body: { locator } });
    const value = call('sensitive', destination.readBack(blocks, local('locator')));
    const ephemeral = noted(
      'Terraform 1.11 forgets that a value is ephemeral while it is unknown. This adds nothing but that mark.',
      template(local('value'), call('substr', local('fresh_value'), 0, 0)),
    );
    main.push({ header: ['locals'], body: { value, ephemeral_value: ephemeral } });
    const { condition, message } = stillHeld(destination.entry, local('value'));
    outputs.value = {
      description: 'The value, read back from the store. Ephemeral.',
      value: local('ephemeral_value'),
      sensitive: true,
      ephemeral: true,
      preconditions: [{ condition, message: template(`${NAME}: value `, message) }],
    };
  }

  const revision = {
    description: 'Only raising it makes a new value. Lowering it fails the plan.',
    type: types.number,
    validations: [{ condition: isRevision(variable('revision')), message: `revision ${BAD_REVISION}` }],
  };
  const { provider, requirement } = destination.entry.store;
  return {
    name: NAME,
    description,
    providers: { random: RANDOM, [provider]: requirement },
    variables: { ...store.variables, revision, generator, ...(destination.noOverwrite ? {} : { overwrite }), protect },
    main,
    outputs,
  };
}

const opening = ({ title }: StoreModule): string =>
  `A random password or UUID that is made once and kept only in ${title}. It is in neither plan nor state.`;

const submodules = Object.entries(OTHER_STORES);

export const generatedSecret: ModuleDefinition = {
  ...definition(
    VAULT_STORE,
    [
      opening(VAULT_STORE),
      'Each other store has a submodule, so that you configure no provider but its own:',
      submodules.map(([folder, { title }]) => `- [\`${NAME}/${folder}\`](${folder}/README.md): ${title}`).join('\n'),
    ].join('\n\n'),
  ),
  submodules: Object.fromEntries(
    submodules.map(([folder, store]) => [folder, { ...definition(store, opening(store)), name: `${NAME}/${folder}` }]),
  ),
};
