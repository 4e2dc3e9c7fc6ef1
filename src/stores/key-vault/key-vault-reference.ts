import { brand } from '../../core/brand';
import { Call } from '../../core/options';
import type { Names, Validator } from '../../core/validator';
import { token } from '../../terraform/argument';
import { expr, knownText, template, type Expr } from '../../terraform/expression';
import { cleanUrl } from './identifiers';
import { SECRET_URL } from './rules';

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
   * The resource ID of the secret's vault, for `access`, `checkExistence` and `followVersions`.
   * @default - that of a vault given as a resource, or else the construct's `vaultId`
   */
  readonly vaultId?: string;
  /**
   * Gives the app a new revision whenever the URL or its version changes.
   * @default false - a running revision keeps the value that it started with
   */
  readonly rollOut?: boolean;
}

/** Options for a reference that is made from a vault and a name. */
export interface KeyVaultSecretOptions extends KeyVaultReferenceOptions {
  /**
   * The version to pin.
   * @default - the app follows the latest version
   */
  readonly version?: string;
}

/** The version is apart from the rest, so that a grant stays known at plan while the version is not. */
export type ReferencePlace = { readonly version?: string } & (
  { readonly url: string; readonly name?: string } | { readonly vault: string; readonly name: string }
);

const OPTIONS: Names<KeyVaultSecretOptions> = { identity: true, vaultId: true, rollOut: true, version: true };

export const REFERENCE = brand<KeyVaultReference>('KeyVaultReference');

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

  /**
   * The version that a writer of this stack has written. `url` has no version.
   *
   * @internal
   */
  static _written({ vaultId, ...place }: Record<'vaultId' | 'name' | 'url' | 'version', string>): KeyVaultReference {
    return new KeyVaultReference(place, { vaultId, rollOut: true });
  }

  /** @internal */
  readonly _place: ReferencePlace;
  /** @internal */
  readonly _options: KeyVaultReferenceOptions;

  private constructor(place: ReferencePlace, options: KeyVaultReferenceOptions) {
    this._place = place;
    this._options = options;
    REFERENCE.mark(this);
  }

  /** The reference as the value of an App Service or Functions setting: `@Microsoft.KeyVault(SecretUri=URL)`. */
  toAppSetting(): string {
    const checks = new Call('KeyVaultReference.toAppSetting');
    if (this._options.identity !== undefined) {
      checks.fail('identity', "cannot be part of a setting. Give it to the site's keyVaultReferenceIdentityId.");
    }
    const { url, pinnedUrl = url } = this._urls(checks, 'reference');
    const setting = template('@Microsoft.KeyVault(SecretUri=', pinnedUrl, ')');
    return knownText(setting) ?? token(setting);
  }

  /**
   * Checks the reference as the prop `place`. Gives its clean URL, and where a version was given apart, both together.
   *
   * @internal
   */
  _urls(checks: Validator, place: string): { url: Expr; pinnedUrl?: Expr } {
    const { _place: at, _options: options } = this;
    if ((options as KeyVaultSecretOptions).version !== undefined) {
      checks.fail(`${place}.version`, 'is not an option of fromUrl. Put the version in the URL.');
    }
    checks.props(options, OPTIONS, place);
    if ('url' in at) {
      // Only a writer gives a version beside a URL, and both are as Key Vault gave them.
      if (at.version !== undefined) return { url: expr(at.url), pinnedUrl: template(at.url, '/', at.version) };
      return { url: cleanUrl(checks.text(place, at.url, ...SECRET_URL)) };
    }
    const url = template(checks.text(`${place}.vault`, at.vault), '/secrets/', checks.text(`${place}.name`, at.name));
    const version = at.version === undefined ? undefined : checks.text(`${place}.version`, at.version);
    if (at.version === '') checks.fail(`${place}.version`, 'is empty. Leave it out to follow the latest.');
    const whole = version ? template(url, '/', version) : url;
    for (const rule of SECRET_URL) checks.rule(place, whole, rule);
    return { url: cleanUrl(url), pinnedUrl: version && cleanUrl(whole) };
  }
}
