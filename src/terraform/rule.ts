/**
 * A demand on a piece of text, as data, so that constructs, modules and the checker share it.
 * This file and every `rules.ts` load nothing else: the checker runs without CDKTF.
 */
export interface Rule {
  /** Written in the syntax that JavaScript and RE2 share, with no flag but `i`: no lookaround, no `\s`. */
  readonly pattern: RegExp;
  /** Whether a match breaks the rule instead of satisfying it. */
  readonly forbidden?: boolean;
  readonly maxLength?: number;
  /** Follows the name of the place ("name must be ...") and gives the fix. It never quotes the text. */
  readonly message: string;
}

export function satisfies(rule: Rule, text: string): boolean {
  if (rule.maxLength !== undefined && text.length > rule.maxLength) return false;
  return rule.pattern.test(text) !== (rule.forbidden ?? false);
}
