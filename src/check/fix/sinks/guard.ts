import { type Module, addressOf } from '../../hcl/module';
import type { Changes } from '../changes';
import type { Located, Project } from '../project';
import { type Term, listCode, ofInstances, revisionCode } from '../revision';
import { blockOf, quoted } from '../text/editor';
import { argumentOf, nameOf, repeatOf, typeOf } from '../uses';

/** Resources that may have no `id`. */
const WITHOUT_ID = /^(vault_(?!kv_)|aws_(bedrock|transfer)|infisical_dynamic)/;

/** How the address of what a module holds starts, by its first caller. */
export function prefixOf(project: Project, module: Module, depth = 0): string {
  const [call] = project.callers(module);
  if (!call || depth > 32) return '';
  const key = { count: '[0]', for_each: '["KEY"]', none: '' }[repeatOf(call.block) ?? 'none'];
  return `${prefixOf(project, call.module, depth + 1)}${addressOf(call.block)}${key}.`;
}

/** The terms of all instances of a block, for use outside it. */
export function forAll(changes: Changes, { module, block }: Located, terms: readonly Term[]): Term[] {
  const repeat = repeatOf(block);
  const collection = repeat && argumentOf(block, repeat);
  const isOwn = ({ code }: Term): boolean => /(?<![\w.-])(each|count)\./.test(code());
  if (!collection || !terms.some(isOwn)) return [...terms];
  const editor = changes.editor(module, block);
  const code = (): string => {
    const own = listCode(terms.filter(isOwn)).replace(/(?<![\w.-])(each|count)\./g, '');
    const all = editor.code(collection);
    return `[for ${repeat === 'count' ? `index in range(${all})` : `key, value in ${all}`} : ${own}]`;
  };
  return [{ code }, ...terms.filter((term) => !isOwn(term))];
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
