import type { Node } from 'web-tree-sitter';
import { InputError } from '../limits';
import { lazy, lineFinder } from '../model/lines';
import type { Place } from '../model/value';
import type { Attribute, Block, Body } from './ast';
import { Builder } from './native';
import { syntaxError, withTree } from './parser';
import { childrenOf } from './template';

/** A large file is parsed in pieces of about this length, because a syntax tree is hundreds of times its text. */
const PIECE_LENGTH = 50_000;

/** A piece that does not parse may end inside a heredoc or comment, and is tried again at twice the length. */
const MAX_RETRIED_LENGTH = 8_000_000;

/** Resources that rules always read are built from the first parse. This affects speed only. */
const JUDGED = /^(kubernetes_(secret|manifest)|helm_release|azurerm_container_app(_job)?$)/;

/** Where a top-level block seems to start. If it is inside something else, the piece before it does not parse. */
function nextBlock(source: string, from: number): number {
  const start = /\n(?=(resource|data|ephemeral|module|variable|output|locals|moved|import)[ \t]+["{\w])/g;
  start.lastIndex = from;
  return start.exec(source)?.index ?? source.length;
}

/**
 * Checks the syntax of a whole file and lists what it holds. No tree is kept: the other blocks
 * that a rule asks for are parsed again, which keeps memory level however large a module is.
 */
export function parseHcl(source: string, file: string): Body {
  const lineAt = lineFinder(source);
  const attributes = new Map<string, Attribute>();
  const blocks: Block[] = [];

  const add = (node: Node, offset: number, piece: Builder): void => {
    const start = offset + node.startIndex;
    const text = piece.text(node);
    const [owner, range] = [{}, { start, end: start + text.length }];
    const locate = (inFile: number): Place => ({ file, line: lineAt(inFile), owner });
    const later = <T>(read: (builder: Builder, item: Node) => T): (() => T) =>
      lazy(() => {
        const builder = new Builder(text, (inner) => locate(start + inner), start);
        return withTree(text, (root) => read(builder, root.firstChild?.firstChild as Node), false) as T;
      });
    if (node.type === 'block') {
      const header = piece.header(node);
      const isNeeded = header.type === 'module' || (header.type === 'resource' && JUDGED.test(header.labels[0] ?? ''));
      const now = isNeeded
        ? new Builder(piece.source, (inner) => locate(offset + inner), offset).body(node)
        : undefined;
      blocks.push({
        ...header,
        at: locate(start),
        range,
        body: now ? () => now : later((builder, block) => builder.body(block)),
      });
    } else {
      const expression = later((builder, attribute) => builder.expression(childrenOf(attribute)[2] as Node));
      attributes.set(piece.text(node.firstChild as Node), { at: locate(start), range, expression });
    }
  };

  for (let [from, length] = [0, PIECE_LENGTH]; from < source.length;) {
    const text = source.slice(from, nextBlock(source, from + length));
    const piece = new Builder(text, () => ({ file, line: lineAt(from) }));
    const isRead = withTree(text, (root) => {
      const [top] = childrenOf(root);
      if (top && top.type !== 'body')
        throw new InputError('holds JSON, not HCL. Give it a name that ends in .tf.json.');
      for (const node of top ? childrenOf(top) : []) add(node, from, piece);
      return true;
    });
    if (isRead) {
      [from, length] = [from + text.length, PIECE_LENGTH];
    } else if (from + text.length < source.length && text.length < MAX_RETRIED_LENGTH) {
      length = text.length * 2;
    } else {
      const error = syntaxError(text);
      throw error.in({ file, line: lineAt(from) + error.line - 1 });
    }
  }
  return { attributes, blocks };
}
