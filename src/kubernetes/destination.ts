import { Token } from 'cdktf';
import { Options } from '../core/options';
import { ENTRY, type Destination } from '../stores/destination';
import { countFromNextWrite, MARK, marksIn } from '../stores/marks';
import type { Entry, Store, StoreOptions } from '../stores/store';
import { lifecycleOf } from '../stores/write';
import { nested } from '../terraform/body';
import { data, expr, get, object, ref, template, type Expr } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { DATA_KEY, LABEL_VALUE, METADATA_KEY, NAMESPACE, OBJECT_NAME } from './rules';

/** Options of `SecretDestination.kubernetes`. */
export interface KubernetesDestinationOptions extends StoreOptions {
  /** The Secret's name. */
  readonly name: string;
  /**
   * The Secret's namespace.
   *
   * @default 'default'
   */
  readonly namespace?: string;
  /**
   * The Secret's one key.
   *
   * @default - the keys of a PushSecret's `values`, or of a GeneratedSecret's `fields`
   */
  readonly key?: string;
  /**
   * The Secret's labels.
   *
   * @default - no labels
   */
  readonly labels?: Record<string, string>;
  /**
   * The Secret's annotations.
   *
   * @default - no annotations
   */
  readonly annotations?: Record<string, string>;
}

export const KUBERNETES: Store = {
  id: 'kubernetes',
  title: 'Kubernetes',
  provider: 'kubernetes',
  requirement: { source: 'hashicorp/kubernetes', version: '>= 2.38.0, < 4.0.0' },
  install: 'npm install @cdktf/provider-kubernetes, then new KubernetesProvider(...)',
};

export interface KubernetesPlace {
  readonly name: Expr;
  readonly namespace: Expr;
  readonly key?: Expr;
  readonly labels?: Expr;
  readonly annotations?: Expr;
}

export function checkedKubernetesDestination(given: KubernetesDestinationOptions): Destination {
  const known = ['name', 'namespace', 'key', 'labels', 'annotations', 'provider'] as const;
  const options = new Options('SecretDestination.kubernetes', given, known);
  const map = (name: 'labels' | 'annotations', ...rules: Rule[]): Expr | undefined => {
    for (const [key, value] of Token.isUnresolved(given[name]) ? [] : Object.entries(given[name] ?? {})) {
      options.argument(`a key of ${name}`, key, METADATA_KEY);
      options.argument(`each of ${name}`, value, ...rules);
    }
    return given[name] && data(given[name]);
  };
  const place = {
    name: options.text('name', OBJECT_NAME),
    namespace: options.optionalText('namespace', NAMESPACE) ?? expr('default'),
    key: options.optionalText('key', DATA_KEY),
    labels: map('labels', LABEL_VALUE),
    annotations: map('annotations'),
  };
  return kubernetesDestination(place, options.provider(KUBERNETES));
}

/** The provider has no ephemeral read of a Secret, so there is no `read`. */
export function kubernetesDestination(place: KubernetesPlace, provider?: Entry['provider']): Destination {
  const { name, namespace, key, labels, annotations } = place;
  const label = template('the Kubernetes Secret ', namespace, '/', name);
  return {
    entry: { store: KUBERNETES, provider, place: [name, namespace], label },
    settings: [],
    holdsFields: { option: 'key', field: key, keyRule: DATA_KEY },
    noOverwrite: 'Delete the Secret first, or use another name.',
    write(blocks, write) {
      const { value, revision, attempt, protection, guards, generation } = write;
      // ignore_changes matches a map's key only in brackets.
      const mark: Expr = { kind: 'index', of: get(ref('metadata'), 0, 'annotations'), key: expr(MARK) };
      const ignored = generation && [mark];
      const resource = blocks.resource('kubernetes_secret_v1', ENTRY, {
        metadata: nested({ name, namespace, labels, annotations }),
        data_wo: value,
        data_wo_revision: revision,
        depends_on: [attempt],
        lifecycle: lifecycleOf({ ...protection, ignore_changes: ignored }, guards),
      });
      const stored = { resource, created: get(resource, 'metadata', 0, 'uid'), current: null, locator: name };
      if (!generation) return stored;
      blocks.resource(
        'kubernetes_annotations',
        'mark',
        {
          count: countFromNextWrite(attempt),
          api_version: 'v1',
          kind: 'Secret',
          metadata: nested({ name, namespace }),
          annotations: object({ [MARK]: generation.mark }),
          field_manager: 'cdktf-secrets',
          force: true,
          depends_on: [resource],
        },
        'Says which revision the Secret holds. The Secret ignores it, and so shows a plan what the cluster has.',
      );
      return { ...stored, marks: marksIn(get(resource, 'metadata', 0, 'annotations')) };
    },
  };
}
