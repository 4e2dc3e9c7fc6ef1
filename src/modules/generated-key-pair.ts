import { revisionOf } from '../core/revision';
import type { WriteBlocks } from '../stores/destination';
import type { Input } from '../stores/module';
import { confirmedWrite } from '../stores/write';
import { renamed } from '../terraform/blocks';
import type { Block } from '../terraform/body';
import { call, entries, get, object, op, template, when, type Expr } from '../terraform/expression';
import { KINDS, singleField } from '../writers/content';
import { KeyAlgorithm } from '../writers/generator';
import { plainText } from '../writers/public-key';
import { privateKey, publicKeyOf, TLS } from '../writers/random';
import { local, types, variable, type ModuleDefinition, type Variable } from './definition';
import {
  fixedFieldsVariable,
  generation,
  inputVariable,
  lifeVariables,
  overwriteOf,
  secretOutput,
  STORE_MODULES,
  storeVariables,
  withSubmodules,
  writeBlocks,
  type GeneratedStore,
  type Generation,
} from './generated';

const NAME = 'generated-key-pair';

function oneOf(name: string, description: string, values: readonly string[]): Record<string, Variable> {
  const list = values.join(', ');
  const check = { condition: call('contains', values, variable(name)), message: `${name} must be one of ${list}.` };
  return {
    [name]: {
      description: `${description} One of ${list}.`,
      type: types.string,
      default: values[0],
      validations: [check],
    },
  };
}

function define(store: GeneratedStore): Omit<ModuleDefinition, 'name' | 'description'> {
  const destination = store.destination(variable);
  const main: Block[] = [];
  const blocks = writeBlocks(main);
  const [format, algorithm, key] = [variable('format'), variable('algorithm'), singleField(destination)];
  const isSsh = blocks.local('is_ssh', op(format, '==', 'ssh'));
  const fixed = destination.holdsFields && variable('fixed_fields');
  const { generated, outputs, field } = generation(blocks, NAME, store, {
    fresh: blocks.local('fresh', entries([[key, privateKey(blocks, isSsh, algorithm)]])),
    kinds: blocks.local('kinds', entries([[key, when(isSsh, KINDS.ssh, KINDS.pem)]])),
    fixed,
    isSingle: true,
    settings: blocks.local('generator', call('sha256', call('jsonencode', [format, algorithm, fixed ?? null]))),
  });
  const { value, check } = (field as Required<Generation>['field'])(key);
  const description = 'The private key, read back from the store. Ephemeral.';
  const privateOutput = secretOutput(blocks, 'private_key', description, value, check);

  const [name, input] = Object.entries(store.inputs)[0] as [string, Input];
  const publicName = `public_${name}`;
  const second = store.destination((each) => variable(each === name ? publicName : each));
  const publicHalf = blocks.local(
    'public_key',
    call('sensitive', publicKeyOf(blocks, isSsh, local('private_key'), check)),
  );
  const pushing = prefixed(blocks, 'public_');
  const pushed = confirmedWrite(pushing, second, {
    prefix: `${NAME}: `,
    value: second.holdsFields ? entries([[key, publicHalf]]) : publicHalf,
    descriptions: object({ public_key: template('of revision ', variable('revision')) }),
    trigger: [generated.version, variable(publicName)],
    revision: (attempt) => revisionOf([get(attempt, 'id')]),
    overwrite: overwriteOf(second),
    protect: false,
  });
  const { provider, requirement } = destination.entry.store;
  const differs = (other: Expr): Expr => op(call('lower', other), '!=', call('lower', variable(name)));
  return {
    providers: { tls: TLS, [provider]: requirement },
    variables: {
      ...storeVariables(store),
      [publicName]: inputVariable(publicName, {
        description: `The ${name} of a second entry, which gets the public key.`,
        rules: input.rules,
        check: (other) => ({ condition: differs(other), message: `must differ from ${name}.` }),
      }),
      ...oneOf('format', "OpenSSH's format, or PKCS #8 in PEM.", ['ssh', 'pem']),
      ...oneOf('algorithm', 'The kind and size of the key.', Object.values(KeyAlgorithm)),
      ...(fixed ? { fixed_fields: fixedFieldsVariable(destination, [key]) } : {}),
      ...lifeVariables(destination),
    },
    main,
    outputs: {
      ...outputs,
      private_key: privateOutput,
      public_key: { description: 'The public key, as plain text.', value: plainText(pushing, second, pushed) },
    },
  };
}

function prefixed(blocks: WriteBlocks, prefix: string): WriteBlocks {
  return {
    ...renamed(blocks, (name) => prefix + name),
    local: (name, term, comment) => blocks.local(prefix + name, term, comment),
  };
}

export const generatedKeyPair = withSubmodules(
  NAME,
  STORE_MODULES.filter((store) => store.destination(variable).readPlain),
  ({ title }) =>
    `An SSH or PEM key pair that is made once. The private key is kept only in ${title}, and is in neither plan nor ` +
    'state. The public key goes to a second entry, from which it is read as plain text.',
  define,
);
