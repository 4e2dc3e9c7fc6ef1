import type { Catalog } from './catalog';
import { providerOf } from './schema';
import { upgradeTo } from './versions';

/** The version of a provider that is known to have a form. */
export interface Requirement {
  readonly provider: string;
  readonly since: string;
  /** Set when the configuration's version constraints admit no such version. */
  readonly upgrade?: 'minor' | 'major';
  /** Set when `required_version` admits no Terraform with write-only arguments. */
  readonly terraform?: string;
}

/** How a place can stop storing its secret. */
export type WayOut =
  /** `type` is set when the argument belongs to another type of resource. */
  | {
      readonly kind: 'write-only';
      readonly argument: string;
      readonly version?: string;
      readonly type?: string;
      readonly needs: Requirement;
    }
  | { readonly kind: 'ephemeral'; readonly type: string; readonly needs: Requirement }
  | { readonly kind: 'reference'; readonly how: string }
  | { readonly kind: 'none'; readonly why: string };

/** Gives all of a configuration's constraints on a provider, joined by commas. */
export type Constraints = (provider: string) => string;

const IN_SECRET = 'a kubernetes_secret_v1 with data_wo';

/** Places that can name a secret in place of holding it. Each pattern is matched against `TYPE PATH`. */
const REFERENCES: readonly (readonly [RegExp, string])[] = [
  [
    /^azurerm_container_app(_job)? (secret|template)/,
    'a secret block with key_vault_secret_id and identity, named in secret_name',
  ],
  [
    /^azurerm_\w*(web_app|function_app|app_service|logic_app_standard)\w* (app_settings|connection_string)/,
    'the value "@Microsoft.KeyVault(SecretUri=URL)"',
  ],
  [/^azurerm_application_gateway ssl_certificate/, 'key_vault_secret_id'],
  [/^azurerm_api_management_named_value /, 'a value_from_key_vault block'],
  [/^aws_ecs_task_definition container_definitions/, 'an entry of "secrets" with "valueFrom"'],
  [/^aws_codebuild_project environment/, 'a variable of the type SECRETS_MANAGER'],
  [/^aws_apprunner_service .*runtime_environment_variables/, 'runtime_environment_secrets'],
  [/^google_cloud_run_(v2_)?(service|job) .*\.env/, 'secret_key_ref'],
  [/^google_cloudfunctions2?_function .*environment_variables/, 'secret_environment_variables'],
  [/^kubernetes_\w+ .*container\.env/, `value_from.secret_key_ref, to ${IN_SECRET}`],
  [/^kubernetes_config_map\w* /, `mount ${IN_SECRET} in its place`],
  [/^(kubernetes|kubectl)_manifest /, `name ${IN_SECRET}, or use SecretManifest`],
  [
    /^helm_release repository_password/,
    "leave it out, and log in through the provider's registries with an ephemeral value (OCI registries only)",
  ],
  [/^terraform_data store/, 'keep it in a secret store, and read it with an ephemeral block'],
  [/^output /, 'output the name under which a store keeps the secret'],
];

/** Places whose write-only form has another name, or another type, than the schema can tell. */
const TWINS: readonly (readonly [place: RegExp, plain: string, type?: string])[] = [
  [/^helm_release (set|set_sensitive|set_list|values|metadata)\b/, 'set'],
  [/^vault_generic_secret data/, 'data_json', 'vault_kv_secret_v2'],
  [/^kubernetes_secret_v1_data data/, 'data', 'kubernetes_secret_v1'],
  [/^azapi_(resource|update_resource|resource_action|data_plane_resource) body/, 'sensitive_body'],
];

const WRITE_ONLY_SINCE = '1.11.0';

function requirement(type: string, since: string, constraints: Constraints): Requirement {
  const provider = providerOf(type);
  const upgrade = since === '' ? undefined : upgradeTo(since, constraints(provider));
  const isHeldBack = upgradeTo(WRITE_ONLY_SINCE, constraints('terraform')) !== undefined;
  return { provider, since, ...(upgrade && { upgrade }), ...(isHeldBack && { terraform: WRITE_ONLY_SINCE }) };
}

const NO_SCHEMA = 'the catalog lacks this provider, so give its schema with --schema';

/** The way out for a secret that a block is given in the argument at `path`. */
export function argumentWayOut(catalog: Catalog, type: string, path: string, constraints: Constraints): WayOut {
  const place = `${type} ${path}`;
  const [, plain = path, other] = TWINS.find(([pattern]) => pattern.test(place)) ?? [];
  const twin = catalog.writeOnly(other ?? type, plain);
  if (twin) {
    const { argument, version, since } = twin;
    return { kind: 'write-only', argument, version, type: other, needs: requirement(type, since, constraints) };
  }
  const how = REFERENCES.find(([pattern]) => pattern.test(place))?.[1];
  if (how) return { kind: 'reference', how };

  const isKnown = catalog.block(type) !== undefined || type === 'terraform_data';
  return { kind: 'none', why: isKnown ? 'the argument has no write-only form' : NO_SCHEMA };
}

/** The way out for a secret that a block makes or reads. */
export function blockWayOut(catalog: Catalog, type: string, constraints: Constraints): WayOut {
  if (type === 'variable') return { kind: 'ephemeral', type, needs: { provider: 'terraform', since: '1.10.0' } };
  const form = catalog.ephemeralForm(type);
  if (form) return { kind: 'ephemeral', type: form.type, needs: requirement(type, form.since, constraints) };
  if (catalog.block(`ephemeral.${type}`)?.since !== undefined)
    return { kind: 'none', why: 'its ephemeral form makes a new credential at each run, and manages none' };
  return { kind: 'none', why: catalog.block(type) ? 'the block has no ephemeral form' : NO_SCHEMA };
}

function describeNeed({ provider, since, upgrade, terraform }: Requirement): string {
  const step = upgrade === 'major' ? ': a major upgrade' : upgrade ? ': raise its version constraint' : '';
  const needs = [
    since && `${provider} ${since} or later${step}`,
    terraform && `Terraform ${terraform} or later: raise required_version`,
  ].filter(Boolean);
  return needs.length > 0 ? ` (${needs.join('; ')})` : '';
}

export function describeWayOut(way: WayOut): string {
  switch (way.kind) {
    case 'write-only': {
      const names = way.version ? `${way.argument} and ${way.version}` : way.argument;
      const mount = way.type === 'vault_kv_secret_v2' ? ', on a mount of version 2' : '';
      return `Use ${way.type ? `${way.type} with ` : ''}${names}${describeNeed(way.needs)}${mount}.`;
    }
    case 'ephemeral': {
      if (way.type === 'variable') return `Declare it with ephemeral = true${describeNeed(way.needs)}.`;
      const isNewEachRun = /^(random|tls)_|random_password$/.test(way.type);
      const more = isNewEachRun ? ' It is new at each run: write it to a store, and read it from there.' : '';
      return `Use ephemeral "${way.type}"${describeNeed(way.needs)}.${more}`;
    }
    case 'reference':
      return `Use a reference: ${way.how}.`;
    case 'none':
      return `No way out today: ${way.why}.`;
  }
}
