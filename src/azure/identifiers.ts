import { rewrite, cleanId } from '../stores/key-vault/identifiers';
import type { Expr, Term } from '../terraform/expression';

export const SYSTEM = 'System';

export function cleanIdentity(identity: Term): Expr {
  return rewrite(cleanId(identity, 'Microsoft.ManagedIdentity/userAssignedIdentities'), '^system$', SYSTEM);
}
