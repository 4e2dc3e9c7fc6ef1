import { LASTING_LOGIN } from '../../kubernetes/rules';
import { satisfies } from '../../terraform/rule';
import { pullEntriesOf } from '../docker/pull';
import { DOCKER_CONFIG } from '../model/resource';
import { textOf, textWith } from '../model/text';
import { isEmpty } from '../model/value';
import type { Rule } from './report';

/** User names with which a registry takes only a short-lived token. */
function takesExpiringToken(username: string | undefined, server: string): boolean {
  if (username === 'AWS') return /\.dkr\.ecr[.-]|public\.ecr\.aws/.test(server);
  return !satisfies(LASTING_LOGIN, username ?? '');
}

export const pullExpiringToken: Rule = {
  severity: 'warning',
  summary: 'A token that expires is frozen into a Secret.',
  check(unit, report) {
    for (const { resource, owner, server, label, credentials } of pullEntriesOf(unit)) {
      if (owner.filledLater || resource.type === DOCKER_CONFIG) continue;
      if (credentials.kind !== 'login' && credentials.kind !== 'opaque') continue;
      const username =
        credentials.kind === 'login' && !isEmpty(credentials.password) ? textOf(credentials.username) : undefined;
      const origin = credentials.source.value.marks.expiring;
      if (
        !origin &&
        !takesExpiringToken(
          username,
          textWith(server, () => 'x'),
        )
      )
        continue;
      const message = `${label} holds ${origin ?? 'a token'}, which expires within hours while the Secret stays. Use the node's own identity, or have an operator renew the Secret (RefreshedPullSecret).`;
      report.on(resource).flag(credentials.source, message);
    }
  },
};
