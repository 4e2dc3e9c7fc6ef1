export type Severity = 'error' | 'warning' | 'note';

export interface RuleInfo {
  readonly severity: Severity;
  readonly summary: string;
}

const error = (summary: string): RuleInfo => ({ severity: 'error', summary });
const warning = (summary: string): RuleInfo => ({ severity: 'warning', summary });

/** The IDs are a contract: people write them in suppression comments. docs/rules.md has an entry for each. */
export const RULES = {
  'pull-no-auths': error('A Docker config has no entries under "auths".'),
  'pull-double-base64': error('A Docker config is base64-encoded where the destination encodes it again.'),
  'pull-not-json': error('A pull secret does not hold a JSON document.'),
  'pull-type-mismatch': error("A pull secret's type, key and shape disagree."),
  'pull-bad-auth': error('"auth" is not base64 of user:password, or disagrees with them.'),
  'pull-no-credentials': error('A registry entry has no credentials that the kubelet can use.'),
  'pull-interpolated-json': warning('A credential is put into JSON by interpolation.'),
  'pull-trailing-newline': warning('A one-line password ends in a newline.'),
  'pull-unmatched-server': warning('The kubelet never matches this server.'),
  'pull-expiring-token': warning('A token that expires is frozen into a Secret.'),
  'app-plain-reference': error('A Key Vault reference is given as a plain value.'),
  'app-malformed-reference': error('A Key Vault reference is not the URL of a secret.'),
  'app-no-identity': error('A Key Vault reference has no identity that the app can use.'),
  'app-dangling-secret': error('A secret name is used that the app does not declare.'),
  'app-invalid-name': error("A secret's name is not one that Azure accepts."),
  'app-destructive-update': error("An azapi update would drop or break the app's secrets."),
  'app-needless-read': warning('A data source puts a value in state when only its ID is used.'),
  'app-unordered-grant': warning('Nothing orders the app after the grant that it needs.'),
  'write-only-no-revision': error('A write-only argument has no revision, so it is never sent.'),
  'helm-hashed-revision': error('set_wo_revision is a hash, which does not always rise.'),
  'helm-unmasked-name': error('A set_sensitive name defeats masking.'),
  'helm-exposed-secret': error('A secret goes through values or set.'),
  'manifest-exposed-secret': error('A secret goes through kubernetes_manifest.'),
  'secret-in-state': warning('A plan or state holds a secret value. An error with --strict.'),
  'value-kept-in-state': error('This keeps a secret value in state. Reported only with --strict.'),
  'unreadable-input': error('A file cannot be read or does not parse.'),
  'input-limit': error('An input is beyond a limit on size, nesting or expansion.'),
} as const;

export type RuleId = keyof typeof RULES;

export const RULE_IDS = Object.keys(RULES) as readonly RuleId[];
