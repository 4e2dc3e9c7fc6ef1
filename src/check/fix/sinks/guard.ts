import type { Block, Expression } from '../../hcl/ast';
import { type Module, addressOf } from '../../hcl/module';
import type { Changes } from '../changes';
import type { Located, Project } from '../project';
import { type Term, listCode, ofInstances, revisionCode } from '../revision';
import { type Editor, blockOf, quoted } from '../text/editor';
import { argumentOf, nameOf, repeatOf, typeOf } from '../uses';

/** Resources that may have no `id`. */
const WITHOUT_ID = /^(vault_(?!kv_)|aws_(bedrock|transfer)|infisical_dynamic)/;

/** The key that stands for an instance in a message. */
export const keyOfOne = (block: Block): string =>
  ({ count: '[0]', for_each: '["KEY"]', none: '' })[repeatOf(block) ?? 'none'];

/** How the address of what a module holds starts, by its first caller. */
export function prefixOf(project: Project, module: Module, depth = 0): string {
  const [call] = project.callers(module);
  if (!call || depth > 32) return '';
  return `${prefixOf(project, call.module, depth + 1)}${addressOf(call.block)}${keyOfOne(call.block)}.`;
}

const OF_INSTANCE = /(?<![\w.-])(?:each\.(key|value)|count\.(index))\b/g;

/** `code`, which stands in a repeated block, for each instance and under its key. */
export function loopOver(editor: Editor, block: Block, code: string): string {
  const repeat = repeatOf(block) ?? 'count';
  const [all, own] = [editor.code(argumentOf(block, repeat) as Expression), code.replace(OF_INSTANCE, 'each_$1$2')];
  return repeat === 'count'
    ? `[for each_index in range(${all}) : ${own}]`
    : `{ for each_key, each_value in ${all} : each_key => ${own} }`;
}

/** The terms of all instances of a block, for use outside it. */
export function forAll(changes: Changes, { module, block }: Located, terms: readonly Term[]): Term[] {
  const isOwn = ({ code }: Term): boolean => code().search(OF_INSTANCE) >= 0;
  if (!repeatOf(block) || !terms.some(isOwn)) return [...terms];
  const editor = changes.editor(module, block);
  return [
    { code: () => loopOver(editor, block, listCode(terms.filter(isOwn))) },
    ...terms.filter((term) => !isOwn(term)),
  ];
}

/**
 * Adds the module that makes a resource's version, and gives the code of that. Providers save the version of an update
 * that fails, so without the module a retry would be green and send nothing. One module serves all instances: one for
 * each would be a cycle. `accepted` is the version's argument, if it can be read back.
 */
export function addGuard(changes: Changes, resource: Located, terms: readonly Term[], accepted?: string): string {
  const { module, block } = resource;
  const [address, name] = [addressOf(block), changes.name(module, 'module', `${nameOf(block)}_write`)];
  const source = changes.copy(module, 'write-only-argument');
  const ids = ofInstances(block, address, (one) =>
    WITHOUT_ID.test(typeOf(block)) ? `try([${one}][0].id, "none")` : `${one}.id`,
  );
  const all = forAll(changes, resource, terms);
  changes
    .editor(module, block)
    .addBlock(block, () => [
      `# Sends the secret of ${address} when revision changes, and catches a write that failed.`,
      ...blockOf(`module "${name}"`, [
        `source = "${source}"`,
        `address = ${quoted(`${prefixOf(changes.project, module)}module.${name}`)}`,
        ...`revision = ${revisionCode(all)}`.split('\n'),
        '',
        `resource = "${address}"`,
        `resource_id = ${repeatOf(block) ? `join(",", ${ids})` : ids}`,
        `accepted_version = ${accepted ? ofInstances(block, address, (one) => `${one}.${accepted}`) : '[]'}`,
      ]),
    ]);
  return `module.${name}.argument_version`;
}
