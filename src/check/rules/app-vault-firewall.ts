import { referencedBlocks } from '../azure/references';
import type { Resource } from '../model/resource';
import { referencesIn } from '../model/text';
import { type Reference, isEmpty } from '../model/value';
import type { Rule } from './report';

/** Neither Container Apps nor App Service is among the trusted services that `bypass` lets in. */
function admitsNoNetwork({ body, declaration }: Resource): boolean {
  const isWritten = (text: string, ...path: string[]): boolean =>
    body.blocks(...path).some((field) => field.text === text && !field.value.marks.assumed);
  if (isWritten('false', 'public_network_access_enabled')) return true;
  const rules = ['ip_rules', 'virtual_network_subnet_ids'].flatMap((name) => body.blocks('network_acls', name));
  return (
    isWritten('Deny', 'network_acls', 'default_action') &&
    rules.every(({ value }) => isEmpty(value)) &&
    !declaration?.ignoresChanges('network_acls')
  );
}

export const appVaultFirewall: Rule = {
  severity: 'warning',
  summary: "A vault's firewall keeps out the app that refers to it.",
  check(unit, report) {
    const references = referencedBlocks(unit);
    // A private endpoint is a way in, and a module or another configuration may make it for an app in a network.
    if (references.length === 0 || unit.resources('azurerm_private_endpoint').length > 0) return;
    const hasNetwork = ({ body }: Resource): boolean =>
      ['infrastructure_subnet_id', 'virtual_network_subnet_id'].some((name) => !body.get(name).absent);
    const isInNetwork = unit.resources('azurerm_container_app_environment').some(hasNetwork);
    const closed = new Set(
      unit
        .resources('azurerm_key_vault')
        .filter(admitsNoNetwork)
        .map(({ declaration }) => declaration?.address),
    );
    if (closed.size === 0) return;
    const secrets = unit.resources('azurerm_key_vault_secret', 'data.azurerm_key_vault_secret');
    const vaults = new Map(
      secrets.map(({ declaration, body }) => [declaration?.address, referencesIn(body.get('key_vault_id').value)[0]]),
    );
    const vaultOf = (target: Reference): string => (vaults.get(target.address) ?? target).address;

    for (const { resource, target } of references) {
      const vault = vaultOf(target);
      if (!closed.has(vault)) continue;
      const own = report.on(resource);
      if (isInNetwork || hasNetwork(resource))
        own.unchecked(resource.body, `whether a private endpoint leads to ${vault} is not known.`);
      else
        own.flag(
          resource.body,
          `the firewall of ${vault} admits no network, and the app is no trusted service, so its references fail. Put the app in a network, and give the vault a private endpoint there.`,
        );
    }
  },
};
