import { call, expr, knownText, template, type Expr, type Term } from '../terraform/expression';

/** Any text as a string in a Go template's action. Go reads every escape that JSON writes. */
export function goString(text: Term): Expr {
  const known = knownText(text);
  return known === undefined ? call('jsonencode', text) : expr(JSON.stringify(known));
}

/** A template that renders exactly `text`. */
export function goText(text: Term): Expr {
  return knownText(text)?.includes('{') === false ? expr(text) : template('{{ ', goString(text), ' }}');
}

/** Renders nothing while `value` is set, and stops the template otherwise. */
export function goRequire(value: string, message: string): Expr {
  return template(`{{ if not ${value} }}{{ fail `, goString(message), ' }}{{ end }}');
}
