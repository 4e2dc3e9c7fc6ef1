import { appSecretsOf } from '../azure/container-app';
import { type Grant, grantsOf, identityIn } from '../azure/grants';
import { lazy } from '../model/lines';
import { isEmpty } from '../model/value';
import type { Rule } from './report';

export const appUnorderedGrant: Rule = {
  severity: 'warning',
  summary: 'Nothing orders the app after the grant that it needs.',
  check(unit, report) {
    const byHolder = lazy(() => {
      const groups = new Map<string | undefined, Grant[]>();
      for (const grant of grantsOf(unit)) {
        const holder = identityIn(grant.principal.value);
        if (holder) groups.set(holder, [...(groups.get(holder) ?? []), grant]);
      }
      return groups;
    });
    const judged = new Set<string>();
    for (const { app, field, url } of appSecretsOf(unit)) {
      const { declaration, address, body } = app.resource;
      const identity = identityIn(field.getAnyCase('identity').value);
      if (!declaration || !identity || isEmpty(url.value) || judged.has(`${address} ${identity}`)) continue;
      judged.add(`${address} ${identity}`);
      const grants = byHolder().get(identity) ?? [];
      const needed = grants.find(({ isCertain }) => isCertain)?.resource.declaration;
      if (!needed || grants.some(({ resource }) => resource.declaration && declaration.mayFollow(resource.declaration)))
        continue;
      const message = `nothing makes this wait for ${needed.address}, so the first apply can fail to read the vault. Add that grant, or its module, to depends_on.`;
      report.on(app.resource).flag(body, message);
    }
  },
};
