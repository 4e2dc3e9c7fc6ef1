import type { Path } from '../core/tree';
import { call, expr, get, knownText, object, template, type Expr, type Term } from '../terraform/expression';

// The provider joins each entry of set_wo to "name=value" and gives it to the parser of `helm --set`.

function escaped(text: Term, special: RegExp): Term {
  return knownText(text)?.replace(special, '\\$&') ?? call('replace', text, `/${special.source}/`, '\\$0');
}

/** With both brackets escaped, a bracketed number in a name is always a position. */
export function keyStep(key: Term): Expr {
  return template('.', escaped(key, /[\\.,=[\]]/g));
}

export function positionStep(position: Term): Expr {
  return template('[', position, ']');
}

export function stepsOf(path: Path): Expr[] {
  return path.map((step) => (typeof step === 'number' ? positionStep(String(step)) : keyStep(step)));
}

export function nameOf(path: Path): Expr {
  return withoutFirstDot(template(...stepsOf(path)));
}

export function withoutFirstDot(steps: Term): Expr {
  return expr(knownText(steps)?.slice(1) ?? call('trimprefix', steps, '.'));
}

function setting(name: Term, type: 'string' | 'auto', value: Term): Expr {
  return object({ name, type, value });
}

/** The provider takes a list that is unknown, or a field that is, but it refuses a whole entry that is unknown. */
export function withKnownShape(entry: Expr): Expr {
  return object({ name: get(entry, 'name'), type: get(entry, 'type'), value: get(entry, 'value') });
}

/** The comma ends the value. Without it, the parser drops an empty text that is the first thing in a list's item. */
export function textSetting(name: Term, text: Term): Expr {
  return setting(name, 'string', template(escaped(text, /[\\,{]/g), ','));
}

/** For null, a boolean or a whole number, given as JSON. */
export function scalarSetting(name: Term, json: Term): Expr {
  return setting(name, 'auto', json);
}

/** For an item of a list only: the parser makes the map, then ignores the empty key. */
export function emptyMapSetting(name: Term): Expr {
  return setting(template(name, '.'), 'string', ',');
}

/**
 * For the value of a key only: the parser makes the list, then meets the end of its input. It keeps that list only
 * inside an item that exists already, so the nearest `item` around it is made first.
 */
export function emptyListSetting(name: Term, item: Term): Expr {
  return setting(template(item, '.'), 'string', template(',', name, '[0]'));
}
