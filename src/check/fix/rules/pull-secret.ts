// The mistakes in a pull secret that have one correction.
import { CONFIG_KEY, LEGACY_KEY } from '../../docker/secret';
import type { Expression } from '../../hcl/ast';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import type { Located } from '../project';
import { type Editor, keyCode, quoted, rangeOf } from '../text/editor';
import { children, descendants, literalOf, localAt, memberOf, referenceOf, resolved, usesOf } from '../uses';

interface Found {
  readonly editor: Editor;
  readonly expression: Expression;
}

const argumentOfCall = (expression: Expression, name: string): Expression | undefined =>
  expression.kind === 'call' && expression.name === name ? expression.args[0] : undefined;

export const byHand = ({ block }: Located): Blocked =>
  new Blocked(
    block.at,
    'the Docker config is made elsewhere, or has other uses too. Correct it there: `cdktf-secrets check` says how.',
  );

/** A local can be corrected if nothing else uses it. */
function pastLocals(changes: Changes, secret: Located, found: Found): Found {
  const { module } = secret;
  const reference = referenceOf(found.expression);
  const local = reference && localAt(module, reference.address);
  if (!local) return found;
  if (reference.steps.length > 0 || usesOf(module, reference.address).length > 1) throw byHand(secret);
  return pastLocals(changes, secret, { editor: changes.editor(module, local), expression: local.expression() });
}

/** What the Secret has under its key, and how many times the section wants that in base64. */
function configOf(changes: Changes, secret: Located): Found & { readonly layers: number; readonly isLegacy: boolean } {
  const editor = changes.editor(secret.module, secret.block);
  for (const [name, attribute] of secret.block.body().attributes) {
    if (!/^(binary_)?data(_wo)?$/.test(name)) continue;
    const section = pastLocals(changes, secret, { editor, expression: attribute.expression() });
    const expression = memberOf(section.expression, CONFIG_KEY) ?? memberOf(section.expression, LEGACY_KEY);
    if (expression)
      return {
        ...section,
        expression,
        layers: name.startsWith('binary') ? 1 : 0,
        isLegacy: !memberOf(section.expression, CONFIG_KEY),
      };
  }
  throw byHand(secret);
}

/** The calls of base64encode around the document, and the document. */
function layersOf(changes: Changes, secret: Located, given: Found): { calls: Found[]; document: Found } {
  const found = pastLocals(changes, secret, given);
  const inner = argumentOfCall(found.expression, 'base64encode');
  if (!inner) return { calls: [], document: found };
  const { calls, document } = layersOf(changes, secret, { ...found, expression: inner });
  return { calls: [found, ...calls], document };
}

export function fixDoubleBase64(changes: Changes, secret: Located): void {
  const config = configOf(changes, secret);
  const { calls, document } = layersOf(changes, secret, config);
  if (
    document.expression.kind === 'call' &&
    document.expression.name === 'filebase64' &&
    calls.length === config.layers
  ) {
    return void document.editor.respell(document.expression, 'filebase64', 'file');
  }
  if (calls.length <= config.layers) throw byHand(secret);
  for (const { editor, expression } of calls.slice(config.layers)) {
    editor.replace(rangeOf(expression), () => editor.code(children(expression)[0] as Expression).trimEnd());
  }
}

const WORD = /zz(\d+)partzz/g;

/** JSON that is written as a template, with a numbered word in place of each interpolation. */
function pasted(expression: Expression): { data: unknown; parts: Expression[] } | undefined {
  const parts: Expression[] = [];
  const pieces = expression.kind === 'template' ? expression.parts : [literalOf(expression) ?? ''];
  // A directive has no range, and what is escaped by hand would be escaped twice.
  const isOdd = (piece: Expression): boolean =>
    !piece.range || descendants(piece).some((part) => argumentOfCall(part, 'replace'));
  if (pieces.some((piece) => typeof piece !== 'string' && isOdd(piece))) return undefined;
  const text = pieces.map((piece) => {
    if (typeof piece === 'string') return piece;
    const encoded = argumentOfCall(piece, 'jsonencode');
    const word = `zz${parts.push(encoded ?? piece) - 1}partzz`;
    return encoded ? `"${word}"` : word;
  });
  try {
    return { data: JSON.parse(text.join('')), parts };
  } catch {
    return undefined;
  }
}

function codeOf(editor: Editor, data: unknown, parts: readonly Expression[]): string {
  const part = (index: string): string => editor.code(parts[Number(index)] as Expression);
  if (typeof data === 'string') {
    const [, only] = /^zz(\d+)partzz$/.exec(data) ?? [];
    return only
      ? part(only)
      : quoted(data)
          .replace(/\$(?=zz\d+partzz)/g, '$${"$$"}')
          .replace(WORD, (_, index: string) => `\${${part(index)}}`);
  }
  if (Array.isArray(data)) return `[${data.map((item) => codeOf(editor, item, parts)).join(', ')}]`;
  if (typeof data !== 'object' || data === null) return JSON.stringify(data);
  const members = Object.entries(data).map(([key, value]) => {
    const name = key.search(WORD) >= 0 ? `(${codeOf(editor, key, parts)})` : keyCode(key);
    return `${name} = ${codeOf(editor, value, parts)}\n`;
  });
  return `{\n${members.join('')}}`;
}

const isLogin = (entry: unknown): boolean =>
  typeof entry === 'object' && entry !== null && ('auth' in entry || 'password' in entry);

/** Builds the document with jsonencode, and puts its servers under `auths`. Gives whether there was any such thing to do. */
export function fixDocument(changes: Changes, secret: Located): boolean {
  const config = configOf(changes, secret);
  const { editor, expression } = layersOf(changes, secret, config).document;
  const object = argumentOfCall(expression, 'jsonencode');
  if (!object) {
    const { data, parts } = pasted(expression) ?? {};
    if (typeof data !== 'object' || data === null || !parts) return false;
    const addsAuths = !config.isLegacy && Object.keys(data).length > 0 && Object.values(data).every(isLogin);
    if (!addsAuths && (parts.length === 0 || !(config.isLegacy || 'auths' in data))) return false;
    editor.replace(
      rangeOf(expression),
      () => `jsonencode(${codeOf(editor, addsAuths ? { auths: data } : data, parts)})`,
    );
    return true;
  }
  const servers = resolved(secret.module, object);
  const entries =
    servers.kind === 'object'
      ? servers.members.map(({ value }) => value)
      : servers.kind === 'for'
        ? [servers.value]
        : [];
  const hasLogin = (entry: Expression): boolean =>
    ['auth', 'password'].some((key) => memberOf(resolved(secret.module, entry), key));
  if (config.isLegacy || entries.length === 0 || !entries.every(hasLogin)) return false;
  const edit = editor.replace(rangeOf(object), (): string => {
    const code = editor.code(object, edit);
    return code.includes('\n') ? `{\nauths = ${code}\n}` : `{ auths = ${code} }`;
  });
  return true;
}
