import { TerraformAsset, Token } from 'cdktf';
import type { Construct } from 'constructs';
import type { Delivery } from '../core/delivery';
import { isMap, isObjectToken, membersOf, pathText, placeOf, type Path } from '../core/tree';
import { NO_REFERENCE } from '../stores/references/parse';
import { data, type Expr } from '../terraform/expression';
import { satisfies } from '../terraform/rule';
import { StackSupport } from '../terraform/stack-support';
import { atomicByDefault } from './atomic';
import { MANIFEST_CHART, MANIFEST_HISTORY, manifestSecret, manifestValues, PLACEHOLDER_END } from './manifest-chart';
import { ReleaseBase, releaseKind, type ReleaseOptions } from './release-base';
import { DEFINED_BESIDE, INCOMPLETE_MANIFEST, NO_MANIFEST } from './rules';
import { secretText, withoutSecrets } from './tree';

/** Props of `SecretManifest`. */
export interface SecretManifestProps extends ReleaseOptions {
  /** Kubernetes objects, with tokens and SecretValues at any depth. One that names no namespace gets the release's. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- jsii takes `object` for JSON, which has no SecretValue
  readonly manifests: Record<string, any>[];
  /**
   * Whether to wait until built-in kinds are ready, and at destroy until every object is gone. Without it, a failed
   * apply is not undone.
   *
   * @default true
   */
  readonly wait?: boolean;
  /**
   * How many seconds to wait.
   *
   * @default 300
   */
  readonly timeout?: number;
  /**
   * Whether to adopt objects that exist already. With it, a failed apply is not undone, which would delete them.
   *
   * @default false
   */
  readonly takeOwnership?: boolean;
  /**
   * Whether an upgrade replaces objects instead of patching them. That restores an edited custom resource, and drops
   * what others have added to an object, such as finalizers.
   *
   * @default false
   */
  readonly forceUpdate?: boolean;
}

const PROPS = { manifests: true, wait: true, timeout: true, takeOwnership: true, forceUpdate: true } as const;

/** Unlike any text that users write, so theirs needs no escape. It is in their state, so it never changes. */
const OPENER = '{{secret-5d0c7e41:';

/** Any Kubernetes objects with secrets in them, as a Helm release. Their kinds need not exist before the apply. */
export class SecretManifest extends ReleaseBase {
  /** Declares a release that holds the objects. */
  constructor(scope: Construct, id: string, props: SecretManifestProps) {
    super(
      scope,
      id,
      props,
      releaseKind<SecretManifestProps>(PROPS, (delivery) => {
        checkManifests(delivery, props.manifests);
        const settings: Expr[] = [];
        const manifests = withoutSecrets(delivery, 'manifests', props.manifests, (secret, path) => {
          const name = String(settings.length + 1);
          settings.push(
            manifestSecret(name, secretText(delivery, placeOf('manifests', path), secret, props.allowEmpty)),
          );
          delivery.describe(lineName(props.manifests, path), secret);
          return OPENER + name + PLACEHOLDER_END;
        });
        const wait = data(props.wait ?? true);
        const takeOwnership = data(props.takeOwnership ?? false);
        const forceUpdate = data(props.forceUpdate ?? false);
        const stored = {
          chart: bundledChart(delivery.scope),
          values: [manifestValues(manifests, OPENER, takeOwnership, forceUpdate)],
          wait,
          timeout: props.timeout,
          takeOwnership,
          forceUpdate,
          atomic: atomicByDefault(wait, takeOwnership),
          maxHistory: MANIFEST_HISTORY,
        };
        return { stored, holder: 'manifests', settings: settings.length > 0 ? settings : undefined };
      }),
    );
  }
}

/** The path is in users' state, so it depends neither on where this package is installed nor on its version. */
function bundledChart(scope: Construct): string {
  const support = StackSupport.of(scope);
  const create = (id: string): string =>
    new TerraformAsset(support, id, { path: MANIFEST_CHART, assetHash: 'chart' }).path;
  return support.once(['secret-manifest'], create);
}

function field(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => (isMap(parent) ? parent[key] : undefined), value);
}

/** Names a secret's place by its object, such as `Secret prod/db: stringData.password`, where synth knows that. */
function lineName(manifests: readonly object[], path: Path): string {
  const [position, ...within] = path;
  const manifest = manifests[position as number];
  const name = [field(manifest, 'metadata', 'namespace'), field(manifest, 'metadata', 'name')].filter(Boolean);
  const identity = [field(manifest, 'kind'), ...name];
  const isKnown = name.length > 0 && identity.every((part) => typeof part === 'string' && !Token.isUnresolved(part));
  return isKnown ? `${identity[0]} ${name.join('/')}: ${pathText(within)}` : placeOf('manifests', path);
}

/** In other kinds a reference may be meant, for an operator that resolves it. */
function refuseReferencesIn(delivery: Delivery, secret: unknown, position: number): void {
  for (const part of ['data', 'stringData']) {
    for (const [key, value] of membersOf(field(secret, part)) ?? []) {
      const isFine = typeof value !== 'string' || satisfies(NO_REFERENCE, value);
      delivery.require(placeOf('manifests', [position, part, key]), isFine, NO_REFERENCE.message);
    }
  }
}

function checkManifests(delivery: Delivery, manifests: unknown): void {
  if (!Array.isArray(manifests) || !membersOf(manifests)?.length) delivery.fail('manifests', NO_MANIFEST);
  const defined = manifests
    .filter((manifest) => field(manifest, 'kind') === 'CustomResourceDefinition')
    .map((definition) => [field(definition, 'spec', 'group'), field(definition, 'spec', 'names', 'kind')]);
  manifests.forEach((manifest, position) => {
    if (field(manifest, 'kind') === 'Secret') refuseReferencesIn(delivery, manifest, position);
    // The chart checks what only Terraform can see.
    if ([manifest, field(manifest, 'metadata')].some(isObjectToken)) return;
    const identity = [field(manifest, 'apiVersion'), field(manifest, 'kind'), field(manifest, 'metadata', 'name')];
    const isComplete = identity.every((part) => typeof part === 'string' && part !== '');
    delivery.require(`manifests[${position}]`, isComplete, INCOMPLETE_MANIFEST);
    const [apiVersion, kind] = identity as [string, string];
    const isDefinedHere = defined.some(([group, name]) => group === apiVersion.split('/')[0] && name === kind);
    delivery.require('manifests', !isDefinedHere, DEFINED_BESIDE);
  });
}
