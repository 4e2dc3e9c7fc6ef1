import { grantsOf } from '../azure/grants';
import { attributeOf } from '../azure/vault-url';
import type { Rule } from './report';

const NOT_A_PRINCIPAL =
  /^azurerm_(user_assigned_identity\.(id|client_id)|(container_app(_job)?|\w+_(web|function)_app)\.id)$/;

export const appInvalidGrant: Rule = {
  severity: 'warning',
  summary: 'A grant on secrets names no role, or no principal.',
  check(unit, report) {
    for (const { resource, principal, isCertain, meant } of grantsOf(unit)) {
      if (meant)
        report
          .on(resource)
          .flag(resource.body.get('role_definition_name'), `no built-in role has this name. Write "${meant}".`);
      const given = attributeOf(principal.value) ?? '';
      if (isCertain && NOT_A_PRINCIPAL.test(given)) {
        report
          .on(resource)
          .flag(principal, `the holder is given as ${given}, which is no principal. Use the identity's principal_id.`);
      }
    }
  },
};
