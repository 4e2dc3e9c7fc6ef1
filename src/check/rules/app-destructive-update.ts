import { type App, appsOf, secretsIn, secretsOf } from '../azure/container-app';
import type { Field } from '../model/resource';
import { identityOf } from '../model/text';
import { isEmpty, referenceOf } from '../model/value';
import type { ResourceReport, Rule } from './report';

const CARRY =
  'Read them with an ephemeral azapi_resource_action (listSecrets) and send them back in sensitive_body, as ContainerAppSecretsPatch does.';

const isMerge = (app: App): boolean => app.resource.body.get('method').absent;
const carries = (app: App): boolean => app.secretLists.some((secrets) => secrets.value.marks.fetched);

/** Whether the update leaves out a plain secret that the app's own resource declares. */
function omitsPlainSecret(update: App, owner: App): boolean {
  const sent = secretsOf(update).map((secret) => secret.getAnyCase('name').text);
  const isPlain = (secret: Field): boolean => secret.getAnyCase(owner.dialect.url).absent;
  return secretsOf(owner).some(
    (secret) => isPlain(secret) && !sent.includes(undefined) && !sent.includes(secret.getAnyCase('name').text),
  );
}

function checkUpdate(update: App, owner: App | undefined, report: ResourceReport): void {
  const { body } = update.resource;
  const [list] = update.secretLists;
  const empty = update.secretLists.find((secrets) => isEmpty(secrets.value));
  const ownsSecrets = owner?.resource.declaration?.ignoresChanges(owner.secretsArgument) === false;

  if (empty) {
    if (ownsSecrets && secretsOf(owner).length === 0) return;
    return report.flag(
      empty,
      'an empty list of secrets deletes every secret on the app. Leave the update out when there is nothing to add.',
    );
  }
  // The wipe needs an update in place, and only drift in `body` causes one.
  const version = body.get('sensitive_body_version');
  if (!isEmpty(version.value) && !body.get('body').absent && !secretsIn(body.get('sensitive_body')).absent) {
    return report.flag(
      version,
      "with sensitive_body_version, a later update leaves out the app's secrets and so deletes them. Remove it.",
    );
  }
  if (owner && !carries(update) && (list || isMerge(update)) && omitsPlainSecret(update, owner)) {
    return report.flag(
      list ?? body,
      `this sends the app back without the values of its plain secrets, which drops them or fails. ${CARRY}`,
    );
  }
  if (!list) return;
  if (list.value.kind === 'unknown' && !carries(update))
    return report.unchecked(list, 'the secrets that this update sends are not known before apply.');
  if (ownsSecrets && owner.secretsArgument === 'secret') {
    const message = `the next apply of ${owner.resource.address} undoes this update. Declare the secrets there, or give it ignore_changes for secret and the container's env.`;
    return report.flag(list, message);
  }
  if (carries(update)) return;
  if (owner && body.get('body').value.kind === 'object') {
    return report.unchecked(list, 'whether the app has other secrets, which this update would drop, is not known.');
  }
  report.flag(
    list,
    `this sends a list of secrets without those the app already has, which drops them or fails. ${CARRY}`,
  );
}

export const appDestructiveUpdate: Rule = {
  severity: 'error',
  summary: "An azapi update would drop or break the app's secrets.",
  check(unit, report) {
    if (unit.origin !== 'source') return;
    const apps = appsOf(unit);
    const owners = new Map(apps.filter((app) => !app.isUpdate).map((app) => [app.resource.declaration?.address, app]));
    const writers = new Map<string, App>();
    for (const update of apps.filter((app) => app.isUpdate)) {
      const target = update.resource.body.get('resource_id');
      const ref = referenceOf(target.value);
      checkUpdate(update, ref && owners.get(ref.address), report.on(update.resource));

      // Each sends back what it read before the other wrote.
      const key = identityOf(target.value);
      if (
        key === undefined ||
        target.absent ||
        !isMerge(update) ||
        !carries(update) ||
        update.resource.declaration?.optional
      )
        continue;
      const other = writers.get(key);
      if (other) {
        const message = `${other.resource.address} writes the secrets of the same app, and two updates lose each other's secrets. Merge them into one.`;
        report.on(update.resource).flag(target, message);
      }
      writers.set(key, other ?? update);
    }
  },
};
