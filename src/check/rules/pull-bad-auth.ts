import { type Credentials, agree, differ } from '../docker/credentials';
import { type PullEntry, pullEntriesOf } from '../docker/pull';
import { isPlaceholder, piecesOf, textOf } from '../model/text';
import { isEmpty, referenceOf } from '../model/value';
import type { ResourceReport, Rule } from './report';

const FIX = 'Leave "auth" out and give "username" and "password", or write base64encode("${username}:${password}").';

function checkLogin({ field, label }: PullEntry, login: Credentials & { kind: 'login' }, report: ResourceReport): void {
  const [token] = piecesOf(login.password).map((piece) => (typeof piece === 'string' ? undefined : referenceOf(piece)));
  if (token?.type.includes('aws_ecr') && token.path.at(-1) === 'authorization_token') {
    const message = `the password in ${label} is authorization_token, which is base64 of user:password. Use the attribute password.`;
    return report.flag(login.source, message);
  }
  const [username, password] = [field.getAnyCase('username').value, field.getAnyCase('password').value];
  const given = [[username, login.username] as const, [password, login.password] as const].filter(
    ([own]) => !isEmpty(own),
  );
  const areDistinct = given.length === 2 && !agree(username, password);
  const isSwapped = agree(username, login.password) && agree(password, login.username);
  const isDoubled = agree(login.username, login.password) && given.some(([own, other]) => agree(own, other));
  const isFilledIn = given.every(([own]) => !isPlaceholder(textOf(own) ?? ''));
  if ((areDistinct && (isSwapped || isDoubled)) || (isFilledIn && given.some(([own, other]) => differ(own, other)))) {
    report.flag(
      login.source,
      `"auth" in ${label} disagrees with "username" and "password", and the kubelet uses "auth". ${FIX}`,
    );
  } else if (given.some(([own, other]) => !agree(own, other))) {
    report.unchecked(
      login.source,
      `whether "auth" in ${label} agrees with "username" and "password" is not known before apply.`,
    );
  }
}

export const pullBadAuth: Rule = {
  severity: 'error',
  summary: '"auth" is not base64 of user:password, or disagrees with them.',
  check(unit, all) {
    for (const entry of pullEntriesOf(unit)) {
      const { credentials, label } = entry;
      const report = all.on(entry.resource);
      if (credentials.kind === 'login') {
        checkLogin(entry, credentials, report);
      } else if (credentials.kind === 'opaque') {
        report.unchecked(credentials.source, `the credentials in ${label} are not known before apply.`);
      } else if (credentials.kind !== 'malformed') {
        const message = `"auth" in ${label} is not base64 of user:password, so the kubelet fails each pull of a Pod that names this Secret. ${FIX}`;
        report.flag(credentials.source, message);
      }
    }
  },
};
