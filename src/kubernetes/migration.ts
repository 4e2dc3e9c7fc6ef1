import { Token, type TerraformResource } from 'cdktf';
import type { Checks } from '../core/checks';
import { argument } from '../terraform/argument';
import { nested, type Block, type Check } from '../terraform/body';
import { editBody, overrideOf } from '../terraform/cdktf-internals';
import { addressOf } from '../terraform/elements';
import { call, get, op, ref, template, type Expr, type Term } from '../terraform/expression';
import { LateBlocks } from '../terraform/late-blocks';
import type { Rule } from '../terraform/rule';
import { StackSupport } from '../terraform/stack-support';

// After an import or a move, the provider keeps a Secret's old data in state until the resource is replaced, and no
// configuration can ask for that replacement.

const OLD_ADDRESS: Rule = {
  pattern: /^(module\.[\w-]+\.)*kubernetes_secret(_v1)?\.[A-Za-z_][\w-]*$/,
  message: 'must be an address as `terraform state list` shows it, without any index, such as kubernetes_secret.db.',
};

/** How many values of a Secret state holds. It is unknown in a plan that creates the Secret. */
export function storedValues(secret: Expr): Expr {
  return call('try', call('nonsensitive', call('length', get(secret, 'data'))), 0);
}

/** Without a `condition` it is a postcondition of the Secret. `flags` replace the Secret. */
export function holdsNoData(subject: Term, flags: Term, condition = op(storedValues(ref('self')), '==', 0)): Check {
  return {
    condition,
    message: template(
      subject,
      ' still has its old data in state, and only a replacement takes that out. Run: terraform apply ',
      flags,
    ),
  };
}

/** One Secret of a construct. */
export interface Migrated {
  readonly resource: TerraformResource;
  /** As the provider imports it: `namespace/name`. */
  readonly id: Expr;
}

/** Forgets the hand-written resources at `from`, and imports their Secrets. */
export function migrate(checks: Checks, from: string | string[], secrets: readonly Migrated[]): void {
  const addresses = [from].flat().map((address): Expr => {
    checks.require('migrateFrom', !Token.isUnresolved(address), 'must be known at synth, not a token.');
    checks.text('migrateFrom', address, OLD_ADDRESS);
    return ref(address);
  });
  checks.require('migrateFrom', addresses.length > 0, 'must name a resource.');
  const support = StackSupport.of(checks.scope);
  // Several constructs may take over the instances of one resource, which is forgotten once.
  const forgotten = addresses.filter((address) => !support.claim(['removed', address], checks.scope));
  new LateBlocks(checks.scope, 'Migration', (): Block[] => [
    ...forgotten.map((address): Block => ({
      header: ['removed'],
      body: { from: address, lifecycle: nested({ destroy: false }) },
    })),
    ...secrets.map(({ resource, id }): Block => {
      const provider = resource.provider && ref(resource.provider.fqn);
      return { header: ['import'], body: { to: ref(addressOf(resource)), id, provider } };
    }),
  ]);
  migrating(support).push(...secrets.map(({ resource }) => resource));
}

function migrating(support: StackSupport): TerraformResource[] {
  return support.once(['migrating'], () => []);
}

/** Refuses a plan that imports or moves a Secret to `resource` and leaves its data in state, however that was set up. */
export function guardMigration(resource: TerraformResource, isMigrated: boolean): void {
  editBody(resource, (body, fragment) => {
    const byHand = ['import', 'moved'].some(
      (type) =>
        fragment[type] !== undefined ||
        JSON.stringify(overrideOf(resource.cdktfStack, type) ?? '').includes(addressOf(resource)),
    );
    if (!isMigrated && !byHand) return body;
    // One command for all, since a plan is refused for any that it leaves out.
    const all = isMigrated ? migrating(StackSupport.of(resource)) : [resource];
    const flags = all.map((each) =>
      each.forEach ? template(`-replace='${addressOf(each)}["`, ref('each.key'), `"]'`) : `-replace=${addressOf(each)}`,
    );
    const { condition, message } = holdsNoData(
      `${resource.node.scope?.node.path}: the Secret`,
      template(...flags.flatMap((flag, position) => [position === 0 ? '' : ' ', flag])),
    );
    const lifecycle = (body.lifecycle ?? {}) as { postcondition?: unknown[] };
    const postcondition = [
      ...(lifecycle.postcondition ?? []),
      { condition: argument(condition), error_message: argument(message) },
    ];
    return { ...body, lifecycle: { ...lifecycle, postcondition } };
  });
}
