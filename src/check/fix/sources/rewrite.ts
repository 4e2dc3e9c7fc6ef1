import type { Expression } from '../../hcl/ast';
import { addressOf } from '../../hcl/module';
import type { Changes } from '../changes';
import { addedOrder } from '../order';
import type { Located } from '../project';
import { type Term, ofInstances, revisionVariable } from '../revision';
import { forAll } from '../sinks/guard';
import { type Editor, blockOf, rangeOf } from '../text/editor';
import { argumentOf, children, nameOf, repeatOf } from '../uses';

/** An expression as part of a quoted template. */
export function inTemplate(editor: Editor, expression: Expression): string {
  const code = editor.code(expression);
  const isText = expression.kind === 'literal' || expression.kind === 'template';
  return isText && /^".*"$/.test(code) ? code.slice(1, -1) : `\${${code}}`;
}

export const postcondition = (condition: string, message: string): string[] =>
  blockOf('lifecycle', blockOf('postcondition', [`condition = ${condition}`, `error_message = "${message}"`]));

/** The edits that turn a data source into an ephemeral read. */
export class Rewrite {
  readonly editor: Editor;
  /** The addresses of the data sources that were added. */
  readonly lookups: string[] = [];

  constructor(
    readonly changes: Changes,
    readonly read: Located,
    /** Whether the value goes to a write-only argument, which needs a revision. */
    private readonly isSent: boolean,
  ) {
    this.editor = changes.editor(read.module, read.block);
  }

  has(name: string): boolean {
    return this.read.block.body().attributes.has(name);
  }

  /** An argument as it was given. Call it last. */
  code(name: string): string {
    const given = argumentOf(this.read.block, name);
    return given ? this.editor.code(given) : 'null';
  }

  text(name: string): string {
    return inTemplate(this.editor, argumentOf(this.read.block, name) as Expression);
  }

  /** The arguments that are given, as lines. */
  lines(...names: string[]): string[] {
    return names.filter((name) => this.has(name)).map((name) => `${name} = ${this.code(name)}`);
  }

  /** Terms for the arguments that say which secret is read, so that a change to them is delivered. */
  inputs(...names: string[]): Term[] {
    const terms = names.filter((name) => this.has(name)).map((name) => ({ code: () => this.code(name) }));
    return forAll(this.changes, this.read, terms);
  }

  /** Replaces an argument with a line, or adds that line. */
  set(name: string, line: () => string): void {
    const attribute = this.read.block.body().attributes.get(name);
    if (attribute) this.editor.replace(rangeOf(attribute), line);
    else this.editor.addArgument(this.read.block, () => [line()]);
  }

  drop(name: string): void {
    const attribute = this.read.block.body().attributes.get(name);
    if (attribute) this.editor.remove(attribute);
  }

  /** Adds a data source with an instance for each of the read's. `own` refers to the one that belongs to it. */
  lookUp(
    type: string,
    suffix: string,
    comment: string,
    body: () => string[],
  ): { own: string; term(code: (one: string) => string): Term } {
    const { module, block } = this.read;
    const name = this.changes.name(module, `data.${type}`, `${nameOf(block)}_${suffix}`);
    const address = `data.${type}.${name}`;
    this.lookups.push(address);
    this.editor.addBlock(block, () => [
      `# ${comment}`,
      ...blockOf(`data "${type}" "${name}"`, [
        ...this.lines('count', 'for_each', 'provider'),
        ...this.order(),
        ...body(),
      ]),
    ]);
    return {
      own: address + { count: '[count.index]', for_each: '[each.key]', none: '' }[repeatOf(block) ?? 'none'],
      term: (code) => ({ code: () => ofInstances(block, address, code) }),
    };
  }

  private order(): string[] {
    const given = argumentOf(this.read.block, 'depends_on');
    const all = [
      ...(given ? children(given) : []).map((one) => this.editor.code(one)),
      ...addedOrder(this.changes, this.read.block),
    ];
    return all.length > 0 ? [`depends_on = [${all.join(', ')}]`] : [];
  }

  note(text: string): void {
    this.changes.notes.add(`${this.read.block.at.file}: ${addressOf(this.read.block)} ${text}`);
  }

  /** For a store that cannot tell a version without the value. */
  manualRevision(why: string): Term[] {
    if (!this.isSent) return [];
    const { module, block } = this.read;
    const name = this.changes.name(module, 'var', `${nameOf(block)}_revision`);
    this.editor.addBlock(block, revisionVariable(name, `Raise it after each rotation of the secret ${nameOf(block)}.`));
    this.note(`${why}, so its revision is manual. Raise var.${name} after each rotation.`);
    return [{ code: () => `var.${name}`, isVersion: true }];
  }
}
