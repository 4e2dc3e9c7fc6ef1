import type { Term } from '../revision';
import { type Rewrite, postcondition } from './rewrite';

/** How one type of data source becomes an ephemeral read. */
interface ReadForm {
  /** The ephemeral resource, where it has another name. */
  readonly type?: string;
  /** The arguments that the rewrite can carry over. */
  readonly arguments: readonly string[];
  /** The attributes that the ephemeral resource has too, the secret first. */
  readonly gives: readonly string[];
  /** The attributes that are read from the lookup of the version from now on. */
  readonly lookup?: Readonly<Record<string, ((one: string, read: Rewrite) => string) | undefined>>;
  /** The ephemeral resource takes the same arguments, so where no revision needs a version, they stay. */
  readonly isAlike?: boolean;
  /** Gives the terms of the version. */
  rewrite(read: Rewrite): readonly Term[];
}

const same = (...names: string[]): ReadForm['lookup'] =>
  Object.fromEntries(names.map((name) => [name, (one: string) => `${one}.${name}`]));

const FOLLOWS = 'The version, without the value: a rotation lands with the next apply.';

/** For a deleted version, the provider gives Vault's answer in place of the fields. */
function refuseDeleted({ editor, read }: Rewrite): void {
  const message = 'This version of the secret is deleted. Undelete it, or write a new one.';
  editor.addLast(read.block, [
    '',
    ...postcondition('!can(jsondecode(self.data_json).metadata.deletion_time)', message),
  ]);
}

/** A secret that is removed and made again counts from 1 again. */
const vaultVersion = (one: string): string =>
  `[for key in ["current_version", "created_time"] : lookup(${one}.data, key, "")]`;

const vaultKv2: ReadForm = {
  // The ephemeral vault_kv_secret_v2 fails on a field that is not text, and gives no data_json.
  type: 'vault_generic_secret',
  arguments: ['mount', 'name', 'namespace', 'version'],
  lookup: {
    version: (one, read) => (read.has('version') ? read.code('version') : `tonumber(${one}.data.current_version)`),
  },
  gives: ['data', 'data_json'],
  rewrite(read) {
    const path = (kind: string): string => `path = "${read.text('mount')}/${kind}/${read.text('name')}"`;
    read.set('mount', () => path('data'));
    read.drop('name');
    const found = read.lookUp('vault_kv_secret', 'version', FOLLOWS, () => [
      path('metadata'),
      ...read.lines('namespace'),
    ]);
    read.note("needs read access to the secret's path under metadata/ now.");
    if (!read.has('version')) read.set('version', () => `version = ${found.own}.data.current_version`);
    refuseDeleted(read);
    return [found.term(vaultVersion), ...read.inputs('version')];
  },
};

/** Its path does not tell the mount or the engine, so Vault is asked for both. */
const vaultGeneric: ReadForm = {
  arguments: ['path', 'namespace', 'version', 'with_lease_start_time'],
  gives: ['data', 'data_json'],
  rewrite(read) {
    const about = (): string => `"sys/internal/ui/mounts/${read.text('path')}"`;
    const mount = read.lookUp('vault_kv_secret', 'mount', 'The mount that holds the secret.', () => [
      `path = ${about()}`,
      ...read.lines('namespace'),
      '',
      ...postcondition(
        'contains(["kv", "generic"], self.data.type)',
        'Only a secret of the KV engine can be followed. Read this one with the ephemeral resource of its own engine.',
      ),
    ]);
    const isKv2 = `try(jsondecode(${mount.own}.data.options).version, "") == "2"`;
    const under = (kind: string, otherwise: string): string =>
      [
        'path = (',
        `  ${isKv2}`,
        `  ? "\${${mount.own}.data.path}${kind}/\${trimprefix(trimprefix(${read.code('path')}, "/"), ${mount.own}.data.path)}"`,
        `  : ${otherwise}`,
        ')',
      ].join('\n');
    const found = read.lookUp('vault_kv_secret', 'version', FOLLOWS, () => [
      ...under('metadata', about()).split('\n'),
      ...read.lines('namespace'),
    ]);
    read.set('path', () => under('data', read.code('path')));
    if (!read.has('version')) read.set('version', () => `version = lookup(${found.own}.data, "current_version", null)`);
    refuseDeleted(read);
    read.note("needs read access to the secret's path under metadata/ now.");
    return [
      found.term(vaultVersion),
      ...read.inputs('path', 'version'),
      ...read.manualRevision('has no version if its mount is KV version 1'),
    ];
  },
};

const google: ReadForm = {
  type: 'google_secret_manager_secret_version',
  arguments: ['secret', 'project', 'version', 'is_secret_data_base64'],
  gives: ['secret_data'],
  lookup: same('id', 'name', 'version', 'secret', 'project', 'create_time', 'enabled'),
  rewrite(read) {
    const found = read.lookUp('google_secret_manager_secret_version', 'version', FOLLOWS, () => [
      ...read.lines('secret', 'project', 'version'),
      'fetch_secret_data = false',
    ]);
    // The ephemeral resource takes only a short name.
    read.set('secret', () => `secret = basename(${found.own}.secret)`);
    read.set('project', () => `project = ${found.own}.project`);
    read.set('version', () => `version = ${found.own}.version`);
    return [found.term((one) => `${one}.name`), found.term((one) => `${one}.create_time`)];
  },
};

/** A token that is new at each read is sent with each apply, as it was. */
const token = (given: readonly string[], gives: readonly string[]): ReadForm => ({
  arguments: given,
  gives,
  rewrite: () => [{ code: () => 'plantimestamp()', isVersion: true }],
});

function stagedVersion(one: string, read: Rewrite): string {
  const stage = read.has('version_stage') ? read.code('version_stage') : '"AWSCURRENT"';
  return `one([for version in ${one}.versions : version.version_id if try(contains(version.version_stages, ${stage}), false)])`;
}

export const READS: Readonly<Record<string, ReadForm | undefined>> = {
  'data.vault_kv_secret_v2': vaultKv2,
  'data.vault_generic_secret': vaultGeneric,
  'data.vault_kv_secret': {
    type: 'vault_generic_secret',
    arguments: ['path', 'namespace'],
    gives: ['data', 'data_json'],
    rewrite: (read) => [...read.inputs('path'), ...read.manualRevision('is of KV version 1, which has no versions')],
  },
  'data.aws_secretsmanager_secret_version': {
    arguments: ['secret_id', 'version_id', 'version_stage', 'region'],
    gives: ['secret_string', 'secret_binary'],
    lookup: {
      arn: (one) => `${one}.arn`,
      version_id: (one, read) => (read.has('version_id') ? read.code('version_id') : stagedVersion(one, read)),
    },
    isAlike: true,
    rewrite(read) {
      const found = read.lookUp('aws_secretsmanager_secret_versions', 'version', FOLLOWS, () =>
        read.lines('secret_id', 'region'),
      );
      const current = (one: string): string => stagedVersion(one, read);
      if (!read.has('version_id')) read.set('version_id', () => `version_id = ${current(found.own)}`);
      read.note('needs secretsmanager:ListSecretVersionIds now.');
      return [found.term(current), ...read.inputs('version_id')];
    },
  },
  'data.aws_ssm_parameter': {
    arguments: ['name', 'with_decryption', 'region'],
    gives: ['value'],
    lookup: same('id', 'arn', 'name', 'type', 'version'),
    rewrite(read) {
      const found = read.lookUp(
        'aws_ssm_parameter',
        'version',
        'The version, with the ciphertext only: a rotation lands with the next apply.',
        () => [
          ...read.lines('name', 'region'),
          'with_decryption = false',
          '',
          ...postcondition(
            'self.type == "SecureString"',
            'The text of this parameter would be kept in state. Make it a SecureString.',
          ),
        ],
      );
      read.set('name', () => `arn = ${found.own}.arn`);
      read.note('must be a SecureString. State keeps its ciphertext.');
      return [found.term((one) => `${one}.version`), found.term((one) => `sha256(${one}.value)`)];
    },
  },
  'data.azurerm_key_vault_secret': {
    arguments: ['name', 'key_vault_id', 'version'],
    gives: ['value'],
    rewrite: (read) => [
      ...read.inputs('key_vault_id', 'name', 'version'),
      ...read.manualRevision('cannot tell its version without its value'),
    ],
  },
  'data.google_secret_manager_secret_version': google,
  'data.google_secret_manager_secret_version_access': google,
  'data.aws_eks_cluster_auth': token(['name', 'region'], ['token']),
  'data.aws_ecr_authorization_token': token(
    ['region'],
    ['password', 'authorization_token', 'user_name', 'proxy_endpoint'],
  ),
  'data.aws_ecrpublic_authorization_token': token(['region'], ['password', 'authorization_token', 'user_name']),
  'data.google_client_config': token([], ['access_token', 'project', 'region', 'zone']),
  'data.google_service_account_access_token': token(
    ['target_service_account', 'scopes', 'delegates', 'lifetime'],
    ['access_token'],
  ),
};
