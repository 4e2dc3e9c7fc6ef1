import { namesPublicValue, soundsSecret } from '../model/names';
import { candidates, identityOf, jsonOf, piecesOf, sortedFields, textOf } from '../model/text';
import type { Entry, List, Mapping, Marks, Unknown, Value } from '../model/value';
import { FAILED, UNKNOWN, derivedFrom, entriesOf, isEmpty, isNull, joinMarks, list, literal } from '../model/value';
import { mapping, marksOf, unknown, withoutSecret } from '../model/value';
import type { Run } from './run';

/** What is known of a value that is one of two. */
export function either(a: Value, b: Value): Value {
  if (a === b) return a;
  const both = [a, b];
  const fits = (kind: Value['kind']): boolean =>
    both.some((value) => value.kind === kind && !isEmpty(value)) &&
    both.every((value) => value.kind === kind || value.kind === 'unknown' || isEmpty(value));
  if (fits('list')) {
    const items = both.flatMap((value) =>
      value.kind === 'list' ? value.items : isEmpty(value) ? [] : derivedFrom([value]),
    );
    return { ...list(items, true), isSet: both.some((value) => value.kind === 'list' && value.isSet) };
  }
  if (fits('object')) {
    const [left, right] = both.map(asMapping) as [Mapping, Mapping];
    const fields = new Map<string, Entry>();
    for (const [name, entry] of left.fields) {
      const other = right.fields.get(name);
      if (other) fields.set(name, { ...entry, value: either(entry.value, other.value) });
    }
    const rest = [...left.fields, ...right.fields].filter(([name]) => !fields.has(name)).map(([, entry]) => entry);
    return mapping(fields, [...rest, ...left.loose, ...right.loose]);
  }
  const identity = identityOf(a);
  return identity !== undefined && identity === identityOf(b) ? a : derivedFrom(both);
}

/** Beyond this many, working out what the options share costs more than it tells. */
const MAX_OPTIONS = 32;

export function anyOf(options: readonly Value[]): Value {
  return options.length === 0 || options.length > MAX_OPTIONS ? UNKNOWN : options.reduce(either);
}

export function asMapping(value: Value): Mapping {
  if (value.kind === 'object') return value;
  return mapping(new Map(), isEmpty(value) ? [] : [{ key: UNKNOWN, value: derivedFrom([value]) }]);
}

function inside(value: Unknown, step: string): Value {
  if (value.failed) return value;
  const { ref } = value;
  const path = [...(ref?.path ?? []), step];
  const own = ref?.marksAt?.(path);
  let marks: Marks = own || namesPublicValue(step) ? withoutSecret(value.marks) : value.marks;
  // What lies under `user` in a kubeconfig may be a secret again.
  const partOf = marks.partOf ?? (own || marks.secrets ? undefined : (value.marks.partOf ?? value.marks.secrets?.[0]));
  const isSecret = soundsSecret(step) && !namesPublicValue(step);
  if (partOf) marks = joinMarks(withoutSecret(marks), isSecret ? { secrets: [partOf] } : { partOf });
  return unknown(own ? joinMarks(own, marks) : marks, ref && { ...ref, path });
}

/** `value[key]` and `value.key`. */
export function member(value: Value, key: Value, run: Run): Value {
  const name = textOf(key);
  switch (value.kind) {
    case 'unknown':
      return inside(value, name ?? `*${identityOf(key) ?? run.freshStep()}`);
    case 'object': {
      const entry = name === undefined ? undefined : value.fields.get(name);
      if (entry) return entry.value;
      run.spend((value.loose.length + (name === undefined ? value.fields.size : 0)) >> 3);
      if (name === undefined)
        return oneOf(
          entriesOf(value).map((option) => option.value),
          run,
        );
      const options = candidates(value, name);
      return options.length === 0 ? FAILED : oneOf([...options, UNKNOWN], run);
    }
    case 'list':
      if (name === undefined || value.open) return oneOf(value.items, run);
      return value.items[Number(name)] ?? FAILED;
    default:
      return FAILED;
  }
}

function oneOf(options: readonly Value[], run: Run): Value {
  if (options.length <= MAX_OPTIONS) run.spend(options.reduce((size, option) => size + option.size, 0) >> 8);
  return anyOf(options);
}

export interface Elements {
  readonly pairs: readonly { readonly key: Value; readonly value: Value }[];
  /** Each pair may be there once, many times or not at all. */
  readonly open: boolean;
}

/** What a loop over the value visits. An unknown collection gives one unknown element that stands for all. */
export function elementsOf(value: Value, run: Run): Elements {
  if (value.kind === 'list') {
    const keyOf = (item: Value, index: number): Value => (value.isSet ? item : value.open ? UNKNOWN : literal(index));
    return { pairs: value.items.map((item, index) => ({ key: keyOf(item, index), value: item })), open: value.open };
  }
  if (value.kind === 'object') {
    return { pairs: [...sortedFields(value).map(([, entry]) => entry), ...value.loose], open: value.loose.length > 0 };
  }
  if (isNull(value)) return { pairs: [], open: false };
  const step = run.freshStep();
  const key = unknown(undefined, { address: step, type: '', path: [] });
  return { pairs: [{ key, value: value.kind === 'unknown' ? inside(value, step) : UNKNOWN }], open: true };
}

export function asList(value: Value, run: Run): List {
  if (value.kind === 'list') return value;
  const { pairs, open } = elementsOf(value, run);
  return list(
    pairs.map((pair) => pair.value),
    open,
  );
}

export function truthOf(value: Value): boolean | undefined {
  const text = textOf(value);
  return text === 'true' ? true : text === 'false' ? false : undefined;
}

export function numberOf(value: Value): number | undefined {
  const number = Number(textOf(value) || NaN);
  return Number.isFinite(number) ? number : undefined;
}

/** Whether the value is certainly something, and not the empty string. */
export function isPresent(value: Value): boolean {
  if (value.kind === 'list') return !value.open;
  if (value.kind === 'object') return value.fields.size > 0 || value.loose.length === 0;
  if (value.kind === 'encoded' && value.codec !== 'base64') return true;
  return piecesOf(value).some((piece) => typeof piece === 'string');
}

/** `var.environment == "prod"`: what only the other answer turns on must be judged too. */
function isChoice(a: Value, b: Value): boolean {
  return [a, b].some((value) => value.marks.overridable) && !isEmpty(a) && !isEmpty(b);
}

export function equals(a: Value, b: Value): boolean | undefined {
  const blank = (value: Value): boolean => value.kind === 'literal' && isEmpty(value);
  if ((blank(a) && isPresent(b)) || (blank(b) && isPresent(a))) return false;
  if (isChoice(a, b)) return undefined;
  const [left, right] = [jsonOf(a), jsonOf(b)];
  return left === undefined || right === undefined ? undefined : left === right;
}

export function known(result: boolean | number | undefined): Value {
  return result === undefined ? UNKNOWN : literal(result);
}

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

export function operate(operator: string, operands: readonly Value[]): Value {
  const [a, b] = (operands.length === 1 ? [literal(0), ...operands] : operands) as [Value, Value];
  if (operator === '&&' || operator === '||') {
    const decisive = operator === '||';
    const truths = operands.map(truthOf);
    return known(truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive);
  }
  if (operands.includes(FAILED)) return FAILED;
  if (operator === '!' || operator === '==' || operator === '!=') {
    const truth = operator === '!' ? truthOf(b) : equals(a, b);
    return known(truth === undefined ? undefined : truth === (operator === '=='));
  }
  const [left, right] = [numberOf(a), numberOf(b)];
  const result = left === undefined || right === undefined ? undefined : ARITHMETIC[operator]?.(left, right);
  if (/[<>]/.test(operator)) return known(isChoice(a, b) ? undefined : result);
  return result === undefined ? derivedFrom(operands) : literal(result, marksOf(operands));
}
