import { Construct } from 'constructs';
import { Delivery } from '../core/delivery';
import { checkedRevision, revisionOf } from '../core/revision';
import type { Names } from '../core/validator';
import type { SecretValue } from '../secret-value';
import type { Destination } from '../stores/destination';
import { NOT_BLANK } from '../stores/store';
import { confirmedWrite } from '../stores/write';
import { call, entries, expr, get, op, type Expr, type Term } from '../terraform/expression';
import { shortHash } from '../terraform/stack-support';
import { checkedEntries } from './checked-entries';
import { SecretWriter, WRITER_PROPS, type SecretWriterProps } from './secret-writer';

/** Props of `PushSecret`. Give either `value` or `values`. */
export interface PushSecretProps extends SecretWriterProps {
  /** @default - `values` is written */
  readonly value?: SecretValue;
  /**
   * Fields in Vault, keys in Kubernetes, secrets in an Infisical folder, and one JSON object elsewhere.
   * A string is for what is no secret, such as a user name: it is in the synth output.
   *
   * @default - `value` is written
   */
  readonly values?: Record<string, string | SecretValue>;
  /**
   * A whole number of 1 or more, or text. Change it to write again although no source has changed: after a write that
   * failed, or over someone else's change.
   *
   * @default 1
   */
  readonly revision?: number | string;
}

const PROPS: Names<PushSecretProps> = { ...WRITER_PROPS, value: true, values: true, revision: true };

/** Copies secrets into a store, and again whenever one of their sources changes. */
export class PushSecret extends SecretWriter {
  private readonly revision: Expr;

  constructor(scope: Construct, id: string, props: PushSecretProps) {
    super(scope, id, props);
    const delivery: Delivery = new Delivery(this);
    delivery.props(props, PROPS);
    const { value, values } = props;
    this._held.push(value, ...Object.values(values ?? {}));
    this.revision = checkedRevision(this.node.path, props.revision ?? 1);
    const destination = this._target(delivery);
    delivery.require(
      'exactly one of value and values',
      (value === undefined) !== (values === undefined),
      'is required.',
    );

    if ('at' in destination) {
      if (values === undefined) delivery.fail('destination', 'needs a name for value.');
      for (const [key, each] of checkedEntries(delivery, 'values', values, destination.keyRule)) {
        // CDKTF drops what an address cannot hold, which could make two keys one.
        const own = new Delivery(new Construct(this, /^[\w-]+$/.test(key) ? `key-${key}` : `hash-${shortHash(key)}`));
        const entry = destination.at(expr(key));
        own.describe(key, each);
        this.push(own, entry, [], part(own, entry, `values['${key}']`, each, true));
      }
    } else if (values !== undefined) {
      this.pushMap(delivery, destination, values);
    } else {
      const { option, field } = destination.holdsFields ?? {};
      if (option && !field) delivery.fail('destination', `needs a ${option} for value.`);
      const text = part(delivery, destination, 'value', value, false);
      delivery.describe(field ?? 'value', value);
      if (field) this.pushFields(delivery, destination, [[field, text]]);
      else this.push(delivery, destination, [], text);
    }
  }

  private pushMap(delivery: Delivery, destination: Destination, values: object): void {
    const { option, field, keyRule = NOT_BLANK } = destination.holdsFields ?? {};
    if (field) delivery.fail('destination', `has a ${option}, but values has its own keys. Remove one of them.`);
    const fields = checkedEntries(delivery, 'values', values, keyRule).map(([key, each]): [Term, Expr] => {
      delivery.describe(key, each);
      return [key, part(delivery, undefined, `values['${key}']`, each, true)];
    });
    this.pushFields(delivery, destination, fields);
  }

  private pushFields(delivery: Delivery, destination: Destination, fields: [Term, Expr][]): void {
    const keys = fields.map(([key]) => key);
    delivery.track(keys);
    const object = delivery.local('fields', call('sensitive', entries(fields)));
    if (destination.holdsFields) return this.push(delivery, destination, keys, object);
    const json = delivery.local('json', call('jsonencode', object));
    const survives = call('try', op(call('jsondecode', json), '==', object), false);
    delivery.require('values', survives, 'has a combining mark that Terraform cannot write as JSON. Push it as value.');
    for (const { condition, message } of destination.checks?.(json) ?? [])
      delivery.require('values', condition, message);
    this.push(delivery, destination, keys, json);
  }

  private push(delivery: Delivery, destination: Destination, keys: Term[], value: Expr): void {
    delivery.track(this.revision, destination.entry.store.id, destination.entry.place, destination.settings);
    this._write(delivery, destination, keys, (blocks, context) => {
      return confirmedWrite(blocks, destination, {
        ...context,
        value,
        trigger: delivery.revision(),
        revision: (attempt) => revisionOf([get(attempt, 'id')]),
        descriptions: delivery.descriptions(),
      });
    });
  }
}

/** `whole` is the destination when the part is all that its entry holds. */
function part(
  delivery: Delivery,
  whole: Destination | undefined,
  prop: string,
  value: unknown,
  mayBePlain: boolean,
): Expr {
  const secret = mayBePlain && typeof value === 'string' ? undefined : delivery.secret(prop, value);
  if (secret) delivery.filled(prop, secret);
  const text = secret?.value ?? delivery.textOrSecret(prop, value);
  for (const { condition, message } of whole?.checks?.(text) ?? []) delivery.require(prop, condition, message);
  return text;
}
