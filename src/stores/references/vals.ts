import type { SecretSource } from '../../core/source';
import { jsonField } from '../../core/transforms';
import { secretsManagerSource } from '../aws-secrets-manager/source';
import { SECRETS_MANAGER } from '../aws-secrets-manager/store';
import { ssmSource } from '../aws-ssm/source';
import { SSM } from '../aws-ssm/store';
import { gcpSource } from '../gcp-secret-manager/source';
import { GCP } from '../gcp-secret-manager/store';
import { infisicalSource } from '../infisical/source';
import { INFISICAL } from '../infisical/store';
import { keyVaultSource } from '../key-vault/source';
import { KEY_VAULT } from '../key-vault/store';
import { vaultSource } from '../vault/source';
import { VAULT } from '../vault/store';
import { providerFor, versionNumber, versionOrRevision, type ParseOptions } from './reference';

interface Uri {
  readonly path: string;
  readonly query: Readonly<Record<string, string | undefined>>;
  /** The keys after `#/`. */
  readonly fields: readonly string[];
}

interface Backend {
  readonly parameters: readonly string[];
  source(uri: Uri, options: ParseOptions): SecretSource;
}

const KEY_VAULT_DOMAIN = /\.vault\.(azure\.net|azure\.cn|usgovcloudapi\.net)$/;

const BACKENDS: Record<string, Backend> = {
  awssecrets: {
    parameters: ['region', 'version_stage', 'version_id'],
    source({ path, query, fields }, options) {
      const { region, version_stage: versionStage, version_id: versionId } = query;
      const provider = providerFor(SECRETS_MANAGER, options);
      return within(secretsManagerSource(path, { region, versionStage, versionId, provider }), fields);
    },
  },
  awsssm: {
    parameters: ['region', 'version', 'mode'],
    source({ path, query, fields }, options) {
      if ((query.mode ?? 'singleparam') !== 'singleparam') throw new Error('the parameter mode must be singleparam.');
      // Without that mode, vals takes the fragment for the rest of the parameter's name.
      const [below, inside] = query.mode ? [[], fields] : [fields, []];
      const name = [/^(\/|arn:)/.test(path) ? path : `/${path}`, ...below].join('/');
      const version = versionOrRevision(versionNumber(query.version), options);
      return within(ssmSource(name, { ...version, region: query.region, provider: providerFor(SSM, options) }), inside);
    },
  },
  azurekeyvault: {
    parameters: [],
    source({ path, fields }, options) {
      const [host = '', name, version, ...rest] = path.split('/');
      if (name === undefined || rest.length > 0)
        throw new Error('the path must be VAULT/SECRET or VAULT/SECRET/VERSION.');
      const given = {
        name,
        ...versionOrRevision(version || undefined, options),
        provider: providerFor(KEY_VAULT, options),
      };
      return within(keyVaultSource(given, host.replace(KEY_VAULT_DOMAIN, '')), fields);
    },
  },
  gcpsecrets: {
    parameters: ['version'],
    source({ path, query, fields }, options) {
      const [secret = '', project, ...rest] = path.split('/').reverse();
      if (rest.length > 0) throw new Error('the path must be PROJECT/SECRET.');
      return within(
        gcpSource(secret, { project, version: query.version, provider: providerFor(GCP, options) }),
        fields,
      );
    },
  },
  infisical: {
    parameters: ['project_id', 'environment', 'path'],
    source({ path: name, query, fields }, options) {
      const { project_id: projectId, environment, path = '' } = query;
      if (!projectId || !environment) throw new Error('the parameters project_id and environment are required.');
      const folder = `/${path.replace(/^\/|\/$/g, '')}`;
      const provider = providerFor(INFISICAL, options);
      return within(
        infisicalSource({ name, projectId, environment, folder, provider, revision: options.revision }),
        fields,
      );
    },
  },
  vault: {
    parameters: ['namespace', 'version'],
    source({ path, query, fields }, options) {
      const longestFirst = [...(options.vaultMounts ?? [])].sort((a, b) => b.length - a.length);
      const mount = longestFirst.find((each) => path.startsWith(`${each}/`)) ?? (path.split('/')[0] as string);
      const names = path.slice(mount.length + 1).split('/');
      // As in vals: the path may have the engine's `data/` in it, and without a fragment it ends with the field.
      if (names[0] === 'data') names.shift();
      const [field, ...deeper] = fields.length > 0 ? fields : names.splice(-1);
      if (!field || !names[0]) throw new Error('it must name a mount, a path and a field: MOUNT/PATH#/FIELD.');
      const version = versionNumber(query.version);
      const provider = providerFor(VAULT, options);
      return vaultSource(
        { mount, path: names.join('/'), field, version, namespace: query.namespace, provider },
        deeper,
      );
    },
  },
};

function within(source: SecretSource, fields: readonly string[]): SecretSource {
  return fields.length > 0 ? jsonField(source, fields) : source;
}

/** `rest` is what follows `ref+SCHEME://`. It is not parsed as a URL, whose host could not be an ARN. */
export function valsReference(scheme: string, rest: string, options: ParseOptions): SecretSource {
  const backend = Object.hasOwn(BACKENDS, scheme) ? BACKENDS[scheme] : undefined;
  if (!backend) throw new Error(`the backend ${scheme} is not supported. Use ${Object.keys(BACKENDS).join(', ')}.`);
  const [, path = '', query = '', fragment] = /^([^?#]*)(?:\?([^#]*))?(?:#\/?(.*))?$/s.exec(rest) ?? [];
  const fields = fragment === undefined ? [] : decoded(fragment).split('/');
  if (fields.includes('')) throw new Error('the part after # must name a field, such as #/password or #/tls/key.');
  return backend.source({ path: decoded(path), query: parameters(query, backend), fields }, options);
}

/** Messages name a parameter but never its value: some of those that vals takes are credentials. */
function parameters(query: string, { parameters: known }: Backend): Record<string, string> {
  const result: Record<string, string> = {};
  for (const pair of query.split('&').filter(Boolean)) {
    const [, name, value = ''] = /^([\w-]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw new Error('each parameter after ? must be written NAME=VALUE.');
    if (!known.includes(name)) {
      const supported = known.length > 0 ? `Supported: ${known.join(', ')}.` : 'This backend takes none.';
      throw new Error(
        `the parameter ${name} is not supported. ${supported} Addresses and credentials belong in the provider.`,
      );
    }
    if (name in result) throw new Error(`the parameter ${name} is given twice. Keep one.`);
    result[name] = decoded(value);
  }
  return result;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new Error("it has a '%' that starts no escape. Write %25.");
  }
}
