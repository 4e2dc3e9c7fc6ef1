// A random_password and the entry that stores it become the module generated-secret, which adopts the live value.
import type { Block, Expression, Member } from '../../hcl/ast';
import { type Module, addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import type { Origins } from '../origins';
import type { Located } from '../project';
import type { Term } from '../revision';
import { refuseIgnored } from '../sinks/sink';
import { type Editor, blockOf, keyCode, quoted } from '../text/editor';
import { type Site, argumentOf, attributeRead, describeSite, literalOf, localAt, nameOf, readsNothing } from '../uses';
import { referenceOf, repeatOf, resolved, sitesIn, typeOf, usesAt, usesOf } from '../uses';
import { STORES, type StoreForm } from './store-forms';

/** What random_password draws from unless it is told otherwise. */
const SYMBOLS = quoted('!@#$%&*()-_=+[]{}<>:?');

/** A store's entry that holds generated passwords, and beside them only plain text. */
export interface Entry extends Located {
  readonly site: Site;
  readonly form: StoreForm;
  /** Each password with its field. One that is the whole value has none. */
  readonly passwords: readonly { readonly block: Block; readonly field?: string }[];
  readonly fixed: readonly Member[];
}

function passwordIn(module: Module, expression: Expression): Block | undefined {
  const reference = referenceOf(resolved(module, expression));
  const block = reference && module.blocks.get(reference.address);
  return block && typeOf(block) === 'random_password' && attributeRead(reference) === 'result' ? block : undefined;
}

function dependsOn(module: Module, from: readonly Site[], wanted: readonly string[]): boolean {
  const pending = from.flatMap(usesAt).map(({ address }) => address);
  const seen = new Set(pending);
  for (let address; (address = pending.pop()) !== undefined;) {
    if (wanted.includes(address)) return true;
    const [block, attribute] = [module.blocks.get(address), localAt(module, address)];
    const sites = block
      ? sitesIn(module, block)
      : attribute
        ? [{ module, block: module.byType.get('locals')?.[0] as Block, nested: [], name: '', attribute }]
        : [];
    for (const use of sites.flatMap(usesAt))
      if (!seen.has(use.address) && seen.add(use.address)) pending.push(use.address);
  }
  return false;
}

function entryAt(origins: Origins, site: Site, form: StoreForm): Entry {
  const { module, block, attribute } = site;
  const refusal = (why: string, at = attribute.at): Blocked =>
    new Blocked(at, `${addressOf(block)} cannot be taken over by the module generated-secret: ${why}`);
  if (repeatOf(block)) throw refusal(`it has ${repeatOf(block)}. Call the module by hand, with adopt_revision.`);
  refuseIgnored(site, [site.name]);
  const known = [site.name, 'provider', 'depends_on', ...Object.keys(form.arguments)];
  for (const [name, { at }] of block.body().attributes)
    if (!known.includes(name)) throw refusal(`that takes no ${name}. Leave it out.`, at);
  for (const { type, at } of block.body().blocks) throw refusal(`that takes no ${type} block. Leave it out.`, at);

  const given = attribute.expression();
  const [whole, object] = [
    passwordIn(module, given),
    given.kind === 'call' && given.name === 'jsonencode' ? given.args[0] : undefined,
  ];
  const members = object?.kind === 'object' ? object.members : [];
  const passwords = whole
    ? [{ block: whole }]
    : members.flatMap(({ key, value }) => {
        const password = passwordIn(module, value);
        return password ? { block: password, field: literalOf(key) } : [];
      });
  const fixed = members.filter(({ value }) => !passwordIn(module, value));
  if (passwords.length === 0 || members.some(({ key }) => literalOf(key) === undefined)) {
    throw refusal('it must hold the password alone, or as a field of jsonencode({ ... }). Store it so, and apply.');
  }
  for (const { value, at } of fixed) {
    const [plain, type] = [
      resolved(module, value),
      argumentOf(module.blocks.get(referenceOf(value)?.address ?? ''), 'type'),
    ];
    const isNumber =
      (plain.kind === 'literal' && typeof plain.value !== 'string') ||
      /^(object|tuple)$/.test(plain.kind) ||
      (type && !(type.kind === 'variable' && type.name === 'string'));
    if (origins.holds(module, value))
      throw refusal('it holds another secret too. Give the password an entry of its own.', at);
    if (isNumber || /port$/.test(attributeRead(referenceOf(plain) ?? { steps: [] }) ?? ''))
      throw refusal('its other fields must be text. Make this one text, and apply.', at);
  }
  const others = sitesIn(module, block).filter((one) => one.attribute !== attribute && one.name !== 'depends_on');
  const inputs = [
    ...others,
    ...fixed.map(({ value, at }) => ({ ...site, attribute: { at, expression: () => value } })),
  ];
  const ordered = sitesIn(module, block).filter(({ name }) => name === 'depends_on');
  if (
    dependsOn(
      module,
      [...inputs, ...ordered],
      passwords.map((one) => addressOf(one.block)),
    )
  ) {
    throw refusal(
      'it waits for something that uses the password, which will be read from it. Give the password an entry of its own.',
    );
  }
  return { module, block, site, form, passwords, fixed };
}

/** The first of the password's sinks that the module can take over. */
export function entryFor(origins: Origins, password: Located, sinks: readonly Site[]): Entry {
  const { module, block } = password;
  const address = addressOf(block);
  if (typeOf(block) !== 'random_password')
    throw new Blocked(
      block.at,
      `${address} would be new at each run. Only a random_password that a store holds too can be adopted.`,
    );
  let first: Blocked | undefined;
  for (const site of sinks) {
    const form = STORES[typeOf(site.block)];
    if (!form) continue;
    try {
      if (site.module !== module)
        throw new Blocked(
          site.attribute.at,
          `${addressOf(site.block)} stores ${address}, but in another module. Move the two into one.`,
        );
      const entry = entryAt(origins, site, form);
      if (entry.passwords.filter((one) => one.block === block).length === 1) return entry;
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
      first ??= error;
    }
  }
  throw (
    first ??
    new Blocked(block.at, `only state holds ${address}. Write it to a secret store too, apply, and run this again.`)
  );
}

function generatorCode(editor: Editor, block: Block): string {
  const { attributes, blocks } = block.body();
  const obstacle = ['keepers', 'count', 'for_each'].find((name) => attributes.has(name)) ?? blocks[0]?.type;
  if (obstacle)
    throw new Blocked(
      block.at,
      `${addressOf(block)} has ${obstacle}, which the module generated-secret does not. Call that by hand, with adopt_revision.`,
    );
  const code = (name: string): string | undefined => {
    const given = argumentOf(block, name);
    return given && editor.code(given);
  };
  const [special = 'true', symbols = SYMBOLS] = [code('special'), code('override_special')];
  const settings = {
    length: code('length'),
    lowercase: code('lower'),
    uppercase: code('upper'),
    digits: code('numeric') ?? code('number'),
    symbols: special === 'true' ? symbols : special === 'false' ? undefined : `(${special}) ? ${symbols} : ""`,
  };
  return `{ ${Object.entries(settings)
    .flatMap(([name, value]) => (value ? `${name} = ${value}` : []))
    .join(', ')} }`;
}

function redirectUses(changes: Changes, { module, block, form }: Entry, name: string): void {
  for (const use of usesOf(module, addressOf(block)).filter((one) => one.block.type !== 'moved')) {
    const [editor, read] = [changes.editor(module, use.block), attributeRead(use)];
    const output = form.outputs?.[read ?? ''];
    if (!readsNothing(use) && !output) {
      throw new Blocked(
        use.attribute.at,
        `${describeSite(use)} reads ${read ?? 'all'} of ${addressOf(block)}, which the module generated-secret does not give. Write it out.`,
      );
    }
    editor.respell(
      use.expression,
      addressOf(block) + (read ? `.${read}` : ''),
      `module.${name}${output ? `.${output}` : ''}`,
    );
  }
}

function takeOver(changes: Changes, entry: Entry): string {
  const { module, block, form, passwords, fixed } = entry;
  const [editor, source] = [changes.editor(module, block), changes.copy(module, form.module)];
  const name = changes.name(module, 'module', nameOf(passwords.length > 1 ? block : (passwords[0]?.block ?? block)));
  const generators = passwords.map(({ block: password, field }) => ({
    field,
    code: generatorCode(changes.editor(module, password), password),
  }));
  const place = form.place(changes, entry);
  const [provider, after] = [argumentOf(block, 'provider'), argumentOf(block, 'depends_on')];
  editor.replaceBlock(block, () => [
    ...blockOf(`module "${name}"`, [
      `source = "${source}"`,
      provider && `providers = { ${form.provider} = ${editor.code(provider)} }`,
      ...place(),
      '',
      ...(generators[0]?.field === undefined
        ? [`generator = ${generators[0]?.code}`]
        : blockOf(
            'fields =',
            generators.map(({ field = '', code }) => `${keyCode(field)} = ${code}`),
          )),
      ...(fixed.length > 0
        ? blockOf(
            'fixed_fields =',
            fixed.map((member) => editor.code(member)),
          )
        : []),
      '',
      '# While the two are equal, the live value is kept. Raise revision for a new one.',
      'revision = 1',
      'adopt_revision = 1',
      ...(after ? ['', `depends_on = ${editor.code(after)}`] : []),
    ]),
    '',
    ...(form.movesTo
      ? blockOf('moved', [`from = ${addressOf(block)}`, `to = module.${name}.${form.movesTo}`])
      : blockOf('removed', [`from = ${addressOf(block)}`, '', ...blockOf('lifecycle', ['destroy = false'])])),
  ]);
  redirectUses(changes, entry, name);
  changes.notes.add(
    `${block.at.file}: module.${name} adopts the password that ${addressOf(block)} holds. Raise its revision to rotate. ` +
      'Delete adopt_revision once every workspace is applied: a new one has nothing to adopt.',
  );
  return name;
}

/** Gives the terms of the password's version. */
export function fixGenerated(changes: Changes, { module, block }: Located, entry: Entry): Term[] {
  const name = changes.once(entry.block, 'generated', () => takeOver(changes, entry));
  const field = entry.passwords.find((one) => one.block === block)?.field;
  const value =
    field === undefined ? 'value' : keyCode(field) === field ? `values.${field}` : `values[${quoted(field)}]`;
  changes.editor(module, block).replaceBlock(block, []);
  for (const use of usesOf(module, addressOf(block)).filter((one) => one.block !== entry.block)) {
    const editor = changes.editor(module, use.block);
    if (readsNothing(use) && use.block.type !== 'moved')
      editor.respell(use.expression, addressOf(block), `module.${name}`);
    else if (attributeRead(use) === 'result')
      editor.respell(use.expression, `${addressOf(block)}.result`, `module.${name}.${value}`);
    else if (use.block.type !== 'moved')
      throw new Blocked(
        use.attribute.at,
        `${describeSite(use)} uses more of ${addressOf(block)} than its result. Use only that.`,
      );
  }
  return [{ code: () => `module.${name}.revision`, isVersion: true }];
}
