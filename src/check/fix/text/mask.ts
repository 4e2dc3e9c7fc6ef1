import type { Node } from 'web-tree-sitter';
import { withTree } from '../../hcl/parser';
import { namesCredential, namesPublicValue } from '../../model/names';

// A diff ends up in logs and reviews, and no one can tell every password from other text. So all text is hidden
// unless its place shows that it is a name.

const HIDDEN = '***';
const NAMES = /^(source|resource|address|chart|mount|field|required_version)$/;
/** What the fixes write, wherever it stands. */
const OWN_WORDS =
  /^(current_version|created_time|AWSCURRENT|SecureString|\/?(meta)?data\/|sys\/internal\/ui\/mounts\/|\{\{secret:[\w.-]+\}\})$/;

/** The argument or key that a token is the value of. `undefined` for a label, a key and an index. */
function holderOf(token: Node): Node | undefined {
  for (let node = token; node.parent; node = node.parent) {
    const { parent } = node;
    if (parent.type === 'block' || parent.type === 'index') return undefined;
    if (parent.type === 'attribute' || parent.type === 'object_elem') {
      return parent.firstChild?.equals(node) ? undefined : parent;
    }
  }
  return undefined;
}

const isCompared = (node: Node): boolean =>
  node.parent !== null && (node.type === 'binary_operation' || isCompared(node.parent));

function isShown(token: Node, text: string, original: string): boolean {
  const { type } = token;
  const isNew = (): boolean => text.split('\n').every((line) => !original.includes(line.trim()));
  if (type === 'comment') return isNew();
  const holder = holderOf(token);
  if (!holder || OWN_WORDS.test(text)) return true;
  // A test may compare with anything.
  if (type !== 'numeric_lit' && isCompared(token)) return false;
  const name = holder.firstChild?.text.replaceAll('"', '') ?? '';
  if (type === 'numeric_lit') return text.length <= 2 ? !namesCredential(name) : namesPublicValue(name);
  if (/^(description|error_message)$/.test(name)) return isNew();
  // Text such as NAME=VALUE may be anything, whatever holds it.
  return (NAMES.test(name) || namesPublicValue(name)) && /^([\w./[\]\\"-]*|[\d.<>=~!, ]*)$/.test(text);
}

/** The lines of a file without what may be a secret. Comments and messages are shown if `original` lacks them. */
export function maskedLines(text: string, original: string): string[] {
  const hide = (root: Node): string => {
    let [result, at] = ['', 0];
    for (const token of root.descendantsOfType(['comment', 'template_literal', 'numeric_lit'])) {
      const hidden = text.slice(token.startIndex, token.endIndex);
      if (token.startIndex < at || isShown(token, hidden, original)) continue;
      const start = token.type === 'comment' ? '# ' : '';
      result += text.slice(at, token.startIndex) + hidden.replace(/\S(.*\S)?/g, start + HIDDEN);
      at = token.endIndex;
    }
    return result + text.slice(at);
  };
  return (withTree(text, hide) ?? text.replace(/.+/g, HIDDEN)).split('\n');
}
