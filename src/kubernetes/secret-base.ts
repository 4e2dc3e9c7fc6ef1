import { TerraformIterator, Token, type TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { Delivery, linesOf, type Described } from '../core/delivery';
import { numbered, printable } from '../core/description';
import { isLean } from '../core/feature-flags';
import { checkedRevision } from '../core/revision';
import { Sealed } from '../core/sealed';
import type { Names } from '../core/validator';
import { token } from '../terraform/argument';
import { nested, type Body } from '../terraform/body';
import { attributeOf, Resource } from '../terraform/elements';
import { after, call, entries, expr, get, loop, ref, template, type Expr, type Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { demandKey } from './data-from';
import { checkedAnnotations, checkedLabels, checkedNamespaces } from './metadata';
import { guardMigration, migrate, type Migrated } from './migration';
import { firstLayout } from './records/first-layout';
import { nameSuffix } from './records/immutable';
import { leanLayout } from './records/lean-layout';
import { IMMUTABLE_NAME, OBJECT_NAME } from './rules';
import { claimSecret, podAnnotationKey } from './secret-identity';
import { SECRET_OPTIONS, type SecretOptions } from './secret-options';
import { immutableName } from './secret-resource';
import type { SecretEnvFrom, SecretEnvSource, SecretEnvVar, SecretVolume } from './secret-uses';

/** @internal */
export interface SecretContent {
  readonly type: Term;
  readonly data: ReadonlyMap<string, Expr>;
  /** More data, as an object whose keys only Terraform knows. */
  readonly fields?: Expr;
  /** Whether all of `data` is base64. The provider loses keys when text and binary data are written side by side. */
  readonly binary?: boolean;
}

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
  readonly resources: TerraformResource[] = [];
  /** The keys of the Secret's data, without those from `dataFrom`. */
  readonly keys: string[];

  private readonly givenName: Expr;
  private readonly fullName: Expr;
  private readonly revision: Expr;
  private readonly fields?: Expr;
  private readonly described: readonly Described[];
  private readonly exposed = new Map<string, string>();

  protected constructor(scope: Construct, id: string, options: SecretOptions, kind: Sealed) {
    super(scope, id);
    const { names, fill } = Sealed._open<SecretKind>(kind, 'SecretBase', 'KubernetesSecret');
    const delivery = new Delivery(this);
    delivery.props(options, { ...SECRET_OPTIONS, ...names });
    const { provider, migrateFrom } = options;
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
    this.described = delivery.described;
    delivery.track(content.type);
    if ((options.revision ?? 1) !== 1) {
      const own = checkedRevision(this.node.path, options.revision);
      delivery.track(own);
      delivery.describe('(revision)', { describe: () => ({ place: numbered('revision', own) }) });
    }
    this.revision = delivery.revision();
    this.fullName = immutable ? immutableName(this.givenName, nameSuffix(this, this.revision)) : this.givenName;

    const name = this.fullName;
    const sent = (isLean(this) ? leanLayout : firstLayout)({
      owner: this,
      revision: this.revision,
      descriptions: delivery.descriptions(),
      immutable,
      warnOnDrift: delivery.flag('warnOnDrift', options.warnOnDrift ?? true),
      resources: this.resources,
    });
    // A local spares Terraform computing it for each namespace. With one, it would only add to the output.
    const isSingle = Array.isArray(namespaces) && namespaces.length === 1;
    const written = writeOnlyArguments(delivery, content, isSingle ? sent : delivery.local('sent', sent));
    const created: Migrated[] = [];
    const create = (childId: string, namespace: Expr, forEach?: TerraformIterator): void => {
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
      guardMigration(resource, migrateFrom !== undefined);
      this.resources.push(resource);
      created.push({ resource, id: template(namespace, '/', name) });
    };
    StackSupport.of(this).needProvider('kubernetes', NO_PROVIDER);

    if (Array.isArray(namespaces)) {
      for (const namespace of namespaces) {
        if (!immutable) claimSecret(delivery, namespace.name, this.givenName, provider);
        create(`in-${namespace.id}`, namespace.name);
      }
    } else {
      create('each', ref('each.key'), TerraformIterator.fromList(this.namespaces));
    }
    if (migrateFrom !== undefined) {
      delivery.require(
        'migrateFrom',
        !immutable,
        'is not needed with immutable, which makes a Secret of a new name. Delete the old resource.',
      );
      delivery.require('migrateFrom', Array.isArray(namespaces), 'needs namespaces as a list, not as one token.');
      migrate(delivery, migrateFrom, created);
    }
    delivery.enforce(this.resources);
  }

  /** For tests: where each key's value is from, such as `{ password: 'Vault secret/db#password' }`. */
  get sources(): Record<string, string> {
    return Object.fromEntries(linesOf(this.described).map(([key, line]) => [printable(key), printable(line)]));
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
