import { SECRET } from './run';
import { type Cases, SYSTEM, URL, app, block, env, plain, reference } from './sources';

const ID = 'azurerm_user_assigned_identity.app.id';
const assigned = (id = ID) => block('identity', 'type = "UserAssigned"', `identity_ids = [${id}]`);
const withUrl = (url: string) => app(SYSTEM, reference(url));
const withIdentity = (...lines: string[]) => app(assigned(), reference(undefined, ID), ...lines);
const grant = (role = 'Key Vault Secrets User') =>
  block(
    'resource "azurerm_role_assignment" "read"',
    `role_definition_name = "${role}"`,
    'principal_id = azurerm_user_assigned_identity.app.principal_id',
  );
const dynamicSecrets = (collection: string) =>
  block(
    'dynamic "secret"',
    `for_each = ${collection}`,
    'iterator = s',
    block('content', 'name = s.key', 'value = s.value'),
  );

const body = (secrets: string) => `{ properties = { configuration = { secrets = ${secrets} } } }`;
const update = (name: string, target: string, ...lines: string[]) =>
  block(
    `resource "azapi_update_resource" "${name}"`,
    'type = "Microsoft.App/containerApps@2025-07-01"',
    `resource_id = ${target}`,
    ...lines,
  );
const REFERENCES = `[{ name = "db", keyVaultUrl = "${URL}", identity = "System" }]`;
const CARRIED = `sensitive_body = ${body('[for s in ephemeral.azapi_resource_action.now.output.value : { name = s.name, value = s.value }]')}`;
const careful = (name: string, target = 'var.app_id', ...lines: string[]) =>
  update(name, target, `body = ${body(REFERENCES)}`, CARRIED, ...lines);
const OWN = 'azurerm_container_app.app.id';

const READ = block('data "azurerm_key_vault_secret" "db"', 'name = "db"');
const MODULE = { 'app/main.tf': `variable "id" {}\n${app(assigned('var.id'), reference(undefined, 'var.id'))}` };
const call = (...lines: string[]) => block('module "app"', 'source = "./app"', `id = ${ID}`, ...lines);

const site = (value: string, ...lines: string[]) =>
  block(
    'resource "azurerm_linux_web_app" "a"',
    'resource_group_name = "g"',
    `app_settings = { A = ${value} }`,
    ...lines,
  );
const setting = (text: string) => site(`"@Microsoft.KeyVault(${text}"`, SYSTEM);
const vault = (...lines: string[]) =>
  block('resource "azurerm_key_vault" "kv"', ...lines) + withUrl('"${azurerm_key_vault.kv.vault_uri}secrets/db"');
const acls = (...lines: string[]) =>
  block('network_acls', 'default_action = "Deny"', 'bypass = "AzureServices"', ...lines);

export const APP_CASES: Cases = {
  'app-plain-reference': {
    fails: {
      'a URL as a setting of App Service': site(`"${URL}"`),
      'a URL as a value': app(plain(`"${URL}"`)),
      "a secret's ID as a value": app(plain('azurerm_key_vault_secret.db.versionless_id')),
      'a built URL': app(plain('"${azurerm_key_vault.kv.vault_uri}secrets/${var.name}"')),
      'a URL built on a variable': app(plain('"${var.key_vault_uri}secrets/db"')),
      'a URL as a variable': app(env('name = "DB_PASSWORD"', `value = "${URL}"`)),
      "App Service's syntax": app(env('name = "DB_SECRET_URI"', 'value = "@Microsoft.KeyVault(SecretUri=${var.uri})"')),
      azapi: block(
        'resource "azapi_resource" "app"',
        'type = "Microsoft.App/jobs@2025-07-01"',
        `body = ${body(`[{ name = "db", value = "${URL}" }]`)}`,
      ),
    },
    passes: {
      "the vault's address": app(env('name = "VAULT"', 'value = azurerm_key_vault.kv.vault_uri')),
      'a URL that the app fetches': app(env('name = "DB_SECRET_URI"', `value = "${URL}"`)),
      'one of several URLs that the app fetches': app(env('name = "SECRET_URL_DB"', `value = "${URL}"`)),
      'a path': app(env('name = "FILE"', 'value = "${var.mount}/secrets/db"')),
      'a plain secret': app(plain('azurerm_key_vault_secret.db.value')),
      'in App Service': block(
        'resource "azurerm_linux_web_app" "a"',
        `app_settings = { A = "@Microsoft.KeyVault(SecretUri=${URL})" }`,
      ),
    },
  },
  'app-malformed-reference': {
    fails: {
      'a setting without its bracket': setting(`SecretUri=${URL}`),
      'a setting that names a key': setting(`SecretUri=${URL.replace('secrets', 'keys')})`),
      'a setting without a name': setting('VaultName=kv1)'),
      'a key': withUrl(`"${URL.replace('secrets', 'keys')}"`),
      'a key in an unknown vault': withUrl('"${var.vault}keys/db"'),
      'no scheme': withUrl('"kv1.vault.azure.net/secrets/${var.name}"'),
      'two slashes': withUrl('"${azurerm_key_vault.kv.vault_uri}/secrets/db"'),
      'a resource ID': withUrl('azurerm_key_vault_secret.db.resource_id'),
      "the vault's ID": withUrl('"${azurerm_key_vault.kv.id}/secrets/${var.name}"'),
      'the vault alone': withUrl('azurerm_key_vault.kv.vault_uri'),
      'the value': withUrl('azurerm_key_vault_secret.db.value'),
      'an underscore': withUrl('"https://${var.vault}.vault.azure.net/secrets/db_${var.name}"'),
      'a value in its place': withUrl(`"${SECRET}"`),
      "App Service's syntax": withUrl(`"@Microsoft.KeyVault(SecretUri=${URL})"`),
    },
    passes: {
      'a version': withUrl(`"${URL}/${'ab'.repeat(16)}"`),
      China: withUrl(`"${URL.replace('.net', '.cn')}"`),
      vault_uri: withUrl('"${azurerm_key_vault.kv.vault_uri}secrets/${var.name}/${var.version}"'),
      'a trimmed vault_uri': withUrl('"${trimsuffix(azurerm_key_vault.kv.vault_uri, "/")}/secrets/db"'),
      'an unknown host': withUrl('"https://${var.host}/secrets/db"'),
      "a certificate's secret": withUrl('azurerm_key_vault_certificate.c.versionless_secret_id'),
      for_each: withUrl('azurerm_key_vault_secret.all["value"].id'),
    },
  },
  'app-no-identity': {
    fails: {
      'App Service without one': site(`"@Microsoft.KeyVault(SecretUri=${URL})"`),
      'App Service with a user-assigned one that it does not name': site(
        `"@Microsoft.KeyVault(SecretUri=${URL})"`,
        assigned(),
      ),
      none: app(SYSTEM, reference(undefined, 'null')),
      'a client ID': app(assigned(), reference(undefined, ID.replace('.id', '.client_id'))),
      SystemAssigned: app(SYSTEM, reference(undefined, '"SystemAssigned"')),
      'System on an app without one': app(assigned(), reference()),
      'another identity': app(assigned(ID.replace('app', 'other')), reference(undefined, ID)),
    },
    passes: {
      assigned: withIdentity(),
      both: app(block('identity', 'type = "SystemAssigned, UserAssigned"'), reference()),
      'unknown identities': app(assigned('var.id'), reference(undefined, ID)),
      'a dynamic identity': app(
        block('dynamic "identity"', 'for_each = var.i[*]', block('content', 'type = identity.value.type')),
        reference(),
      ),
      'an optional default': {
        'main.tf': block('module "m"', 'source = "./m"', `secrets = [{ url = "${URL}" }]`),
        'm/main.tf':
          block('variable "secrets"', 'type = list(object({ url = string, identity = optional(string, "System") }))') +
          app(
            SYSTEM,
            block(
              'dynamic "secret"',
              'for_each = var.secrets',
              block(
                'content',
                'name = "a"',
                'key_vault_secret_id = secret.value.url',
                'identity = try(secret.value.identity, null)',
              ),
            ),
          ),
      },
    },
  },
  'app-dangling-secret': {
    fails: {
      'a password in place of a name': app(block('registry', 'username = "u"', 'password_secret_name = var.pw')),
      'a variable': app(plain('var.pw'), env('name = "DB"', 'secret_name = "database"')),
      'a value in its place': app(env('name = "DB"', `secret_name = "${SECRET}"`)),
      'a registry': app(block('registry', 'password_secret_name = "registry"')),
      'known dynamic secrets': app(dynamicSecrets('{ a = var.a, b = var.b }'), env('name = "C"', 'secret_name = "c"')),
    },
    passes: {
      declared: app(plain('var.pw'), env('name = "DB"', 'secret_name = "db"')),
      'unknown dynamic secrets': app(dynamicSecrets('var.secrets'), env('name = "C"', 'secret_name = "c"')),
      'an empty default':
        block('variable "s"', 'default = {}') + app(dynamicSecrets('var.s'), env('name = "C"', 'secret_name = "c"')),
      'behind a switch':
        block('variable "on"', 'default = false') +
        app(dynamicSecrets('var.on ? { c = 1 } : {}'), env('name = "C"', 'secret_name = "c"')),
      'added elsewhere': app(env('name = "C"', 'secret_name = "c"'), block('lifecycle', 'ignore_changes = [secret]')),
      'added by an override file': {
        'main.tf': app(env('name = "DB"', 'secret_name = "db"')),
        'a_override.tf': app(plain('var.pw')),
      },
    },
  },
  'app-invalid-name': {
    fails: {
      'upper case': app(plain('var.pw', '"DB_PASSWORD"')),
      'a key of a map': app(dynamicSecrets('{ db_password = var.pw }')),
      'a known part': app(plain('var.pw', '"${var.app}_db"')),
      'a variable with a space': app(plain('var.pw'), env('name = "DB PASSWORD"', 'secret_name = "db"')),
    },
    passes: {
      converted: app(plain('var.pw', 'lower(replace("DB_PASSWORD", "_", "-"))')),
      'converted by a pattern': app(plain('var.pw', 'replace("db_password", "/[_.]/", "-")')),
      'a .NET variable': app(plain('var.pw'), env('name = "Db:Password"', 'secret_name = "db"')),
    },
  },
  'app-destructive-update': {
    fails: {
      'the widely copied recipe': update('u', 'var.app_id', `body = jsonencode(${body(REFERENCES)})`),
      'a loop without the others': update(
        'u',
        'var.app_id',
        `body = ${body('[for k, v in var.s : { name = k, value = v }]')}`,
      ),
      'an empty list': update('u', 'var.app_id', `body = ${body('[]')}`, CARRIED),
      sensitive_body_version: careful('u', 'var.app_id', 'sensitive_body_version = { a = "1" }'),
      'two updates of one app': careful('a') + careful('b'),
      'an owner that undoes it': app() + careful('u', OWN),
      'another setting beside a plain secret':
        app(plain('var.pw')) + update('u', OWN, 'body = { properties = { configuration = { ingress = {} } } }'),
    },
    passes: {
      'an empty list on an app without secrets': app() + update('a', OWN, `body = ${body('[]')}`),
      'the others carried along': careful('u'),
      'two apps': careful('a') + careful('b', 'var.other_id'),
      'an owner that ignores it':
        app(block('lifecycle', 'ignore_changes = [secret, template[0].container[0].env]')) + careful('u', OWN),
      'another setting': update('u', 'var.app_id', 'body = { properties = { configuration = { ingress = {} } } }'),
      'another type': update('u', 'var.id', `body = ${body('[]')}`).replace('App/containerApps', 'Web/sites'),
    },
  },
  'app-needless-read': {
    fails: { 'only its ID': READ + withUrl('data.azurerm_key_vault_secret.db.versionless_id') },
    passes: {
      'its value too':
        READ +
        withUrl('data.azurerm_key_vault_secret.db.id') +
        block('output "o"', 'value = data.azurerm_key_vault_secret.db.value'),
      'the whole object':
        READ +
        withUrl('data.azurerm_key_vault_secret.db.id') +
        block('locals', 'all = data.azurerm_key_vault_secret.db'),
    },
  },
  'app-unordered-grant': {
    fails: {
      'a role': grant() + withIdentity(),
      'an access policy':
        block(
          'resource "azurerm_key_vault_access_policy" "p"',
          'object_id = azurerm_user_assigned_identity.app.principal_id',
          'secret_permissions = ["Get"]',
        ) + withIdentity(),
      'an app in a module': { ...MODULE, 'main.tf': grant() + call() },
    },
    passes: {
      depends_on: grant() + withIdentity('depends_on = [azurerm_role_assignment.read]'),
      'depends_on in quotes': grant() + withIdentity('depends_on = ["azurerm_role_assignment.read"]'),
      'through a wait':
        grant() +
        block('resource "time_sleep" "w"', 'depends_on = [azurerm_role_assignment.read]') +
        withIdentity('depends_on = [time_sleep.w]'),
      'through a local':
        grant() + block('locals', 'g = azurerm_role_assignment.read.id') + withIdentity('tags = { g = local.g }'),
      'on the module': { ...MODULE, 'main.tf': grant() + call('depends_on = [azurerm_role_assignment.read]') },
      'another role': grant('AcrPull') + withIdentity(),
      'a grant made elsewhere': withIdentity(),
    },
  },
  'app-invalid-grant': {
    fails: {
      'a misspelt role': grant('Key Vault Secret User'),
      'a resource ID as the principal': grant().replace('app.principal_id', 'app.id'),
    },
    passes: { 'a grant': grant(), 'another role': grant('AcrPull') },
  },
  'app-vault-firewall': {
    fails: { 'no network admitted': vault(acls()), 'no public access': vault('public_network_access_enabled = false') },
    passes: {
      'an open vault': vault(),
      'an admitted subnet': vault(acls('virtual_network_subnet_ids = [var.subnet]')),
      'a private endpoint': vault(acls()) + block('resource "azurerm_private_endpoint" "e"'),
    },
  },
  'app-exposed-setting': {
    fails: {
      'a setting': site('random_password.p.result'),
      'a variable': app(env('name = "DB_PASSWORD"', 'value = var.db_password')),
    },
    passes: { 'a reference by names': setting('VaultName=kv1;SecretName=db)'), 'a host': site('var.db_host') },
  },
};
