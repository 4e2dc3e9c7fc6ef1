import { CLIENT, ok, Reply, Request, TENANT } from './http';

const base64url = (value: unknown) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** The cloud's metadata and a token service that signs in anyone. Every endpoint it names is the stand-in itself. */
export function serveSignIn({ host, path }: Request): Reply | undefined {
  const origin = `https://${host}`;
  if (path === '/metadata/endpoints') {
    return ok({
      name: 'StandIn',
      resourceManager: `${origin}/`,
      microsoftGraphResourceId: `${origin}/`,
      authentication: { loginEndpoint: origin, audiences: [origin], tenant: 'common', identityProvider: 'AAD' },
      suffixes: { keyVaultDns: 'vault.azure.net', storage: 'core.windows.net' },
    });
  }
  if (path.endsWith('/openid-configuration')) {
    return ok({
      issuer: `${origin}/${TENANT}/v2.0`,
      authorization_endpoint: `${origin}/${TENANT}/oauth2/v2.0/authorize`,
      token_endpoint: `${origin}/${TENANT}/oauth2/v2.0/token`,
    });
  }
  if (!path.endsWith('/oauth2/v2.0/token')) return undefined;
  const token = `${base64url({ alg: 'none' })}.${base64url({ oid: CLIENT, tid: TENANT, appid: CLIENT })}.`;
  return ok({ access_token: token, token_type: 'Bearer', expires_in: 3600 });
}
