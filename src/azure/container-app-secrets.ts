import { Aspects, dependable, TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { Checks } from '../core/checks';
import { knownText } from '../terraform/expression';
import { print } from '../terraform/print';
import { StackSupport } from '../terraform/stack-support';
import { Access } from './access';
import { SYSTEM } from './identifiers';
import { checkedSecrets, refuseHiddenSystem } from './inputs';
import { APP_TYPES, type App } from './native/app';
import { Merge } from './native/merge';
import { checkReferences, secretNamesOf, warnOfUrlsAsValues } from './native/references';
import type { ContainerAppWiring } from './props';
import { NO_SECRETS, NOT_DAPR, SYSTEM_CYCLE } from './rules';
import { StackDeclarations } from './stack-declarations';

const APP_CHECKS = 'AppChecks';

/** The app, its references and their uses. */
export interface ContainerAppSecretsProps extends ContainerAppWiring {
  /** An azurerm `ContainerApp` or `ContainerAppJob` of this stack. */
  readonly app: TerraformResource;
}

/** Adds Key Vault references, their identities and their uses to the blocks of an azurerm Container App or job. */
export class ContainerAppSecrets extends Construct {
  /** The `azurerm_user_assigned_identity` that `newIdentity` asked for. */
  readonly createdIdentity?: TerraformResource;

  constructor(scope: Construct, id: string, props: ContainerAppSecretsProps) {
    super(scope, id);
    const checks: Checks = new Checks(this);
    const app = checkedApp(checks, props);
    const secrets = checkedSecrets(checks, props, secretNamesOf(app));
    checks.require('secrets', secrets.length > 0, NO_SECRETS);
    checkWhatAzurermLacks(checks, props);
    warnOfUrlsAsValues(checks, app);
    refuseHiddenSystem(checks, secrets);
    const usesSystem = secrets.some(({ identity }) => identity && knownText(identity) === SYSTEM);
    if (usesSystem) checks.warn('identity', SYSTEM_CYCLE);

    const to = new StackDeclarations(this, { azurerm: props.azurermProvider ?? app.provider }, props.dependsOn);
    const access = new Access(checks, to, props, secrets);
    const waits = access.grant().map((address) => print(address));
    const guard = checks.guard(to.resources);
    const needs = [...waits, ...[...(props.dependsOn ?? []), ...(guard ? [guard] : [])].map(dependable)];
    this.createdIdentity = to.resource('identity');
    const merge = new Merge(checks, app, props, access);
    keepMerged(this, app, () => {
      merge.run();
      app.dependsOn = [...new Set([...(app.dependsOn ?? []), ...needs])];
    });
  }
}

function checkedApp(checks: Checks, { app }: ContainerAppSecretsProps): App {
  const type = TerraformResource.isTerraformResource(app) ? app.terraformResourceType : '';
  if (type.endsWith('dapr_component')) checks.fail('app', NOT_DAPR.message);
  const patch = 'For one that is owned elsewhere, use ContainerAppSecretsPatch.';
  if (!APP_TYPES.includes(type) || !('putSecret' in app)) {
    checks.fail('app', `must be an azurerm ContainerApp or ContainerAppJob. ${patch}`);
  }
  checks.require('app', app.cdktfStack === TerraformStack.of(checks.scope), `must be in the same stack. ${patch}`);
  const ignored = app.lifecycle?.ignoreChanges;
  if (ignored === 'all' || ignored?.includes('secret')) {
    checks.warn('app', "ignores changes to 'secret', so later changes to these secrets will not reach Azure.");
  }
  return app as App;
}

function checkWhatAzurermLacks(checks: Checks, { volumes = {} }: ContainerAppSecretsProps): void {
  for (const [name, { files = {} }] of Object.entries(volumes)) {
    const message = 'cannot be set through azurerm, which mounts every secret. Leave it out, or use a patch.';
    checks.require(`volumes['${name}'].files`, Object.keys(files).length === 0, message);
  }
}

/** Merges now, and again at synth: a later `putSecret`, `putTemplate` or `dependsOn` on the app would drop what was added. */
function keepMerged(scope: Construct, app: App, merge: () => void): void {
  merge();
  const merges = StackSupport.of(app).once(['container app', app.node.path], () => {
    Aspects.of(app).add({
      visit() {
        for (const each of merges) each();
        if (scope.node.tryFindChild(APP_CHECKS)) return;
        const checks = new Checks(scope);
        checkReferences(checks, app);
        checks.guard([app], APP_CHECKS);
      },
    });
    return [] as (() => void)[];
  });
  merges.push(merge);
}
