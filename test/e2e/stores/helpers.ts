import { join } from 'node:path';
import { LocalBackend, Testing, type TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { PushSecret, SecretDestination } from 'cdktf-secrets/stores';
import { Workspace } from '../../support/workspace';

/** Delivers `values` to the Vault secret `secret/<path>`, where a test can look at them. */
export function deliver(stack: TerraformStack, path: string, values: Record<string, string | SecretValue>) {
  return new PushSecret(stack, path.replaceAll('/', '-'), {
    destination: SecretDestination.vault({ mount: 'secret', path }),
    values,
  });
}

export function apply(workspace: Workspace, ...args: string[]) {
  return workspace.succeed('apply', '-auto-approve', ...args);
}

/** A call of a generated module, for a `.tf.json` file. */
export function moduleCall(source: string, variables: object) {
  return { source: `./modules/${source}`, ...variables };
}

/** Writes the value of each named generated-secret module to the Vault secret `secret/<path>`. */
export function moduleConsumer(path: string, modules: string[]) {
  const fields = modules.map((name) => `${name} = module.${name}.value`).join(', ');
  const revision = modules.map((name) => `module.${name}.revision`).join(' + ');
  const secret = { mount: 'secret', name: path, data_json_wo: `\${jsonencode({ ${fields} })}` };
  return { vault_kv_secret_v2: { consumer: { ...secret, data_json_wo_version: `\${${revision}}` } } };
}

export const UUID = /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;
export const PASSWORD = /^[A-Za-z0-9]{32}$/;

/** The start of a private key's body, which no public key has and no encoding escapes. */
export const keyMarker = (key: string) => key.split('\n')[1]!.slice(0, 20);

/** Gives each stack of an app a workspace, where other stacks find its state. */
export function workspacesFor(stacks: TerraformStack[], env?: Record<string, string>): Workspace[] {
  const workspaces = stacks.map((stack) => {
    const workspace = new Workspace({ env });
    new LocalBackend(stack, { path: join(workspace.dir, 'terraform.tfstate') });
    return workspace;
  });
  for (const stack of stacks) stack.prepareStack();
  return stacks.map((stack, position) => workspaces[position]!.write('cdk.tf.json', Testing.synth(stack, true)));
}
