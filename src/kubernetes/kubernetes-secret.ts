import { Token } from 'cdktf';
import type { Construct } from 'constructs';
import type { Delivery } from '../core/delivery';
import { mergedFields } from '../core/merged-fields';
import { fieldsOf } from '../core/source';
import { propWithSecrets } from '../references';
import type { SecretFields } from '../secret-fields';
import type { SecretValue } from '../secret-value';
import type { ParseOptions } from '../stores/references/reference';
import { secretContent, type Field } from './content';
import { DATA_KEY, NO_DATA } from './rules';
import { SecretBase, secretKind, type SecretContent } from './secret-base';
import type { SecretOptions } from './secret-options';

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
  /**
   * The Secret's type.
   *
   * @default 'Opaque'
   */
  readonly type?: string;
  /**
   * Whether a SecretValue or a field may be empty. An unset variable in CI is, so by default that fails the plan.
   *
   * @default false
   */
  readonly allowEmpty?: boolean;
  /**
   * Whether `ref+...` and `{{resolve:...}}` in the strings of `data` are secrets to read, or text to pass on.
   *
   * @default - such a reference is refused
   */
  readonly resolveReferences?: boolean;
  /**
   * The options of `SecretValue.parse`, for those references.
   *
   * @default - no options
   */
  readonly referenceOptions?: ParseOptions;
}

/** A Secret with any keys. */
export class KubernetesSecret extends SecretBase {
  /** Declares the Secret in each of its namespaces. */
  constructor(scope: Construct, id: string, props: KubernetesSecretProps) {
    const kind = secretKind<KubernetesSecretProps>(PROPS, (delivery) => contentOf(delivery, props));
    super(scope, id, props, kind);
  }
}

const PROPS = {
  data: true,
  dataFrom: true,
  type: true,
  allowEmpty: true,
  resolveReferences: true,
  referenceOptions: true,
} as const;

function contentOf(delivery: Delivery, props: KubernetesSecretProps): SecretContent {
  const { data = {}, dataFrom = [] } = props;
  if (fieldsOf(data)) delivery.fail('data', 'takes no SecretFields. Give them as dataFrom: [fields].');
  if (typeof data !== 'object' || data === null || Array.isArray(data) || Token.isUnresolved(data)) {
    delivery.fail('data', 'must be an object whose keys are known at synth, such as { password }.');
  }
  delivery.flag('resolveReferences', props.resolveReferences);
  const fields = Object.entries(data).map(([key, value]): Field => {
    delivery.require('a key of data', !Token.isUnresolved(key), 'must be known at synth, not a token.');
    delivery.text('a key of data', key, DATA_KEY);
    const prop = `data['${key}']`;
    return { key, prop, value: propWithSecrets(delivery, prop, value, props), mayBePlain: true, mayBeBlank: true };
  });
  const allowEmpty = delivery.flag('allowEmpty', props.allowEmpty);
  const more = mergedFields(delivery, 'data', dataFrom, Object.keys(data), { keyRule: DATA_KEY, allowEmpty });
  delivery.require('data', fields.length > 0 || more !== undefined, NO_DATA);
  return secretContent(delivery, delivery.text('type', props.type ?? 'Opaque'), fields, allowEmpty, more);
}
