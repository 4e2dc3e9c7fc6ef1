// A write-only argument is sent only when its revision changes. So the revision is made of the version of each secret
// in it, and of every plain value that it refers to.
import type { Block, Expression } from '../hcl/ast';
import { namesPublicFile } from '../model/names';
import { type Module, addressOf } from '../hcl/module';
import type { Changes } from './changes';
import { echoOf } from './echoes';
import { type Origins, isMarkedEphemeral } from './origins';
import type { Located } from './project';
import { type Editor, blockOf } from './text/editor';
import { type Reference, argumentOf, attributeRead, children, descendants, localAt, nameOf, narrowed } from './uses';
import { readsFile, readsPlainPart, referenceOf, repeatOf } from './uses';

/** One part of a revision. */
export interface Term {
  /** Called last, because another fix may yet edit what it quotes. */
  readonly code: () => string;
  /** It is text or a number that may be shown, so it can be a revision without a digest. */
  readonly isVersion?: boolean;
}

/** The number that the user raises. */
export const MANUAL: Term = { code: () => '1', isVersion: true };

const LINE_LENGTH = 70;

const RAISE = ' # Raise it after a change that nothing above shows, such as to the text around a secret.';

export function revisionVariable(name: string, description: string): string[] {
  const body = [`description = "${description} Nothing else sends a new value."`, 'type = string', 'default = 1'];
  return blockOf(`variable "${name}"`, body);
}

export function listCode(terms: readonly Term[]): string {
  const codes = [...new Set(terms.map(({ code }) => code()))];
  if (codes.join().length <= LINE_LENGTH && !terms.includes(MANUAL)) return `[${codes.join(', ')}]`;
  return `[\n${codes.map((code) => `  ${code},${code === MANUAL.code() ? RAISE : ''}\n`).join('')}]`;
}

/** Text that changes with any of the terms. */
export function revisionCode(terms: readonly Term[]): string {
  const [first = MANUAL] = terms;
  const isAlone = first.isVersion && terms.every(({ code }) => code() === first.code());
  return isAlone ? first.code() : `sha256(jsonencode(${listCode(terms)}))`;
}

/** `code` of the block's one instance, or a list with that of each. */
export function ofInstances(block: Block, address: string, code: (instance: string) => string): string {
  return repeatOf(block) ? `[for one in ${address} : ${code('one')}]` : code(address);
}

/** Where an expression stands. */
export interface Context {
  readonly module: Module;
  readonly editor: Editor;
  /** The names of loops around it, which mean nothing in a revision. */
  readonly bound?: readonly string[];
  /** It may be invalid wherever Terraform does not evaluate it. */
  readonly isConditional?: boolean;
}

/** What the sources of one fix have become. */
export interface Converted {
  /** The version of each read or generated secret. */
  readonly versions: Map<Block, readonly Term[]>;
  /** The variables and outputs that are ephemeral now. */
  readonly ephemeral: Set<Block>;
  /** One is a file or is written out, so that any local or file may be the secret, and must not be hashed. */
  readonly hasUnnamedSecret: boolean;
}

export class Revisions {
  private readonly open = new Set<object>();

  constructor(
    private readonly changes: Changes,
    readonly origins: Origins,
    readonly converted: Converted,
  ) {}

  terms(context: Context, expression: Expression): Term[] {
    const reference = referenceOf(expression);
    const bound =
      expression.kind === 'for'
        ? [...(context.bound ?? []), expression.valueName, expression.keyName ?? '']
        : context.bound;
    const isGuard =
      /^(for|conditional|operation)$/.test(expression.kind) ||
      (expression.kind === 'call' && /^(try|can)$/.test(expression.name));
    const inside = (): Term[] =>
      children(expression).flatMap((child) =>
        this.terms({ ...context, bound, isConditional: context.isConditional || isGuard }, child),
      );
    if (reference) {
      const own = this.ofReference(context, expression, reference);
      return own.length === 1 && this.isPlain(context, expression) ? own : [...own, ...inside()];
    }
    const isTemplate = expression.kind === 'call' && expression.name === 'templatefile';
    if (!isTemplate && !readsFile(expression)) return inside();
    const [path] = children(expression);
    if (!path) return [];
    const mayBeSecret =
      this.converted.hasUnnamedSecret && !namesPublicFile(context.editor.code(path).replace(/"$/, ''));
    if (mayBeSecret || !this.isPlain(context, path)) return [this.ofFile(context, path), ...inside()];
    return [this.plain(context, () => `filesha256(${context.editor.code(path)})`), ...inside()];
  }

  /** Whether the expression can be repeated in a revision. */
  private isPlain({ module, bound = [] }: Context, expression: Expression): boolean {
    const isBound = (part: Expression): boolean => part.kind === 'variable' && bound.includes(part.name);
    return !this.origins.holds(module, expression) && !descendants(expression).some(isBound);
  }

  private plain({ isConditional }: Context, code: () => string): Term {
    return { code: isConditional ? () => `try(${code()}, null)` : code };
  }

  private ofReference(context: Context, expression: Expression, reference: Reference): Term[] {
    const { module, editor, bound = [] } = context;
    const { address, steps } = reference;
    const [head = ''] = address.split('.');
    if (head === 'path' || bound.includes(head)) return [];
    const [local, block] = [localAt(module, address), module.blocks.get(address)];
    if (address === 'each.value' && this.converted.hasUnnamedSecret) return [MANUAL];
    const echo = echoOf(this.changes.project, module, reference);
    if (echo && block) return this.ofGiven({ ...context, editor: this.changes.editor(module, block), bound: [] }, echo);
    const isPassedOn =
      local !== undefined || (block?.type === 'variable' && this.changes.project.callers(module).length > 0);
    if (!this.origins.leadsToSecret(module, reference) && !(isPassedOn && this.converted.hasUnnamedSecret)) {
      const isWhole = steps.length === 0 || !this.isPlain(context, expression);
      return [isWhole ? { code: () => address } : this.plain(context, () => editor.code(expression))];
    }
    if (local) {
      const inner = { module, editor: this.changes.editor(module, local), isConditional: context.isConditional };
      return this.ofGiven(inner, narrowed(local.expression(), steps).value);
    }
    if (block?.type === 'variable') {
      const isEphemeral = isMarkedEphemeral(block) || this.converted.ephemeral.has(block);
      const isPlainPart = !isEphemeral && readsPlainPart(module, reference) && this.isClosed(context, expression);
      return isPlainPart ? [this.plain(context, () => editor.code(expression))] : this.ofVariable({ module, block });
    }
    if (block?.type === 'module') return this.ofOutput(block, attributeRead(reference));
    return block?.type === 'ephemeral' ? [MANUAL] : [...((block && this.converted.versions.get(block)) ?? [])];
  }

  private ofGiven(context: Context, value: Expression): Term[] {
    return this.unlessOpen(value, () => [...this.terms(context, value), ...(holdsText(value) ? [MANUAL] : [])]);
  }

  /** No digest of a secret goes into state, so a file gets a variable to raise. */
  private ofFile({ module, editor }: Context, path: Expression): Term {
    const { changes } = this;
    const written = /([\w.-]+)"$/.exec(editor.code(path))?.[1];
    const name = changes.once(module, `revision of ${editor.code(path)}`, () => {
      const base = (written ?? 'file')
        .replace(/\W+/g, '_')
        .replace(/^_*(?=\d)/, 'file_')
        .replace(/^_/, '');
      const [own, file] = [changes.name(module, 'var', `${base}_revision`), written ?? 'the file'];
      editor.append(revisionVariable(own, `Raise it whenever ${file} changes.`));
      changes.notes.add(
        `${module.folder}: a file has no version, so its revision is manual. Raise var.${own} whenever ${file} changes.`,
      );
      return own;
    });
    return { code: () => `var.${name}`, isVersion: true };
  }

  private isClosed(context: Context, reference: Expression): boolean {
    return children(reference).every((key) => this.isPlain(context, key));
  }

  /** Code that refers to itself is invalid, and must not make this loop. */
  private unlessOpen(key: object, make: () => Term[]): Term[] {
    if (this.open.has(key)) return [];
    this.open.add(key);
    const terms = make();
    this.open.delete(key);
    return terms;
  }

  /** A second variable beside it, which each caller sets. */
  private ofVariable({ module, block }: Located): Term[] {
    const { changes } = this;
    const add = (): Term[] => {
      const secret = nameOf(block);
      const name = changes.name(module, 'var', `${secret}_revision`);
      changes.editor(module, block).addBlock(block, revisionVariable(name, `Change it whenever ${secret} changes.`));
      const callers = changes.project.callers(module);
      if (callers.length === 0 || this.origins.at(block)) {
        changes.notes.add(
          `${block.at.file}: a variable has no version, so its revision is manual. Raise var.${name} with each new ${secret}.`,
        );
      }
      for (const call of callers) {
        const given = call.block.body().attributes.get(secret);
        if (!given) continue;
        const editor = changes.editor(call.module, call.block);
        const terms = this.complete({ module: call.module, editor }, given.expression(), call.block);
        editor.addAfter(call.block, given, () => `${name} = ${revisionCode(terms)}`.split('\n'));
      }
      return [{ code: () => `var.${name}`, isVersion: true }];
    };
    return this.unlessOpen(block, () => changes.once(block, 'revision', add));
  }

  /** A second output beside it. */
  private ofOutput(call: Block, output: string | undefined): Term[] {
    const { changes } = this;
    const module = changes.project.callee(call);
    const block = module?.blocks.get(`output.${output}`);
    const value = argumentOf(block, 'value');
    if (!module || !block || !value || !changes.project.owns(module)) return [MANUAL];
    const add = (): string => {
      const [editor, name] = [changes.editor(module, block), changes.name(module, 'output', `${output}_revision`)];
      const terms = this.complete({ module, editor }, value, block);
      const body = (): string[] => [
        `description = "Changes whenever ${output} does."`,
        ...`value = ${revisionCode(terms)}`.split('\n'),
      ];
      editor.addBlock(block, () =>
        blockOf(`output "${name}"`, [...body(), terms.some(({ isVersion }) => !isVersion) && 'sensitive = true']),
      );
      return name;
    };
    return this.unlessOpen(block, () => {
      const name = changes.once(block, 'revision', add);
      return [
        { code: () => ofInstances(call, addressOf(call), (one) => `${one}.${name}`), isVersion: !repeatOf(call) },
      ];
    });
  }

  /** The terms, with a number to raise wherever they cannot show every change. */
  complete(context: Context, expression: Expression, owner: Block): Term[] {
    const found = this.terms(context, expression);
    return this.finish(found.length === 0 || holdsText(expression) ? [...found, MANUAL] : found, owner);
  }

  finish(terms: readonly Term[], owner: Block): Term[] {
    if (!terms.includes(MANUAL)) return [...terms];
    this.changes.notes.add(
      `${owner.at.file}: the revision of ${addressOf(owner)} has a manual part, the number 1. Raise it after a change ` +
        'that its other parts do not show, such as to the text around a secret.',
    );
    return [...terms.filter((term) => term !== MANUAL), MANUAL];
  }
}

/** Whether an expression has text of its own, an edit of which no reference shows. */
export function holdsText(expression: Expression): boolean {
  if (referenceOf(expression) || expression.kind === 'operation') return false;
  if (readsFile(expression)) return false;
  if (expression.kind === 'traversal') return holdsText(expression.source);
  if (expression.kind === 'literal') return expression.value !== null && expression.value !== '';
  return expression.kind === 'template' || expression.kind === 'object' || children(expression).some(holdsText);
}
