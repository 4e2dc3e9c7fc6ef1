import { TerraformResource, TerraformStack, Token, type TerraformProvider } from 'cdktf';
import { Construct } from 'constructs';
import { Checks } from '../core/checks';
import type { Names } from '../core/validator';
import { codeOf } from '../terraform/argument';
import { call, data, expr, knownText, op, type Expr } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { Access } from './access';
import { requireAzapi } from './azapi-version';
import { isEmpty } from './declarations';
import { checkedSecrets, isNotAmong, refuseHiddenSystem } from './inputs';
import { APP_TYPES } from './native/app';
import { declareDestroyStop } from './patch/destroy-stop';
import { declarePatchGuards } from './patch/guards';
import { declareInput, type PatchSettings } from './patch/input';
import { AZAPI_MINIMUM_FOR_STEPS, hasSteps, PatchRecipe, UPDATE } from './patch/recipe';
import { declareTarget, DEFAULT_API_VERSION } from './patch/target';
import { WIRING_PROPS } from './prop-names';
import { KeyVaultGrant, type ContainerAppWiring } from './props';
import { References } from './references';
import { API_VERSION, APP_ID, AZAPI_MINIMUM, NO_SECRETS, NOT_DAPR, SET_AND_REMOVED } from './rules';
import { withSelected } from './selection';
import { StackDeclarations } from './stack-declarations';

/** The app to patch, its references and their uses, and what to take off it. */
export interface ContainerAppSecretsPatchProps extends ContainerAppWiring {
  /** The resource ID of the Container App or job. */
  readonly appId: string;
  /**
   * Secrets that the app has already, for variables and other uses to name. The plan checks that they are there.
   * @default - none
   */
  readonly otherSecrets?: string[];
  /**
   * Secrets to take off the app. Dropping an entry from `secrets` removes nothing.
   * @default - none
   */
  readonly remove?: string[];
  /**
   * Environment variables to take off the app, by container or init container.
   * @default - none
   */
  readonly removeEnv?: Record<string, string[]>;
  /**
   * Adds the user-assigned identities that read the secrets to the app, instead of refusing one that it lacks.
   * @default - only with `newIdentity`
   */
  readonly assignIdentity?: boolean;
  /**
   * Takes the secrets, their uses and an identity that the patch assigns off the app. Grants and a new identity stay
   * until the construct is deleted.
   * @default false
   */
  readonly detach?: boolean;
  /**
   * Fails a destroy, and the deletion of this construct, unless an apply with `detach` came first.
   * @default - only with `access` or `newIdentity`, without which the app cannot read its references
   */
  readonly stopDestroy?: boolean;
  /**
   * The API version that the app is read and written with. Settings that it does not know are lost.
   * @default - 2025-07-01, and the plan refuses an app with settings that only preview versions know
   */
  readonly apiVersion?: string;
  /**
   * The azapi provider.
   * @default - the default one
   */
  readonly provider?: TerraformProvider;
}

const PROPS: Names<ContainerAppSecretsPatchProps> = {
  appId: true,
  ...WIRING_PROPS,
  otherSecrets: true,
  remove: true,
  removeEnv: true,
  assignIdentity: true,
  detach: true,
  stopDestroy: true,
  apiVersion: true,
  provider: true,
};

/** Adds Key Vault references to a Container App or job that something else owns, and keeps all else that it has. */
export class ContainerAppSecretsPatch extends Construct {
  /** The `azapi_update_resource`, which is written last. Depend on it. */
  readonly resource: TerraformResource;
  /** The `azurerm_user_assigned_identity` that `newIdentity` asked for. */
  readonly createdIdentity?: TerraformResource;

  /** Declares the patch of the app, and the grants that it needs. */
  constructor(scope: Construct, id: string, props: ContainerAppSecretsPatchProps) {
    super(scope, id);
    const checks: Checks = new Checks(this);
    checks.props(props, PROPS);
    const appId = checks.text('appId', props.appId, NOT_DAPR, APP_ID);
    const secrets = checkedSecrets(checks, props, [props.otherSecrets ?? []].flat());
    checkRemovals(checks, props);
    checkOwnership(checks, appId);
    const apiVersion = checks.text('apiVersion', props.apiVersion ?? DEFAULT_API_VERSION, API_VERSION);

    const to = new StackDeclarations(this, { azapi: props.provider, azurerm: props.azurermProvider }, props.dependsOn);
    const references = new References(checks, to, props, secrets);
    if (props.access) refuseHiddenSystem(checks, references.givenIdentities);
    const app = declareTarget(to, to.local('app_id', appId), apiVersion);
    const input = declareInput(to, settingsOf(checks, to, props, references), app);
    const stops = checks.flag('stopDestroy', props.stopDestroy ?? !!(props.access ?? props.newIdentity));
    const guards = declarePatchGuards(to, input, app);
    const ready = new Access(checks, to, props, references).grant({ system: app.has('system') });
    const update = new PatchRecipe(to, input, app, guards.isRecent, [...guards.address, ...ready]).declare();
    // An armed stop fails when it is taken away, so stopDestroy: false keeps it and disarms it.
    const hasStop = props.stopDestroy !== undefined || (stops && guards.isRecent);
    declareDestroyStop(to, app, hasStop, stops && !input.detach, [update]);
    checks.guard(to.resources);

    if (hasSteps(input)) requireAzapi(this, AZAPI_MINIMUM_FOR_STEPS, 'to remove or to assign an identity');
    else requireAzapi(this, AZAPI_MINIMUM, 'because older versions drop new secrets without a word');
    this.resource = to.resource(UPDATE) as TerraformResource;
    this.createdIdentity = to.resource('identity');
  }
}

function settingsOf(
  checks: Checks,
  to: StackDeclarations,
  props: ContainerAppSecretsPatchProps,
  references: References,
): PatchSettings {
  const named = (name: string, value: object): Expr => to.local(name, data(value));
  const registries = Object.entries(props.registries ?? {}).map(([server, { username, passwordSecret }]) => [
    server,
    { username, password_secret: passwordSecret },
  ]);
  const volumes = Object.entries(props.volumes ?? {}).map(([name, { mounts, files = {} }]) => [
    name,
    { mounts, files },
  ]);
  return {
    urls: references.appUrls,
    identities: references.identities,
    createdIds: expr(references.createdIds),
    versions: references.versions,
    assignIdentity:
      checks.flag('assignIdentity', props.assignIdentity ?? !!props.newIdentity) && !isEmpty(references.urls),
    grantsPerSecret: !!props.access && (props.access.grant ?? KeyVaultGrant.SECRET) === KeyVaultGrant.SECRET,
    detach: checks.flag('detach', props.detach),
    usesDefaultApiVersion: props.apiVersion === undefined,
    env: to.local('all_env', withSelected(named('env', props.env ?? {}), references.selection.env)),
    registries: named('registries', Object.fromEntries(registries)),
    volumes: named('volumes', Object.fromEntries(volumes)),
    scaleRules: named('rules', props.scaleRules ?? {}),
    otherSecrets: expr(props.otherSecrets ?? []),
    // As literals, these decide at synth which steps exist.
    remove: expr(props.remove ?? []),
    removeEnv: data(props.removeEnv ?? {}),
  };
}

function checkRemovals(
  checks: Checks,
  {
    secrets = {},
    env = {},
    envFrom = {},
    otherSecrets = [],
    remove = [],
    removeEnv = {},
  }: ContainerAppSecretsPatchProps,
): void {
  const names = Object.keys(secrets);
  checks.require(
    'secrets',
    [names, otherSecrets, remove, Object.keys({ ...removeEnv, ...envFrom })].flat().length > 0,
    NO_SECRETS,
  );
  remove.forEach((name, position) => checks.require(`remove[${position}]`, isNotAmong(name, names), SET_AND_REMOVED));
  for (const [container, variables] of Object.entries(removeEnv)) {
    const bound = Object.keys(env[container] ?? {});
    for (const name of variables) checks.require(`removeEnv['${container}']`, isNotAmong(name, bound), SET_AND_REMOVED);
  }
}

/** Two writers of one app undo each other, even when they take turns. */
function checkOwnership(checks: Checks, appId: Expr): void {
  const { scope } = checks;
  const code = codeOf(scope, appId).toLowerCase();
  const patched = StackSupport.of(scope).once(['patched apps'], () => new Map<string, [Construct, Expr]>());
  for (const [otherCode, [other, otherId]] of patched) {
    const bothKnown = knownText(appId) !== undefined && knownText(otherId) !== undefined;
    const differs = otherCode !== code && (bothKnown || op(call('lower', appId), '!=', call('lower', otherId)));
    const message = `is already patched by ${other.node.path}, and two patches lose secrets. Merge them into one.`;
    checks.require('appId', differs, message);
  }
  patched.set(code, [scope, appId]);

  const owner = TerraformStack.of(scope)
    .node.findAll()
    .filter(TerraformResource.isTerraformResource)
    .find((resource) => APP_TYPES.includes(resource.terraformResourceType) && isApp(resource, code));
  if (!owner) return;
  checks.warn(
    'appId',
    `is ${owner.node.path}, an azurerm resource of this stack. Use ContainerAppSecrets for it. With a patch, its next ` +
      "apply undoes the change unless its ignoreChanges has 'secret' and each patched container's env.",
  );
}

function isApp(
  resource: TerraformResource & { nameInput?: string; resourceGroupNameInput?: string },
  code: string,
): boolean {
  const { nameInput: name = '', resourceGroupNameInput: group = '', terraformResourceType: type } = resource;
  if (code.startsWith(`${type}.${resource.friendlyUniqueId.toLowerCase()}.`)) return true;
  const kind = type.endsWith('job') ? 'jobs' : 'containerapps';
  return (
    !Token.isUnresolved(name + group) &&
    code.endsWith(`/${group}/providers/microsoft.app/${kind}/${name}"`.toLowerCase())
  );
}
