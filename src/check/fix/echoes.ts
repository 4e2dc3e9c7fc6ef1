// A write-only argument reads as null. So what read the plain one, as in `aws_db_instance.db.password`, gets the
// expression that it was given.
import type { Block, Expression } from '../hcl/ast';
import { type Module, addressOf } from '../hcl/module';
import { Blocked } from './blocked';
import type { Changes } from './changes';
import { orderAfter } from './order';
import type { Located, Project } from './project';
import { rangeOf } from './text/editor';
import { type Reference, type Use, argumentOf, attributeRead, descendants, describeSite, keyOf } from './uses';
import { narrowed, readsNothing, repeatOf, typeOf, usesOf } from './uses';

/** The argument that an attribute of Vault's repeats, decoded. */
function fieldsOf(block: Block): Expression | undefined {
  const given = argumentOf(block, 'data_json');
  return given?.kind === 'call' && given.name === 'jsonencode' ? given.args[0] : undefined;
}

const isOfInstance = (part: Expression): boolean => part.kind === 'variable' && /^(each|count)$/.test(part.name);

/** The expression that a reference reads back from an argument with a write-only twin. */
export function echoOf({ catalog }: Project, module: Module, { address, steps }: Reference): Expression | undefined {
  const block = module.blocks.get(address);
  if (block?.type !== 'resource' || typeOf(block) === 'helm_release') return undefined;
  const [first, ...below] = repeatOf(block) ? (steps[0]?.kind === 'index' ? steps.slice(1) : []) : steps;
  const [type, name = ''] = [typeOf(block), first && keyOf(first)];
  const given =
    `${type}.${name}` === 'vault_kv_secret_v2.data'
      ? fieldsOf(block)
      : catalog.writeOnly(type, name) && argumentOf(block, name);
  if (!given) return undefined;
  const { value, rest } = narrowed(given, below);
  return rest.length > 0 || value.kind === 'object' || descendants(value).some(isOfInstance) ? undefined : value;
}

/** Whether a use of a whole block is a loop that reads only the allowed attributes of it. */
export function loopsOverOnly(
  { expression, parents, name, block, module }: Use,
  allows: (attribute: string) => boolean,
): boolean {
  const isAllowed = (read: string | undefined): boolean => read !== undefined && allows(read);
  const [collection, parent] =
    parents.at(-1)?.kind === 'tuple' ? [parents.at(-1), parents.at(-2)] : [expression, parents.at(-1)];
  if (!parent && name === 'for_each') {
    return usesOf(module, 'each.value').every((use) => use.block !== block || isAllowed(attributeRead(use)));
  }
  if (parent?.kind === 'call') return parent.name === 'length' || parent.name === 'keys';
  if (parent?.kind !== 'for' || parent.collection !== collection) return false;
  const parts = descendants(parent);
  const isItem = (part: Expression): boolean => part.kind === 'variable' && part.name === parent.valueName;
  const reads = parts.filter(
    (part) => part.kind === 'traversal' && isItem(part.source) && isAllowed(attributeRead(part)),
  );
  return reads.length === parts.filter(isItem).length;
}

/** Gives a use the expression that it reads back, if it is one of those. */
export function redirectEcho(changes: Changes, resource: Located, use: Use): boolean {
  const echo = echoOf(changes.project, use.module, use);
  if (!echo) return false;
  const from = changes.editor(resource.module, resource.block);
  const code = (): string => (/^(conditional|operation)$/.test(echo.kind) ? `(${from.code(echo)})` : from.code(echo));
  changes.once(use.expression, 'replaced', () =>
    changes.editor(use.module, use.block).replace(rangeOf(use.expression), code),
  );
  return true;
}

/** A block that no longer refers to another must still wait for it. */
export function keepOrder(changes: Changes, use: Use, after: string): void {
  if (use.block.type === 'resource' || use.block.type === 'data') orderAfter(changes, use, after);
}

/** Takes care of all that reads the `attributes` of a resource, or blocks. */
export function redirectReaders(changes: Changes, resource: Located, attributes: readonly string[]): void {
  const { module, block } = resource;
  for (const use of usesOf(module, addressOf(block))) {
    const read = attributeRead(use);
    if (readsNothing(use) || use.name === 'replace_triggered_by' || use.block.type === 'import') continue;
    if (changes.has(use.expression, 'replaced')) continue;
    if (read === undefined ? loopsOverOnly(use, (one) => !attributes.includes(one)) : !attributes.includes(read))
      continue;
    if (redirectEcho(changes, resource, use)) {
      keepOrder(changes, use, addressOf(block));
      continue;
    }
    throw new Blocked(
      use.attribute.at,
      `${describeSite(use)} reads ${read ?? 'all'} of ${addressOf(block)}, which would lack the secret. Give it the ` +
        'secret from its source, or only the attributes that it needs.',
    );
  }
}
