import { SECRET, base64 } from './run';
import { CONFIG, CONFIG_JSON, type Cases, LOGIN, block, entry, heredoc, manifest, pull } from './sources';

const pasted = (fields: string) => pull(heredoc(`{"auths": {"\${var.server}": {${fields}}}}`));
const withAuth = (auth: string) => entry(`{ username = var.user, password = var.pw, auth = ${auth} }`);

export const PULL_CASES: Cases = {
  'pull-no-auths': {
    fails: {
      'servers at the top': pull(`jsonencode({ "ghcr.io" = ${LOGIN} })`),
      'an unknown server at the top': pull('jsonencode({ (var.server) = { username = var.u, password = var.pw } })'),
      'a loop over servers at the top': pull('jsonencode({ for k, v in var.r : k => { auth = v } })'),
      'an unknown server at the top of a template': {
        'main.tf': pull('templatefile("c.tpl", { server = var.server })'),
        'c.tpl': '{"${server}": {"auth": "dTpw"}}',
      },
      'an empty auths': pull('jsonencode({ auths = {} })'),
      'a resource that the default leaves out':
        block('variable "env"', 'default = "dev"') + pull('"{}"', { extra: 'count = var.env == "prod" ? 1 : 0' }),
      'a local': `locals {\n  config = { auth = {} }\n}\n${pull('jsonencode(local.config)')}`,
      'a file': { 'main.tf': pull('file("${path.module}/creds")'), creds: '{"credsStore": "desktop"}' },
      'a manifest': manifest(`data:\n  .dockerconfigjson: ${base64('{"ghcr.io":{}}')}`),
      kubectl_manifest: block(
        'resource "kubectl_manifest" "m"',
        'yaml_body = <<EOT',
        manifest('stringData:\n  .dockerconfigjson: \'{"a": "${var.x}"}\'')['secret.yaml'],
        'EOT',
      ),
    },
    passes: {
      auths: pull(`jsonencode(${CONFIG})`),
      'Auths, which Go accepts': pull(`jsonencode({ Auths = { "ghcr.io" = ${LOGIN} } })`),
      'an unknown key above the servers': pull(`jsonencode({ (var.key) = { "ghcr.io" = ${LOGIN} } })`),
      'an empty document as a default': block('variable "c"', 'default = "{}"') + pull('var.c'),
      'a merge with something unknown': pull('jsonencode(merge({ a = 1 }, var.rest))'),
      'a loop over an empty default': `variable "r" {\n  default = {}\n}\n${pull('jsonencode({ auths = { for k, v in var.r : k => v } })')}`,
      'a document that a job fills in': pull('"{}"', { extra: 'lifecycle { ignore_changes = [data] }' }),
      'a replica': {
        's.yaml': manifest('data:\n  .dockerconfigjson: e30=')['secret.yaml'].replace(
          'metadata:',
          'metadata:\n  annotations: {replicator.v1.mittwald.de/replicate-from: a/b}',
        ),
      },
      "a build's credential helper": { 'config.json': '{"credHelpers": {"gcr.io": "gcloud"}}' },
    },
  },
  'pull-double-base64': {
    fails: {
      base64encode: pull(`base64encode(jsonencode(${CONFIG}))`),
      'of something unknown': pull('base64encode(var.config)', { argument: 'data_wo', extra: 'data_wo_revision = 1' }),
      filebase64: pull('filebase64("/run/config.json")'),
      'a literal': pull(`"${base64(CONFIG_JSON)}"`),
      'a default': `variable "c" {\n  default = "${base64(CONFIG_JSON)}"\n}\n${pull('var.c')}`,
      'a heredoc': pull(heredoc('${base64encode(var.config)}')),
      stringData: manifest(`stringData:\n  .dockerconfigjson: ${base64(CONFIG_JSON)}`),
      'twice in data': manifest(`data:\n  .dockerconfigjson: ${base64(base64(CONFIG_JSON))}`),
    },
    passes: {
      binary_data: pull(`base64encode(jsonencode(${CONFIG}))`, { argument: 'binary_data' }),
      'decoded again': pull(`base64decode(base64encode(jsonencode(${CONFIG})))`),
      'once in data': manifest(`data:\n  .dockerconfigjson: ${base64(CONFIG_JSON)}`),
      'another key of another type': pull('base64encode(var.x)', { key: 'blob', type: 'Opaque' }),
    },
  },
  'pull-not-json': {
    fails: {
      "ECR's token as the document": pull('data.aws_ecr_authorization_token.t.authorization_token'),
      'a bare token': pull(`"${SECRET}"`),
      'a trailing comma': pasted('"auth": "${var.auth}",'),
      'single quotes': pull(`"{'auths': {}}"`),
      yamlencode: pull(`yamlencode(${CONFIG})`),
      'jsonencode of JSON': pull(`jsonencode(jsonencode(${CONFIG}))`),
      'a known quote in a password': `locals {\n  p = "a\\"b"\n}\n${pasted('"username": "u", "password": "${local.p}"')}`,
      'JSON where base64 belongs': manifest(`data:\n  .dockerconfigjson: '${CONFIG_JSON}'`),
    },
    passes: {
      'an unknown document': pull('var.config'),
      'a placeholder default': `variable "c" {\n  default = "changeme"\n}\n${pull('var.c')}`,
      'an unknown list of entries': pull('"{\\"auths\\":{${join(",", var.entries)}}}"'),
      'directives for commas': pull(
        heredoc(
          '{"auths": {%{ for i, s in ["a.io", "b.io"] }%{ if i > 0 },%{ endif }"${s}": {"auth": "${var.a}"}%{ endfor }}}',
        ),
      ),
      'a name to replace': manifest('data:\n  .dockerconfigjson: BASE64_CONFIG'),
      envsubst: manifest('data:\n  .dockerconfigjson: ${CONFIG}'),
      'a Helm template': manifest('stringData:\n  .dockerconfigjson: {{ .Values.config }}'),
      sops: manifest('data:\n  .dockerconfigjson: ENC[AES256_GCM,data:abc]\nsops: {version: 3}'),
    },
  },
  'pull-type-mismatch': {
    fails: {
      Opaque: pull(`jsonencode(${CONFIG})`, { type: 'Opaque' }),
      'no type': pull(`jsonencode(${CONFIG})`).replace(/ {2}type.*\n/, ''),
      'a key without its dot': pull(`jsonencode(${CONFIG})`, { key: 'dockerconfigjson' }),
      'the old type with the new key': pull(`jsonencode(${CONFIG})`, { type: 'kubernetes.io/dockercfg' }),
      'the old key with the new shape': pull(`jsonencode(${CONFIG})`, {
        type: 'kubernetes.io/dockercfg',
        key: '.dockercfg',
      }),
      'auths as a list': pull(`jsonencode({ auths = [${LOGIN}] })`),
      'no server level': pull('jsonencode({ auths = { auth = "dTpw" } })'),
      'a number as password': entry('{ username = "u", password = 1234 }'),
    },
    passes: {
      'the old form throughout': pull(`jsonencode({ "ghcr.io" = ${LOGIN} })`, {
        type: 'kubernetes.io/dockercfg',
        key: '.dockercfg',
      }),
      'an unknown type': pull(`jsonencode(${CONFIG})`, { type: '${var.type}' }),
      'an unknown key': pull(`jsonencode(${CONFIG})`, { key: '${var.key}' }),
      'config.json for a volume': pull(`jsonencode(${CONFIG})`, { type: 'Opaque', key: 'config.json' }),
      'a patch without data': manifest(''),
    },
  },
  'pull-bad-auth': {
    fails: {
      'not encoded': withAuth('"${var.user}:${var.pw}"'),
      'the password alone': withAuth('base64encode(var.pw)'),
      'a stray brace': withAuth('base64encode("${var.user}}:${var.pw}")'),
      'nothing between them': withAuth('base64encode("${var.user}${var.pw}")'),
      'encoded twice': withAuth('base64encode(base64encode("${var.user}:${var.pw}"))'),
      swapped: withAuth('base64encode("${var.pw}:${var.user}")'),
      'no colon': entry(`{ auth = "${base64(SECRET)}" }`),
      'not base64': entry(`{ auth = "${SECRET}" }`),
      'another password': entry(`{ username = "ci", password = "${SECRET}", auth = "${base64('ci:old')}" }`),
    },
    passes: {
      agreeing: withAuth('base64encode("${var.user}:${var.pw}")'),
      'by format': withAuth('base64encode(format("%s:%s", var.user, var.pw))'),
      'by join': withAuth('base64encode(join(":", [var.user, var.pw]))'),
      'no auth': entry(LOGIN),
      'other unknowns': withAuth('base64encode("${var.a}:${var.b}")'),
      'an unknown pair': entry('{ auth = base64encode(var.pair) }'),
      'a colon in the password': entry(`{ username = "u", password = "a:b", auth = "${base64('u:a:b')}" }`),
      'no padding': entry(`{ auth = "${base64('ci:x').replaceAll('=', '')}" }`),
    },
  },
  'pull-no-credentials': {
    fails: {
      credsStore: { 'config.json': '{"auths": {"ghcr.io": {}}, "credsStore": "desktop"}' },
      identitytoken: entry(`{ auth = "${base64('user:')}", identitytoken = "${SECRET}" }`),
      'a mistyped key': entry('{ username = "u", pass = var.pw }'),
    },
    passes: {
      'credsStore beside credentials': { 'config.json': CONFIG_JSON.replace('{', '{"credsStore": "desktop",') },
      'an empty default': `variable "pw" {\n  default = ""\n}\n${entry('{ username = "u", password = var.pw }')}`,
      'an empty attribute of a default': `variable "r" {\n  default = { u = "", p = "" }\n}\n${entry('{ username = var.r.u, password = var.r.p, auth = base64encode("${var.r.u}:${var.r.p}") }')}`,
      'a merged entry': entry('merge({ email = "a@b.c" }, var.login)'),
    },
  },
  'pull-interpolated-json': {
    fails: {
      'a heredoc': pasted('"username": "u", "password": "${var.pw}"'),
      format: pull('format("{\\"auths\\":{\\"a.io\\":{\\"username\\":\\"u\\",\\"password\\":\\"%s\\"}}}", var.pw)'),
      templatefile: {
        'main.tf': pull('templatefile("${path.module}/config.json", { pw = var.pw, user = var.user })'),
        'config.json': '{"auths": {"a.io": {"username": ${jsonencode(user)}, "password": "${pw}"}}}',
      },
      template_file:
        block(
          'data "template_file" "t"',
          `template = ${heredoc('{"auths": {"a.io": {"username": "u", "password": "$${pw}"}}}')}`,
          'vars = { pw = var.pw }',
        ) + pull('data.template_file.t.rendered'),
    },
    passes: {
      'only base64 and the server': pasted('"auth": "${base64encode("${var.user}:${var.pw}")}"'),
      'each field encoded': pasted('"username": ${jsonencode(var.user)}, "password": ${jsonencode(var.pw)}'),
      'inside jsonencode': entry('{ username = "u", password = "x${var.pw}" }'),
    },
  },
  'pull-trailing-newline': {
    fails: {
      'echo | base64': entry(`{ auth = "${base64(`ci:${SECRET}\n`)}" }`),
      'a file': { 'main.tf': entry('{ username = "u", password = file("token") }'), token: `${SECRET}\n` },
      'a heredoc': `locals {\n  pw = ${heredoc('${var.pw}')}\n}\n${entry('{ username = "u", password = local.pw }')}`,
    },
    passes: {
      chomp: { 'main.tf': entry('{ username = "u", password = chomp(file("token")) }'), token: `${SECRET}\n` },
      'a key of many lines': {
        'main.tf': entry('{ username = "_json_key", password = file("key") }'),
        key: '{\n"a": 1\n}\n',
      },
      'a key on one line': {
        'main.tf': entry('{ username = "_json_key", password = file("key") }'),
        key: '{"a": 1}\n',
      },
    },
  },
  'pull-unmatched-server': {
    fails: Object.fromEntries(
      [
        'registry-1.docker.io',
        'https://hub.docker.com',
        'ghcr.io/v2',
        '${var.host}/v2',
        'oci://ghcr.io',
        'ghcr.io/Org',
        'ghcr.io ',
        '',
      ].map((server) => [`"${server}"`, entry(LOGIN, `"${server}"`)]),
    ),
    passes: {
      ...Object.fromEntries(
        [
          'https://index.docker.io/v1/',
          'docker.io',
          'https://ghcr.io/v2/',
          '*.azurecr.io',
          'localhost:5000/team',
          '${var.host}',
          '${var.a}:${var.port}',
        ].map((server) => [server, entry(LOGIN, `"${server}"`)]),
      ),
      'beside a spelling that works': entry(`${LOGIN}, "docker.io" = ${LOGIN}`, '"registry-1.docker.io"'),
    },
  },
  'pull-expiring-token': {
    fails: {
      ECR: entry('{ auth = data.aws_ecr_authorization_token.t.authorization_token }'),
      Google: entry('{ auth = base64encode("${var.user}:${data.google_client_config.c.access_token}") }'),
      'by its user name': entry('{ username = "AWS", password = var.pw }', '"1.dkr.ecr.eu-west-1.amazonaws.com"'),
    },
    passes: {
      "only the token's endpoint": entry(LOGIN, '(data.aws_ecr_authorization_token.t.proxy_endpoint)'),
      'a service account key': entry(
        '{ username = "_json_key", password = base64decode(google_service_account_key.k.private_key) }',
      ),
      'renewed by a job': pull(
        'jsonencode({ auths = { "a.io" = { auth = data.aws_ecr_authorization_token.t.authorization_token } } })',
        { extra: 'lifecycle { ignore_changes = all }' },
      ),
    },
  },
  'pull-mangled-username': {
    fails: {
      'a project that a shell ate': entry('{ username = "robot+ci", password = var.p }', '"harbor.example.com"'),
      'an escape that stayed': entry('{ username = "robot\\\\$shop+ci", password = var.p }', '"harbor.example.com"'),
    },
    passes: {
      "Harbor's robot": entry('{ username = "robot$shop+ci", password = var.p }', '"harbor.example.com"'),
      "Quay's robot": entry('{ username = "robot+ci", password = var.p }', '"quay.io"'),
    },
  },
};
