import { ContainerApp } from '@cdktf/provider-azurerm/lib/container-app';
import { ContainerAppJob } from '@cdktf/provider-azurerm/lib/container-app-job';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { AzapiProvider, ContainerAppSecrets, ContainerAppSecretsPatch } from 'cdktf-secrets/azure';
import type { Construct } from 'constructs';
import { toArguments, toProps, type Settings } from '../../azure/settings';
import { ENVIRONMENT_ID, LOCATION } from '../../support/azure';
import type { Workspace } from '../../support/workspace';

export const FORMS = ['json', 'hcl', 'module'] as const;
export type Form = (typeof FORMS)[number];

const PATCH_SOURCE = './modules/container-app-secrets-patch';
const NATIVE_SOURCE = './modules/container-app-secrets';

/** Configures one patch. A module gets its access from the other module, as the docs show. */
export function patch(workspace: Workspace, form: Form, settings: Settings): Workspace {
  const { access, newIdentity, checkExistence, vaultId, ...rest } = settings;
  const usesAzurerm = Boolean(access ?? newIdentity ?? checkExistence);
  if (form !== 'module') {
    return workspace.synth((stack) => {
      new AzapiProvider(stack, 'azapi', {});
      if (usesAzurerm) new AzurermProvider(stack, 'azurerm', { features: [{}] });
      new ContainerAppSecretsPatch(stack, 'patch', toProps(settings));
    }, form);
  }
  const own = { source: PATCH_SOURCE, ...toArguments(rest) };
  if (!usesAzurerm) return workspace.write('main.tf.json', JSON.stringify({ module: { patch: own } }));
  const { secrets, identity } = settings;
  const module = {
    access: {
      source: NATIVE_SOURCE,
      ...toArguments({ secrets, identity, access, newIdentity, checkExistence, vaultId }),
    },
    patch: {
      ...own,
      secrets: '${module.access.urls}',
      secret_identities: '${module.access.identities}',
      grants_per_secret: access !== undefined,
      assign_identity: settings.assignIdentity ?? newIdentity !== undefined,
    },
  };
  return workspace.write('main.tf.json', JSON.stringify({ provider: { azurerm: { features: {} } }, module }));
}

const SIZE = { cpu: 0.25, memory: '0.5Gi' };
const RULE = { name: 'queue', customRuleType: 'azure-servicebus', metadata: { queueName: 'q' } };

/** An app or job named `ours`, with a variable and the plain secrets of its own. */
export function ownApp(stack: Construct, kind: 'app' | 'job', plain: Record<string, string> = {}) {
  const common = {
    name: 'ours',
    resourceGroupName: 'rg',
    containerAppEnvironmentId: ENVIRONMENT_ID,
    secret: Object.entries(plain).map(([name, value]) => ({ name, value })),
  };
  const template = {
    container: [{ name: 'main', image: 'main:1', ...SIZE, env: [{ name: 'MODE', value: 'fast' }] }],
    initContainer: [{ name: 'migrate', image: 'migrate:1', ...SIZE }],
  };
  if (kind === 'app') {
    return new ContainerApp(stack, 'app', {
      ...common,
      revisionMode: 'Single',
      template: { ...template, customScaleRule: [RULE] },
    });
  }
  return new ContainerAppJob(stack, 'job', {
    ...common,
    location: LOCATION,
    replicaTimeoutInSeconds: 60,
    eventTriggerConfig: { scale: [{ rules: [RULE] }] },
    template,
  });
}

/** The same app or job as a module's user writes it, with `after` in its `depends_on`. Volumes need nothing of the module. */
function ownAppHcl(kind: 'app' | 'job', plain: Record<string, string>, { volumes = {}, after = '' }: Settings): string {
  const dynamic = (block: string, forEach: string, ...fields: string[]) =>
    `dynamic "${block}" {\nfor_each = ${forEach}\ncontent {\n${fields.map((field) => `${field} = ${block}.value.${field}\n`).join('')}}\n}`;
  const container = (block: string, name: string, own = '') => {
    const mounts = Object.entries(volumes).flatMap(([volume, { mounts }]: [string, any]) =>
      mounts[name] ? [{ name: volume, path: mounts[name] }] : [],
    );
    return `${block} {
      name = "${name}"
      image = "${name}:1"
      cpu = 0.25
      memory = "0.5Gi"
      ${own}
      ${dynamic('env', `module.${kind}.env["${name}"]`, 'name', 'secret_name')}
      ${dynamic('volume_mounts', JSON.stringify(mounts), 'name', 'path')}
    }`;
  };
  const rule = `{
    name = "queue"
    custom_rule_type = "azure-servicebus"
    metadata = { queueName = "q" }
    ${dynamic('authentication', `lookup(module.${kind}.scale_rules, "queue", [])`, 'secret_name', 'trigger_parameter')}
  }`;
  const secretVolumes = Object.keys(volumes).map((name) => ({ name, storage_type: 'Secret' }));
  const job = `location = "${LOCATION}"\nreplica_timeout_in_seconds = 60\nevent_trigger_config {\nscale {\nrules ${rule}\n}\n}`;
  return `resource "azurerm_container_app${kind === 'job' ? '_job' : ''}" "${kind}" {
    depends_on = [${after}]
    name = "ours"
    resource_group_name = "rg"
    container_app_environment_id = "${ENVIRONMENT_ID}"
    ${kind === 'job' ? job : 'revision_mode = "Single"'}
    identity {
      type = module.${kind}.identity_type
      identity_ids = module.${kind}.identity_ids
    }
    ${dynamic('secret', JSON.stringify(Object.entries(plain).map(([name, value]) => ({ name, value }))), 'name', 'value')}
    ${dynamic('secret', `module.${kind}.secrets`, 'name', 'key_vault_secret_id', 'identity')}
    ${dynamic('registry', `module.${kind}.registries`, 'server', 'username', 'password_secret_name')}
    template {
      ${container('container', 'main', 'env {\nname = "MODE"\nvalue = "fast"\n}')}
      ${container('init_container', 'migrate')}
      ${dynamic('volume', JSON.stringify(secretVolumes), 'name', 'storage_type')}
      ${kind === 'app' ? `custom_scale_rule ${rule}` : ''}
    }
  }\n`;
}

/** Configures an app, a job or both, each with its own references. */
export function native(
  workspace: Workspace,
  form: Form,
  wirings: { app?: Settings; job?: Settings },
  plain: Record<string, string> = {},
): Workspace {
  const kinds = Object.entries(wirings) as ['app' | 'job', Settings][];
  if (form !== 'module') {
    return workspace.synth((stack) => {
      new AzurermProvider(stack, 'azurerm', { features: [{}] });
      for (const [kind, settings] of kinds) {
        new ContainerAppSecrets(stack, `${kind}-secrets`, { app: ownApp(stack, kind, plain), ...toProps(settings) });
      }
    }, form);
  }
  const names = { containers: ['main', 'migrate'], other_secrets: Object.keys(plain) };
  const module = Object.fromEntries(
    kinds.map(([kind, settings]) => [
      kind,
      { source: NATIVE_SOURCE, ...names, ...toArguments({ ...settings, volumes: undefined, after: undefined }) },
    ]),
  );
  workspace.write('main.tf.json', JSON.stringify({ provider: { azurerm: { features: {} } }, module }));
  return workspace.write('apps.tf', kinds.map(([kind, settings]) => ownAppHcl(kind, plain, settings)).join(''));
}
