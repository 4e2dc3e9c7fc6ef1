import { dependable, Lazy, TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { Checks } from '../core/checks';
import type { Names } from '../core/validator';
import { call, data, get, knownText, op, template, type Expr } from '../terraform/expression';
import { print } from '../terraform/print';
import { Access } from './access';
import { flatEach, joined } from './declarations';
import { SYSTEM } from './identifiers';
import { checkedSecrets, refuseHiddenSystem, selects } from './inputs';
import { APP_TYPES, type App } from './native/app';
import { AzapiApp } from './native/azapi-app';
import { AzurermApp } from './native/azurerm-app';
import type { OwnApp } from './native/own-app';
import { WIRING_PROPS } from './prop-names';
import type { ContainerAppWiring } from './props';
import { References } from './references';
import { NO_SECRETS, NOT_DAPR, SYSTEM_CYCLE } from './rules';
import { StackDeclarations } from './stack-declarations';

/** The app, its references and their uses. */
export interface ContainerAppSecretsProps extends ContainerAppWiring {
  /** An azurerm `ContainerApp` or `ContainerAppJob` of this stack, or an `azapi_resource` of one of those types. */
  readonly app: TerraformResource;
}

const PROPS: Names<ContainerAppSecretsProps> = { app: true, ...WIRING_PROPS };

/** Adds Key Vault references, their identities and their uses to a Container App or job of this stack. */
export class ContainerAppSecrets extends Construct {
  /** The `azurerm_user_assigned_identity` that `newIdentity` asked for. */
  readonly createdIdentity?: TerraformResource;

  /** Adds the references to `props.app`, and declares the grants that they need. */
  constructor(scope: Construct, id: string, props: ContainerAppSecretsProps) {
    super(scope, id);
    const checks: Checks = new Checks(this);
    checks.props(props, PROPS);
    const app = checkedApp(checks, props.app);
    const secrets = checkedSecrets(checks, props, app.secretNames());
    checks.require('secrets', secrets.length > 0 || selects(props), NO_SECRETS);

    const own = app instanceof AzapiApp ? 'azapi' : 'azurerm';
    const providers = { [own]: props.app.provider, ...(props.azurermProvider && { azurerm: props.azurermProvider }) };
    const to = new StackDeclarations(this, providers, props.dependsOn);
    const references = new References(checks, to, props, secrets);
    refuseHiddenSystem(checks, references.givenIdentities);
    if (references.needed.some((identity) => knownText(identity) === SYSTEM)) checks.warn('identity', SYSTEM_CYCLE);
    refuseTakenNames(checks, app, props, references);

    const uses = joined(
      data(Lazy.anyValue({ produce: () => app.usedSecrets() })),
      flatEach('variables', references.selection.env, (variables) => call('values', variables)),
    );
    const ready = new Access(checks, to, props, references).grant({ uses: app.hasRevisions ? uses : undefined });
    const guard = checks.guard(to.resources);
    const needs = [...(props.dependsOn ?? []), ...(guard ? [guard] : [])].map(dependable);
    this.createdIdentity = to.resource('identity');
    app.add(props, references, [...ready.map((address) => print(address)), ...needs]);
  }
}

function checkedApp(checks: Checks, app: TerraformResource): OwnApp {
  const type = TerraformResource.isTerraformResource(app) ? app.terraformResourceType : '';
  if (type.endsWith('dapr_component')) checks.fail('app', NOT_DAPR.message);
  const patch = 'For one that is owned elsewhere, use ContainerAppSecretsPatch.';
  if (type !== 'azapi_resource' && (!APP_TYPES.includes(type) || !('putSecret' in app))) {
    checks.fail('app', `must be an azurerm ContainerApp or ContainerAppJob, or an azapi_resource. ${patch}`);
  }
  checks.require('app', app.cdktfStack === TerraformStack.of(checks.scope), `must be in the same stack. ${patch}`);
  return type === 'azapi_resource' ? new AzapiApp(checks, app) : new AzurermApp(checks, app as App);
}

/** What a selector finds is known only at plan. */
function refuseTakenNames(checks: Checks, app: OwnApp, props: ContainerAppWiring, { selection }: References): void {
  const refuse = (selected: Expr, own: readonly string[]): void => {
    if (own.length === 0) return;
    const taken = call('setintersection', call('keys', selected), own);
    const message = 'selects a secret or variable that the app sets itself. Keep one of the two. Found: ';
    checks.require('envFrom', op(call('length', taken), '==', 0), template(message, call('join', ', ', taken), '.'));
  };
  if (selects(props)) refuse(selection.urls, app.secretNames());
  for (const container of Object.keys(props.envFrom ?? {})) {
    refuse(get(selection.env, container), app.variableNames(container));
  }
}
