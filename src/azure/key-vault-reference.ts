/** A vault of the stack: an azurerm `KeyVault` or `DataAzurermKeyVault`. */
export interface KeyVaultAttributes {
  /** Its resource ID. */
  readonly id: string;
  /** Its URL, such as `https://kv1.vault.azure.net/`. */
  readonly vaultUri: string;
}

/** What one reference may have of its own. */
export interface KeyVaultReferenceOptions {
  /**
   * The resource ID of the user-assigned identity that reads this secret, or `'System'`.
   * @default - the construct's identity
   */
  readonly identity?: string;
  /**
   * The resource ID of the secret's vault, for `access` and `checkExistence`.
   * @default - that of a vault given as a resource, or else the construct's `vaultId`
   */
  readonly vaultId?: string;
}

/** Options for a reference that is made from a vault and a name. */
export interface KeyVaultSecretOptions extends KeyVaultReferenceOptions {
  /**
   * The version to pin.
   * @default - the app follows the latest version
   */
  readonly version?: string;
}

/**
 * Points at a Key Vault secret that Azure reads for the app. Terraform never sees the value.
 * The construct that is given a reference checks it, so that an error names the place.
 */
export class KeyVaultReference {
  /** From `https://VAULT.vault.azure.net/secrets/NAME`, which follows the latest version, or with `/VERSION` after it. */
  static fromUrl(url: string, options: KeyVaultReferenceOptions = {}): KeyVaultReference {
    return new KeyVaultReference({ url }, options);
  }

  /** From a vault, or its URL, and the name of a secret in it. */
  static fromVault(
    vault: KeyVaultAttributes | string,
    name: string,
    options: KeyVaultSecretOptions = {},
  ): KeyVaultReference {
    const { vaultUri, id } = typeof vault === 'object' && vault ? vault : { vaultUri: vault, id: undefined };
    const { version, ...rest } = options;
    return new KeyVaultReference({ vault: vaultUri, name, version }, { ...rest, vaultId: rest.vaultId ?? id });
  }

  /** @internal */
  readonly _place: { url: string } | { vault: string; name: string; version?: string };
  /** @internal */
  readonly _options: KeyVaultReferenceOptions;

  private constructor(place: KeyVaultReference['_place'], options: KeyVaultReferenceOptions) {
    this._place = place;
    this._options = options;
  }
}
