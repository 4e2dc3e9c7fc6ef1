import { brand } from '../core/brand';
import type { Checks } from '../core/checks';
import { sourceOf } from '../core/source';
import { Registry } from '../kubernetes/registry';
import { OBJECT_NAME } from '../kubernetes/rules';
import { call, get, knownText, object, type Expr } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import { manifestText, type Credentials } from './credentials';
import { ACR_SERVER, ECR_SERVER, GOOGLE_SERVER, WORD } from './rules';
import {
  ACCESS_KEY_OPTIONS,
  ACR_OPTIONS,
  ECR_OPTIONS,
  GOOGLE_OPTIONS,
  SERVICE_PRINCIPAL_OPTIONS,
  WORKLOAD_IDENTITY_OPTIONS,
  type AcrRegistryOptions,
  type EcrRegistryOptions,
  type GoogleTokenRegistryOptions,
} from './token-registry-options';

/** @internal */
export interface TokenGenerator {
  readonly kind: string;
  readonly spec: object;
  readonly server: Expr;
  /** How long the cloud's token lasts. */
  readonly lifetimeMinutes: number;
}

export const REGISTRY_BRAND = brand<TokenRegistry>('TokenRegistry');

const AZURE_CLOUDS: Record<string, string> = { io: 'PublicCloud', cn: 'ChinaCloud', us: 'USGovernmentCloud' };

/** A registry whose tokens expire, and how the External Secrets Operator gets one. */
export class TokenRegistry {
  /** Amazon ECR, whose tokens last 12 hours. */
  static ecr(options: EcrRegistryOptions): TokenRegistry {
    return new TokenRegistry((checks, credentials) => {
      checks.props(options, ECR_OPTIONS, 'registry');
      const { server, serviceAccount, accessKey, role } = options;
      if (accessKey) checks.props(accessKey, ACCESS_KEY_OPTIONS, 'registry.accessKey');
      const host = checks.text('registry.server', server, ECR_SERVER);
      oneAtMost(checks, { serviceAccount, accessKey });
      const secretRef = accessKey && {
        accessKeyIDSecretRef: credentials.addText('accessKeyId', 'registry.accessKey.id', accessKey.id, WORD),
        secretAccessKeySecretRef: credentials.addSecret(
          'secretAccessKey',
          'registry.accessKey.secret',
          accessKey.secret,
        ),
      };
      const jwt = serviceAccount === undefined ? undefined : account(checks, 'serviceAccount', serviceAccount);
      const spec = {
        region: captured(ECR_SERVER, host),
        role: role === undefined ? undefined : word(checks, 'role', role),
        auth: (secretRef ?? jwt) && { secretRef, jwt },
      };
      return { kind: 'ECRAuthorizationToken', spec, server: host, lifetimeMinutes: 12 * 60 };
    });
  }

  /** Azure Container Registry, whose tokens last 3 hours. */
  static acr(options: AcrRegistryOptions): TokenRegistry {
    return new TokenRegistry((checks, credentials) => {
      checks.props(options, ACR_OPTIONS, 'registry');
      const server = checks.text('registry.server', options.server, ACR_SERVER);
      const suffix = captured(ACR_SERVER, server);
      const spec = {
        registry: options.server,
        tenantId: word(checks, 'tenantId', options.tenantId),
        environmentType: AZURE_CLOUDS[suffix] ?? manifestText(call('lookup', object(AZURE_CLOUDS), suffix, '')),
        auth: azureAuth(checks, credentials, options),
      };
      return { kind: 'ACRAccessToken', spec, server, lifetimeMinutes: 3 * 60 };
    });
  }

  /** Artifact Registry or gcr.io, whose tokens last an hour. */
  static google(options: GoogleTokenRegistryOptions): TokenRegistry {
    return new TokenRegistry((checks, credentials) => {
      checks.props(options, GOOGLE_OPTIONS, 'registry');
      const { server, projectId, workloadIdentity, key } = options;
      if (workloadIdentity) checks.props(workloadIdentity, WORKLOAD_IDENTITY_OPTIONS, 'registry.workloadIdentity');
      const host = checks.text('registry.server', server, GOOGLE_SERVER);
      oneAtMost(checks, { workloadIdentity, key });
      // A token from the node's metadata server may have only minutes left, so the operator's identity is no option.
      checks.require('registry', (workloadIdentity ?? key) !== undefined, 'needs workloadIdentity or key.');
      const json = key && sourceOf(key) ? Registry.google({ server, key }).password : key;
      const auth = {
        secretRef: json && { secretAccessKeySecretRef: credentials.addSecret('key.json', 'registry.key', json) },
        workloadIdentity: workloadIdentity && {
          ...account(checks, 'workloadIdentity.serviceAccount', workloadIdentity.serviceAccount),
          clusterName: word(checks, 'workloadIdentity.clusterName', workloadIdentity.clusterName),
          clusterLocation: word(checks, 'workloadIdentity.clusterLocation', workloadIdentity.clusterLocation),
        },
      };
      const spec = { projectID: word(checks, 'projectId', projectId), auth };
      return { kind: 'GCRAccessToken', spec, server: host, lifetimeMinutes: 60 };
    });
  }

  private constructor(private readonly describe: (checks: Checks, credentials: Credentials) => TokenGenerator) {
    REGISTRY_BRAND.mark(this);
  }

  /** @internal */
  _generator(credentials: Credentials): TokenGenerator {
    return this.describe(credentials.delivery, credentials);
  }
}

function azureAuth(checks: Checks, credentials: Credentials, options: AcrRegistryOptions): object {
  const { serviceAccount, servicePrincipal, managedIdentity } = options;
  oneAtMost(checks, { serviceAccount, servicePrincipal, managedIdentity });
  if (servicePrincipal) {
    const prop = 'registry.servicePrincipal';
    checks.props(servicePrincipal, SERVICE_PRINCIPAL_OPTIONS, prop);
    const secretRef = {
      clientId: credentials.addText('clientId', `${prop}.clientId`, servicePrincipal.clientId, WORD),
      clientSecret: credentials.addSecret('clientSecret', `${prop}.clientSecret`, servicePrincipal.clientSecret),
    };
    return { servicePrincipal: { secretRef } };
  }
  if (String(managedIdentity).toLowerCase() === 'system') return { managedIdentity: {} };
  if (managedIdentity !== undefined)
    return { managedIdentity: { identityId: word(checks, 'managedIdentity', managedIdentity) } };
  return { workloadIdentity: serviceAccount === undefined ? {} : account(checks, 'serviceAccount', serviceAccount) };
}

function oneAtMost(checks: Checks, methods: Record<string, unknown>): void {
  const given = Object.keys(methods).filter((name) => methods[name] !== undefined);
  checks.require(
    'registry',
    given.length <= 1,
    `has ${given.join(' and ')}, and the operator would ignore all but one. Keep one.`,
  );
}

function word(checks: Checks, prop: string, value: string): string {
  checks.text(`registry.${prop}`, value, WORD);
  return value;
}

function account(checks: Checks, prop: string, name: string): object {
  checks.text(`registry.${prop}`, name, OBJECT_NAME);
  return { serviceAccountRef: { name } };
}

/** The one group of a rule that `text` is checked against. */
function captured({ pattern }: Rule, text: Expr): string {
  const known = knownText(text);
  if (known !== undefined) return pattern.exec(known)?.[1] as string;
  return manifestText(call('try', get(call('regex', pattern.source, text), 0), ''));
}
