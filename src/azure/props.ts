import type { ITerraformDependable, TerraformProvider } from 'cdktf';
import type { KeyVaultReference } from '../stores/key-vault/key-vault-reference';

/** How an identity is allowed to read. */
export enum KeyVaultGrant {
  /** The role Key Vault Secrets User on each referenced secret. */
  SECRET = 'secret',
  /** The role Key Vault Secrets User on the whole vault. */
  VAULT = 'vault',
  /** An access policy with the permission Get on secrets, for a vault that does not use Azure RBAC. */
  ACCESS_POLICY = 'policy',
}

/** Lets the identities read their secrets before the app is written. */
export interface KeyVaultAccess {
  /**
   * What is granted.
   * @default KeyVaultGrant.SECRET
   */
  readonly grant?: KeyVaultGrant;
  /**
   * How long to wait for Azure to honour a new or changed grant.
   * @default 120
   */
  readonly waitSeconds?: number;
  /**
   * Secrets whose identity can read them already. Azure refuses to make the same grant twice.
   * @default - every secret gets its grant
   */
  readonly except?: string[];
  /**
   * Lets one apply drop a secret and change which secrets are in use, although its grant goes first.
   * @default false - `ContainerAppSecrets` refuses that plan for an app
   */
  readonly removeAtOnce?: boolean;
}

/** Picks the enabled secrets of a vault that have this prefix and these tags. No value is read. */
export interface KeyVaultSelector {
  /**
   * The start of their names, in any case. It is left out of the variable's name.
   * @default - any name
   */
  readonly prefix?: string;
  /**
   * Tags that they must all have.
   * @default - any tags
   */
  readonly tags?: Record<string, string>;
  /**
   * Secrets to leave out, by their whole name in the vault.
   * @default - none
   */
  readonly except?: string[];
}

/** A user-assigned identity to create. */
export interface NewIdentity {
  /** Its name in Azure. */
  readonly name: string;
  /** The resource group to create it in. */
  readonly resourceGroupName: string;
  /** Its region. */
  readonly location: string;
  /**
   * Its tags.
   * @default - none
   */
  readonly tags?: Record<string, string>;
}

/** How the app signs in to a private registry. */
export interface RegistryLogin {
  /** The registry's user name. */
  readonly username: string;
  /** The name of the secret that holds the password. */
  readonly passwordSecret: string;
}

/** A volume whose files are secrets. */
export interface ContainerAppVolume {
  /** The path to mount it at, by container or init container. */
  readonly mounts: Record<string, string>;
  /**
   * The secret for each file, by its path in the volume. Only a patch can choose: azurerm has no such setting.
   * @default - the files that the volume has, or for a new one every secret of the app
   */
  readonly files?: Record<string, string>;
}

/** The secrets of a Container App or job, who reads them from Key Vault, and what uses them. */
export interface ContainerAppWiring {
  /**
   * The references, by the name that the secret has on the app.
   * @default - only those that `envFrom` selects
   */
  readonly secrets?: Record<string, KeyVaultReference>;
  /**
   * The resource ID of the user-assigned identity that reads the secrets, or `'System'`.
   * @default - `newIdentity`, or the identity of each reference
   */
  readonly identity?: string;
  /**
   * Creates the identity that reads the secrets, and assigns it to the app.
   * @default - none is created
   */
  readonly newIdentity?: NewIdentity;
  /**
   * The secret for each environment variable, by container or init container: `{ main: { DB_PASSWORD: 'db' } }`.
   * @default - no variable is bound
   */
  readonly env?: Record<string, Record<string, string>>;
  /**
   * Binds each selected secret of the vault `vaultId` to a variable, by container: `{ main: [{ prefix: 'Shop--' }] }`
   * gives `Shop--Db--Password` to `Db__Password`. A later selector wins over an earlier one, and `env` over both.
   * @default - none is selected
   */
  readonly envFrom?: Record<string, KeyVaultSelector[]>;
  /**
   * Pins each reference to the latest version at every plan, and gives the app a new revision when one changes.
   * It reads no value, and needs the azapi provider.
   * @default false - Azure takes up to 30 minutes to notice a new version
   */
  readonly followVersions?: boolean;
  /**
   * Logins to private registries, by the registry's host.
   * @default - none
   */
  readonly registries?: Record<string, RegistryLogin>;
  /**
   * Secret volumes, by name.
   * @default - none
   */
  readonly volumes?: Record<string, ContainerAppVolume>;
  /**
   * The secret for each trigger parameter, by the name of a scale rule that the app has: `{ queue: { connection: 'bus' } }`.
   * @default - none
   */
  readonly scaleRules?: Record<string, Record<string, string>>;
  /**
   * Grants read access and waits for it to act. `{}` takes the defaults.
   * @default - the identities have access already
   */
  readonly access?: KeyVaultAccess;
  /**
   * Fails before the app is written unless each vault lists the referenced secret as enabled. It reads no value.
   * @default false
   */
  readonly checkExistence?: boolean;
  /**
   * The resource ID of the vault, for `access`, `checkExistence`, `envFrom` and `followVersions`.
   * @default - the vault ID of each reference
   */
  readonly vaultId?: string;
  /**
   * The azurerm provider for `newIdentity`, `access`, `checkExistence` and `envFrom`.
   * @default - that of the app, or else the default one
   */
  readonly azurermProvider?: TerraformProvider;
  /**
   * What must be in place before the secrets are written, such as a role assignment of your own.
   * @default - nothing
   */
  readonly dependsOn?: ITerraformDependable[];
}
