// In a document of `values`, each secret gives way to a placeholder, which the module fills in write-only.
import type { Expression } from '../../hcl/ast';
import { Blocked } from '../blocked';
import { type Context, MANUAL, type Term, holdsText } from '../revision';
import { keyCode, rangeOf } from '../text/editor';
import {
  type Site,
  argumentOf,
  children,
  descendants,
  keyOf,
  literalOf,
  localAt,
  readsFile,
  referenceOf,
  resolved,
  usesOf,
} from '../uses';
import { mayBeNull } from './sink';
import type { Work } from './terms';
import { type Slot, slotsIn } from './yaml-template';

/** Functions whose result is no single text, or is text for YAML's sake and not for the chart's. */
const NOT_A_VALUE = /^(merge|concat|flatten|zipmap|to(map|list|set)|split|values|(json|yaml)decode)$/;
const LAYOUT = /^(indent|jsonencode|yamlencode|replace|format)$/;

export class Placeholders {
  readonly terms: Term[] = [];
  readonly secrets = new Map<string, () => string>();
  allowsEmpty = false;

  constructor(
    private readonly work: Work,
    private readonly site: Site,
  ) {}

  holds(expression: Expression): boolean {
    const { origins, converted } = this.work.revisions;
    const hasFile = (part: Expression): boolean =>
      part.kind === 'object' && part.members.some(({ value }) => descendants(value).some(readsFile));
    return (
      origins.holds(this.site.module, expression) ||
      (converted.hasUnnamedSecret && descendants(expression).some(hasFile))
    );
  }

  blocked(why: string): Blocked {
    return new Blocked(this.site.attribute.at, `in values, ${why}`);
  }

  /** YAML text. */
  document(context: Context, given: Expression): void {
    const [inner, expression] = this.pastLocal(context, given);
    if (expression.kind === 'template') {
      for (const slot of slotsIn(expression, (part) => this.holds(part), this.site.attribute.at))
        this.slot(inner, slot, slot.expression);
    } else if (expression.kind === 'call' && /^(yaml|json)encode$/.test(expression.name) && expression.args[0]) {
      this.structure(inner, expression.args[0]);
    } else if (expression.kind === 'call' && expression.name === 'templatefile') {
      this.templateFile(inner, expression.args);
    } else {
      throw this.blocked(
        'the YAML with the secret is made in a way that cannot be followed. Move the secret to set_sensitive.',
      );
    }
  }

  private templateFile(context: Context, [path, given]: readonly Expression[]): void {
    const [inner, variables] = given ? this.pastLocal(context, given) : [];
    const templates = path ? this.work.changes.project.templatesAt(this.site.module, path) : [];
    const [template] = templates;
    if (!inner || variables?.kind !== 'object' || !template) {
      throw this.blocked('the template or its variables cannot be read here. Move the secret to set_sensitive.');
    }
    for (const { key, value } of variables.members) {
      if (!this.isSecret(value)) continue;
      const isOwn = (part: Expression): boolean => part.kind === 'variable' && part.name === literalOf(key);
      const slots = templates.flatMap((one) =>
        slotsIn(one, (part) => descendants(part).some(isOwn), this.site.attribute.at),
      );
      const [first] = slots;
      if (!first) throw this.blocked(`the template does not use ${literalOf(key)}. Leave that out.`);
      if (!slots.every(({ expression, needsQuotes }) => isOwn(expression) && needsQuotes === first.needsQuotes)) {
        throw this.blocked(
          `the template changes ${literalOf(key)}, or has it both with and without quotes. Give it the finished value, in quotes.`,
        );
      }
      this.slot(inner, first, value);
    }
  }

  private isSecret(value: Expression): boolean {
    return this.holds(value) || (this.work.revisions.converted.hasUnnamedSecret && descendants(value).some(readsFile));
  }

  private slot(context: Context, { needsQuotes, key }: Slot, value: Expression): void {
    if (descendants(value).some((part) => part.kind === 'call' && LAYOUT.test(part.name))) {
      throw this.blocked('a secret is laid out for YAML by a function. Build the values with yamlencode.');
    }
    const { at } = this.site.block;
    this.work.changes.notes.add(
      `${at.file}:${at.line}: the chart gets each secret as exact text now. YAML no longer reads a number, an escape or a comment into it.`,
    );
    this.leaf(context, value, key, needsQuotes ? "'" : '');
  }

  /** The values as an object. */
  private structure(context: Context, given: Expression, key = 'secret'): void {
    if (!this.isSecret(given)) return;
    const isNested = /^(object|tuple)$/.test(resolved(context.module, given).kind);
    const [inner, expression] = isNested || key === 'secret' ? this.pastLocal(context, given) : [context, given];
    if (expression.kind === 'object') {
      if (expression.members.some((member) => this.holds(member.key)))
        throw this.blocked('a secret is a key. Make it a value.');
      const name = expression.members.find((member) => literalOf(member.key) === 'name')?.value;
      for (const member of expression.members) {
        const own = literalOf(member.key);
        this.structure(inner, member.value, (own === 'value' ? literalOf(name) : own) ?? 'value');
      }
    } else if (
      expression.kind === 'tuple' ||
      (expression.kind === 'call' && /^(merge|concat)$/.test(expression.name))
    ) {
      for (const item of children(expression)) this.structure(inner, item, key);
    } else if (key === 'secret' && !referenceOf(expression) && expression.kind !== 'template') {
      throw this.blocked(
        'the object with the secret is made in a way that cannot be followed. Move the secret to set_sensitive.',
      );
    } else {
      this.leaf(inner, expression, key, '');
    }
  }

  private leaf(context: Context, value: Expression, key: string, quote: string): void {
    const { changes, revisions } = this.work;
    const { module, editor } = context;
    if (!this.isText(value) || mayBeNull(changes.project, module, value)) {
      throw this.blocked(
        `the secret under ${keyCode(key)} may be null, a map or a list. Write out each text, or move it to set_sensitive.`,
      );
    }
    const wanted = key.replace(/[^\w-]+/g, '_');
    let name = wanted;
    for (let count = 2; this.secrets.has(name); count++) name = `${wanted}_${count}`;
    const [{ start, end }, text] = [rangeOf(value), `${quote}{{secret:${name}}}${quote}`];
    const isInterpolated = editor.original.slice(start - 2, start) === '${' && editor.original[end] === '}';
    const edit = isInterpolated
      ? editor.replace({ start: start - 2, end: end + 1 }, text)
      : editor.replace({ start, end }, `"${text}"`);
    this.secrets.set(name, () => editor.code(value, edit));
    this.terms.push(...revisions.terms(context, value), ...(holdsText(value) ? [MANUAL] : []));
    const preset = argumentOf(module.blocks.get(referenceOf(value)?.address ?? ''), 'default');
    this.allowsEmpty ||= [...descendants(value), preset].some((part) => literalOf(part) === '');
  }

  private isText(given: Expression): boolean {
    const { module } = this.site;
    const value = resolved(module, given);
    if (value.kind === 'conditional') return this.isText(value.yes) && this.isText(value.no);
    if (value.kind === 'call')
      return /^(try|coalesce|sensitive)$/.test(value.name)
        ? value.args.every((one) => this.isText(one))
        : !NOT_A_VALUE.test(value.name);
    if (value.kind !== 'traversal') return value.kind === 'template' || value.kind === 'literal';
    const { address = '', steps = value.steps } = referenceOf(value) ?? {};
    const [last, type] = [steps.at(-1), argumentOf(module.blocks.get(address), 'type')];
    if (last) return last.kind !== 'splat' && !/^(data|values)$/.test(keyOf(last) ?? '');
    return type === undefined || (type.kind === 'variable' && type.name === 'string');
  }

  /** A local can take the placeholders if nothing else uses it. */
  private pastLocal(context: Context, expression: Expression): [Context, Expression] {
    const { module } = context;
    const reference = referenceOf(expression);
    const local = reference && localAt(module, reference.address);
    if (!local) return [context, expression];
    if (reference.steps.length > 0 || usesOf(module, reference.address).length > 1) {
      throw this.blocked(`${reference.address} holds a secret and has other uses too. Give this release its own.`);
    }
    return this.pastLocal({ module, editor: this.work.changes.editor(module, local) }, local.expression());
  }
}
