import { brand } from '../core/brand';
import { checkedKubernetesDestination, type KubernetesDestinationOptions } from '../kubernetes/destination';
import type { AwsDestinationOptions } from '../stores/aws';
import {
  checkedSecretsManagerDestination,
  type AwsSecretsManagerDestinationOptions,
} from '../stores/aws-secrets-manager/destination';
import { checkedSsmDestination } from '../stores/aws-ssm/destination';
import type { Destination, Folder } from '../stores/destination';
import { checkedGcpDestination } from '../stores/gcp-secret-manager/destination';
import type { GcpOptions } from '../stores/gcp-secret-manager/store';
import { checkedInfisicalDestination, type InfisicalDestinationOptions } from '../stores/infisical/destination';
import { checkedKeyVaultDestination, type KeyVaultDestinationOptions } from '../stores/key-vault/destination';
import { checkedVaultDestination, type VaultDestinationOptions } from '../stores/vault/destination';

export const DESTINATION = brand<SecretDestination>('SecretDestination');

/** Where a `GeneratedSecret` or a `PushSecret` writes. The whole entry belongs to that one construct. */
export class SecretDestination {
  /** A secret in Vault's KV engine, version 2. */
  static vault(options: VaultDestinationOptions): SecretDestination {
    return new SecretDestination(checkedVaultDestination(options));
  }

  /** A secret in AWS Secrets Manager. */
  static awsSecretsManager(name: string, options?: AwsSecretsManagerDestinationOptions): SecretDestination {
    return new SecretDestination(checkedSecretsManagerDestination(name, options));
  }

  /** A SecureString parameter in AWS Systems Manager. */
  static awsSsm(name: string, options?: AwsDestinationOptions): SecretDestination {
    return new SecretDestination(checkedSsmDestination(name, options));
  }

  /** A secret in Azure Key Vault. */
  static keyVault(options: KeyVaultDestinationOptions): SecretDestination {
    return new SecretDestination(checkedKeyVaultDestination(options));
  }

  /** A secret in Google Secret Manager, replicated automatically. */
  static gcpSecretManager(secretId: string, options?: GcpOptions): SecretDestination {
    return new SecretDestination(checkedGcpDestination(secretId, options));
  }

  /** A secret in Infisical, or a folder of them. */
  static infisical(options: InfisicalDestinationOptions): SecretDestination {
    return new SecretDestination(checkedInfisicalDestination(options));
  }

  /** An Opaque Kubernetes Secret. Terraform cannot read it back: only pods and operators can use the value. */
  static kubernetes(options: KubernetesDestinationOptions): SecretDestination {
    return new SecretDestination(checkedKubernetesDestination(options));
  }

  /** @internal */
  readonly _target: Destination | Folder;

  private constructor(target: Destination | Folder) {
    this._target = target;
    DESTINATION.mark(this);
  }
}
