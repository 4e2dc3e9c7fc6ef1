import type { Expression } from '../../hcl/ast';
import { type Module, addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Located, Project } from '../project';
import {
  type Site,
  type Use,
  argumentOf,
  attributeRead,
  descendants,
  describeSite,
  isNull,
  keyOf,
  literalOf,
} from '../uses';
import { localAt, narrowed, nameOf, nestedBlock, readsNothing, referenceOf, usesOf } from '../uses';

/** Arguments of one resource that become write-only together. */
export interface Target extends Located {
  readonly sites: readonly Site[];
}

/** Whether a use of a whole resource is a loop that reads only other attributes of it. */
function loopsOverOthers({ expression, parents, name, block, module }: Use, attributes: readonly string[]): boolean {
  const isOther = (read: string | undefined): boolean => read !== undefined && !attributes.includes(read);
  const parent = parents.at(-1);
  if (!parent && name === 'for_each') {
    return usesOf(module, 'each.value').every((use) => use.block !== block || isOther(attributeRead(use)));
  }
  if (parent?.kind === 'call') return parent.name === 'length' || parent.name === 'keys';
  if (parent?.kind !== 'for' || parent.collection !== expression) return false;
  const parts = descendants(parent);
  const isItem = (part: Expression): boolean => part.kind === 'variable' && part.name === parent.valueName;
  const reads = parts.filter(
    (part) => part.kind === 'traversal' && isItem(part.source) && isOther(attributeRead(part)),
  );
  return reads.length === parts.filter(isItem).length;
}

/** A write-only argument reads as null, and whatever used it would get nothing. */
export function refuseReaders({ module, block }: Located, attributes: readonly string[]): void {
  for (const use of usesOf(module, addressOf(block))) {
    const read = attributeRead(use);
    if (readsNothing(use) || use.name === 'replace_triggered_by' || use.block.type === 'import') continue;
    if (read === undefined ? loopsOverOthers(use, attributes) : !attributes.includes(read)) continue;
    throw new Blocked(
      use.attribute.at,
      `${describeSite(use)} reads ${read ?? 'all'} of ${addressOf(block)}, which would lack the secret. Give it the ` +
        'secret from its source, or only the attributes that it needs.',
    );
  }
}

/** The live value may then be another, which the first write would overwrite. */
export function refuseIgnored({ block }: Located, attributes: readonly string[]): void {
  const ignored = nestedBlock(block, 'lifecycle')?.body().attributes.get('ignore_changes');
  const names = (ignored ? descendants(ignored.expression()) : []).map((part) =>
    part.kind === 'variable' ? part.name : literalOf(part),
  );
  if (ignored && names.some((name) => name === 'all' || attributes.includes(name ?? ''))) {
    throw new Blocked(
      ignored.at,
      `${addressOf(block)} ignores changes to ${attributes[0]}, so its live value may be another. Make sure that it is ` +
        'the same, and take it out of ignore_changes.',
    );
  }
}

/** Whether the code shows a way for an expression to be null. */
export function mayBeNull(project: Project, module: Module, expression: Expression | undefined, depth = 0): boolean {
  if (!expression || depth > 50) return false;
  const inner = (part: Expression | undefined, where = module): boolean => mayBeNull(project, where, part, depth + 1);
  if (expression.kind === 'conditional') {
    const isTested = (branch: Expression): boolean =>
      descendants(expression.test).some(isNull) &&
      descendants(expression.test).some(
        (part) => referenceOf(part) && referenceOf(part)?.address === referenceOf(branch)?.address,
      );
    return [expression.yes, expression.no].some((branch) => !isTested(branch) && inner(branch));
  }
  if (expression.kind === 'call')
    return (
      expression.name === 'one' || (/^(try|lookup|sensitive)$/.test(expression.name) && inner(expression.args.at(-1)))
    );
  const reference = referenceOf(expression);
  if (!reference) return isNull(expression);
  const { address, steps } = reference;
  const [local, block] = [localAt(module, address), module.blocks.get(address)];
  if (local) return inner(narrowed(local.expression(), steps).value);
  const callee = project.callee(block);
  if (callee) return inner(argumentOf(callee.blocks.get(`output.${attributeRead(reference)}`), 'value'), callee);
  if (block?.type !== 'variable') return false;
  const [type, last] = [argumentOf(block, 'type'), steps.at(-1)];
  if (last) {
    const members = (type ? descendants(type) : []).flatMap((part) => (part.kind === 'object' ? part.members : []));
    return members.some(
      ({ key, value }) =>
        literalOf(key) === keyOf(last) &&
        value.kind === 'call' &&
        value.name === 'optional' &&
        (!value.args[1] || isNull(value.args[1])),
    );
  }
  const [preset, callers] = [isNull(argumentOf(block, 'default')), project.callers(module)];
  const isLeftNull = (call: Located): boolean => {
    const given = argumentOf(call.block, nameOf(block));
    return given ? inner(given, call.module) : preset;
  };
  return callers.length === 0 ? preset : callers.some(isLeftNull);
}
