// A random_password and the entry that stores it become the module generated-secret, which adopts the live value.
import type { Expression } from '../../hcl/ast';
import { addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import { keepOrder, redirectEcho } from '../echoes';
import { forgets, movesTo } from '../instances';
import type { Located } from '../project';
import { type Term, ofInstances } from '../revision';
import { type Editor, blockOf, keyCode, quoted, rangeOf } from '../text/editor';
import { type Use, argumentOf, attributeRead, children, describeSite, literalOf, nameOf, readsNothing } from '../uses';
import { referenceOf, repeatOf, usesOf } from '../uses';
import type { Entry } from './entry';

/** What random_password draws from unless it is told otherwise. */
const SYMBOLS = quoted('!@#$%&*()-_=+[]{}<>:?');

const SHORTEST = 8;

function generatorCode(changes: Changes, { module, block }: Located): string {
  const [editor, { attributes, blocks }, address] = [changes.editor(module, block), block.body(), addressOf(block)];
  const inLifecycle = blocks.flatMap((nested) => [
    ...nested.body().attributes.keys(),
    ...nested.body().blocks.map(({ type }) => type),
  ]);
  // The module makes a new value only when its revision is raised, which is all that ignore_changes asks for here.
  const obstacle = attributes.has('keepers') ? 'keepers' : inLifecycle.find((name) => name !== 'ignore_changes');
  if (obstacle) {
    throw new Blocked(
      block.at,
      `${address} has ${obstacle}, and the module generated-secret rotates only by its revision. Take that out, and keep the password with ignore_changes = all.`,
    );
  }
  if (Number(literalOf(argumentOf(block, 'length'))) < SHORTEST) {
    throw new Blocked(
      block.at,
      `${address} is shorter than ${SHORTEST} characters, the least that the module generated-secret makes. Raise length.`,
    );
  }
  if ([...attributes].some(([name, one]) => name.startsWith('min_') && !/^[01]$/.test(editor.code(one.expression())))) {
    changes.notes.add(
      `${block.at.file}: after a rotation, ${address} has one or more characters of each kind, whatever its min_ arguments said.`,
    );
  }
  const code = (name: string): string | undefined => {
    const given = argumentOf(block, name);
    return given && editor.code(given);
  };
  // The module takes each symbol once.
  const written = literalOf(argumentOf(block, 'override_special'));
  const symbols =
    written === undefined
      ? (code('override_special') ?? SYMBOLS)
      : written
        ? quoted([...new Set(written.replace(/[^!-/:-@[-`{-~]/g, ''))].join(''))
        : SYMBOLS;
  const special = code('special') ?? 'true';
  const settings = {
    length: code('length'),
    lowercase: code('lower'),
    uppercase: code('upper'),
    digits: code('numeric') ?? code('number'),
    symbols: special === 'true' ? symbols : special === 'false' ? undefined : `(${special}) ? ${symbols} : ""`,
  };
  const members = Object.entries(settings).flatMap(([name, value]) => (value ? `${name} = ${value}` : []));
  return `{ ${members.join(', ')} }`;
}

/** `[KEY]` where a use names an instance. */
function indexOf(editor: Editor, { steps: [step] }: Use): string {
  return step?.kind === 'index' ? `[${editor.code(step.key)}]` : '';
}

function redirectUses(changes: Changes, entry: Entry, name: string): void {
  const { module, block, form } = entry;
  for (const use of usesOf(module, addressOf(block))) {
    if (use.block.type === 'moved' || changes.has(use.expression, 'replaced') || redirectEcho(changes, entry, use))
      continue;
    const [editor, read = ''] = [changes.editor(module, use.block), attributeRead(use)];
    const index = indexOf(editor, use);
    const given = !repeatOf(block) && /^(name|mount|key_vault_id|secret_id)$/.test(read) && argumentOf(block, read);
    const output = use.steps.length === (index ? 2 : 1) ? form.outputs?.[read] : undefined;
    if (use.name === 'depends_on') editor.respell(use.expression, addressOf(block), `module.${name}`);
    else if (output) editor.replace(rangeOf(use.expression), output(`module.${name}${index}`));
    else if (given && given.kind !== 'conditional' && use.steps.length === 1) {
      const from = changes.editor(module, block);
      editor.replace(rangeOf(use.expression), () => from.code(given));
      keepOrder(changes, use, `module.${name}`);
    } else {
      throw new Blocked(
        use.attribute.at,
        `${describeSite(use)} reads ${read || 'all'} of ${addressOf(block)}, which the module generated-secret does not give. Write it out.`,
      );
    }
  }
}

function takeOver(changes: Changes, entry: Entry): string {
  const { module, block, form, passwords, fixed } = entry;
  const [editor, source] = [changes.editor(module, block), changes.copy(module, form.module)];
  const name = changes.name(module, 'module', nameOf(passwords.length > 1 ? block : (passwords[0]?.block ?? block)));
  const generators = passwords.map((one) => ({ ...one, code: generatorCode(changes, { module, block: one.block }) }));
  const place = form.place(changes, entry);
  const [provider, repeat, order] = [argumentOf(block, 'provider'), repeatOf(block), argumentOf(block, 'depends_on')];
  const isPassword = (one: Expression): boolean =>
    passwords.some((password) => addressOf(password.block) === referenceOf(one)?.address);
  const after = (order ? children(order) : []).filter((one) => !isPassword(one));
  const handOver = form.movesTo ? movesTo(changes.project, entry, name, form.movesTo) : [forgets(addressOf(block))];
  const fields = generators.flatMap(({ field, code }) => (field === undefined ? [] : `${keyCode(field)} = ${code}`));
  editor.replaceBlock(block, () => [
    ...blockOf(`module "${name}"`, [
      `source = "${source}"`,
      repeat && `${repeat} = ${editor.code(argumentOf(block, repeat) as Expression)}`,
      provider && `providers = { ${form.provider} = ${editor.code(provider)} }`,
      ...place(),
      '',
      ...(fields.length > 0 ? blockOf('fields =', fields) : [`generator = ${generators[0]?.code}`]),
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
      ...(after.length > 0 ? ['', `depends_on = [${after.map((one) => editor.code(one)).join(', ')}]`] : []),
    ]),
    ...handOver.flatMap((lines) => ['', ...lines]),
  ]);
  redirectUses(changes, entry, name);
  const dropped = form.drops?.filter((one) => block.body().attributes.has(one)) ?? [];
  if (dropped.length > 0) {
    changes.warnings.add(
      `${block.at.file}: module.${name} takes no ${dropped.join(' and no ')}, so Terraform no longer manages that for ${addressOf(block)}.`,
    );
  }
  changes.notes.add(
    `${block.at.file}: module.${name} adopts the password that ${addressOf(block)} holds. Raise its revision to rotate. ` +
      'Delete adopt_revision once every workspace is applied: a new one has nothing to adopt.',
  );
  return name;
}

/** Gives the terms of the password's version. */
export function fixGenerated(changes: Changes, { module, block }: Located, entry: Entry): Term[] {
  const call = `module.${changes.once(entry.block, 'generated', () => takeOver(changes, entry))}`;
  const field = entry.passwords.find((one) => one.block === block)?.field;
  const value =
    field === undefined ? 'value' : keyCode(field) === field ? `values.${field}` : `values[${quoted(field)}]`;
  changes.editor(module, block).replaceBlock(block, []);
  for (const use of usesOf(module, addressOf(block)).filter((one) => one.block.type !== 'moved')) {
    const editor = changes.editor(module, use.block);
    if (!readsNothing(use) && attributeRead(use) !== 'result') {
      throw new Blocked(
        use.attribute.at,
        `${describeSite(use)} uses more of ${addressOf(block)} than its result. Use only that.`,
      );
    }
    editor.respell(use.expression, addressOf(block), call);
    if (!readsNothing(use)) editor.respell(use.expression, /\.result\b(?![^]*\.result\b)/, `.${value}`);
  }
  return [{ code: () => ofInstances(block, call, (one) => `${one}.revision`), isVersion: !repeatOf(block) }];
}
