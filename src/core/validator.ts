import { distance } from 'fastest-levenshtein';
import { stringIfToken } from '../terraform/argument';
import { expr, knownText, type Expr, type Term } from '../terraform/expression';
import { satisfies, type Rule } from '../terraform/rule';
import { CHANGED_BY_TERRAFORM, survivesTerraform } from './validation';

/** Every prop of `T`. The compiler keeps the list complete. */
export type Names<T> = { readonly [Name in keyof T]-?: true };

/** Judges what users give. Every message reads "<place>: <prop> <message>", and none quotes a value. */
export abstract class Validator {
  protected readonly noun: string = 'a prop';

  /** Such as a construct's path or a factory's name. */
  protected abstract get place(): string;

  fail(prop: string, message: string): never {
    throw new Error(`${this.place}: ${prop} ${message}`);
  }

  /**
   * Checks the names in an object of props, which JavaScript does not. One that is close to a real name is refused,
   * since the default of that prop would apply. `within` names a nested object, such as `registries[0]`.
   */
  props(given: unknown, known: readonly string[] | Readonly<Record<string, true>>, within?: string): void {
    const names = Array.isArray(known) ? known : Object.keys(known);
    if (typeof given !== 'object' || given === null || Array.isArray(given)) {
      this.fail(within ?? 'props', `must be an object with ${names.join(', ')}.`);
    }
    const values = given as Record<string, unknown>;
    for (const name of Object.keys(values)) {
      if (values[name] === undefined || names.includes(name)) continue;
      const prop = within === undefined ? name : `${within}.${name}`;
      const meant = closest(
        name,
        names.filter((real) => values[real] === undefined),
      );
      if (meant) this.fail(prop, `is not ${this.noun}. Did you mean ${meant}?`);
      this.unknown(prop, names);
    }
  }

  /** Checks a string prop, which is text or a token, against `rules` and gives its expression. */
  text(prop: string, given: unknown, ...rules: Rule[]): Expr {
    const value = stringIfToken(given);
    if (typeof value !== 'string') this.fail(prop, value === undefined ? 'is required.' : 'must be a string.');
    if (!survivesTerraform(value)) this.fail(prop, CHANGED_BY_TERRAFORM);
    const node = expr(value);
    for (const rule of rules) this.rule(prop, node, rule);
    return node;
  }

  /** Checks a boolean prop that decides what is synthesized. */
  flag(prop: string, given: unknown): boolean {
    if (given !== undefined && typeof given !== 'boolean') this.fail(prop, 'must be true or false, not a token.');
    return given === true;
  }

  rule(prop: string, text: Term, rule: Rule): void {
    const known = knownText(text);
    if (known === undefined) this.ruleOnToken(prop, text, rule);
    else if (!satisfies(rule, known)) this.fail(prop, rule.message);
  }

  /** What happens to a prop that is like none of `names`. */
  protected abstract unknown(prop: string, names: readonly string[]): void;

  protected abstract ruleOnToken(prop: string, text: Term, rule: Rule): void;
}

/** The name that `name` is a slip of: by case, by Terraform's underscores, or by a letter or two. */
function closest(name: string, names: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[_-]/g, '');
  const [best] = names
    .map((real) => ({ real, steps: distance(plain(name), plain(real)) }))
    .filter(({ real, steps }) => steps <= (Math.max(name.length, real.length) <= 4 && !isAnagram(name, real) ? 1 : 2))
    .sort((a, b) => a.steps - b.steps);
  return best?.real;
}

function isAnagram(one: string, other: string): boolean {
  return [...one].sort().join() === [...other].sort().join();
}
