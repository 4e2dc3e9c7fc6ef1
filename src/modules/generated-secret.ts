import type { Destination, WriteBlocks } from '../stores/destination';
import type { Blocks } from '../terraform/blocks';
import type { Block } from '../terraform/body';
import { and, call, every, get, loop, not, object, op, or, ref, when, type Expr } from '../terraform/expression';
import { KINDS, singleField, type Content } from '../writers/content';
import { bytesBlock, passwordBlock, RANDOM, settingsList, UUID_BYTES, uuidOf } from '../writers/random';
import { variable, type ModuleDefinition, type Output, type Variable } from './definition';
import {
  fixedFieldsVariable,
  generation,
  inputVariable,
  lifeVariables,
  secretOutput,
  STORE_MODULES,
  storeVariables,
  withSubmodules,
  writeBlocks,
  type GeneratedStore,
  type Generation,
} from './generated';
import { KUBERNETES_STORE } from './generated-kubernetes';
import { fieldsVariable, GENERATOR_VARIABLE, settingsOf } from './generator-variables';

const NAME = 'generated-secret';

const [FIELDS, FIXED] = [variable('fields'), variable('fixed_fields')];
const isEmpty = (map: Expr): Expr => op(call('length', map), '==', 0);

function content(blocks: WriteBlocks, destination: Destination): Content {
  const isSingle = blocks.local('is_single', isEmpty(FIELDS));
  const single = object({ value: call('merge', variable('generator'), object({ of: null })) });
  const generators = blocks.local('generators', when(isSingle, single, FIELDS));
  const forEach: Blocks = {
    ...blocks,
    ephemeral: (type, name, body, comment) => blocks.ephemeral(type, name, { for_each: generators, ...body }, comment),
  };
  const own = settingsOf(ref('each.value'));
  const passwords = passwordBlock(forEach, own);
  const bytes = bytesBlock(forEach, when(op(own.type, '==', 'uuid'), UUID_BYTES, own.length));
  const each = (value: (name: Expr, generator: Expr) => Expr, keyOf = (name: Expr): Expr => name): Expr =>
    loop('name, generator', generators, (name, generator) => ({ key: keyOf(name), value: value(name, generator) }));
  // The field of a single value is no key of for_each, since a plan may not know it yet.
  const fieldOf = (name: Expr): Expr =>
    destination.holdsFields ? when(isSingle, singleField(destination), name) : name;
  const candidates = blocks.local(
    'candidates',
    each((name, generator) =>
      object({
        password: get(passwords, name, 'result'),
        uuid: call('try', uuidOf(get(bytes, name, 'hex')), ''),
        hex: get(bytes, name, 'hex'),
        base64: get(bytes, name, 'base64'),
        bcrypt: call('try', get(passwords, get(generator, 'of'), 'bcrypt_hash'), ''),
      }),
    ),
  );
  const { password, uuid, hex, base64, bcrypt } = KINDS;
  const hashes = loop('name, generator', generators, (key, generator) => ({
    key,
    value: get(generator, 'of'),
    filter: op(get(generator, 'of'), '!=', null),
  }));
  const settings = when(
    and(isSingle, isEmpty(FIXED)),
    call('jsonencode', settingsList(settingsOf(variable('generator')))),
    call('sha256', call('jsonencode', [generators, FIXED])),
  );
  return {
    fresh: blocks.local(
      'fresh',
      each((name, generator) => get(candidates, name, get(generator, 'type')), fieldOf),
    ),
    kinds: blocks.local(
      'kinds',
      each((_, generator) => get(object({ password, uuid, hex, base64, bcrypt }), get(generator, 'type')), fieldOf),
    ),
    hashes: blocks.local('hashes', hashes),
    fixed: FIXED,
    isSingle,
    settings: blocks.local('generator', settings),
  };
}

/** Where an entry is a map, the variable that names the field of a single value is left out with `fields`. */
function contentVariables({ inputs }: GeneratedStore, destination: Destination): Record<string, Variable> {
  const { option, field } = destination.holdsFields ?? {};
  const input = option === undefined ? undefined : inputs[option];
  const variables = { generator: GENERATOR_VARIABLE, fields: fieldsVariable(destination) };
  const made = call('keys', FIELDS);
  if (!option || !field || !input) {
    const message = 'fixed_fields needs fields in place of generator, so that the generated value has a name too.';
    const named = { condition: or(isEmpty(FIXED), not(isEmpty(FIELDS))), message };
    return { ...variables, fixed_fields: fixedFieldsVariable(destination, made, named) };
  }
  const optional = inputVariable(option, { ...input, default: null });
  const one = {
    condition: op(op(field, '!=', null), '==', isEmpty(FIELDS)),
    message: `exactly one of ${option} and fields is required.`,
  };
  return {
    [option]: { ...optional, validations: [...(optional.validations ?? []), one] },
    ...variables,
    fixed_fields: fixedFieldsVariable(destination, call('concat', made, call('compact', [field]))),
  };
}

function valueOutputs(
  blocks: WriteBlocks,
  destination: Destination,
  isSingle: Content['isSingle'],
  field: Generation['field'],
): Record<string, Output> {
  if (!field) return {};
  const single = field(destination.holdsFields ? call('coalesce', singleField(destination), 'value') : 'value');
  const names = call('keys', FIELDS);
  return {
    value: secretOutput(
      blocks,
      'value',
      'The single value, read back from the store. Ephemeral.',
      when(isSingle, single.value, null),
      { ...single.check, condition: or(not(isSingle), single.check.condition) },
    ),
    values: secretOutput(
      blocks,
      'values',
      'The values of fields, read back from the store. Ephemeral.',
      loop('name', names, (key) => ({ key, value: field(key).value })),
      { ...single.check, condition: every('name', names, (name) => field(name).check.condition) },
    ),
  };
}

function define(store: GeneratedStore): Omit<ModuleDefinition, 'name' | 'description'> {
  const destination = store.destination(variable);
  const main: Block[] = [];
  const blocks = writeBlocks(main);
  const made = content(blocks, destination);
  const { outputs, field } = generation(blocks, NAME, store, made);
  const { provider, requirement } = destination.entry.store;
  return {
    providers: { random: RANDOM, [provider]: requirement },
    variables: { ...storeVariables(store), ...contentVariables(store, destination), ...lifeVariables(destination) },
    main,
    outputs: { ...outputs, ...valueOutputs(blocks, destination, made.isSingle, field) },
  };
}

export const generatedSecret = withSubmodules(
  NAME,
  [...STORE_MODULES, KUBERNETES_STORE],
  ({ title }) => `Random values that are made once and kept only in ${title}. They are in neither plan nor state.`,
  define,
);
