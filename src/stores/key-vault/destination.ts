import { Token } from 'cdktf';
import { timeOf } from '../../core/confirmed-write';
import { Options } from '../../core/options';
import type { Check } from '../../terraform/body';
import {
  call,
  data,
  get,
  loop,
  not,
  object,
  op,
  ref,
  template,
  when,
  type Expr,
  type Term,
} from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import { ENTRY, type Destination, type Write, type WriteBlocks } from '../destination';
import { knownFromFirstWrite, lateGuards, MARK, marksIn } from '../marks';
import { NOT_BLANK, type Entry } from '../store';
import { knownAfter, lifecycleOf } from '../write';
import { cleanVaultId } from './identifiers';
import { VAULT_ID } from './rules';
import { KEY_VAULT, KEY_VAULT_SECRET_NAME, keyVaultEntry, read, type KeyVaultLocation } from './store';

/** Options of `SecretDestination.keyVault`. A change to expiry, content type or tags keeps the value and its version. */
export interface KeyVaultDestinationOptions extends KeyVaultLocation {
  /**
   * When the secret expires, in UTC, such as `2030-01-31T00:00:00Z`. It excludes `validityDays`.
   *
   * @default - no fixed date
   */
  readonly expirationDate?: string;
  /**
   * The secret expires this many days after each write.
   *
   * @default - it expires at `expirationDate`, or never
   */
  readonly validityDays?: number;
  /**
   * A hint for readers, such as `text/plain`.
   *
   * @default - none
   */
  readonly contentType?: string;
  /**
   * Tags that others add, as a policy does, stay beside these.
   *
   * @default - no tags
   */
  readonly tags?: Record<string, string>;
}

export const UTC_TIME: Rule = {
  pattern: /^[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}Z$/,
  message: 'must be a time in UTC, such as 2030-01-31T00:00:00Z.',
};

/** Lists which tags are the user's, by a digest of each name, so that one can be removed. */
const OWN_TAGS = 'cdktf-secrets-tags';

export interface KeyVaultSettings {
  readonly expirationDate?: Expr;
  readonly validityDays?: Expr;
  readonly contentType?: Expr;
  readonly tags?: Expr;
}

export interface KeyVaultDestination extends Destination {
  /** As the user gave them. */
  readonly given: Pick<KeyVaultLocation, 'vaultId' | 'name'>;
}

export function checkedKeyVaultDestination(given: KeyVaultDestinationOptions): KeyVaultDestination {
  const known = ['vaultId', 'name', 'expirationDate', 'validityDays', 'contentType', 'tags', 'provider'] as const;
  const options = new Options('SecretDestination.keyVault', given, known);
  const [vaultId, name] = [options.text('vaultId', VAULT_ID), options.text('name', KEY_VAULT_SECRET_NAME)];
  if (options.has('expirationDate') && options.has('validityDays')) {
    options.fail('expirationDate', 'and validityDays exclude each other. Keep one.');
  }
  const { tags } = given;
  if (tags !== undefined && !Token.isUnresolved(tags)) {
    if (typeof tags !== 'object' || tags === null || Array.isArray(tags)) options.fail('tags', 'must be an object.');
    for (const [key, value] of Object.entries(tags)) options.argument(`tags['${key}']`, value);
  }
  const settings = {
    expirationDate: options.optionalText('expirationDate', UTC_TIME),
    validityDays: options.optionalNumber('validityDays', 1),
    contentType: options.optionalText('contentType', NOT_BLANK),
    tags: tags && data(tags),
  };
  const destination = keyVaultDestination(vaultId, name, settings, options.provider(KEY_VAULT));
  return { ...destination, given: { vaultId: given.vaultId, name: given.name } };
}

export function keyVaultDestination(
  givenId: Expr,
  name: Expr,
  settings: KeyVaultSettings,
  provider?: Entry['provider'],
): Destination {
  const vaultId = cleanVaultId(givenId);
  const entry = keyVaultEntry(givenId, name, provider);
  return {
    entry,
    // The provider replaces the secret when these change in case alone.
    settings: [vaultId, name],
    noOverwrite: 'Delete the secret first, or use another name. To keep its value, import it and set adoptRevision.',
    write(blocks, write) {
      const { generation, attempt } = write;
      const hasTags = generation !== undefined || settings.tags !== undefined;
      const listed = generation
        ? knownFromFirstWrite(blocks, entry, write, vaultId)
        : knownAfter(get(attempt, 'id'), vaultId);
      const present = hasTags ? presentTags(blocks, listed, name) : undefined;
      const marks = generation && present && marksIn(present);
      const resource = blocks.resource('azurerm_key_vault_secret', ENTRY, {
        key_vault_id: vaultId,
        name,
        value_wo: write.value,
        value_wo_version: write.revision,
        content_type: settings.contentType,
        expiration_date: expiry(settings, attempt),
        tags: present && mergedTags(blocks, present, settings.tags, write),
        depends_on: [attempt],
        lifecycle: lifecycleOf({ ...write.protection, ignore_changes: present ? undefined : [ref('tags')] }, [
          inSubscription(blocks, entry, vaultId, write),
          ...lateGuards(write, marks ?? []),
        ]),
      });
      const current = get(resource, 'version');
      return { resource, created: get(resource, 'versionless_id'), current, locator: current, marks };
    },
    read: {
      written: (blocks, version) => read(blocks, vaultId, name, version),
      live: (blocks) => read(blocks, vaultId, name),
    },
    readPlain: (blocks, version) =>
      get(blocks.data('azurerm_key_vault_secret', 'text', { key_vault_id: vaultId, name, version }), 'value'),
  };
}

function expiry({ expirationDate, validityDays }: KeyVaultSettings, attempt: Expr): Expr | undefined {
  if (!validityDays) return expirationDate;
  const date = call('timeadd', timeOf(attempt), template(op(validityDays, '*', 24), 'h'));
  return expirationDate ? when(op(validityDays, '==', null), expirationDate, date) : date;
}

/** The provider looks for a secret's vault in its own subscription, and forgets the secret if it is not there. */
function inSubscription(blocks: WriteBlocks, { label }: Entry, vaultId: Expr, { prefix }: Write): Check {
  const own = get(blocks.data('azurerm_client_config', 'client', {}), 'subscription_id');
  const needed = get(call('split', '/', vaultId), 2);
  const fix = ', where azurerm would lose it after one apply. Give it a provider with an alias and subscription_id = ';
  return {
    condition: op(call('lower', needed), '==', call('lower', own)),
    message: template(prefix, label, " is not in the provider's subscription", fix, needed, '.'),
  };
}

/** The tags that the secret has, if it exists. No other read gives them without the value. */
function presentTags(blocks: WriteBlocks, vaultId: Expr, name: Term): Expr {
  const body = { key_vault_id: blocks.local('listed_vault', vaultId) };
  const all = get(
    blocks.data('azurerm_key_vault_secrets', 'listed', body, 'Names and tags, and no values.'),
    'secrets',
  );
  const found = loop('secret', call('coalesce', all, []), (secret) => ({
    value: get(secret, 'tags'),
    filter: op(call('lower', get(secret, 'name')), '==', call('lower', name)),
  }));
  return blocks.local('present_tags', call('merge', call('try', get(found, 0), null), object({})));
}

function mergedTags(blocks: WriteBlocks, present: Expr, given: Expr | undefined, write: Write): Expr {
  const digest = (key: Expr): Expr => call('substr', call('sha256', key), 0, 8);
  const wereOurs = call('split', ' ', call('lookup', present, OWN_TAGS, ''));
  const others = loop('key, value', present, (key, value) => ({
    key,
    value,
    filter: not(call('anytrue', [op(key, '==', OWN_TAGS), call('contains', wereOurs, digest(key))])),
  }));
  const ours = (tags: Expr): Expr[] => {
    const digests = loop('key', call('keys', tags), (key) => ({ value: digest(key) }));
    const list = object({ [OWN_TAGS]: call('join', ' ', digests) });
    return [tags, when(op(call('length', tags), '>', 0), list, object({}))];
  };
  const mark = write.generation ? [when(write.begins(), object({ [MARK]: write.generation.mark }), object({}))] : [];
  const comment = 'The tags that others have added, then ours. The revision is noted only with a write.';
  return blocks.local('tags', call('merge', others, ...(given ? ours(given) : []), ...mark), comment);
}
