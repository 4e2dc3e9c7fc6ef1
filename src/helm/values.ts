import type { Delivery } from '../core/delivery';
import { fieldsOf, sourceOf } from '../core/source';
import { holdsSecret, isMap, isObjectToken, membersOf, pathText, placeOf, type Path } from '../core/tree';
import {
  call,
  data,
  every,
  expr,
  get,
  knownText,
  loop,
  not,
  object,
  op,
  template,
  type Expr,
  type Term,
} from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { isUnsendable, leaf, leafSetting, leavesOf, type LocalMaker } from './leaves';
import { UNSENDABLE } from './rules';
import {
  emptyListSetting,
  emptyMapSetting,
  keyStep,
  nameOf,
  scalarSetting,
  stepsOf,
  textSetting,
  withKnownShape,
} from './set-syntax';
import { secretText, withoutSecrets } from './tree';

/** Beyond these, Helm's parser fails with an error that quotes the value. */
const MAX_KEYS = 30;
const MAX_POSITION = 65536;

const FIELD_KEY: Rule = { pattern: /^$/, forbidden: true, message: 'must not be empty.' };

/** A chart's values, divided into what Terraform may store and what it sends write-only. */
export class ChartValues {
  /** All of the values, with null for each secret. A null also takes the chart's default password away. */
  readonly stored: Expr;
  /** The secrets, and the lists that hold one: Helm merges maps, but replaces a list whole. */
  readonly sentPaths: Path[] = [];

  private readonly entries: Expr[] = [];
  private readonly entryLists: Term[] = [];

  constructor(
    private readonly delivery: Delivery,
    values: unknown,
    private readonly allowEmpty?: boolean,
  ) {
    this.stored = withoutSecrets(delivery, 'values', values, (secret) => (fieldsOf(secret) ? object({}) : null));
    this.find(values, []);
  }

  /** The list for set_wo, unless there is no secret. */
  get settings(): Term | undefined {
    if (this.sentPaths.length === 0) return undefined;
    return this.entryLists.length === 0 ? this.entries : call('concat', this.entries, ...this.entryLists);
  }

  private find(value: unknown, path: Path): void {
    if (isMap(value)) {
      for (const [key, member] of membersOf(value) ?? []) this.find(member, [...path, key]);
    } else if (holdsSecret(value)) {
      this.sentPaths.push(path);
      this.send(value, path);
    }
  }

  private send(value: unknown, path: Path): void {
    const members = membersOf(value);
    if (members?.length) {
      for (const [step, member] of members) this.send(member, [...path, step]);
      return;
    }
    const [place, name] = [placeOf('values', path), nameOf(path)];
    this.checkPath(place, path);
    if (sourceOf(value)) {
      this.delivery.track(name);
      this.delivery.describe(pathText(path), value);
      this.entries.push(textSetting(name, secretText(this.delivery, place, value, this.allowEmpty)));
    } else if (fieldsOf(value)) {
      this.entryLists.push(this.fieldSettings(place, path, value));
    } else if (data(value).kind === 'token') {
      this.entryLists.push(this.tokenSettings(place, path, value));
    } else {
      this.entries.push(plainSetting(path, value) ?? this.delivery.fail(place, UNSENDABLE));
    }
  }

  private checkPath(place: string, path: Path): void {
    const keys = path.filter((step) => typeof step === 'string');
    for (const key of keys) {
      this.delivery.require(place, knownText(key) === undefined ? op(key, '!=', '') : key !== '', UNSENDABLE);
    }
    const fits = keys.length <= MAX_KEYS && path.every((step) => typeof step === 'string' || step <= MAX_POSITION);
    this.delivery.require(place, fits, `is beyond Helm's ${MAX_KEYS} levels of keys or ${MAX_POSITION} items.`);
  }

  private fieldSettings(place: string, path: Path, given: unknown): Expr {
    this.checkPath(place, [...path, 'key']);
    this.delivery.track(nameOf(path));
    this.delivery.describe(pathText(path), given);
    const fields = this.delivery.fields(place, given, { keyRule: FIELD_KEY, allowEmpty: this.allowEmpty });
    const settings = loop('key, value', fields.value, (key, value) => ({
      value: textSetting(template(nameOf(path), keyStep(key)), value),
    }));
    return this.delivery.local('fields', settings);
  }

  private tokenSettings(place: string, path: Path, token: unknown): Term {
    const local: LocalMaker = (name, term) => this.delivery.local(name, term);
    const leaves = isObjectToken(token)
      ? leavesOf(call('jsonencode', data(token)), local, stepsOf(path))
      : local('leaves', [leaf(stepsOf(path), call('jsonencode', data(token)))]);
    this.delivery.require(
      place,
      every('leaf', leaves, (one) => not(isUnsendable(one))),
      UNSENDABLE,
    );
    const settings = loop('leaf', leaves, (one) => ({ value: leafSetting(one) }));
    return isObjectToken(token) ? settings : [withKnownShape(get(local('setting', settings), 0))];
  }
}

/** Undefined for what Helm's syntax cannot say. */
function plainSetting(path: Path, value: unknown): Expr | undefined {
  const name = nameOf(path);
  if (typeof value === 'string') return textSetting(name, value);
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return undefined;
  if (typeof value !== 'object' || value === null) return scalarSetting(name, expr(JSON.stringify(value ?? null)));
  const item = path.slice(0, path.map((step) => typeof step).lastIndexOf('number') + 1);
  const isItem = item.length === path.length;
  if (Array.isArray(value)) return isItem ? undefined : emptyListSetting(name, nameOf(item));
  return isItem ? emptyMapSetting(name) : undefined;
}
