// The entry of a store from which a generated password can be adopted.
import type { Block, Expression, Member } from '../../hcl/ast';
import { type Module, addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import { hasOneAtMost } from '../instances';
import type { Origins } from '../origins';
import type { Located } from '../project';
import { refuseIgnored } from '../sinks/sink';
import { type Site, argumentOf, attributeRead, dependsOn, literalOf, referenceOf, repeatOf, resolved } from '../uses';
import { sitesIn, typeOf, usesAt } from '../uses';
import { STORES, type StoreForm } from './store-forms';

const isPassword = (block: Block): boolean => /^random_(password|string)$/.test(typeOf(block));

/** A store's entry that holds generated passwords, and beside them only plain text. */
export interface Entry extends Located {
  readonly site: Site;
  readonly form: StoreForm;
  /** Each password with its field. One that is the whole value has none. */
  readonly passwords: readonly { readonly block: Block; readonly field?: string }[];
  readonly fixed: readonly Member[];
}

/** The code of a block's `count` or `for_each`, in a form that can be compared. */
function repeatKey(block: Block): string {
  const repeat = repeatOf(block);
  return JSON.stringify([repeat, repeat && argumentOf(block, repeat)], (key, value: unknown) =>
    key === 'range' || key === 'at' ? undefined : value,
  );
}

/** The password that an expression is. Each instance of the entry must have the password's instance of the same key. */
function passwordIn(module: Module, entry: Block, expression: Expression): Block | undefined {
  const reference = referenceOf(resolved(module, expression));
  const block = reference && module.blocks.get(reference.address);
  if (!block || !isPassword(block) || attributeRead(reference) !== 'result' || repeatKey(block) !== repeatKey(entry))
    return undefined;
  const [step] = reference.steps;
  const key = step?.kind === 'index' ? (literalOf(step.key) ?? referenceOf(step.key)?.address) : undefined;
  const isOwn = key === 'each.key' || key === 'count.index' || (key === '0' && hasOneAtMost({ block }));
  return !repeatOf(block) || isOwn ? block : undefined;
}

/** Whether a field is known not to be text, which the module would make of it. */
function isNoText(module: Module, value: Expression): boolean {
  const plain = resolved(module, value);
  const reference = referenceOf(plain);
  const type = reference?.steps.length === 0 ? argumentOf(module.blocks.get(reference.address), 'type') : undefined;
  if (type) return !(type.kind === 'variable' && type.name === 'string');
  if (plain.kind === 'literal') return typeof plain.value !== 'string';
  return (
    /^(object|tuple|operation|for)$/.test(plain.kind) || /port$/.test(attributeRead(reference ?? { steps: [] }) ?? '')
  );
}

function entryAt(origins: Origins, site: Site, form: StoreForm): Entry {
  const { module, block, attribute } = site;
  const refusal = (why: string, at = attribute.at): Blocked =>
    new Blocked(at, `${addressOf(block)} cannot be taken over by the module generated-secret: ${why}`);
  refuseIgnored(site, [site.name]);
  const known = [
    site.name,
    'provider',
    'depends_on',
    'count',
    'for_each',
    ...Object.keys(form.arguments),
    ...(form.drops ?? []),
  ];
  for (const [name, { at }] of block.body().attributes) {
    if (!known.includes(name)) throw refusal(`that takes no ${name}. Leave it out.`, at);
  }
  for (const { type, at } of block.body().blocks) throw refusal(`that takes no ${type} block. Leave it out.`, at);

  const given = attribute.expression();
  const whole = passwordIn(module, block, given);
  const object = given.kind === 'call' && given.name === 'jsonencode' ? given.args[0] : undefined;
  const members = object?.kind === 'object' ? object.members : [];
  const passwords = whole
    ? [{ block: whole }]
    : members.flatMap(({ key, value }) => {
        const password = passwordIn(module, block, value);
        return password ? { block: password, field: literalOf(key) } : [];
      });
  if (passwords.length === 0 || members.some(({ key }) => literalOf(key) === undefined)) {
    const same = repeatOf(block) ? `, and have the password's ${repeatOf(block)}` : '';
    throw refusal(
      `it must hold the password alone, or as a field of jsonencode({ ... })${same}. Store it so, and apply.`,
    );
  }
  const fixed = members.filter(({ value }) => !passwordIn(module, block, value));
  for (const { value, at } of fixed) {
    if (origins.holds(module, value))
      throw refusal('it holds another secret too. Give the password an entry of its own.', at);
    if (isNoText(module, value)) throw refusal('its other fields must be text. Make this one text, and apply.', at);
  }
  const addresses = passwords.map((one) => addressOf(one.block));
  const inputs = sitesIn(module, block)
    .flatMap(usesAt)
    .filter(({ name, address, parents }) =>
      name === site.name
        ? fixed.some(({ value }) => parents.includes(value) || referenceOf(value)?.address === address)
        : name !== 'depends_on' || !addresses.includes(address),
    );
  if (dependsOn(module, inputs, addresses)) {
    throw refusal(
      'it waits for something that uses the password, which will be read from it. Give the password an entry of its own.',
    );
  }
  return { module, block, site, form, passwords, fixed };
}

/** The first of the password's sinks that the module can take over, or why there is none. */
export function entryFor(origins: Origins, { module, block }: Located, sinks: readonly Site[]): Entry | Blocked {
  const address = addressOf(block);
  if (!isPassword(block)) {
    return new Blocked(
      block.at,
      `${address} would be new at each run. Only a random_password that a store holds too can be adopted.`,
    );
  }
  let first: Blocked | undefined;
  for (const site of sinks) {
    const form = STORES[typeOf(site.block)];
    if (!form) continue;
    if (site.module !== module) {
      first ??= new Blocked(
        site.attribute.at,
        `${addressOf(site.block)} stores ${address}, but in another module. Move the two into one.`,
      );
      continue;
    }
    try {
      const entry = entryAt(origins, site, form);
      if (entry.passwords.filter((one) => one.block === block).length === 1) return entry;
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
      first ??= error;
    }
  }
  return (
    first ??
    new Blocked(block.at, `only state holds ${address}. Write it to a secret store too, apply, and run this again.`)
  );
}
