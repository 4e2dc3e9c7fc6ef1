import { secretsManager } from './aws-secrets-manager';
import { ssm } from './aws-ssm';
import type { StoreDefinition } from './definition';
import { gcp } from './gcp-secret-manager';
import { infisical } from './infisical';
import { keyVault } from './key-vault';
import { sops } from './sops';
import { vault } from './vault';

export const STORES: readonly StoreDefinition[] = [secretsManager, ssm, keyVault, gcp, infisical, sops, vault];
