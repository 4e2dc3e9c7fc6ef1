// A data source becomes an ephemeral read, beside a lookup of its version that stores no value.
import { providerOf } from '../../catalog/schema';
import { addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import type { Located } from '../project';
import type { Term } from '../revision';
import { type Use, attributeRead, describeSite, nameOf, readsNothing, typeOf, usesOf } from '../uses';
import { requireVersion } from '../versions';
import { READS } from './read-forms';
import { Rewrite } from './rewrite';

/** The uses that take the read's value, and so become ephemeral. */
export function valueUses({ module, block }: Located): Use[] {
  const kept = READS[typeOf(block)]?.lookup?.gives ?? [];
  return usesOf(module, addressOf(block)).filter((use) => !kept.includes(attributeRead(use) ?? ''));
}

/** Gives the terms of its version. `uses` are those that are left to it. */
export function fixRead(changes: Changes, read: Located, uses: readonly Use[]): readonly Term[] {
  const { module, block } = read;
  const [type, address] = [typeOf(block), addressOf(block)];
  const form = READS[type];
  const ephemeral = form?.type ?? type.replace('data.', '');
  const since = changes.project.catalog.block(`ephemeral.${ephemeral}`)?.since;
  if (!form || since === undefined)
    throw new Blocked(block.at, `${address} is not a read that can be rewritten. Use its ephemeral form by hand.`);
  requireVersion(changes.project, module, providerOf(type), since);
  const { attributes, blocks } = block.body();
  const known = [...form.arguments, 'count', 'for_each', 'provider', 'depends_on'];
  const extra = [...attributes].find(([name]) => !known.includes(name));
  const unknown = extra ? { name: extra[0], at: extra[1].at } : blocks[0] && { name: blocks[0].type, at: blocks[0].at };
  if (unknown)
    throw new Blocked(unknown.at, `the ephemeral form of ${address} does not take ${unknown.name}. Leave that out.`);

  const name = changes.name(module, `ephemeral.${ephemeral}`, nameOf(block));
  const rewrite = new Rewrite(changes, read);
  rewrite.editor.retitle(block, `ephemeral "${ephemeral}" "${name}"`);
  const terms = form.rewrite(rewrite);
  for (const use of usesOf(module, address)) {
    const [editor, attribute] = [changes.editor(module, use.block), attributeRead(use)];
    if (form.lookup?.gives.includes(attribute ?? '')) {
      editor.respell(use.expression, address, rewrite.lookups.at(-1) ?? '');
    } else if (uses.includes(use)) {
      if (!readsNothing(use) && !form.gives.includes(attribute ?? '')) {
        throw new Blocked(
          use.attribute.at,
          `${describeSite(use)} reads ${attribute ?? 'all'} of ${address}, which an ephemeral read does not give. Read only ${form.gives[0]}.`,
        );
      }
      editor.respell(use.expression, address, `ephemeral.${ephemeral}.${name}`);
    }
  }
  return terms;
}
