import { Options } from '../../core/options';
import { onlyIf, renamed } from '../../terraform/blocks';
import { dynamic, noted, type Body } from '../../terraform/body';
import {
  and,
  call,
  choose,
  get,
  not,
  object,
  op,
  or,
  ref,
  template,
  when,
  type Expr,
} from '../../terraform/expression';
import { PLAN_TIME } from '../../terraform/record';
import { ENTRY, type Destination, type Generation, type Stored, type Write, type WriteBlocks } from '../destination';
import { MARK, markedFrom, marksIn } from '../marks';
import { NOT_BLANK, type Entry } from '../store';
import { lifecycleOf, mayExist } from '../write';
import { vaultPlace, vaultEntry, open, VAULT, type VaultLocation, type VaultPlace } from './store';

/** Options of `SecretDestination.vault`. */
export interface VaultDestinationOptions extends VaultLocation {
  /**
   * The secret's one field.
   *
   * @default - the keys of a PushSecret's `values`, or of a GeneratedSecret's `fields`
   */
  readonly field?: string;
}

export function checkedVaultDestination(given: VaultDestinationOptions): Destination {
  const options = new Options('SecretDestination.vault', given, ['mount', 'path', 'field', 'namespace', 'provider']);
  return vaultDestination(vaultPlace(options), options.optionalText('field', NOT_BLANK), options.provider(VAULT));
}

export function vaultDestination(place: VaultPlace, field?: Expr, provider?: Entry['provider']): Destination {
  const { mount, path, namespace } = place;
  return {
    entry: vaultEntry(place, provider),
    settings: [],
    holdsFields: { option: 'field', field, keyRule: NOT_BLANK },
    write: (blocks, request) => write(blocks, place, request),
    read: {
      written: (blocks, version) => open(blocks, place, version),
      live: (blocks) => open(blocks, place, null),
    },
    readPlain(blocks, _, dependsOn) {
      const body = { path: template(mount, '/data/', path), namespace, depends_on: dependsOn };
      return get(
        call('jsondecode', get(blocks.data('vault_kv_secret', 'text', body), 'data_json')),
        'data',
        field ?? '',
      );
    },
  };
}

function write(blocks: WriteBlocks, place: VaultPlace, request: Write): Stored {
  const { attempt, generation, protection, guards } = request;
  const secret = { mount: place.mount, name: place.path, namespace: place.namespace };
  const planned = { planned: PLAN_TIME };
  const first = blocks.resource(
    'vault_kv_secret_v2',
    'first',
    {
      ...secret,
      data_json_wo: call('jsonencode', request.value),
      data_json_wo_version: 1,
      options: noted(
        'Vault ignores planned. It tells later plans that they did not make this resource.',
        choose(mayExist(request), object(planned), object({ ...planned, cas: '0' })),
      ),
      depends_on: [attempt],
      lifecycle: lifecycleOf({ ...protection, ignore_changes: [ref('options')] }, guards),
    },
    'Writes once, and fails if the secret exists. One resource cannot do both: it would send cas = 0 with each update.',
  );
  const isFirst = blocks.local('is_new', op(call('try', get(first, 'options', 'planned'), ''), '==', PLAN_TIME));
  const custom = generation && blocks.local('metadata', call('try', get(first, 'custom_metadata', 0, 'data'), null));
  const marked = (data: Expr, { mark }: Generation): Body[string] =>
    noted(
      'Only with a write: the provider cannot change the metadata alone.',
      dynamic('custom_metadata', when(or(isFirst, request.begins()), [mark], []), (value) => ({
        data: call('merge', data, object({ [MARK]: value })),
      })),
    );
  const value = custom ? rescued(blocks, place, request, { first, isFirst, marks: marksIn(custom) }) : request.value;
  const resource = blocks.resource('vault_kv_secret_v2', ENTRY, {
    ...secret,
    data_json_wo: call('jsonencode', value),
    data_json_wo_version: noted('The value is sent only when this changes.', request.revision),
    custom_metadata: generation && custom && marked(custom, generation),
    depends_on: [first],
    lifecycle: lifecycleOf(protection, guards),
  });
  const metadata = (name: string): Expr => get(resource, 'metadata', name);
  return {
    resource,
    created: get(resource, 'id'),
    isNew: isFirst,
    current: template(metadata('created_time'), '/', metadata('deletion_time')),
    locator: metadata('version'),
    marks: custom && blocks.local('marks', when(isFirst, [], marksIn(custom))),
  };
}

/**
 * The provider cannot look at a secret that may not exist. So with `overwrite` and no state, a mark shows only after
 * the first write, and the second one puts the marked value back.
 */
function rescued(
  blocks: WriteBlocks,
  place: VaultPlace,
  { value, overwrite, revision, generation }: Write,
  { first, isFirst, marks }: Record<'first' | 'isFirst' | 'marks', Expr>,
): Expr {
  if (!generation || (overwrite.kind === 'literal' && !overwrite.value)) return value;
  const isMarked = op(call('length', markedFrom(marks, revision)), '>', 0);
  const version = blocks.local(
    'version_to_keep',
    call('max', 1, op(get(first, 'metadata', 'version'), '-', when(isMarked, 1, 0))),
    'After a lost state, overwrite has written over the generated value. It is put back at once.',
  );
  const isOverwritten = blocks.local('is_overwritten', and(overwrite, isFirst, not(generation.adopting)));
  const reading = onlyIf(blocks, isOverwritten);
  const text = open(
    renamed(reading, () => 'overwritten'),
    place,
    version,
  );
  return blocks.local('entry_value', when(isOverwritten, generation.kept(call('try', text, '')), value));
}
