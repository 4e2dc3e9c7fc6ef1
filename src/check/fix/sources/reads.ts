// A data source becomes an ephemeral read, beside a lookup of its version that stores no value.
import { providerOf } from '../../catalog/schema';
import { addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import { loopsOverOnly } from '../echoes';
import type { Located } from '../project';
import type { Term } from '../revision';
import { appSecretAt, giveUrl, takesUrl } from '../sinks/container-app';
import { rangeOf } from '../text/editor';
import { type Use, argumentOf, attributeRead, describeSite, localAt, nameOf, readsNothing, repeatOf } from '../uses';
import { sitesIn, typeOf, usesOf } from '../uses';
import { requireVersion } from '../versions';
import { READS } from './read-forms';
import { Rewrite } from './rewrite';

/** Whether a use reads back one of the read's own arguments, which so can stand in its place. */
function readsArgument({ block }: Located, use: Use): boolean {
  const name = attributeRead(use) ?? '';
  return (
    !repeatOf(block) &&
    use.steps.length === 1 &&
    /^(name|mount|path|secret_id|key_vault_id)$/.test(name) &&
    !READS[typeOf(block)]?.lookup?.[name] &&
    argumentOf(block, name) !== undefined
  );
}

/** The uses that take the read's value, and so become ephemeral. */
export function valueUses(read: Located): Use[] {
  const { module, block } = read;
  const isPlain = (use: Use): boolean =>
    READS[typeOf(block)]?.lookup?.[attributeRead(use) ?? ''] !== undefined ||
    takesUrl(block, use) ||
    readsArgument(read, use);
  return usesOf(module, addressOf(block)).filter((use) => !isPlain(use) && !isAppLoop(use));
}

/** Whether a use is the `for_each` of an app's secrets, which will loop over URLs. */
function isAppLoop({ module, block, nested, expression }: Use): boolean {
  return (
    nested.length > 0 &&
    sitesIn(module, block, nested).some((site) => appSecretAt(site)?.loop?.collection === expression)
  );
}

/** Whether nothing is left of a use, now that the apps have references. A local that only served them goes too. */
function dropSpent(changes: Changes, use: Use): boolean {
  const isReplaced = ({ expression }: Use): boolean => changes.has(expression, 'replaced');
  const local = use.block.type === 'locals' && use.parents.length === 0 ? `local.${use.name}` : '';
  const further = usesOf(use.module, local);
  if (!localAt(use.module, local) || further.length === 0 || !further.every(isReplaced)) return isReplaced(use);
  changes.editor(use.module, use.block).remove(use.attribute);
  return true;
}

function refuseUnknown({ block }: Located, names: readonly string[]): void {
  const { attributes, blocks } = block.body();
  const known = [...names, 'count', 'for_each', 'provider', 'depends_on'];
  const extra = [...attributes].find(([name]) => !known.includes(name));
  const unknown = extra ? { name: extra[0], at: extra[1].at } : blocks[0] && { name: blocks[0].type, at: blocks[0].at };
  if (!unknown) return;
  throw new Blocked(
    unknown.at,
    `the ephemeral form of ${addressOf(block)} does not take ${unknown.name}. Leave that out.`,
  );
}

/** Gives the terms of its version. Without `isSent`, no revision needs them. */
export function fixRead(changes: Changes, read: Located, isSent: boolean): readonly Term[] {
  const { module, block } = read;
  const [type, address, editor] = [typeOf(block), addressOf(block), changes.editor(module, block)];
  const all = usesOf(module, address);
  for (const use of all.filter((one) => takesUrl(block, one))) giveUrl(changes, read, use);
  for (const use of all.filter((one) => readsArgument(read, one))) {
    const given = argumentOf(block, attributeRead(use) ?? '');
    const code = (): string => (given?.kind === 'conditional' ? `(${editor.code(given)})` : editor.code(given ?? {}));
    changes.editor(module, use.block).replace(rangeOf(use.expression), code);
  }
  const uses = valueUses(read).filter((use) => !dropSpent(changes, use));
  const form = READS[type];
  const lookedUp = all.filter((use) => form?.lookup?.[attributeRead(use) ?? '']);
  if (all.length > 0 && uses.length + lookedUp.length === 0) {
    editor.replaceBlock(block, []);
    return [];
  }

  const ephemeral = form?.type ?? type.replace('data.', '');
  const since = changes.project.catalog.block(`ephemeral.${ephemeral}`)?.since;
  if (!form || since === undefined) {
    throw new Blocked(block.at, `${address} is not a read that can be rewritten. Use its ephemeral form by hand.`);
  }
  requireVersion(changes.project, module, providerOf(type), since);
  refuseUnknown(read, form.arguments);
  const name = changes.name(module, `ephemeral.${ephemeral}`, nameOf(block));
  const rewrite = new Rewrite(changes, read, isSent);
  editor.retitle(block, `ephemeral "${ephemeral}" "${name}"`);
  const terms = isSent || lookedUp.length > 0 || !form.isAlike ? form.rewrite(rewrite) : [];
  for (const use of lookedUp) {
    const [own, attribute = ''] = [changes.editor(module, use.block), attributeRead(use)];
    const [instance] = use.steps;
    const key = repeatOf(block) && instance?.kind === 'index' ? `[${own.code(instance.key)}]` : '';
    if (use.steps.length !== (key ? 2 : 1)) throw notGiven(use, form.gives);
    own.replace(
      rangeOf(use.expression),
      () => form.lookup?.[attribute]?.(`${rewrite.lookups.at(-1)}${key}`, rewrite) ?? '',
    );
  }
  for (const use of uses) {
    const attribute = attributeRead(use);
    const isLoop = attribute === undefined && loopsOverOnly(use, (one) => form.gives.includes(one));
    if (!readsNothing(use) && !isLoop && !form.gives.includes(attribute ?? '')) throw notGiven(use, form.gives);
    changes.editor(module, use.block).respell(use.expression, address, `ephemeral.${ephemeral}.${name}`);
  }
  return terms;
}

function notGiven(use: Use, gives: readonly string[]): Blocked {
  const what = `${describeSite(use)} reads ${attributeRead(use) ?? 'all'} of ${use.address}`;
  return new Blocked(use.attribute.at, `${what}, which an ephemeral read does not give. Read only ${gives[0]}.`);
}
