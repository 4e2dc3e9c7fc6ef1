import { escapeText } from './print';

/** The position after the quoted string that opens at `start`. */
function skipQuoted(code: string, start: number): number {
  let at = start + 1;
  while (at < code.length && code[at] !== '"') at = code[at] === '\\' ? at + 2 : skipTemplatePiece(code, at);
  return at + 1;
}

/** The position after the escaped opener, the whole interpolation or directive, or the one character at `start`. */
function skipTemplatePiece(code: string, start: number): number {
  if (code.startsWith('$${', start) || code.startsWith('%%{', start)) return start + 3;
  if (!code.startsWith('${', start) && !code.startsWith('%{', start)) return start + 1;
  let at = start + 2;
  for (let depth = 1; at < code.length && depth > 0;) {
    if (code[at] === '{') depth++;
    else if (code[at] === '}') depth--;
    at = code[at] === '"' ? skipQuoted(code, at) : at + 1;
  }
  return at;
}

/** The HCL for a string of Terraform's JSON syntax, where every string is a template. */
export function templateToHcl(source: string): string {
  if (source.startsWith('${') && skipTemplatePiece(source, 0) === source.length) {
    const code = source.slice(2, -1).trim();
    return code.includes('\n') ? `(${code})` : code;
  }
  let code = '';
  for (let at = 0; at < source.length;) {
    const next = skipTemplatePiece(source, at);
    code += next === at + 1 ? escapeText(source.charAt(at)) : source.slice(at, next);
    at = next;
  }
  return `"${code}"`;
}
