import { inspect } from 'node:util';
import type { Construct } from 'constructs';
import { customSource, type ISecretSource } from './core/custom-source';
import { lineOf, printable } from './core/description';
import { ephemeralToken } from './core/ephemeral-token';
import {
  DOTENV_FORMAT,
  encoded,
  JSON_FORMAT,
  PROPERTIES_FORMAT,
  quoted,
  YAML_FORMAT,
  type EncodeOptions,
} from './core/encoders';
import { fileSource, textSource, tokenSource, variableSource } from './core/local-sources';
import type { RevisionOptions } from './core/revision';
import { attachSource, sourceOf, type SecretSource } from './core/source';
import { base64Decoded, base64Encoded, concatenated, jsonField, trimmed, urlEncoded } from './core/transforms';
import type { SecretFields } from './secret-fields';
import { secretsManagerSource, type AwsSecretsManagerOptions } from './stores/aws-secrets-manager/source';
import {
  ssmSource,
  type AwsSsmFollowedOptions,
  type AwsSsmLatestOptions,
  type AwsSsmPinnedOptions,
} from './stores/aws-ssm/source';
import { gcpSource, type GcpSecretManagerOptions } from './stores/gcp-secret-manager/source';
import { infisicalSource, type InfisicalOptions } from './stores/infisical/source';
import {
  keyVaultSource,
  type KeyVaultFollowedOptions,
  type KeyVaultLatestOptions,
  type KeyVaultPinnedOptions,
} from './stores/key-vault/source';
import { NO_REFERENCE, parsedSource } from './stores/references/parse';
import type { ParseOptions } from './stores/references/reference';
import { sopsSource, type SopsOptions } from './stores/sops/source';
import { vaultSource, type VaultOptions } from './stores/vault/source';

/** Options of `SecretValue.fromToken`. */
export interface FromTokenOptions {
  /**
   * A whole number of 1 or more, or text. Change it to deliver the value again. An ephemeral token needs it.
   *
   * @default - every change is delivered, noticed by a digest that is marked sensitive
   */
  readonly revision?: number | string;
}

const MISUSE =
  'A SecretValue is not text: Terraform reads it when it applies. Pass it to a prop that takes a SecretValue, ' +
  'and join it with other text by SecretValue.concat(...). For an argument of another resource, use ' +
  'WriteOnlyArgument. For the settings of a provider or an ephemeral block, use asEphemeral(stack).';

/** A secret that Terraform reads when it applies and writes without storing it. Synth never sees the value. */
export class SecretValue {
  /** Declares an ephemeral variable. Set it as `TF_VAR_<name>` for both plan and apply. */
  static variable(name: string, options: RevisionOptions): SecretValue {
    return new SecretValue(variableSource(name, options?.revision));
  }

  /** A file on the machine that runs Terraform. A relative path starts at the folder where the app runs. */
  static file(path: string, options: RevisionOptions): SecretValue {
    return new SecretValue(fileSource(path, options?.revision));
  }

  /** A value that Terraform already has, such as an attribute of a resource. */
  static fromToken(token: string, options?: FromTokenOptions): SecretValue {
    return new SecretValue(tokenSource(token, options?.revision));
  }

  /** Text that is written to the synth output, and so to saved plans. For tests and for what is no secret. */
  static unsafePlainText(text: string): SecretValue {
    return new SecretValue(textSource('SecretValue.unsafePlainText: text', text));
  }

  /** A field of a secret in Vault's KV engine. In version 2, a rotation lands with the next apply. */
  static vault(options: VaultOptions): SecretValue {
    return new SecretValue(vaultSource(options));
  }

  /** A secret in AWS Secrets Manager, by name or ARN. A rotation lands with the next apply. */
  static awsSecretsManager(secretId: string, options?: AwsSecretsManagerOptions): SecretValue {
    return new SecretValue(secretsManagerSource(secretId, options));
  }

  /** A parameter in AWS Systems Manager, by name or ARN. A SecureString's rotation lands with the next apply. */
  static awsSsm(
    name: string,
    options?: AwsSsmPinnedOptions | AwsSsmLatestOptions | AwsSsmFollowedOptions,
  ): SecretValue {
    return new SecretValue(ssmSource(name, options));
  }

  /** A secret in Azure Key Vault. It needs `followVersions`, a pinned `version` or a `revision`. */
  static keyVault(options: KeyVaultPinnedOptions | KeyVaultLatestOptions | KeyVaultFollowedOptions): SecretValue {
    return new SecretValue(keyVaultSource(options));
  }

  /** A secret in Google Secret Manager. A rotation lands with the next apply. */
  static gcpSecretManager(secretId: string, options?: GcpSecretManagerOptions): SecretValue {
    return new SecretValue(gcpSource(secretId, options));
  }

  /** A secret in Infisical. A rotation lands with the next apply. */
  static infisical(options: InfisicalOptions): SecretValue {
    return new SecretValue(infisicalSource(options));
  }

  /** A file that SOPS encrypted, or one of its fields. A change to the file lands with the next apply. */
  static sops(path: string, options?: SopsOptions): SecretValue {
    return new SecretValue(sopsSource(path, options));
  }

  /** Text with one or more references in the syntax of vals (`ref+vault://...`) or CloudFormation (`{{resolve:...}}`). */
  static parse(text: string, options?: ParseOptions): SecretValue {
    return new SecretValue(parsedSource(text, options));
  }

  /** A secret from a source of your own. */
  static fromSource(source: ISecretSource): SecretValue {
    return new SecretValue(customSource(source));
  }

  /** Joins secrets and plain text. A secret that turns out empty fails the plan. */
  static concat(...parts: (string | SecretValue)[]): SecretValue {
    const sources = parts.map((part, position) => {
      return sourceOf(part) ?? textSource(`SecretValue.concat: part ${position + 1}`, part as string);
    });
    return new SecretValue(concatenated(sources, new Set(parts.flatMap((part) => sourceOf(part) ?? []))));
  }

  /** A JSON document of `data`, which has SecretValues, SecretFields and tokens at any depth. */
  static json(data: unknown, options?: EncodeOptions): SecretValue {
    return new SecretValue(encoded(JSON_FORMAT, data, NO_REFERENCE, options));
  }

  /** A YAML document of `data`, which has SecretValues, SecretFields and tokens at any depth. */
  static yaml(data: unknown, options?: EncodeOptions): SecretValue {
    return new SecretValue(encoded(YAML_FORMAT, data, NO_REFERENCE, options));
  }

  /** A .env file of SecretFields, or of a map of SecretValues, text, numbers and booleans. */
  static dotenv(data: Record<string, unknown> | SecretFields, options?: EncodeOptions): SecretValue {
    return new SecretValue(encoded(DOTENV_FORMAT, data, NO_REFERENCE, options));
  }

  /** A Java .properties file of SecretFields or of a tree, whose names are written as `a.b[0]`. */
  static properties(data: Record<string, unknown> | SecretFields, options?: EncodeOptions): SecretValue {
    return new SecretValue(encoded(PROPERTIES_FORMAT, data, NO_REFERENCE, options));
  }

  /** @internal */
  static _of(source: SecretSource): SecretValue {
    return new SecretValue(source);
  }

  /** Where the value lives, such as `Vault secret/db#password`. It never holds the value. */
  readonly description: string;

  private constructor(source: SecretSource) {
    attachSource(this, source);
    this.description = printable(lineOf(source.describe()));
  }

  /** A field of a JSON document, with one argument for each level. It must hold text, a number or a boolean. */
  jsonField(...path: string[]): SecretValue {
    return new SecretValue(jsonField(this.source(), path));
  }

  /** Without white space at either end, such as a file's last newline, and without a byte order mark. */
  trimmed(): SecretValue {
    return new SecretValue(trimmed(this.source()));
  }

  /** Decoded from base64, which may be wrapped in lines. Only a `KubernetesSecret` takes bytes that are not text. */
  base64Decoded(): SecretValue {
    return new SecretValue(base64Decoded(this.source()));
  }

  /** Encoded as base64, in one line. A file may hold any bytes. */
  base64Encoded(): SecretValue {
    return new SecretValue(base64Encoded(this.source()));
  }

  /** In double quotes and escaped, as one string of JSON or YAML, for `concat`. An empty secret fails the plan. */
  quoted(): SecretValue {
    return new SecretValue(quoted(this.source()));
  }

  /** Percent-encoded, for any part of a URL. */
  urlEncoded(): SecretValue {
    return new SecretValue(urlEncoded(this.source()));
  }

  /**
   * A token for the settings of a provider or an ephemeral block in the stack of `scope`. Terraform refuses it wherever
   * it would be stored, and the plan fails if the secret is missing or empty.
   */
  asEphemeral(scope: Construct): string {
    return ephemeralToken(scope, this);
  }

  /** Always throws. */
  toString(): string {
    throw new Error(MISUSE);
  }

  /** Always throws. */
  toJSON(): string {
    throw new Error(MISUSE);
  }

  /** CDKTF calls this on a prop of any other resource, which it would otherwise render as an empty object. */
  private resolve(): never {
    throw new Error(MISUSE);
  }

  private source(): SecretSource {
    return sourceOf(this) as SecretSource;
  }
}

Object.defineProperty(SecretValue.prototype, inspect.custom, {
  value(this: SecretValue): string {
    return `SecretValue(${this.description})`;
  },
});
