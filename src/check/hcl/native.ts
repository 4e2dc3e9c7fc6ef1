import type { Node } from 'web-tree-sitter';
import { LIMITS, tooDeep } from '../limits';

import type { Place } from '../model/value';
import type { Attribute, Block, Body, Expression, Loop, Range, Step } from './ast';
import { syntaxError, withTree } from './parser';
import { type TemplateReader, childrenOf, readTemplate, unescape } from './template';

const OPERATORS = new Set(['*', '/', '%', '+', '-', '>', '>=', '<', '<=', '==', '!=', '&&', '||']);

/** Builds the syntax tree of one top-level block from the parser's nodes. */
export class Builder implements TemplateReader {
  private depth = 0;

  constructor(
    readonly source: string,
    private readonly locate: (offset: number) => Place,
    /** Where the source starts in its file. Absent for a template, whose offsets mean nothing there. */
    private readonly offset?: number,
  ) {}

  range(first: Node, last: Node = first): Range | undefined {
    const { offset } = this;
    return offset === undefined ? undefined : { start: offset + first.startIndex, end: offset + last.endIndex };
  }

  text(node: Node): string {
    return this.source.slice(node.startIndex, node.endIndex);
  }

  /** The type and labels of a block. */
  header(node: Node): Pick<Block, 'type' | 'labels'> {
    const words = childrenOf(node).filter(({ type }) => type === 'identifier' || type === 'string_lit');
    const [type = '', ...labels] = words.map((word) => {
      const text = this.text(word);
      return text.startsWith('"') ? unescape(text.slice(1, -1)) : text;
    });
    return { type, labels };
  }

  /** The body of a block. */
  body(block: Node, depth = 0): Body {
    if (depth >= LIMITS.nesting) throw tooDeep(this.place(block).line);
    const attributes = new Map<string, Attribute>();
    const blocks: Block[] = [];
    const content = block.children.find((child) => child.type === 'body');
    for (const child of content ? childrenOf(content) : []) {
      const [at, range] = [this.place(child), this.range(child)];
      if (child.type === 'block') {
        const body = this.body(child, depth + 1);
        blocks.push({ ...this.header(child), at, range, body: () => body });
      } else {
        const [name, , value] = childrenOf(child) as [Node, Node, Node];
        const expression = this.expression(value);
        attributes.set(this.text(name), { at, range, expression: () => expression });
      }
    }
    return { attributes, blocks };
  }

  expression(node: Node): Expression {
    if (this.depth >= LIMITS.nesting) throw tooDeep(this.place(node).line);
    this.depth++;
    try {
      return this.term(childrenOf(node));
    } finally {
      this.depth--;
    }
  }

  loop(header: Node): Loop {
    const children = childrenOf(header);
    const names = children.filter((child) => child.type === 'identifier').map((name) => this.text(name));
    const collection = this.expression(children.find((child) => child.type === 'expression') as Node);
    return { valueName: names.pop() as string, keyName: names.pop(), collection };
  }

  private place(node: Node): Place {
    return this.locate(node.startIndex);
  }

  /** The grammar gives no node to a term: its head and its steps lie side by side in the parent. */
  private term(nodes: readonly Node[]): Expression {
    const bracketed = nodes[0]?.type === '(';
    const source = bracketed ? this.expression(nodes[1] as Node) : this.head(nodes[0] as Node);
    const steps = this.steps(nodes.slice(bracketed ? 3 : 1));
    const term: Expression = steps.length === 0 ? source : { kind: 'traversal', source, steps };
    return Object.assign(term, { range: this.range(nodes[0] as Node, nodes.at(-1)) });
  }

  private steps(nodes: readonly Node[]): Step[] {
    return nodes.flatMap((node): Step[] => {
      if (node.type === 'get_attr') return [{ kind: 'attribute', name: this.text(node.lastChild as Node) }];
      const inner = node.firstChild as Node;
      if (inner.type === 'legacy_index') {
        return [{ kind: 'index', key: { kind: 'literal', value: Number(this.text(inner).slice(1)) } }];
      }
      if (inner.type === 'new_index') return [{ kind: 'index', key: this.expression(childrenOf(inner)[1] as Node) }];
      const steps = this.steps(childrenOf(inner).slice(1));
      // After `.*`, only attributes apply to each element.
      const end = inner.type === 'attr_splat' ? steps.findIndex((step) => step.kind !== 'attribute') : -1;
      return end < 0
        ? [{ kind: 'splat', steps }]
        : [{ kind: 'splat', steps: steps.slice(0, end) }, ...steps.slice(end)];
    });
  }

  private head(node: Node): Expression {
    switch (node.type) {
      case 'literal_value':
        return { kind: 'literal', value: literalOf(this.text(node).trim()) };
      case 'variable_expr':
        return { kind: 'variable', name: this.text(node) };
      case 'template_expr':
        return readTemplate(node.firstChild as Node, this);
      case 'collection_value':
        return this.collection(node.firstChild as Node);
      case 'function_call':
        return this.call(childrenOf(node));
      case 'for_expr':
        return this.forExpression(childrenOf(node.firstChild as Node));
      case 'conditional':
        return this.conditional(node);
      default:
        return this.operation(node);
    }
  }

  private expressions(nodes: readonly Node[]): Expression[] {
    return nodes.filter((node) => node.type === 'expression').map((node) => this.expression(node));
  }

  private collection(node: Node): Expression {
    const children = childrenOf(node);
    if (node.type === 'tuple') return { kind: 'tuple', items: this.expressions(children) };
    const members = children
      .filter((child) => child.type === 'object_elem')
      .map((member) => {
        const [key, value] = this.expressions(childrenOf(member)) as [Expression, Expression];
        const isName = key.kind === 'variable' && this.source[member.startIndex] !== '(';
        const name: Expression = isName ? { kind: 'literal', value: key.name, range: key.range } : key;
        return { key: name, value, at: this.place(member), range: this.range(member) };
      });
    return { kind: 'object', members, at: this.place(node) };
  }

  private call(children: readonly Node[]): Expression {
    const list = children.find((child) => child.type === 'function_arguments');
    const nodes = list ? childrenOf(list) : [];
    const name = this.text(children[0] as Node).replace(/^core::/, '');
    return { kind: 'call', name, args: this.expressions(nodes), spread: nodes.at(-1)?.type === 'ellipsis' };
  }

  private forExpression(children: readonly Node[]): Expression {
    const results = this.expressions(children);
    const filter = children.find((child) => child.type === 'for_cond');
    return {
      kind: 'for',
      ...this.loop(children[1] as Node),
      value: results.pop() as Expression,
      key: results.pop(),
      condition: filter && this.expressions(childrenOf(filter))[0],
      grouped: children.some((child) => child.type === 'ellipsis'),
    };
  }

  /** The grammar groups `a ? b : c ? d : e` to the left, and HCL groups it to the right. */
  private conditional(node: Node): Expression {
    let [test, , yes, , no] = childrenOf(node) as [Node, Node, Node, Node, Node];
    let otherwise = this.expression(no);
    for (let count = 0; test.firstChild?.type === 'conditional'; count++) {
      if (count >= LIMITS.nesting) throw tooDeep(this.place(node).line);
      const then = this.expression(yes);
      [test, , yes, , no] = childrenOf(test.firstChild) as [Node, Node, Node, Node, Node];
      otherwise = { kind: 'conditional', test: this.expression(no), yes: then, no: otherwise };
    }
    return { kind: 'conditional', test: this.expression(test), yes: this.expression(yes), no: otherwise };
  }

  private operation(node: Node): Expression {
    const children = childrenOf(node.firstChild as Node);
    const split = children.findIndex((child) => child.type === '!' || OPERATORS.has(child.type));
    if (this.depth >= LIMITS.nesting) throw tooDeep(this.place(node).line);
    this.depth++;
    try {
      const sides = [children.slice(0, split), children.slice(split + 1)].filter((side) => side.length > 0);
      const operands = sides.map((side) => this.term(side));
      return { kind: 'operation', operator: (children[split] as Node).type, operands };
    } finally {
      this.depth--;
    }
  }
}

function literalOf(text: string): string | number | boolean | null {
  if (text.startsWith('"')) return unescape(text.slice(1, -1));
  if (text === 'null') return null;
  return text === 'true' || text === 'false' ? text === 'true' : Number(text);
}

/** Parses the text of a string in JSON syntax, or of a template file. Every part of it is placed `at`. */
export function parseTemplate(text: string, at: Place): Expression {
  if (!/[$%]\{/.test(text)) return { kind: 'literal', value: text };
  let word = 'END_OF_TEMPLATE';
  while (text.includes(word)) word += word;
  const source = `a=<<${word}\n${text}\n${word}`;
  const expression = withTree(source, (root) =>
    readTemplate(root.descendantsOfType('heredoc_template')[0] as Node, new Builder(source, () => at), true),
  );
  if (!expression) throw syntaxError(source);
  return expression;
}
