import { Lazy, type ITerraformDependable, type TerraformProvider } from 'cdktf';
import { Construct } from 'constructs';
import { stampOf } from '../core/confirmed-write';
import { Delivery } from '../core/delivery';
import { checkedRevision } from '../core/revision';
import { Sealed } from '../core/sealed';
import type { Names } from '../core/validator';
import { NAMESPACE } from '../kubernetes/rules';
import { argument, codeOf, json } from '../terraform/argument';
import type { Body } from '../terraform/body';
import { Resource } from '../terraform/elements';
import { data, object, ref, type Expr, type Term } from '../terraform/expression';
import { ownHcl } from '../terraform/hcl-synthesis';
import { StackSupport } from '../terraform/stack-support';
import { createRelease, type Release } from './binding';
import { attemptBody, EVERY_PLAN, fitsInRelease, sentBody, storesNoManifest, upgradeBody, writtenBody } from './guard';
import { RELEASE_NAME, tooLarge } from './rules';

/** What `HelmRelease` and `SecretManifest` both take. */
export interface ReleaseOptions {
  /** The name of the Helm release. */
  readonly name: string;
  /**
   * The namespace of the release.
   *
   * @default - the variable HELM_NAMESPACE, or else 'default'
   */
  readonly namespace?: string;
  /**
   * Whether to create the namespace.
   *
   * @default false
   */
  readonly createNamespace?: boolean;
  /**
   * Whether a SecretValue may be empty. An unset variable in CI is, so by default that fails the plan.
   *
   * @default false
   */
  readonly allowEmpty?: boolean;
  /**
   * Whether to try values that would fill more than the Secret in which Helm keeps the release.
   *
   * @default false
   */
  readonly allowLargeValues?: boolean;
  /**
   * A number or text. Change it to upgrade again, such as after a `helm rollback`. Your own changes need none.
   *
   * @default 1
   */
  readonly revision?: number | string;
  /**
   * Upgrades with every apply, which undoes outside changes instead of refusing to plan.
   * The plan is never empty.
   *
   * @default false
   */
  readonly alwaysResend?: boolean;
  /**
   * The helm provider to use.
   *
   * @default - the stack's default helm provider
   */
  readonly provider?: TerraformProvider;
  /**
   * What must be applied before the release, and destroyed after it.
   *
   * @default - no explicit dependencies
   */
  readonly dependsOn?: ITerraformDependable[];
}

/** @internal */
export interface ReleaseContent {
  /** Arguments of helm_release that are stored in state, by the names that the provider's package gives them. */
  readonly stored: Readonly<Record<string, Term | undefined>>;
  /** The prop that holds the values. */
  readonly holder: string;
  /** The list for set_wo, unless there is no secret. */
  readonly settings?: Term;
}

const RELEASE_OPTIONS: Names<ReleaseOptions> = {
  name: true,
  namespace: true,
  createNamespace: true,
  allowEmpty: true,
  allowLargeValues: true,
  revision: true,
  alwaysResend: true,
  provider: true,
  dependsOn: true,
};

interface ReleaseKind {
  readonly names: Readonly<Record<string, true>>;
  fill(delivery: Delivery): ReleaseContent;
}

/**
 * What a subclass adds: the names of its own props, and how they become the release's content.
 *
 * @internal
 */
export function releaseKind<Props>(names: Names<Omit<Props, keyof ReleaseOptions>>, fill: ReleaseKind['fill']): Sealed {
  return Sealed._of({ names, fill });
}

/** A Helm release that is never upgraded without its secrets. It can be named in any `dependsOn`. */
export abstract class ReleaseBase extends Construct implements ITerraformDependable {
  /** The `helm_release`. Only the npm package for CDKTF types it as the provider package's `Release`. */
  readonly resource: Release;

  protected constructor(scope: Construct, id: string, options: ReleaseOptions, kind: Sealed) {
    super(scope, id);
    const { names, fill } = Sealed._open<ReleaseKind>(kind, 'ReleaseBase', 'HelmRelease or SecretManifest');
    const delivery: Delivery = new Delivery(this);
    delivery.props(options, { ...RELEASE_OPTIONS, ...names });
    for (const prop of ['allowEmpty', 'allowLargeValues', 'alwaysResend'] as const) delivery.flag(prop, options[prop]);
    const revision = checkedRevision(this.node.path, options.revision ?? 1);
    const name = delivery.text('name', options.name, RELEASE_NAME);
    const namespace =
      options.namespace === undefined ? undefined : delivery.text('namespace', options.namespace, NAMESPACE);
    const content = fill(delivery);
    const key = ['helm-release', options.provider?.alias, codeOf(this, [namespace ?? 'default', name])];
    const rival = StackSupport.of(this).claim(key, this);
    if (rival) delivery.fail('name', `is also the release of ${rival.node.path}, in the same namespace. Rename one.`);

    const createNamespace = options.createNamespace === undefined ? undefined : data(options.createNamespace);
    // A failed install leaves its name taken, though the provider does not record it: `replace` allows the retry.
    const stored = { name, namespace, createNamespace, replace: true, ...content.stored };
    const given = Object.entries(stored).flatMap(([prop, term]) => (term === undefined ? [] : [[prop, json(term)]]));
    this.resource = createRelease(this, 'Resource', Object.fromEntries(given), {
      provider: options.provider,
      dependsOn: delivery.dependsOn(options.dependsOn),
    });
    ownHcl(this.resource);

    delivery.track(revision, ...(options.alwaysResend ? [EVERY_PLAN] : []));
    const settings = content.settings && delivery.local('settings', content.settings);
    if (!options.allowLargeValues) {
      const fits = delivery.local('fits', fitsInRelease(content.stored.values ?? null, settings ?? null));
      delivery.require(content.holder, fits, tooLarge('allowLargeValues'));
    }
    if (!settings) {
      // Without one, the provider copies all of Helm's values into state: after a rollback, former secrets too.
      // A hash is always below the revision of an attempt, so adding a secret later is a rise.
      this.resource.addOverride('set_wo_revision', json(delivery.revision()));
    } else {
      this.resource.addOverride('set_wo', json(settings));
      this.guard(delivery, [object(stored), delivery.versions(), laterEdits(this.resource)]);
    }
    delivery.enforce([this.resource]);
  }

  /** The address of the `helm_release`, for `dependsOn`. */
  get fqn(): string {
    return this.resource.fqn;
  }

  private guard(delivery: Delivery, inputs: Term): void {
    const record = (id: string, body: Body): Resource => new Resource(this, id, { type: 'terraform_data', body });
    const attempt = record('Revision', attemptBody(inputs, delivery.descriptions())).get();
    this.resource.addOverride('set_wo_revision', argument(stampOf(attempt)));

    const release = ref(`helm_release.${this.resource.friendlyUniqueId}`);
    // CDKTF would ignore a new ID without a word, now that this one has been read.
    this.resource.overrideLogicalId = () =>
      delivery.fail('resource', 'cannot get another logical ID, because its guards refer to it. Use moveFromId.');
    const wording = {
      subject: `${this.node.path}: the release`,
      command: `terraform apply -replace=${codeOf(this, attempt)}`,
    };
    const upgrade = record('Upgrade', upgradeBody(release));
    record('Delivery', sentBody(release, attempt, upgrade.get(), wording));
    record('Receipt', writtenBody(release, delivery.local('keeps_no_manifest', storesNoManifest(release)), wording));
  }
}

const NO_INPUT = ['//', 'set_wo', 'set_wo_revision', 'depends_on', 'lifecycle', 'provider', 'provisioner'];

/** The arguments that setters, overrides and aspects will have changed by the time of synth. */
function laterEdits(release: Release): Expr {
  const current = (): Record<string, unknown> => release.toTerraform().resource.helm_release[release.friendlyUniqueId];
  const initial = structuredClone(current());
  const isEdit = ([name, value]: [string, unknown]): boolean =>
    !NO_INPUT.includes(name) && JSON.stringify(value) !== JSON.stringify(initial[name]);
  return data(Lazy.anyValue({ produce: () => Object.fromEntries(Object.entries(current()).filter(isEdit)) }));
}
