import { ruleCondition } from '../terraform/conditions';
import { call, entries, get, loop, not, object, op, template, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { StackSupport } from '../terraform/stack-support';
import { assignmentsOf, firstProblem, positionsOf, problemsOf, statementsOf } from './dotenv';
import { noneOf, nothingIn } from './offenders';
import type { BoundSecret, SecretSource, SourceCheck } from './source';
import { BYTE_ORDER_MARK, fieldText, transform } from './transforms';

// A set of fields is a source whose `value` is an object of text. Its keys are as ephemeral as its values.
// A field that has no text is null until `deliverable` refuses it, so that `except` can still leave it out.

/** The keys of `fields` for which `test` holds. */
export function keysWhere(fields: Term, test: (key: Expr, value: Expr) => Term): Expr {
  return loop('key, value', fields, (key, value) => ({ value: key, filter: test(key, value) }));
}

/** The fields for which `test` holds. */
export function fieldsWhere(fields: Term, test: (key: Expr, value: Expr) => Term): Expr {
  return loop('key, value', fields, (key, value) => ({ key, value, filter: test(key, value) }));
}

/** Those of `names` that are no key of `fields`. */
export function missingFrom(fields: Term, names: Term): Expr {
  return call('setsubtract', names, call('keys', fields));
}

export function isJsonObject(text: Term): Expr {
  return call('can', call('keys', decoded(text)));
}

function decoded(text: Term): Expr {
  return call('jsondecode', call('trimprefix', text, BYTE_ORDER_MARK));
}

/** The members of a JSON object as text, or none for any other document. */
export function membersAsText(text: Term): Expr {
  const members = loop('key, value', call('merge', decoded(text)), (key, value) => ({
    key,
    value: call('try', fieldText(value), null),
  }));
  return call('try', members, object({}));
}

function hidden(support: StackSupport, fields: Term): Expr {
  return support.local('fields', call('sensitive', fields));
}

export function jsonFields(source: SecretSource): SecretSource {
  return transform(source, 'jsonFields', ' (fields)', ({ value, label }, support) => ({
    value: hidden(support, membersAsText(value)),
    checks: [{ condition: isJsonObject(value), message: template('needs a JSON object, which ', label, ' is not.') }],
  }));
}

export function dotenvFields(source: SecretSource): SecretSource {
  return transform(source, 'dotenvFields', ' (.env fields)', ({ value, label }, support) => {
    const statements = support.local('statements', statementsOf(value));
    const positions = support.local('positions', positionsOf(statements));
    const problems = support.local('problems', problemsOf(statements, positions));
    const explain = (problem: Expr): Term => template('reads ', label, ' as .env, but ', problem);
    return {
      value: hidden(support, assignmentsOf(statements, positions)),
      checks: [nothingIn(support, firstProblem(statements, problems), explain)],
    };
  });
}

function joined(names: readonly Term[]): Term[] {
  return names.flatMap((name, position) => (position === 0 ? [name] : [', ', name]));
}

function hasAll({ value, label }: BoundSecret, support: StackSupport, names: readonly Term[]): SourceCheck {
  const explain = (shown: Expr): Term => template('needs ', shown, ' of ', label, ', which has no such field.');
  return noneOf(support, missingFrom(value, names), explain);
}

export function only(source: SecretSource, names: readonly Term[]): SecretSource {
  return transform(source, ['only', ...names], template(' only ', ...joined(names)), (input, support) => ({
    value: hidden(
      support,
      fieldsWhere(input.value, (key) => call('contains', names, key)),
    ),
    checks: [hasAll(input, support, names)],
  }));
}

function without(fields: Expr, names: readonly Term[]): Expr {
  return fieldsWhere(fields, (key) => not(call('contains', names, key)));
}

export function except(source: SecretSource, names: readonly Term[]): SecretSource {
  return transform(source, ['except', ...names], template(' except ', ...joined(names)), ({ value }, support) => ({
    value: hidden(support, without(value, names)),
  }));
}

export function prefixed(source: SecretSource, prefix: Term): SecretSource {
  return transform(source, ['prefixed', prefix], template(' prefixed ', prefix), (input, support) => ({
    value: hidden(
      support,
      loop('key, value', input.value, (key, value) => ({ key: template(prefix, key), value })),
    ),
  }));
}

/** `pairs` have each old name once and each new name once. */
export function renamed(source: SecretSource, pairs: readonly (readonly [from: string, to: string])[]): SecretSource {
  const suffix = template(' with ', ...joined(pairs.map(([from, to]) => `${from} as ${to}`)));
  return transform(source, ['renamed', ...pairs], suffix, (input, support) => {
    const [old, fresh] = [pairs.map(([from]) => from), pairs.map(([, to]) => to)];
    const kept = hidden(support, without(input.value, old));
    const moved = entries(pairs.map(([from, to]) => [to, call('try', get(input.value, from), null)]));
    const explain = (shown: Expr): Term =>
      template('renames a field to ', shown, ', which ', input.label, ' has already. Leave one out with except.');
    return {
      value: hidden(support, call('merge', kept, moved)),
      checks: [hasAll(input, support, old), noneOf(support, sharedKeys(kept, fresh), explain)],
    };
  });
}

/** Those of `names` that are keys of `fields`. */
export function sharedKeys(fields: Term, names: Term): Expr {
  return call('setintersection', call('keys', fields), names);
}

/** One field, as the source of a SecretValue. */
export function oneField(source: SecretSource, name: Term): SecretSource {
  return transform(source, ['field', name], template('#', name), ({ value, label }, support) => {
    const field = call('join', '', [get(value, name)]);
    const named = template('the field ', name, ' of ', label);
    return {
      label: named,
      value: support.local('field', call('sensitive', call('try', field, ''))),
      checks: [{ condition: call('can', field), message: template('needs ', named, ', which is absent or null.') }],
    };
  });
}

/** What a destination asks of a set of fields. */
export interface FieldDemands {
  readonly keyRule?: Rule;
  readonly allowEmpty?: boolean;
}

export const NO_FIELDS = 'Check the source, and what only and except leave of it.';
export const NULL_FIELDS = 'is null, or JSON that Terraform cannot write. Give it text, or leave it out with except.';
export const EMPTY_FIELDS = 'is empty. Give it a value, leave it out with except, or set';

/** The fields with text alone, and all that must hold before a destination takes them. */
export function deliverable(fields: BoundSecret, support: StackSupport, demands: FieldDemands): BoundSecret {
  const { value: all, label } = fields;
  const { keyRule, allowEmpty } = demands;
  const refuse = (test: (key: Expr, value: Expr) => Term, problem: string): SourceCheck =>
    noneOf(support, keysWhere(all, test), (shown) => template('has ', shown, ' from ', label, problem));
  const isFilled = op(call('length', all), '>', 0);
  return {
    ...fields,
    value: hidden(
      support,
      fieldsWhere(all, (_, value) => op(value, '!=', null)),
    ),
    checks: [
      ...(fields.checks ?? []),
      { condition: isFilled, message: template('has no field from ', label, `. ${NO_FIELDS}`) },
      ...(keyRule
        ? [refuse((key) => not(ruleCondition(keyRule, key)), `, but a key ${keyRule.message} ${RENAME}`)]
        : []),
      refuse((_, value) => op(value, '==', null), `, which ${NULL_FIELDS}`),
      ...(allowEmpty ? [] : [refuse((_, value) => op(value, '==', ''), `, which ${EMPTY_FIELDS} allowEmpty.`)]),
    ],
  };
}

const RENAME = 'Rename it, or leave it out with except.';
