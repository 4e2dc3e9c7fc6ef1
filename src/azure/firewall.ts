import { Aspects, TerraformResource, TerraformStack } from 'cdktf';
import type { Checks } from '../core/checks';
import { codeOf } from '../terraform/argument';
import type { Term } from '../terraform/expression';

interface Vault extends TerraformResource {
  readonly nameInput?: string;
  readonly networkAclsInput?: { readonly defaultAction?: string };
  readonly publicNetworkAccessEnabledInput?: unknown;
}

/** Azure reports a firewall as it does a missing role. `mentions` are the URLs and vault IDs that the construct has. */
export function warnOfFirewalls(checks: Checks, mentions: readonly Term[]): void {
  const { scope } = checks;
  const warned = new Set<Vault>();
  Aspects.of(scope).add({
    visit(node) {
      if (node !== scope) return;
      for (const vault of closedVaults(TerraformStack.of(scope))) {
        const name = vault.nameInput?.toLowerCase();
        const signs = [
          `azurerm_key_vault.${vault.friendlyUniqueId.toLowerCase()}.`,
          `//${name}.vault.`,
          `/vaults/${name}"`,
        ];
        const code = codeOf(scope, mentions).toLowerCase();
        if (warned.has(vault) || !signs.some((sign) => code.includes(sign))) continue;
        warned.add(vault);
        checks.warn(
          'secrets',
          `are in ${vault.node.path}, whose firewall denies by default. Allow the subnet or the outbound addresses of ` +
            "the app's environment, or give the vault a private endpoint. The bypass for Azure services is not enough.",
        );
      }
    },
  });
}

function closedVaults(stack: TerraformStack): Vault[] {
  const resources: Vault[] = stack.node.findAll().filter(TerraformResource.isTerraformResource);
  return resources.filter(
    (vault) =>
      vault.terraformResourceType === 'azurerm_key_vault' &&
      (vault.networkAclsInput?.defaultAction === 'Deny' || vault.publicNetworkAccessEnabledInput === false),
  );
}
