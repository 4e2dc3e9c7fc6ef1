import { Token, type ITerraformDependable, type TerraformProvider, type TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import type { Checks } from '../core/checks';
import { Delivery } from '../core/delivery';
import type { Names } from '../core/validator';
import { SecretManifest } from '../helm/secret-manifest';
import { DOCKER_CONFIG_KEY, DOCKER_CONFIG_TYPE } from '../kubernetes/docker-config';
import { checkedAnnotations, checkedLabels, checkedNamespaces } from '../kubernetes/metadata';
import {
  attachPullSecret,
  attachToDefaultAccounts,
  type DefaultServiceAccountOptions,
  type IPullSecret,
  type SecretReference,
} from '../kubernetes/pull-secret';
import { claimSecret } from '../kubernetes/secret-identity';
import { token } from '../terraform/argument';
import { attributeOf } from '../terraform/elements';
import { after, data, loop, template, type Expr } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { Credentials, manifestText } from './credentials';
import { goRequire, goString, goText } from './go-template';
import { OPERATOR_OBJECT_NAME } from './rules';
import { REGISTRY_BRAND, type TokenRegistry } from './token-registry';

/** Props of `RefreshedPullSecret`. */
export interface RefreshedPullSecretProps {
  /** The name of the Secret and of the operator's objects, at most 40 characters. */
  readonly name: string;
  /**
   * Each gets a Secret, the objects that refresh it, and a copy of the registry's credentials, if it has any.
   *
   * @default ['default']
   */
  readonly namespaces?: string[];
  /** The registry, and how the operator signs in to its cloud. */
  readonly registry: TokenRegistry;
  /**
   * How often to get a new token, in hours, minutes and seconds, such as `1h30m`. Less than a token lasts.
   *
   * @default - a quarter of what a token lasts, so that an outage of the operator is not one of pulls
   */
  readonly refreshInterval?: string;
  /**
   * The Secret's labels.
   *
   * @default - the Secret has no labels but the operator's
   */
  readonly labels?: Record<string, string>;
  /**
   * The Secret's annotations.
   *
   * @default - the Secret has no annotations but the operator's
   */
  readonly annotations?: Record<string, string>;
  /**
   * The helm provider to use.
   *
   * @default - the stack's default helm provider
   */
  readonly provider?: TerraformProvider;
  /**
   * For `attachToDefaultServiceAccounts`.
   *
   * @default - the stack's default kubernetes provider
   */
  readonly kubernetesProvider?: TerraformProvider;
  /**
   * Name the operator's release here when the same apply installs it.
   *
   * @default - no explicit dependencies
   */
  readonly dependsOn?: ITerraformDependable[];
}

const PROPS: Names<RefreshedPullSecretProps> = {
  name: true,
  namespaces: true,
  registry: true,
  refreshInterval: true,
  labels: true,
  annotations: true,
  provider: true,
  kubernetesProvider: true,
  dependsOn: true,
};

const GENERATOR_API = 'generators.external-secrets.io/v1alpha1';

/** A pull secret that the External Secrets Operator keeps fresh. Terraform never sees the token. */
export class RefreshedPullSecret extends Construct implements IPullSecret {
  /** The name in the cluster. Whatever uses it is applied after the objects from which the operator writes it. */
  readonly name: string;
  /** The namespaces that get the Secret. */
  readonly namespaces: string[];
  /** One release for each namespace. */
  readonly manifests: SecretManifest[];

  private readonly kubernetesProvider?: TerraformProvider;

  /** Declares a release with the operator's objects in each namespace. */
  constructor(scope: Construct, id: string, props: RefreshedPullSecretProps) {
    super(scope, id);
    const delivery: Delivery = new Delivery(this);
    delivery.props(props, PROPS);
    const { provider, dependsOn } = props;
    const name = delivery.text('name', props.name, OPERATOR_OBJECT_NAME);
    this.kubernetesProvider = props.kubernetesProvider;
    this.namespaces = props.namespaces ?? ['default'];
    const namespaces = checkedNamespaces(delivery, this.namespaces);
    if (!Array.isArray(namespaces)) {
      delivery.fail('namespaces', 'must be a list of names or tokens, not one token: each gets a release of its own.');
    }

    const manifests = operatorObjects(delivery, props);
    this.manifests = namespaces.map((namespace) => {
      claimSecret(delivery, namespace.name, name, this.kubernetesProvider ?? provider);
      const release = { name: `${props.name}-refresh`, namespace: manifestText(namespace.name), provider, dependsOn };
      return new SecretManifest(this, `in-${namespace.id}`, { ...release, manifests });
    });
    const releases = this.manifests.map(({ resource }) => resource);
    delivery.guard(releases);
    const written = releases.map((release) => attributeOf(release, 'id'));
    this.name = token(StackSupport.of(this).exported(this, 'name', after(name, written)));
  }

  /** For a pod's or a service account's list of pull secrets. */
  get imagePullSecrets(): SecretReference[] {
    return [{ name: this.name }];
  }

  /** Adds it to the pull secrets of a service account of this stack. */
  attachTo(serviceAccount: TerraformResource): void {
    attachPullSecret(this, serviceAccount);
  }

  /** Sets it on the default service account of each of its namespaces. */
  attachToDefaultServiceAccounts(options: DefaultServiceAccountOptions): void {
    attachToDefaultAccounts(this, options, this.kubernetesProvider);
  }
}

/** They name no namespace, so they serve every one. A generator reads credentials from its own namespace only. */
function operatorObjects(delivery: Delivery, props: RefreshedPullSecretProps): object[] {
  const { name, registry, labels } = props;
  if (!REGISTRY_BRAND.has(registry))
    delivery.fail('registry', 'must be TokenRegistry.ecr(...), .acr(...) or .google(...).');
  const credentials = new Credentials(delivery, `${name}-refresh`);
  const { kind, spec, server, lifetimeMinutes } = registry._generator(credentials);
  // The operator does not watch a generator either.
  delivery.track(data(spec));
  checkedLabels(delivery, labels);
  const annotations = checkedAnnotations(delivery, props.annotations);

  const externalSecret = {
    refreshPolicy: 'Periodic',
    refreshInterval: checkedInterval(delivery, props.refreshInterval, lifetimeMinutes),
    dataFrom: [{ sourceRef: { generatorRef: { apiVersion: GENERATOR_API, kind, name } } }],
    target: {
      name,
      creationPolicy: 'Owner',
      template: {
        engineVersion: 'v2',
        type: DOCKER_CONFIG_TYPE,
        metadata: { labels, annotations: annotations && asText(annotations) },
        data: { [DOCKER_CONFIG_KEY]: manifestText(dockerConfigTemplate(server)) },
      },
    },
  };
  const metadata = { name, annotations: credentials.annotations() };
  return [
    ...credentials.manifests(),
    { apiVersion: GENERATOR_API, kind, metadata: { name }, spec },
    { apiVersion: 'external-secrets.io/v1', kind: 'ExternalSecret', metadata, spec: externalSecret },
  ];
}

/** What kubectl writes, from the `username` and `password` that every token generator gives. */
function dockerConfigTemplate(server: Expr): Expr {
  return template(
    goRequire('.password', 'the generator gave no password'),
    '{{ printf `{"auths":{%s:{"username":%s,"password":%s,"auth":%s}}}` (toJson ',
    goString(server),
    ') (toJson .username) (toJson .password) (printf "%s:%s" .username .password | b64enc | toJson) }}',
  );
}

/** The operator takes each annotation of its target for a template. */
function asText(annotations: Expr): unknown {
  if (annotations.kind !== 'object') {
    return Token.asAny(token(loop('key, value', annotations, (key, value) => ({ key, value: goText(value) }))));
  }
  return Object.fromEntries(
    annotations.entries.map(([key, value]) => [manifestText(key), manifestText(goText(value))]),
  );
}

function checkedInterval(checks: Checks, interval: string | undefined, lifetimeMinutes: number): string {
  if (interval === undefined) return `${lifetimeMinutes / 4}m`;
  const [, hours = 0, minutes = 0, seconds = 0] = /^(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/.exec(interval) ?? [];
  const total = Number(hours) * 60 + Number(minutes) + Number(seconds) / 60;
  checks.require(
    'refreshInterval',
    total > 0,
    "must be hours, minutes and seconds above zero, such as '1h30m', known at synth.",
  );
  const message = `must be less than the ${lifetimeMinutes} minutes that a token lasts, or pulls would fail in between.`;
  checks.require('refreshInterval', total < lifetimeMinutes, message);
  return interval;
}
