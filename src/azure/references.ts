import type { Checks } from '../core/checks';
import { cleanVaultId } from '../stores/key-vault/identifiers';
import { data, entries, get, type Expr } from '../terraform/expression';
import { declareIdentity } from './access-recipe';
import { each, isEmpty, merged, NONE, type Declarations } from './declarations';
import { warnOfFirewalls } from './firewall';
import { cleanIdentity } from './identifiers';
import type { Secret } from './inputs';
import type { ContainerAppWiring } from './props';
import { NO_VAULT_ID } from './rules';
import { declareSelection, NO_SELECTION, type Selection } from './selection';
import { declareLatestVersions, pinned } from './versions';

/** A construct's secrets, named or selected, with their identities and versions. Maps are by the name on the app. */
export class References {
  /** The named secrets, each with the URL that the app gets. */
  readonly secrets: readonly (Secret & { readonly identity: Expr })[];
  readonly selection: Selection;
  /** The identity that `newIdentity` asked for. */
  readonly created: Expr;
  /** The identity of the selected secrets, if there can be any. */
  readonly selectedIdentity?: Expr;
  /** Without the versions that are given apart from a URL, which may be unknown at plan. */
  readonly urls: Expr;
  /** As the app gets them. */
  readonly appUrls: Expr;
  readonly identities: Expr;
  /** Only of the secrets that are granted, checked or followed. */
  readonly vaultIds: Expr;
  /** What must give the app a new revision when it changes. */
  readonly versions: Expr;

  constructor(
    checks: Checks,
    to: Declarations,
    private readonly props: ContainerAppWiring,
    readonly given: readonly Secret[],
  ) {
    const { newIdentity: made, envFrom = {}, followVersions } = props;
    const settings: Record<string, unknown> = { ...made, resource_group_name: made?.resourceGroupName };
    this.created = declareIdentity(to, made !== undefined, (argument) => data(settings[argument])).value;
    const byName = (secrets: readonly Secret[], value: (secret: Secret) => Expr): Expr =>
      entries(secrets.map((secret) => [secret.name, value(secret)]));
    warnOfFirewalls(checks, [props.vaultId ?? '', ...given.flatMap(({ url, vaultId = url }) => [url, vaultId])]);
    const createdId = get(this.created, 'id');

    const named = to.local(
      'urls',
      byName(given, ({ url }) => url),
    );
    const vaultId = cleanVaultId(props.vaultId ?? '');
    const selectors = Object.entries(envFrom).map(([container, list]) => [
      container,
      list.map(({ prefix = '', tags = {}, except = [] }) => ({ prefix, tags, except })),
    ]);
    const input = { envFrom: data(Object.fromEntries(selectors)), vaultId, urls: named, env: data(props.env ?? {}) };
    this.selection = declareSelection(to, input);
    const selected = this.selection.urls;
    const forSelected = (value: Expr): Expr => each('name, url', selected, (key) => ({ key, value }));
    if (this.selection !== NO_SELECTION) this.selectedIdentity = made ? createdId : cleanIdentity(props.identity ?? '');

    this.urls = to.local('all_urls', merged(selected, named));
    const identities = byName(given, ({ identity = createdId }) => identity);
    this.identities = to.local('identities', merged(forSelected(this.selectedIdentity ?? NONE), identities));
    const isFollowed = ({ pinnedUrl }: Secret): boolean => !!followVersions && !pinnedUrl;
    const inVaults = given.filter((secret) => props.checkExistence || this.isGranted(secret) || isFollowed(secret));
    const vaultIds = byName(
      inVaults,
      ({ name, vaultId: id }) => id ?? checks.fail('vaultId', `${NO_VAULT_ID} Found: ${name}.`),
    );
    this.vaultIds = to.local('vault_ids', merged(forSelected(vaultId), vaultIds));

    const followed = merged(
      followVersions ? selected : NONE,
      byName(given.filter(isFollowed), ({ url }) => url),
    );
    const latest = to.local('latest', declareLatestVersions(to, to.local('followed', followed), this.vaultIds));
    const apart = byName(
      given.filter(({ pinnedUrl }) => pinnedUrl),
      ({ pinnedUrl }) => pinnedUrl as Expr,
    );
    this.appUrls = to.local('app_urls', merged(pinned(this.urls, latest), apart));
    this.secrets = given.map((secret) => ({
      ...secret,
      url: isFollowed(secret) ? get(this.appUrls, secret.name) : (secret.pinnedUrl ?? secret.url),
      identity: secret.identity ?? createdId,
    }));
    const rolled = byName(
      given.filter(({ rollOut }) => rollOut),
      ({ name }) => get(this.appUrls, name),
    );
    this.versions = to.local('versions', merged(latest, rolled));
  }

  /** The ID of the new identity, which belongs on the app even while no secret uses it. */
  get createdIds(): Expr[] {
    return this.props.newIdentity ? [get(this.created, 'id')] : [];
  }

  /** Every identity that the app must have. */
  get needed(): Expr[] {
    const selected = this.selectedIdentity ? [this.selectedIdentity] : [];
    return [...this.secrets.map(({ identity }) => identity), ...selected, ...this.createdIds];
  }

  /** Those that the user has given. */
  get givenIdentities(): Expr[] {
    const selected = this.selectedIdentity && !this.props.newIdentity ? [this.selectedIdentity] : [];
    return [...this.given.flatMap(({ identity }) => identity ?? []), ...selected];
  }

  get hasVersions(): boolean {
    return !isEmpty(this.versions);
  }

  isGranted({ name }: Secret): boolean {
    const { access } = this.props;
    return !!access && !access.except?.includes(name);
  }
}
