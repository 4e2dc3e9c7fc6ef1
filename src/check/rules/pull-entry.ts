import { MATCHABLE_SERVER } from '../../kubernetes/rules';
import { satisfies } from '../../terraform/rule';
import { type Credentials, agree, credentialsOf, differ } from '../docker/credentials';
import { HUB_HOST, HUB_INDEX } from '../docker/image';
import { describeServer, keyOf } from '../docker/keyring';
import type { Field } from '../model/resource';
import { isPlaceholder, piecesOf, textWith, textOf } from '../model/text';
import { type Value, isEmpty } from '../model/value';
import type { ResourceReport } from './report';

interface Context {
  readonly pasted: ReadonlySet<Value>;
  readonly frozen: boolean;
}

type Login = Credentials & { kind: 'login' };

const AUTH_FIX =
  'Leave "auth" out and give "username" and "password", or write base64encode("${username}:${password}").';

/** Longer than any server, and short enough for any pattern. */
const MAX_SERVER_LENGTH = 1024;

/** User names with which a registry takes only a short-lived token. */
function takesExpiringToken(username: string | undefined, server: string): boolean {
  if (username === 'AWS') return /\.dkr\.ecr[.-]|public\.ecr\.aws/.test(server);
  return username === 'oauth2accesstoken' || username === '00000000-0000-0000-0000-000000000000';
}

function serverFault(key: Value, servers: ReadonlySet<string>): string | undefined {
  const pieces = piecesOf(key);
  const server = textOf(key);
  // An unknown piece may be anything, so only a known scheme or a known ending can be judged.
  const sample =
    pieces.length === 1 && server === undefined ? '' : textWith(key, () => 'x').slice(0, MAX_SERVER_LENGTH);
  if (isPlaceholder(sample) || (server === '' && key.marks.assumed) || (server === undefined && sample === ''))
    return undefined;
  const parsed = keyOf(sample);
  if (server !== undefined && !parsed?.host)
    return "is not a URL that the kubelet can read. Give the registry's host alone, such as ghcr.io.";
  const broken = MATCHABLE_SERVER.find((rule) => !satisfies(rule, sample));
  // People list every spelling of a registry, and one that works is enough.
  const isHub = /(^|\.)docker\.(io|com)$/.test(parsed?.host ?? '');
  const covered = isHub ? servers.has(HUB_HOST) || servers.has(HUB_INDEX) : servers.has(parsed?.host ?? '');
  return covered ? undefined : broken?.message;
}

function checkAgreement(entry: Field, login: Login, name: string, report: ResourceReport): void {
  const [username, password] = [entry.getAnyCase('username').value, entry.getAnyCase('password').value];
  const given = [[username, login.username] as const, [password, login.password] as const].filter(
    ([own]) => !isEmpty(own),
  );
  const isSwapped =
    given.length === 2 &&
    !agree(username, password) &&
    agree(username, login.password) &&
    agree(password, login.username);
  const isDoubled =
    given.length === 2 &&
    !agree(username, password) &&
    agree(login.username, login.password) &&
    (agree(username, login.username) || agree(password, login.password));
  const isFilledIn = given.every(([own]) => !isPlaceholder(textOf(own) ?? ''));
  if (isSwapped || isDoubled || (isFilledIn && given.some(([own, other]) => differ(own, other)))) {
    const message = `"auth" in ${name} disagrees with "username" and "password", and the kubelet uses "auth". ${AUTH_FIX}`;
    report.flag('pull-bad-auth', login.source, message);
  } else if (given.some(([own, other]) => !agree(own, other))) {
    report.unchecked(
      login.source,
      `whether "auth" in ${name} agrees with "username" and "password" is not known before apply.`,
    );
  }
}

function checkPassword(entry: Field, login: Login, name: string, report: ResourceReport): void {
  if (isEmpty(login.password) || isEmpty(login.username)) {
    if ([login.username, login.password].some((value) => isEmpty(value) && value.marks.assumed)) {
      return report.unchecked(login.source, `the credentials in ${name} are an empty default.`);
    }
    const ignored = ['identitytoken', 'registrytoken'].find((key) => !entry.getAnyCase(key).absent);
    const cause = ignored ? `"${ignored}"` : '"credsStore" and "credHelpers"';
    const message = `${name} lacks a user name or a password, and the kubelet ignores ${cause}. Give it "username" and "password".`;
    return report.flag('pull-no-credentials', entry, message);
  }
  // A JSON key is parsed, so white space after it does no harm.
  if (/^(?!\{\s*")[^\n]*\n$/.test(textWith(login.password, () => 'x'))) {
    const message = `the password in ${name} ends in a newline, which the registry takes as part of it. Use chomp(), or printf in place of echo.`;
    report.flag('pull-trailing-newline', login.source, message);
  }
}

function checkInterpolation(entry: Field, name: string, { pasted }: Context, report: ResourceReport): void {
  const isRaw = (part: string | Value, known: boolean): boolean =>
    typeof part !== 'string' &&
    pasted.has(part) &&
    part.kind !== 'encoded' &&
    !part.marks.escaped &&
    (known || textOf(part) === undefined);
  const field = ['password', 'username']
    .map((key) => entry.getAnyCase(key))
    .find(({ value }, index) => value.kind === 'template' && value.parts.some((part) => isRaw(part, index === 0)));
  if (!field) return;
  const message = `${name} has a credential interpolated into JSON, which a quote, backslash or newline in it would break. Build the document with jsonencode({ auths = ... }).`;
  report.flag('pull-interpolated-json', field, message);
}

function checkEntry(entry: Field, server: string, name: string, context: Context, report: ResourceReport): void {
  const credentials = credentialsOf(entry);
  const { source } = credentials;
  switch (credentials.kind) {
    case 'malformed':
      return report.flag(
        'pull-type-mismatch',
        source,
        `${name} must be an object of strings, or the kubelet drops the whole document. Write {"username": "USER", "password": "PASSWORD"}.`,
      );
    case 'not-base64':
    case 'no-colon':
      return report.flag(
        'pull-bad-auth',
        source,
        `"auth" in ${name} is not base64 of user:password, so the kubelet drops the whole document. ${AUTH_FIX}`,
      );
    case 'opaque':
      report.unchecked(source, `the credentials in ${name} are not known before apply.`);
      break;
    case 'login':
      checkAgreement(entry, credentials, name, report);
      checkPassword(entry, credentials, name, report);
  }
  checkInterpolation(entry, name, context, report);
  const username =
    credentials.kind === 'login' && !isEmpty(credentials.password) ? textOf(credentials.username) : undefined;
  const origin = source.value.marks.expiring;
  if (context.frozen && (origin || takesExpiringToken(username, server))) {
    const message = `${name} holds ${origin ?? 'a token'}, which expires within hours while the Secret stays. Use the node's own identity, or have an operator renew the Secret (RefreshedPullSecret).`;
    report.flag('pull-expiring-token', source, message);
  }
}

/** Checks the map from servers to credentials. */
export function checkEntries(auths: Field, context: Context, report: ResourceReport): void {
  const entries = auths.entries();
  const keys = entries.flatMap(({ key }) => keyOf(textOf(key) ?? '') ?? []);
  const servers = new Set(keys.filter(({ path }) => path === '').map(({ host }) => host));
  servers.delete('');
  entries.forEach(({ key, field }, position) => {
    const name = describeServer(key.marks.secrets ? undefined : textOf(key), position);
    const fault = serverFault(key, servers);
    if (fault) report.flag('pull-unmatched-server', field, `the server of ${name} ${fault}`);
    checkEntry(
      field,
      textWith(key, () => 'x'),
      name,
      context,
      report,
    );
  });
}
