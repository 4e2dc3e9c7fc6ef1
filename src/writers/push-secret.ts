import { Construct } from 'constructs';
import { Delivery } from '../core/delivery';
import { mergedFields } from '../core/merged-fields';
import { checkedRevision, revisionOf } from '../core/revision';
import { fieldsOf } from '../core/source';
import type { Names } from '../core/validator';
import type { SecretFields } from '../secret-fields';
import type { SecretValue } from '../secret-value';
import type { Destination, Folder } from '../stores/destination';
import { NOT_BLANK } from '../stores/store';
import { confirmedWrite } from '../stores/write';
import { call, entries, expr, get, op, type Expr, type Term } from '../terraform/expression';
import { shortHash } from '../terraform/stack-support';
import { checkedEntries } from './checked-entries';
import { SecretWriter, WRITER_PROPS, type SecretWriterProps } from './secret-writer';

/** Props of `PushSecret`. Give `value`, or else `values`, `valuesFrom` or both. */
export interface PushSecretProps extends SecretWriterProps {
  /**
   * The entry's one value.
   *
   * @default - `values` and `valuesFrom` are written
   */
  readonly value?: SecretValue;
  /**
   * Fields in Vault, keys in Kubernetes, secrets in an Infisical folder, and one JSON object elsewhere.
   * A string is for what is no secret, such as a user name: it is in the synth output.
   *
   * @default - `value` or `valuesFrom` is written
   */
  readonly values?: Record<string, string | SecretValue>;
  /**
   * A key for each field, such as all of a Vault entry, beside those of `values`. A key that comes twice fails the plan.
   *
   * @default - only the keys of `values`
   */
  readonly valuesFrom?: SecretFields[];
  /**
   * Whether a secret in `values` or a field may be empty. An unset variable in CI is, so by default that fails the plan.
   *
   * @default false
   */
  readonly allowEmpty?: boolean;
  /**
   * A whole number of 1 or more, or text. Change it to write again although no source has changed: after a write that
   * failed, or over someone else's change.
   *
   * @default 1
   */
  readonly revision?: number | string;
}

const PROPS: Names<PushSecretProps> = {
  ...WRITER_PROPS,
  value: true,
  values: true,
  valuesFrom: true,
  allowEmpty: true,
  revision: true,
};

/** Copies secrets into a store, and again whenever one of their sources changes. */
export class PushSecret extends SecretWriter {
  private readonly revision: Expr;
  private readonly showsRevision: boolean;
  private readonly allowEmpty: boolean;

  /** Declares the write to the destination. */
  constructor(scope: Construct, id: string, props: PushSecretProps) {
    super(scope, id, props);
    const delivery: Delivery = new Delivery(this);
    delivery.props(props, PROPS);
    const { value, values, valuesFrom } = props;
    this._held.push(value, ...Object.values(values ?? {}));
    this.revision = checkedRevision(this.node.path, props.revision ?? 1);
    this.showsRevision = props.revision !== undefined;
    this.allowEmpty = delivery.flag('allowEmpty', props.allowEmpty);
    const destination = this._target(delivery);
    if (fieldsOf(values)) delivery.fail('values', 'takes no SecretFields. Give them as valuesFrom: [fields].');
    if (value !== undefined && valuesFrom !== undefined) delivery.fail('value', 'excludes valuesFrom. Use values.');
    const isMap = values !== undefined || valuesFrom !== undefined;
    delivery.require('exactly one of value and values', isMap === (value === undefined), 'is required.');

    if ('at' in destination) this.pushFolder(delivery, destination, props);
    else if (isMap) this.pushMap(delivery, destination, props);
    else this.pushValue(delivery, destination, value);
  }

  private pushValue(delivery: Delivery, destination: Destination, value: unknown): void {
    const { option, field } = destination.holdsFields ?? {};
    if (option && !field) delivery.fail('destination', `needs a ${option} for value.`);
    const secret = delivery.secret('value', value);
    delivery.filled('value', secret);
    delivery.describe(field ?? 'value', value);
    demand(delivery, destination, 'value', secret.value, true);
    if (field) this.pushFields(delivery, destination, [[field, secret.value]]);
    else this.push(delivery, destination, [], secret.value);
  }

  private pushFolder(delivery: Delivery, folder: Folder, { values, valuesFrom }: PushSecretProps): void {
    if (valuesFrom !== undefined) {
      const fix = 'Give the destination a name, for one JSON object, or list each key in values with field(name).';
      delivery.fail('valuesFrom', `cannot fill a folder, since a plan must know the name of each secret. ${fix}`);
    }
    if (values === undefined) delivery.fail('destination', 'needs a name for value.');
    for (const [key, each] of checkedEntries(delivery, 'values', values, folder.keyRule)) {
      // CDKTF drops what an address cannot hold, which could make two keys one.
      const own = new Delivery(new Construct(this, /^[\w-]+$/.test(key) ? `key-${key}` : `hash-${shortHash(key)}`));
      const destination = folder.at(expr(key));
      const text = this.member(own, key, each);
      demand(own, destination, `values['${key}']`, text, typeof each !== 'string');
      this.push(own, destination, [], text);
    }
  }

  private pushMap(delivery: Delivery, destination: Destination, { values, valuesFrom = [] }: PushSecretProps): void {
    const { option, field, keyRule = NOT_BLANK } = destination.holdsFields ?? {};
    if (field) delivery.fail('destination', `has a ${option}, but values has its own keys. Remove one of them.`);
    const mayBeEmpty = !Array.isArray(valuesFrom) || valuesFrom.length > 0;
    const given = checkedEntries(delivery, 'values', values === undefined ? {} : values, keyRule, mayBeEmpty);
    const fields = given.map(([key, each]): [Term, Expr] => [key, this.member(delivery, key, each)]);
    const taken = given.map(([key]) => key);
    const more = mergedFields(delivery, 'values', valuesFrom, taken, { keyRule, allowEmpty: this.allowEmpty });
    this.pushFields(delivery, destination, fields, more);
  }

  private member(delivery: Delivery, key: string, value: unknown): Expr {
    const prop = `values['${key}']`;
    delivery.describe(key, value);
    if (typeof value === 'string') return delivery.textOrSecret(prop, value);
    const secret = delivery.secret(prop, value);
    if (!this.allowEmpty) delivery.filled(prop, secret);
    return secret.value;
  }

  private pushFields(delivery: Delivery, destination: Destination, fields: [Term, Expr][], more?: Expr): void {
    const keys = fields.map(([key]) => key);
    delivery.track(keys);
    const object = delivery.local(
      'fields',
      call('sensitive', more ? call('merge', more, entries(fields)) : entries(fields)),
    );
    if (destination.holdsFields) return this.push(delivery, destination, keys, object);
    const json = delivery.local('json', call('jsonencode', object));
    const survives = call('try', op(call('jsondecode', json), '==', object), false);
    delivery.require('values', survives, 'has a combining mark that Terraform cannot write as JSON. Push it as value.');
    demand(delivery, destination, 'values', json, true);
    this.push(delivery, destination, keys, json);
  }

  private push(delivery: Delivery, destination: Destination, keys: Term[], value: Expr): void {
    delivery.track(this.revision, destination.entry.store.id, destination.entry.place, destination.settings);
    if (this.showsRevision)
      delivery.describe('(revision)', { describe: () => ({ place: call('tostring', this.revision) }) });
    this._write(delivery, destination, keys, (blocks, context) =>
      confirmedWrite(blocks, destination, {
        ...context,
        value,
        trigger: delivery.revision(),
        revision: (attempt) => revisionOf([get(attempt, 'id')]),
        descriptions: delivery.descriptions(),
      }),
    );
  }
}

/** `text` is all that the entry holds. */
function demand(delivery: Delivery, destination: Destination, prop: string, text: Expr, isSecret: boolean): void {
  for (const { condition, message } of destination.checks?.(text, isSecret) ?? [])
    delivery.require(prop, condition, message);
}
