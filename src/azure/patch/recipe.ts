import { nested, noted, type Body } from '../../terraform/body';
import { and, call, entries, get, not, object, op, ref, when, type Expr } from '../../terraform/expression';
import {
  anyIn,
  both,
  choose,
  declare,
  each,
  either,
  filterOf,
  flatEach,
  isEmpty,
  joined,
  keysOf,
} from '../declarations';
import { merged, NONE, unless, type Declarations, type Flag } from '../declarations';
import { Current } from './current';
import { BASIC_LISTS, declareWiring, documentOf, SHARED_LISTS, type Wiring } from './document';
import type { PatchInput } from './input';
import type { Target } from './target';
import { unboundProperties } from './unbind';

/** The first azapi whose actions take a `sensitive_body`, which the steps before the update need. */
export const AZAPI_MINIMUM_FOR_STEPS = '2.11.0';

export const UPDATE = 'update';

const STEPS = 'steps';

export function hasSteps(input: PatchInput): Flag {
  return either(anyIn(input.remove), anyIn(input.removeEnv), input.assignIdentity, input.detach);
}

/** A grant may not act yet, and a replaced revision takes a moment to let go of its secrets. */
const PATIENCE: Body = {
  retry: object({ error_message_regex: ['Unable to get value using Managed identity', 'ContainerAppSecretInUse'] }),
  timeouts: nested({ create: '15m', update: '15m' }),
};

const PATHS = SHARED_LISTS.map(([path]) => path);
const IDENTIFIERS = entries(SHARED_LISTS.filter(([, identifier]) => identifier !== 'name'));

/**
 * azapi reads the app, merges the bodies into it and writes it back. What it reads lacks the values of plain secrets,
 * so they are fetched ephemerally and handed back in `sensitive_body`.
 *
 * A merge cannot remove, and Azure keeps a secret that the running revision uses. So removal is a row of steps before
 * the update: prepare, unbind, remove, unassign. The update comes last because azapi compares a digest of its `sensitive_body` at
 * every plan, which a value that has since been removed would spoil.
 */
export class PatchRecipe {
  private readonly references: Expr;
  private readonly wiring: Record<'tracked' | 'sent', Wiring>;
  private readonly sentReferences: Expr;
  private readonly current: Current;
  /** Whether the requests have only `BASIC_LISTS`. The plan then leaves out the settings of the others. */
  private readonly isBasic: Flag;
  private readonly identifiers: Expr;
  private readonly pending: readonly Expr[];
  private after: readonly Expr[];

  constructor(
    private readonly to: Declarations,
    private readonly input: PatchInput,
    private readonly app: Target,
    isRecent: Expr,
    after: readonly Expr[],
  ) {
    this.references = to.local(
      'references',
      each('name, url', input.detach === true ? NONE : input.urls, (name, keyVaultUrl) => ({
        value: object({ name, keyVaultUrl, identity: get(input.identities, name) }),
        filter: filterOf(unless(input.detach)),
      })),
    );
    this.sentReferences = to.local(
      'sent_references',
      each('reference', this.references, (reference) => ({ value: call('merge', reference, object({ value: null })) })),
    );
    this.current = new Current(to, input, app);
    this.wiring = declareWiring(to, input, app);
    const isBasic = both(
      ...[input.registries, input.volumes, input.scaleRules].map((map) => unless(anyIn(map))),
      isRecent,
    );
    this.isBasic = isBasic && to.local('is_basic', isBasic, 'Keeps lists that the patch does not use out of the plan.');
    const identifiers = choose(this.isBasic, null, IDENTIFIERS);
    this.identifiers = to.local('list_identifiers', identifiers, 'The items of all other lists have a name.');
    this.after = after;
    this.pending = to.part(STEPS, () => this.declarePending());
  }

  /** Gives the update. */
  declare(): Expr {
    this.to.part(STEPS, () => {
      this.prepare();
      this.unbind();
    });
    const comment = 'Ephemeral, because the data source of the same name would store the values in state.';
    const kept = this.current.kept({ name: 'secrets', after: this.after, comment });
    const staying = this.to.local('staying', joined(this.sentReferences, kept));
    this.to.part(STEPS, () => {
      this.remove(staying);
      this.unassign();
    });
    this.write('azapi_update_resource', UPDATE, true, 'Merges the references and their uses into the app.', {
      body: documentOf(this.references, this.wiring.tracked),
      sensitive_body: documentOf(staying, this.wiring.sent),
      list_unique_id_property: this.identifiers,
      ignore_other_items_in_list:
        this.isBasic === false
          ? PATHS
          : call('slice', PATHS, 0, choose(this.isBasic, BASIC_LISTS.length, PATHS.length)),
      ignore_casing: true,
      ignore_missing_property: noted('Otherwise a reference that someone made plain would go unnoticed.', false),
      response_export_values: [],
      ...PATIENCE,
    });
    return this.after.at(-1) as Expr;
  }

  private write(type: string, name: string, wanted: Flag, comment: string, settings: Body): void {
    const body = { ...this.app.arguments, ...settings };
    const { address } = declare(this.to, {
      mode: 'resource',
      type,
      name,
      comment,
      when: wanted,
      after: this.after,
      body,
    });
    this.after = [...this.after, ...address];
  }

  /** A step takes a change to `ignored` only when it next runs. */
  private step(ignored?: Expr[]): Body {
    return { ...PATIENCE, lifecycle: nested({ ignore_changes: ignored, replace_triggered_by: this.pending }) };
  }

  /** A read whose plan shows a change exactly while there is work for the steps, which it then runs again. */
  private declarePending(): readonly Expr[] {
    const { input, app } = this;
    const wanted = hasSteps(input);
    if (wanted === false) return [];
    const work = joined(
      each('name', input.leaving, (value) => ({ value, filter: call('contains', app.has('secrets'), value) })),
      flatEach('container', isEmpty(input.unbound) ? [] : app.has('containers'), (container) =>
        each('variable', get(container, 'env'), (variable) => ({
          value: get(variable, 'name'),
          filter: call('contains', get(input.unbound, get(container, 'name')), get(variable, 'name')),
        })),
      ),
      keysOf(input.assignIdentity === false ? NONE : input.unassigned),
      input.released,
    );
    const pending = and(not(ref('terraform.applying')), anyIn(this.to.local('pending', work)));
    return declare(this.to, {
      mode: 'resource',
      type: 'azapi_resource_action',
      name: 'pending',
      comment:
        'Only reads. An apply records a digest of "false", so a plan shows a change here exactly while the steps ' +
        'below have work to do, and that change runs them again.',
      when: wanted,
      body: { ...app.arguments, method: 'GET', sensitive_body: object({ pending }) },
    }).address;
  }

  /** Only what the app lacks: Azure spells the IDs that it has in its own way, and a merge would double them. */
  private identity(): Expr {
    const { unassigned, assignIdentity } = this.input;
    if (assignIdentity === false || isEmpty(unassigned)) return NONE;
    const identity = object({
      type: when(this.app.hasSystemIdentity, 'SystemAssigned,UserAssigned', 'UserAssigned'),
      userAssignedIdentities: each('id', call('distinct', call('values', unassigned)), (key) => ({ key, value: NONE })),
    });
    return this.to.local('assignment', when(anyIn(unassigned), object({ identity }), NONE));
  }

  /**
   * With a version azapi keeps no digest, which suits a step that runs once. But were it updated in place, it would
   * send every list empty. So it has no `body` that could drift, and always a list of containers, without which Azure
   * refuses the whole request.
   */
  private once(sensitiveBody: Expr): Body {
    const reason =
      'Keeps azapi from comparing a digest. This step is only ever replaced. Were it updated in place, every list ' +
      'would be sent empty, and Azure would refuse the request for its lack of containers.';
    // Only the parts that have a version are sent.
    const version = object({ properties: this.app.arguments.type, identity: this.app.arguments.type });
    return { sensitive_body: sensitiveBody, sensitive_body_version: noted(reason, version) };
  }

  private prepare(): void {
    const { app, input } = this;
    const wanted = either(anyIn(input.remove), input.assignIdentity, input.detach);
    if (wanted === false) return;
    const comment = 'Step 1: assign identities and point every use at its new secret, while the old ones are there.';
    const listed = this.current.keptAndLeaving({ name: 'secrets_before', when: wanted, after: this.after, comment });
    const secrets = this.to.local(
      'staying_and_leaving',
      joined(this.sentReferences, listed),
      'A leaving reference is sent as its value, because this apply may have revoked its grant already.',
    );
    const first = object({ containers: [object({ name: get(app.has('containers'), 0, 'name') })] });
    const { configuration, template } = this.wiring.sent;
    this.write('azapi_update_resource', 'prepare', wanted, '', {
      list_unique_id_property: this.identifiers,
      response_export_values: [],
      ...this.once(merged(documentOf(secrets, { configuration, template: merged(first, template) }), this.identity())),
      ...this.step([ref('list_unique_id_property')]),
    });
  }

  private unbind(): void {
    const { to, app, input } = this;
    const wanted = either(anyIn(input.removeEnv), input.detach);
    if (wanted === false) return;
    const comment = 'Step 2: a merge cannot drop a use of a secret, so the lists are written back whole.';
    const moment = { name: 'template', when: wanted, after: this.after, comment };
    const properties = unboundProperties(to, input, app, this.current, moment);
    this.write('azapi_resource_action', 'unbind', wanted, '', {
      method: 'PATCH',
      ...this.once(object({ properties })),
      ...this.step(),
    });
  }

  private remove(secrets: Expr): void {
    const comment = 'Step 3: PATCH replaces the list of secrets with those that stay.';
    this.write('azapi_resource_action', 'remove', either(anyIn(this.input.remove), this.input.detach), comment, {
      method: 'PATCH',
      sensitive_body: object({ properties: object({ configuration: object({ secrets }) }) }),
      ...this.step(),
    });
  }

  private unassign(): void {
    const { to, app, input } = this;
    const wanted = both(input.detach, input.assignIdentity);
    if (wanted === false) return;
    const othersStay = op(call('length', app.has('identities')), '>', call('length', input.released));
    const kinds = [when(app.hasSystemIdentity, 'SystemAssigned', ''), when(othersStay, 'UserAssigned', '')];
    const identity = object({
      type: call('coalesce', call('join', ',', call('compact', kinds)), 'None'),
      userAssignedIdentities: when(
        othersStay,
        each('id', input.released, (key) => ({ key, value: null })),
        null,
      ),
    });
    const comment = 'Step 4: in a PATCH, null takes an identity off the app.';
    this.write('azapi_resource_action', 'unassign', wanted, comment, {
      method: 'PATCH',
      sensitive_body: object({ identity: to.local('remaining_identity', identity) }),
      sensitive_body_version: object({ identity: 'once' }),
      ...this.step(),
    });
  }
}
