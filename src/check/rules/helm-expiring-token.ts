import type { Rule } from './report';

export const helmExpiringToken: Rule = {
  severity: 'warning',
  summary: "A token that expires is a release's repository_password.",
  check(unit, report) {
    for (const release of unit.resources('helm_release')) {
      const password = release.body.get('repository_password');
      const { expiring } = password.value.marks;
      if (!expiring) continue;
      const message = `repository_password holds ${expiring}, which is kept in state and is new at each run, so each apply upgrades the release. Log in through the provider's registries instead.`;
      report.on(release).flag(password, message);
    }
  },
};
