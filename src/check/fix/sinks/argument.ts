// An argument with a write-only twin.
import { providerOf } from '../../catalog/schema';
import { addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import { redirectReaders } from '../echoes';
import type { Origins } from '../origins';
import { listCode } from '../revision';
import { rangeOf } from '../text/editor';
import { type Site, describeSite, isNull, pathOf, sitesIn, typeOf } from '../uses';
import { requireVersion } from '../versions';
import { addGuard } from './guard';
import { type Target, mayBeNull, refuseIgnored } from './sink';
import { type Work, termsAt } from './terms';

/** Each write makes a new version in the store. A creation that fails is retried, so these need no guard. */
const VERSIONS = /^(aws_secretsmanager_secret_version|google_secret_manager_secret_version)$/;

/** The provider replaces these whenever their secret, or the argument that holds it, changes. */
const IMMUTABLE = /^(google_compute_((region_)?ssl_certificate|vpn_tunnel)|aws_(kms_ciphertext|transfer_host_key))$/;

/** Attributes that repeat the secret. */
const ECHOES: Readonly<Record<string, string[]>> = {
  vault_kv_secret_v2: ['data'],
  aws_ssm_parameter: ['insecure_value'],
};

/** The ways to write the same by hand, where the twin belongs to another resource or takes another shape. */
const BY_HAND: readonly (readonly [RegExp, string])[] = [
  [/^vault_generic_secret$/, 'Use vault_kv_secret_v2, on a mount of version 2.'],
  [/^kubernetes_secret_v1_data$/, 'Manage the whole Secret with kubernetes_secret_v1.'],
  [/^azapi_/, 'Move the secret to sensitive_body.'],
];

const lastOf = (path: string): string => path.slice(path.lastIndexOf('.') + 1);

/** The plain test and the branch of `test ? secret : null`. */
function switchOf(origins: Origins, { module, attribute }: Site) {
  const given = attribute.expression();
  if (given.kind !== 'conditional' || origins.holds(module, given.test)) return undefined;
  const [value, ...more] = [given.yes, given.no].filter((branch) => !isNull(branch));
  return value && more.length === 0 && !mayBeNull(origins.project, module, value)
    ? { test: given.test, isOn: value === given.yes }
    : undefined;
}

/** A version may be set only with its secret, so the code must be able to ask whether that is null. */
export function needsNullTest(origins: Origins, site: Site): boolean {
  return mayBeNull(origins.project, site.module, site.attribute.expression()) && !switchOf(origins, site);
}

export function fixArgument(work: Work, target: Target): void {
  const { changes, revisions } = work;
  const { module, block } = target;
  const [first] = target.sites as [Site];
  const [type, { catalog }] = [typeOf(block), changes.project];
  const twin = catalog.writeOnly(type, pathOf(first));
  const advice = BY_HAND.find(([pattern]) => pattern.test(type))?.[1];
  if (!twin || advice)
    throw new Blocked(first.attribute.at, `${describeSite(first)} has no write-only form. ${advice ?? ''}`.trim());
  requireVersion(changes.project, module, providerOf(type), twin.since);
  const [editor, owner] = [changes.editor(module, block), first.nested.at(-1) ?? block];
  // Arguments that share a version must all be write-only.
  const sites = sitesIn(module, block, first.nested).filter(
    (site) =>
      site.attribute === first.attribute ||
      (twin.version &&
        site.nested.length === first.nested.length &&
        catalog.writeOnly(type, pathOf(site))?.version === twin.version),
  );
  const names = sites.map((site) => pathOf(site).replace(/\..*/, ''));
  refuseIgnored(target, names);
  if (first.nested.length === 0) redirectReaders(changes, target, [...names, ...(ECHOES[type] ?? [])]);
  if (owner.body().attributes.has(lastOf(twin.argument))) {
    throw new Blocked(
      first.attribute.at,
      `${addressOf(block)} sets both ${first.name} and ${lastOf(twin.argument)}. Keep the write-only one.`,
    );
  }
  const given = first.attribute.expression();
  if (type === 'aws_elasticache_user') {
    const [only, ...more] = given.kind === 'tuple' ? given.items : [];
    if (!only || more.length > 0)
      throw new Blocked(first.attribute.at, 'passwords_wo takes one password. Write a list of one.');
    editor.replace(rangeOf(given), () => editor.code(only));
  }
  for (const site of sites)
    editor.rename(site.attribute, lastOf(catalog.writeOnly(type, pathOf(site))?.argument ?? ''));
  if (IMMUTABLE.test(type))
    changes.warnings.add(
      `${block.at.file}: the provider will replace ${addressOf(block)}, as for any change to its ${first.name}.`,
    );
  if (VERSIONS.test(type))
    changes.notes.add(`${block.at.file}: ${addressOf(block)} gets a new version with the same value.`);
  if (!twin.version) return;

  const name = lastOf(twin.version);
  const terms = sites.flatMap((site) => termsAt(work, site));
  const [onOff, isTested] = [switchOf(revisions.origins, first), needsNullTest(revisions.origins, first)];
  const guarded =
    VERSIONS.test(type) || IMMUTABLE.test(type)
      ? undefined
      : addGuard(changes, target, terms, onOff || isTested || owner !== block ? undefined : name);
  editor.addAfter(owner, sites.at(-1)?.attribute, () => {
    const version = guarded ?? `parseint(substr(sha256(jsonencode(${listCode(terms)})), 0, 11), 16) + 1`;
    if (onOff)
      return [`${name} = ${editor.code(onOff.test)} ? ${onOff.isOn ? `${version} : null` : `null : ${version}`}`];
    const secret = given.kind === 'conditional' ? `(${editor.code(given)})` : editor.code(given);
    return [`${name} = ${isTested ? `${secret} == null ? null : ` : ''}${version}`];
  });
}
