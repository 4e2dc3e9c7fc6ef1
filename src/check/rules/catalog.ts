import { appDanglingSecret } from './app-dangling-secret';
import { appDestructiveUpdate } from './app-destructive-update';
import { appExposedSetting } from './app-exposed-setting';
import { appInvalidGrant } from './app-invalid-grant';
import { appInvalidName } from './app-invalid-name';
import { appMalformedReference } from './app-malformed-reference';
import { appNeedlessRead } from './app-needless-read';
import { appNoIdentity } from './app-no-identity';
import { appPlainReference } from './app-plain-reference';
import { appUnorderedGrant } from './app-unordered-grant';
import { appVaultFirewall } from './app-vault-firewall';
import { helmConstantRevision } from './helm-constant-revision';
import { helmExpiringToken } from './helm-expiring-token';
import { helmExposedSecret } from './helm-exposed-secret';
import { helmHashedRevision } from './helm-hashed-revision';
import { helmUnmaskedName } from './helm-unmasked-name';
import { manifestExposedSecret } from './manifest-exposed-secret';
import { pullBadAuth } from './pull-bad-auth';
import { pullDoubleBase64 } from './pull-double-base64';
import { pullExpiringToken } from './pull-expiring-token';
import { pullInterpolatedJson } from './pull-interpolated-json';
import { pullMangledUsername } from './pull-mangled-username';
import { pullNoAuths } from './pull-no-auths';
import { pullNoCredentials } from './pull-no-credentials';
import { pullNotJson } from './pull-not-json';
import { pullTrailingNewline } from './pull-trailing-newline';
import { pullTypeMismatch } from './pull-type-mismatch';
import { pullUnmatchedServer } from './pull-unmatched-server';
import type { Rule } from './report';
import { secretInState } from './secret-in-state';
import { valueKeptInState } from './value-kept-in-state';
import { writeOnlyNoRevision } from './write-only-no-revision';

const BY_ID = {
  'pull-no-auths': pullNoAuths,
  'pull-double-base64': pullDoubleBase64,
  'pull-not-json': pullNotJson,
  'pull-type-mismatch': pullTypeMismatch,
  'pull-bad-auth': pullBadAuth,
  'pull-no-credentials': pullNoCredentials,
  'pull-interpolated-json': pullInterpolatedJson,
  'pull-trailing-newline': pullTrailingNewline,
  'pull-unmatched-server': pullUnmatchedServer,
  'pull-expiring-token': pullExpiringToken,
  'pull-mangled-username': pullMangledUsername,
  'app-plain-reference': appPlainReference,
  'app-malformed-reference': appMalformedReference,
  'app-no-identity': appNoIdentity,
  'app-dangling-secret': appDanglingSecret,
  'app-invalid-name': appInvalidName,
  'app-destructive-update': appDestructiveUpdate,
  'app-needless-read': appNeedlessRead,
  'app-unordered-grant': appUnorderedGrant,
  'app-invalid-grant': appInvalidGrant,
  'app-vault-firewall': appVaultFirewall,
  'app-exposed-setting': appExposedSetting,
  'write-only-no-revision': writeOnlyNoRevision,
  'helm-hashed-revision': helmHashedRevision,
  'helm-constant-revision': helmConstantRevision,
  'helm-unmasked-name': helmUnmaskedName,
  'helm-exposed-secret': helmExposedSecret,
  'helm-expiring-token': helmExpiringToken,
  'manifest-exposed-secret': manifestExposedSecret,
  'secret-in-state': secretInState,
  'value-kept-in-state': valueKeptInState,
  'unreadable-input': { severity: 'error', summary: 'A file cannot be read or does not parse.' },
  'input-limit': { severity: 'error', summary: 'An input is beyond a limit on size, nesting or expansion.' },
} satisfies Record<string, Rule>;

export type RuleId = keyof typeof BY_ID;

/** The IDs are a contract: people write them in suppression comments. docs/rules.md has an entry for each. */
export const RULES: Readonly<Record<RuleId, Rule>> = BY_ID;

export const RULE_IDS = Object.keys(RULES) as readonly RuleId[];
