import {
  TerraformIterator,
  Token,
  type ITerraformDependable,
  type TerraformProvider,
  type TerraformResource,
} from 'cdktf';
import { Construct } from 'constructs';
import { Delivery } from '../core/delivery';
import { Sealed } from '../core/sealed';
import type { Names } from '../core/validator';
import { token } from '../terraform/argument';
import { nested, type Body } from '../terraform/body';
import { attributeOf, Resource } from '../terraform/elements';
import { after, call, entries, expr, get, loop, ref, type Expr, type Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { demandKey } from './data-from';
import { checkedAnnotations, checkedLabels, checkedNamespaces } from './metadata';
import type { SecretReference } from './pull-secret';
import { IMMUTABLE_NAME, OBJECT_NAME } from './rules';
import { claimSecret, podAnnotationKey } from './secret-identity';
import { immutableName } from './secret-resource';
import { confirmWrites } from './write-records';

/** What every kind of Secret takes. */
export interface SecretOptions {
  /** The Secret's name. An immutable Secret gets its revision appended. */
  readonly name: string;
  /**
   * One Secret is written to each.
   *
   * @default ['default']
   */
  readonly namespaces?: string[];
  /** @default - no labels */
  readonly labels?: Record<string, string>;
  /** @default - no annotations */
  readonly annotations?: Record<string, string>;
  /**
   * Makes each revision an immutable Secret with a name of its own, created before the one before it is deleted.
   * Terraform extends that order to all that the Secret depends on: see docs/kubernetes-secrets.md.
   *
   * @default false
   */
  readonly immutable?: boolean;
  /** @default - the stack's default kubernetes provider */
  readonly provider?: TerraformProvider;
  /** @default - no explicit dependencies */
  readonly dependsOn?: ITerraformDependable[];
}

/** Names one key of a Secret. */
export interface SecretKeySelector {
  readonly name: string;
  readonly key: string;
}

/** The `valueFrom` of an environment variable. */
export interface SecretEnvSource {
  readonly secretKeyRef: SecretKeySelector;
}

/** An entry of a container's `env`, for the kubernetes provider and for chart values alike. */
export interface SecretEnvVar {
  readonly name: string;
  readonly valueFrom: SecretEnvSource;
}

/** An entry of a container's `envFrom`, for the kubernetes provider and for chart values alike. */
export interface SecretEnvFrom {
  readonly secretRef: SecretReference;
  /** @default - no prefix */
  readonly prefix?: string;
}

/** The `secret` of a volume. */
export interface SecretVolumeSource {
  readonly secretName: string;
}

/** An entry of a pod's volumes, for the kubernetes provider and for chart values alike. */
export interface SecretVolume {
  readonly name: string;
  readonly secret: SecretVolumeSource;
}

/** @internal */
export interface SecretContent {
  readonly type: Term;
  readonly data: ReadonlyMap<string, Expr>;
  /** More data, as an object whose keys only Terraform knows. */
  readonly fields?: Expr;
  /** Whether all of `data` is base64. The provider loses keys when text and binary data are written side by side. */
  readonly binary?: boolean;
}

const SECRET_OPTIONS: Names<SecretOptions> = {
  name: true,
  namespaces: true,
  labels: true,
  annotations: true,
  immutable: true,
  provider: true,
  dependsOn: true,
};

interface SecretKind {
  readonly names: Readonly<Record<string, true>>;
  fill(delivery: Delivery): SecretContent;
}

/**
 * What a subclass adds: the names of its own props, and how they become the Secret's content.
 *
 * @internal
 */
export function secretKind<Props>(names: Names<Omit<Props, keyof SecretOptions>>, fill: SecretKind['fill']): Sealed {
  return Sealed._of({ names, fill });
}

const NO_PROVIDER =
  'A Kubernetes Secret needs the kubernetes provider. Add a KubernetesProvider from @cdktf/provider-kubernetes.';

/** A Kubernetes Secret in one or more namespaces, written with write-only arguments. Extend one of its subclasses. */
export abstract class SecretBase extends Construct {
  /** The namespaces that the Secret is written to. */
  readonly namespaces: string[];
  /** One `kubernetes_secret_v1` for each namespace, or one with `for_each` when the list of namespaces is a token. */
  readonly resources: TerraformResource[];
  /** The keys of the Secret's data, without those from `dataFrom`. */
  readonly keys: string[];

  private readonly givenName: Expr;
  private readonly fullName: Expr;
  private readonly revision: Expr;
  private readonly fields?: Expr;
  private readonly exposed = new Map<string, string>();

  protected constructor(scope: Construct, id: string, options: SecretOptions, kind: Sealed) {
    super(scope, id);
    const { names, fill } = Sealed._open<SecretKind>(kind, 'SecretBase', 'KubernetesSecret');
    const delivery = new Delivery(this);
    delivery.props(options, { ...SECRET_OPTIONS, ...names });
    const { provider } = options;
    const immutable = delivery.flag('immutable', options.immutable);
    const dependsOn = delivery.dependsOn(options.dependsOn);
    this.givenName = delivery.text('name', options.name, OBJECT_NAME, ...(immutable ? [IMMUTABLE_NAME] : []));
    this.namespaces = options.namespaces ?? ['default'];
    const namespaces = checkedNamespaces(delivery, this.namespaces);
    const labels = checkedLabels(delivery, options.labels);
    const annotations = checkedAnnotations(delivery, options.annotations);

    const content = fill(delivery);
    this.keys = [...content.data.keys()];
    this.fields = content.fields;
    delivery.track(content.type);
    this.revision = delivery.revision();
    this.fullName = immutable ? immutableName(this.givenName, this.revision) : this.givenName;

    const name = this.fullName;
    // An immutable Secret is replaced, never updated, and Terraform retries that by itself.
    const confirmation = immutable ? undefined : confirmWrites(this, this.revision);
    const sent = confirmation?.revision ?? this.revision;
    // A local spares Terraform computing it for each namespace. With one, it would only add to the output.
    const isSingle = Array.isArray(namespaces) && namespaces.length === 1;
    const written = writeOnlyArguments(delivery, content, isSingle ? sent : delivery.local('sent', sent));
    const create = (childId: string, namespace: Expr, forEach?: TerraformIterator): Resource => {
      // Not the package's SecretV1, whose constructor captures two stack traces: a quarter of the time of a large synth.
      const resource = new Resource(this, childId, {
        type: 'kubernetes_secret_v1',
        provider,
        dependsOn,
        body: {
          metadata: nested({ name, namespace, labels, annotations }),
          type: content.type,
          immutable: immutable || undefined,
          ...written,
          lifecycle: immutable ? nested({ create_before_destroy: true }) : undefined,
        },
      });
      resource.forEach = forEach;
      return resource;
    };
    StackSupport.of(this).needProvider('kubernetes', NO_PROVIDER);

    if (Array.isArray(namespaces)) {
      this.resources = namespaces.map((namespace) => {
        if (!immutable) claimSecret(delivery, namespace.name, this.givenName, provider);
        return create(`in-${namespace.id}`, namespace.name);
      });
    } else {
      this.resources = [create('each', ref('each.key'), TerraformIterator.fromList(this.namespaces))];
    }
    confirmation?.watch(this.resources);
    delivery.enforce(this.resources);
  }

  /** The name in the cluster. Whatever uses it is applied after the Secret, in every namespace. */
  get name(): string {
    return this.expose('name', this.fullName);
  }

  /** Annotations for a pod template. They change with the Secret, which rolls the pods after a rotation. */
  get podAnnotations(): Record<string, string> {
    return { [podAnnotationKey(this, this.givenName)]: this.expose('revision', call('tostring', this.revision)) };
  }

  /** The `valueFrom` of an environment variable that holds one key. */
  envValue(key: string): SecretEnvSource {
    if (!Token.isUnresolved(key) && !this.keys.includes(key)) {
      if (this.fields) demandKey(this, this.fields, key);
      else throw new Error(`${this.node.path}: the Secret has no such key. Use one of: ${this.keys.join(', ')}.`);
    }
    return { secretKeyRef: { name: this.name, key } };
  }

  /** An entry of a container's `env`: the variable `name` holds the Secret's `key`. */
  env(name: string, key: string): SecretEnvVar {
    return { name, valueFrom: this.envValue(key) };
  }

  /** An entry of a container's `envFrom`: each key becomes a variable, with `prefix` before its name. */
  envFrom(prefix?: string): SecretEnvFrom {
    return { secretRef: { name: this.name }, ...(prefix === undefined ? {} : { prefix }) };
  }

  /** A volume with one file for each key. */
  volume(name: string): SecretVolume {
    return { name, secret: { secretName: this.name } };
  }

  private expose(what: string, value: Expr): string {
    let exposed = this.exposed.get(what);
    if (exposed === undefined) {
      const written = this.resources.map((resource) =>
        resource.forEach
          ? loop('secret', expr(resource.fqn), (secret) => ({ value: get(secret, 'id') }))
          : attributeOf(resource, 'id'),
      );
      exposed = token(StackSupport.of(this).exported(this, what, after(value, written)));
      this.exposed.set(what, exposed);
    }
    return exposed;
  }
}

function writeOnlyArguments(delivery: Delivery, content: SecretContent, revision: Expr): Body {
  const named = entries([...content.data].map(([key, value]) => [key, delivery.local(key, value)]));
  const data = content.fields ? call('merge', content.fields, named) : named;
  return content.binary
    ? { binary_data_wo: data, binary_data_wo_revision: revision }
    : { data_wo: data, data_wo_revision: revision };
}
