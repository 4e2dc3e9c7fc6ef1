import { brand } from '../core/brand';
import type { Names } from '../core/validator';
import { NAMESPACE, OBJECT_NAME } from '../kubernetes/rules';
import type { SecretValue } from '../secret-value';
import { NOT_BLANK } from '../stores/store';
import type { Credentials, KeyReference } from './credentials';
import { InfisicalApi } from './infisical-api';
import { WORD } from './rules';

/** Options of `InfisicalAuth.universal`. */
export interface InfisicalUniversalAuth {
  /** The client ID, which is not the identity's ID. */
  readonly clientId: string | SecretValue;
  /** It is written as it is: add `.trimmed()` if its source ends in a newline. */
  readonly clientSecret: SecretValue;
}

/** Names a machine identity. */
export interface InfisicalIdentity {
  /** The identity's ID. */
  readonly identityId: string;
}

/** Options of `InfisicalAuth.kubernetes`. */
export interface InfisicalKubernetesAuth extends InfisicalIdentity {
  /** The ServiceAccount for which the operator requests short-lived tokens. */
  readonly serviceAccount: string;
  /**
   * The namespace of the service account.
   *
   * @default - the namespace of the push
   */
  readonly serviceAccountNamespace?: string;
  /**
   * The audiences of the service account's token.
   *
   * @default - the API server's audience
   */
  readonly audiences?: string[];
}

/** Options of `InfisicalAuth.azure`. */
export interface InfisicalAzureAuth extends InfisicalIdentity {
  /**
   * The resource that the operator asks Azure for a token for.
   *
   * @default 'https://management.azure.com/'
   */
  readonly resource?: string;
}

/** Options of `InfisicalAuth.gcpIam`. */
export interface InfisicalGcpIamAuth extends InfisicalIdentity {
  /** The path of a service account's key in the operator's own container. */
  readonly keyFilePath: string;
}

/** Options of `InfisicalAuth.ldap`. */
export interface InfisicalLdapAuth extends InfisicalIdentity {
  /** The LDAP user. */
  readonly username: string | SecretValue;
  /** It is written as it is: add `.trimmed()` if its source ends in a newline. */
  readonly password: SecretValue;
}

const UNIVERSAL: Names<InfisicalUniversalAuth> = { clientId: true, clientSecret: true };
const IDENTITY: Names<InfisicalIdentity> = { identityId: true };
const KUBERNETES: Names<InfisicalKubernetesAuth> = {
  identityId: true,
  serviceAccount: true,
  serviceAccountNamespace: true,
  audiences: true,
};
const AZURE: Names<InfisicalAzureAuth> = { identityId: true, resource: true };
const GCP_IAM: Names<InfisicalGcpIamAuth> = { identityId: true, keyFilePath: true };
const LDAP: Names<InfisicalLdapAuth> = { identityId: true, username: true, password: true };

export const AUTH_BRAND = brand<InfisicalAuth>('InfisicalAuth');

/** One method's settings in the making. v1alpha1 names the Secret as a whole, and v1beta1 each key. */
class Settings {
  constructor(
    readonly credentials: Credentials,
    readonly namespace: string,
    readonly isAlpha: boolean,
  ) {}

  text(prop: string, value: string, rule = WORD): string {
    this.credentials.delivery.text(`auth.${prop}`, value, rule);
    return value;
  }

  list(prop: string, value?: string[]): string[] | undefined {
    this.credentials.delivery.require(`auth.${prop}`, value === undefined || Array.isArray(value), 'must be a list.');
    return value;
  }

  identity({ identityId }: InfisicalIdentity): object {
    if (this.isAlpha) return { identityId: this.text('identityId', identityId) };
    return this.references(this.credentials.addText('identityId', 'auth.identityId', identityId, WORD));
  }

  /** v1alpha1 looks for these very keys. */
  login(user: [key: string, value: string | SecretValue], secret: [key: string, value: SecretValue]): object {
    const keys = [
      this.credentials.addText(user[0], `auth.${user[0]}`, user[1], NOT_BLANK),
      this.credentials.addSecret(secret[0], `auth.${secret[0]}`, secret[1]),
    ];
    const credentialsRef = { secretName: this.credentials.name, secretNamespace: this.namespace };
    return this.isAlpha ? { credentialsRef } : this.references(...keys);
  }

  private references(...keys: KeyReference[]): object {
    return Object.fromEntries(keys.map((key) => [`${key.key}Ref`, { ...key, namespace: this.namespace }]));
  }
}

/** How the operator signs in to Infisical. A push takes exactly one: given two, the operator may use either. */
export class InfisicalAuth {
  /** A client ID and secret. */
  static universal(options: InfisicalUniversalAuth): InfisicalAuth {
    return new InfisicalAuth('universal', options, UNIVERSAL, (to) =>
      to.login(['clientId', options.clientId], ['clientSecret', options.clientSecret]),
    );
  }

  /** Tokens of a ServiceAccount. It needs no stored credential. */
  static kubernetes(options: InfisicalKubernetesAuth): InfisicalAuth {
    return new InfisicalAuth('kubernetes', options, KUBERNETES, (to) => ({
      ...to.identity(options),
      serviceAccountRef: {
        name: to.text('serviceAccount', options.serviceAccount, OBJECT_NAME),
        namespace: to.text('serviceAccountNamespace', options.serviceAccountNamespace ?? to.namespace, NAMESPACE),
      },
      serviceAccountTokenAudiences: to.list('audiences', options.audiences),
      // Without it, v1alpha1 looks for a token Secret, which Kubernetes no longer makes.
      autoCreateServiceAccountToken: to.isAlpha || undefined,
    }));
  }

  /** The IAM role of the operator's pod. */
  static awsIam(options: InfisicalIdentity): InfisicalAuth {
    return new InfisicalAuth('aws-iam', options, IDENTITY, (to) => to.identity(options));
  }

  /** The managed identity of the operator's pod. */
  static azure(options: InfisicalAzureAuth): InfisicalAuth {
    return new InfisicalAuth('azure', options, AZURE, (to) => ({
      ...to.identity(options),
      resource: options.resource === undefined ? undefined : to.text('resource', options.resource),
    }));
  }

  /** The Google service account of the operator's pod. */
  static gcpIdToken(options: InfisicalIdentity): InfisicalAuth {
    return new InfisicalAuth('gcp-id-token', options, IDENTITY, (to) => to.identity(options));
  }

  /** A Google service account's key, which is mounted in the operator's pod. */
  static gcpIam(options: InfisicalGcpIamAuth): InfisicalAuth {
    return new InfisicalAuth('gcp-iam', options, GCP_IAM, (to) => ({
      ...to.identity(options),
      serviceAccountKeyFilePath: to.text('keyFilePath', options.keyFilePath),
    }));
  }

  /** An LDAP user and password. */
  static ldap(options: InfisicalLdapAuth): InfisicalAuth {
    return new InfisicalAuth('ldap', options, LDAP, (to) => ({
      ...to.identity(options),
      ...to.login(['username', options.username], ['password', options.password]),
    }));
  }

  private constructor(
    private readonly method: string,
    private readonly options: object,
    private readonly names: Readonly<Record<string, true>>,
    private readonly fill: (to: Settings) => object,
  ) {
    AUTH_BRAND.mark(this);
  }

  /**
   * The `authentication` of a v1alpha1 push, or the method's part of an InfisicalAuth's `spec`.
   *
   * @internal
   */
  _spec(api: InfisicalApi, credentials: Credentials, namespace: string): object {
    credentials.delivery.props(this.options, this.names, 'auth');
    const isAlpha = api === InfisicalApi.V1ALPHA1;
    const settings = this.fill(new Settings(credentials, namespace, isAlpha));
    const field = this.method.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    return isAlpha ? { [`${field}Auth`]: settings } : { method: this.method, [field]: settings };
  }
}
