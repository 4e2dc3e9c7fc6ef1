import { appSecretsOf } from '../azure/container-app';
import { type Grant, grantsOf, identityIn } from '../azure/grants';
import type { Declaration, Unit } from '../model/resource';
import { isEmpty } from '../model/value';
import type { Rule } from './report';

const holders = new WeakMap<Unit, Map<string | undefined, Grant[]>>();

function grantsTo(unit: Unit, identity: string): Grant[] {
  let groups = holders.get(unit);
  if (!groups) {
    holders.set(unit, (groups = new Map<string | undefined, Grant[]>()));
    for (const grant of grantsOf(unit)) {
      const holder = identityIn(grant.principal.value);
      if (holder) groups.set(holder, [...(groups.get(holder) ?? []), grant]);
    }
  }
  return groups.get(identity) ?? [];
}

/** The grant to an identity that an app must wait for, if it waits for none. */
export function unorderedGrant(unit: Unit, app: Declaration, identity: string): Declaration | undefined {
  const grants = grantsTo(unit, identity);
  const needed = grants.find(({ isCertain }) => isCertain)?.resource.declaration;
  return needed && !grants.some(({ resource }) => resource.declaration && app.mayFollow(resource.declaration))
    ? needed
    : undefined;
}

export const appUnorderedGrant: Rule = {
  severity: 'warning',
  summary: 'Nothing orders the app after the grant that it needs.',
  check(unit, report) {
    const judged = new Set<string>();
    for (const { app, field, url } of appSecretsOf(unit)) {
      const { declaration, address, body } = app.resource;
      const identity = identityIn(field.getAnyCase('identity').value);
      if (!declaration || !identity || isEmpty(url.value) || judged.has(`${address} ${identity}`)) continue;
      judged.add(`${address} ${identity}`);
      const needed = unorderedGrant(unit, declaration, identity);
      if (!needed) continue;
      const message = `nothing makes this wait for ${needed.address}, so the first apply can fail to read the vault. Add that grant, or its module, to depends_on.`;
      report.on(app.resource).flag(body, message);
    }
  },
};
