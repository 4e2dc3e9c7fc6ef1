import type { Expression } from '../../hcl/ast';
import { type Module, addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Located, Project } from '../project';
import { type Site, argumentOf, attributeRead, descendants, isNull, keyOf, literalOf, localAt } from '../uses';
import { narrowed, nameOf, nestedBlock, referenceOf } from '../uses';

/** Arguments of one resource that become write-only together. */
export interface Target extends Located {
  readonly sites: readonly Site[];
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
