import { Token } from 'cdktf';
import type { Construct } from 'constructs';
import { EMPTY_SECRET, type Delivery } from '../core/delivery';
import { fieldsOf } from '../core/source';
import type { SecretFields } from '../secret-fields';
import type { SecretValue } from '../secret-value';
import { stringIfToken } from '../terraform/argument';
import { call, decodedLength, knownText, sum, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { base64Values, mergedFields } from './data-from';
import { DATA_KEY, MAX_SECRET_BYTES, NO_DATA, SECRET_TOO_LARGE } from './rules';
import { SecretBase, secretKind, type SecretContent } from './secret-base';
import type { SecretOptions } from './secret-options';
import { byteLength, fitsInSecret } from './secret-resource';

const FILLED: Rule = { pattern: /^$/, forbidden: true, message: EMPTY_SECRET };

/** Props of `KubernetesSecret`. */
export interface KubernetesSecretProps extends SecretOptions {
  /**
   * The Secret's keys. A string is for what is no secret, such as a user name: it is in the synth output.
   * `SecretValue.file(...)` and `.base64Decoded()` may hold any bytes.
   *
   * @default - only the keys of `dataFrom`
   */
  readonly data?: Record<string, string | SecretValue>;
  /**
   * A key for each field, such as all of a Vault entry. A key that comes twice fails the plan.
   *
   * @default - only the keys of `data`
   */
  readonly dataFrom?: SecretFields[];
  /** @default 'Opaque' */
  readonly type?: string;
  /**
   * Whether a SecretValue or a field may be empty. An unset variable in CI is, so by default that fails the plan.
   *
   * @default false
   */
  readonly allowEmpty?: boolean;
}

/** A Secret with any keys. */
export class KubernetesSecret extends SecretBase {
  constructor(scope: Construct, id: string, props: KubernetesSecretProps) {
    const kind = secretKind<KubernetesSecretProps>(PROPS, (delivery) => contentOf(delivery, props));
    super(scope, id, props, kind);
  }
}

const PROPS = { data: true, dataFrom: true, type: true, allowEmpty: true } as const;

function contentOf(delivery: Delivery, props: KubernetesSecretProps): SecretContent {
  const { data = {}, dataFrom = [] } = props;
  if (fieldsOf(data)) delivery.fail('data', 'takes no SecretFields. Give them as dataFrom: [fields].');
  if (typeof data !== 'object' || data === null || Array.isArray(data) || Token.isUnresolved(data)) {
    delivery.fail('data', 'must be an object whose keys are known at synth, such as { password }.');
  }
  const fields = Object.entries(data).map(([key, value]): Field => {
    delivery.require('a key of data', !Token.isUnresolved(key), 'must be known at synth, not a token.');
    delivery.text('a key of data', key, DATA_KEY);
    return { key, value, prop: `data['${key}']`, mayBePlain: true, mayBeBlank: true };
  });
  const allowEmpty = delivery.flag('allowEmpty', props.allowEmpty);
  const more = mergedFields(delivery, dataFrom, Object.keys(data), allowEmpty);
  delivery.require('data', fields.length > 0 || more !== undefined, NO_DATA);
  return secretContent(delivery, delivery.text('type', props.type ?? 'Opaque'), fields, allowEmpty, more);
}

/** @internal */
export interface Field {
  readonly key: string;
  readonly prop: string;
  readonly value: unknown;
  readonly mayBePlain?: boolean;
  /** Whether it may be empty where the program says so itself. */
  readonly mayBeBlank?: boolean;
}

/** @internal */
export function secretContent(
  delivery: Delivery,
  type: Term,
  fields: Field[],
  allowEmpty = false,
  more?: Expr,
): SecretContent {
  // In key order, so that moving a key in the source changes nothing.
  const sorted = [...fields].sort((a, b) => (a.key < b.key ? -1 : 1));
  const values = sorted.map(
    ({ key, prop, value, mayBePlain, mayBeBlank }): { key: string; text: Expr; base64?: Expr } => {
      delivery.track(key);
      delivery.describe(key, value);
      if (mayBePlain && typeof stringIfToken(value) === 'string') {
        return { key, text: delivery.textOrSecret(prop, value, ...(mayBeBlank ? [] : [FILLED])) };
      }
      const secret = delivery.bytes(prop, value);
      const saidSo = mayBeBlank && knownText(secret.value) !== undefined;
      if (!allowEmpty && !saidSo) delivery.filled(prop, secret, secret.base64);
      return { key, text: secret.value, base64: secret.base64 };
    },
  );

  let knownBytes = 0;
  const otherBytes = values.flatMap(({ text, base64 }) => {
    const known = knownText(text);
    if (known === undefined) return base64 ? decodedLength(base64) : byteLength(text);
    knownBytes += Buffer.byteLength(known);
    return [];
  });
  if (more) otherBytes.push(byteLength(call('join', '', call('values', more))));
  delivery.require('data', knownBytes <= MAX_SECRET_BYTES, SECRET_TOO_LARGE);
  if (otherBytes.length > 0) {
    const total = delivery.local('size', call('sensitive', sum(knownBytes, ...otherBytes)));
    delivery.require('data', fitsInSecret(total), SECRET_TOO_LARGE);
  }

  const binary = values.some(({ base64 }) => base64);
  const encoded = values.map(({ key, text, base64 }): [string, Expr] => [
    key,
    binary ? (base64 ?? call('base64encode', text)) : text,
  ]);
  const inBase64 = (all: Expr): Expr => delivery.local('encoded', base64Values(all));
  return { type, binary, data: new Map(encoded), fields: more && binary ? inBase64(more) : more };
}
