import { SECRET } from './run';
import { type Cases, SENSITIVE, app, block, plain, reference, release, SYSTEM } from './sources';

const secret = (...lines: string[]) => block('resource "kubernetes_secret_v1" "s"', ...lines);
const SET_WO = 'set_wo = [{ name = "a", value = var.pw }]';
const masked = (name: string) => release(`set_sensitive = [{ name = "${name}", value = var.pw }]`);
const set = (name: string, value: string) => release(`set = [{ name = "${name}", value = ${value} }]`);
const values = (text: string) => release(`values = [${text}]`);
const object = (manifest: string) => block('resource "kubernetes_manifest" "m"', `manifest = ${manifest}`);
const SETTINGS = block('variable "db"', 'sensitive = true');

export const DELIVERY_CASES: Cases = {
  'write-only-no-revision': {
    fails: {
      data_wo: secret('data_wo = { a = var.pw }'),
      'a revision of 0': secret('data_wo = { a = var.pw }', 'data_wo_revision = 0'),
      "the other argument's revision": secret('binary_data_wo = { a = var.pw }', 'data_wo_revision = 1'),
      set_wo: release(SET_WO),
    },
    passes: {
      'a revision': secret('data_wo = { a = var.pw }', 'data_wo_revision = 1'),
      'an unknown revision': release(SET_WO, 'set_wo_revision = var.revision'),
      'nothing to send': release('set_wo = []'),
    },
  },
  'helm-hashed-revision': {
    fails: {
      sha256: release(SET_WO, 'set_wo_revision = parseint(substr(sha256(var.version), 0, 8), 16) + 1'),
      'through a local':
        block('locals', 'h = filemd5("values.yaml")') +
        release(SET_WO, 'set_wo_revision = parseint(local.h, 16) % 1000'),
    },
    passes: {
      'a hash for a Secret': secret(
        'data_wo = { a = var.pw }',
        'data_wo_revision = parseint(substr(sha256(var.v), 0, 8), 16)',
      ),
      'a timestamp that a hash renews':
        block('resource "terraform_data" "r"', 'triggers_replace = sha256(var.v)') +
        release(SET_WO, 'set_wo_revision = tonumber(terraform_data.r.output)'),
    },
  },
  'helm-constant-revision': {
    fails: {
      'values that a variable changes': release(
        SET_WO,
        'set_wo_revision = 1',
        'values = [yamlencode({ tag = var.tag })]',
      ),
      'a chart without a version': release(SET_WO, 'set_wo_revision = 1', 'chart = "a"'),
    },
    passes: {
      'all written out': release(SET_WO, 'set_wo_revision = 1', 'chart = "a"', 'version = "1.0.0"'),
      'a revision that is given': release(SET_WO, 'set_wo_revision = var.revision', 'chart = "a"'),
    },
  },
  'helm-expiring-token': {
    fails: { ECR: release('repository_password = data.aws_ecrpublic_authorization_token.t.password') },
    passes: { 'a lasting password': release('repository_password = var.pw') },
  },
  'helm-unmasked-name': {
    fails: {
      'an escaped dot': masked('grafana\\\\.ini.password'),
      'an index': masked('users[${var.i}].password'),
      'a block': release(block('set_sensitive', 'name = "env[0].value"', 'value = var.pw')),
    },
    passes: { 'a plain name': masked('auth.password'), 'in set': set('hosts[0]', '"a"') },
  },
  'helm-exposed-secret': {
    fails: {
      'a sensitive variable in set': SENSITIVE + set('a', 'var.pw'),
      'a generated password in values': values('yamlencode({ a = { b = random_password.p.result } })'),
      "a store's field": set('a', 'jsondecode(data.aws_secretsmanager_secret_version.s.secret_string)["db"]'),
      'a template': { 'main.tf': SENSITIVE + values('templatefile("v.yaml", { p = var.pw })'), 'v.yaml': 'a: ${p}\n' },
      'a key and a variable that agree': set('auth.adminPassword', 'var.admin_password'),
      'written out in a file': { 'main.tf': values('file("v.yaml")'), 'v.yaml': `auth:\n  password: ${SECRET}\n` },
      'a file that exists': {
        'main.tf': values('fileexists("v.yaml") ? file("v.yaml") : ""'),
        'v.yaml': `password: ${SECRET}\n`,
      },
      'a list of variables': values('"env:\\n- name: DB_PASSWORD\\n  value: ${var.db_password}"'),
      'a parameter that is named as one': set('auth.password', 'data.aws_ssm_parameter.db_password.value'),
      'a literal with the word key in it': set('config.apiKey', '"vpnkey-INVENTED-0000aaaa1111bbbb"'),
      "an application's key": block('variable "app_key"') + set('monitor.appKey', 'var.app_key'),
      'a webhook': block('variable "webhookurl"') + set('chat.webhookurl', 'var.webhookurl'),
      'a poor password': values('"auth:\\n  rootPassword: secret"'),
      'an encoded variable': set('apiKey', 'base64encode(var.api_key)'),
      'a secret named for its database': set('a', 'data.azurerm_key_vault_secret.database.value'),
      'the password beside a stored setting': set('a', 'data.vault_kv_secret_v2.db_host.data["password"]'),
      'the password of a sensitive object': SETTINGS + set('a', 'var.db.password'),
      "a module's output": {
        'main.tf': block('module "m"', 'source = "./m"') + set('a', 'module.m.o'),
        'm/main.tf': block('output "o"', 'value = tls_private_key.k.private_key_pem'),
      },
    },
    passes: {
      'a checksum': SENSITIVE + set('podAnnotations.checksum', 'sha256(var.pw)'),
      'a switch': SENSITIVE + set('auth.enabled', 'var.pw != "" ? "yes" : "no"'),
      'a dashboard hidden from the diff': values('yamlencode({ json = sensitive(file("${var.d}.json")) })'),
      nonsensitive: SENSITIVE + set('a', 'nonsensitive(var.pw)'),
      "a Secret's name": set('existingSecret', 'kubernetes_secret.s.metadata[0].name'),
      "a key's name": values('yamlencode({ secretKeys = { adminPassword = "admin-pw" }, db = { password = "" } })'),
      'a setting that a store keeps': set('clientId', 'data.azurerm_key_vault_secret.client_id.value'),
      "Vault's injector": values('yamlencode({ "vault.hashicorp.com/agent-inject-file-api-key" = "dd" })'),
      'a key of a named Secret': values('yamlencode({ passwordSecret = { name = "pg", password = "app" } })'),
      'a path in a store': set('db.password', '"prod/app/db"'),
      'a file': set('privateKey', '"./tls.pem"'),
      'a switch': block('variable "bootstrap_token"', 'type = bool') + set('token', 'var.bootstrap_token'),
      'a filler that set_wo replaces': release(
        'values = ["a:\\n  password: gets-overridden-1"]',
        'set_wo = [{ name = "a.password", value = var.pw }]',
        'set_wo_revision = 1',
      ),
      'a filler': set('token', '"unused"'),
      'a hash with its scheme': set('password', '"{SSHA}aGFzaA"'),
      'a setting of a sensitive object': SETTINGS + set('a', 'var.db.replicas'),
      'a sensitive ID': block('variable "tenant_id"', 'sensitive = true') + set('a', 'var.tenant_id'),
      'a neighbour in a map':
        SENSITIVE +
        block('locals', 'c = { a = { n = 1, p = var.pw }, b = { n = 2, p = var.pw } }') +
        set('a', 'local.c[var.env].n'),
      'an unused template variable': {
        'main.tf': SENSITIVE + values('templatefile("v.yaml", { p = var.pw, n = 1 })'),
        'v.yaml': 'a: ${n}\n',
      },
    },
  },
  'manifest-exposed-secret': {
    fails: {
      'a Secret': object('{ kind = "Secret", data = { password = base64encode(var.p) } }'),
      'a sensitive value in any kind': SENSITIVE + object('{ kind = "Issuer", spec = { a = [var.pw] } }'),
      yamldecode: SENSITIVE + object('yamldecode("kind: Issuer\\na: ${var.pw}")'),
    },
    passes: {
      'a reference to a Secret': object('{ kind = "Issuer", spec = { secretRef = { name = "a", key = "password" } } }'),
      'a Secret of settings': object('{ kind = "Secret", stringData = { url = "https://a.io", type = "git" } }'),
    },
  },
};

export const STRICT_CASES: Cases = {
  'value-kept-in-state': {
    fails: {
      data: secret('data = { password = var.pw }'),
      set_sensitive: masked('a'),
      'a plain app secret': app(plain('var.pw')),
      'a data source': block('data "vault_kv_secret_v2" "s"'),
      'a value in a store': block('resource "azurerm_key_vault_secret" "s"', 'value = var.pw'),
    },
    passes: {
      data_wo: secret('data_wo = { password = var.pw }', 'data_wo_revision = 1'),
      'a reference': app(SYSTEM, reference()),
      "a reference with a credential's name": app(SYSTEM, reference(undefined, undefined, '"db-connection-string"')),
      'an ephemeral read': block('ephemeral "vault_kv_secret_v2" "s"'),
      "a secret's versions": block('data "vault_kv_secret" "s"', 'path = "secret/metadata/db"'),
      'a version without its data': block(
        'data "google_secret_manager_secret_version" "s"',
        'fetch_secret_data = false',
      ),
    },
  },
};
