import { REVISION } from '../core/revision';
import { noted, type Block, type Check, type Member } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import { call, every, loop, object, ref, template, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { ProviderRequirement } from '../terraform/stack-support';

export interface Variable {
  readonly description: string;
  readonly type: Expr;
  /** Without one, the variable is required. */
  readonly default?: Term;
  /** Ephemeral and sensitive. */
  readonly secret?: boolean;
  readonly validations?: readonly Check[];
}

export interface Output {
  readonly description: string;
  readonly value: Term;
  readonly sensitive?: boolean;
  readonly ephemeral?: boolean;
  readonly dependsOn?: readonly Expr[];
  readonly preconditions?: readonly Check[];
}

export interface ModuleBlock extends Block {
  /** @default 'main.tf' */
  readonly file?: string;
}

/** Keeps machinery out of main.tf. */
export function inFile(file: string, blocks: readonly Block[]): ModuleBlock[] {
  return blocks.map((block) => ({ ...block, file }));
}

/** All that `npm run generate` needs to write one folder of modules/. */
export interface ModuleDefinition {
  readonly name: string;
  /** The README's opening, in Markdown. */
  readonly description: string;
  /** The lowest versions that the tests run. */
  readonly providers: Readonly<Record<string, ProviderRequirement>>;
  readonly variables: Readonly<Record<string, Variable>>;
  readonly main: readonly ModuleBlock[];
  readonly outputs: Readonly<Record<string, Output>>;
  /** By their folder. Each one's name is the path from modules/. */
  readonly submodules?: Readonly<Record<string, ModuleDefinition>>;
  /** Further files, by their path in the module. */
  readonly files?: Readonly<Record<string, string>>;
}

export const types = {
  string: ref('string'),
  number: ref('number'),
  bool: ref('bool'),
  any: ref('any'),
  list: (of: Expr): Expr => call('list', of),
  set: (of: Expr): Expr => call('set', of),
  map: (of: Expr): Expr => call('map', of),
  object: (fields: Record<string, Expr>): Expr => call('object', object(fields)),
  optional: (of: Expr, ...fallback: [Term] | []): Expr => call('optional', of, ...fallback),
};

export function variable(name: string): Expr {
  return ref(`var.${name}`);
}

export function local(name: string): Expr {
  return ref(`local.${name}`);
}

/** Gathers a `locals` block. `add` gives the reference to what it adds. */
export class Locals {
  private readonly body: Record<string, Member> = {};

  readonly add = (name: string, term: Term, comment?: string): Expr => {
    this.body[name] = comment === undefined ? term : noted(comment, term);
    return local(name);
  };

  get block(): Block {
    return { header: ['locals'], body: this.body };
  }
}

/** A rule for one text, with the message that the constructs give. */
export function validate(place: string, text: Term, rule: Rule): Check {
  return { condition: ruleCondition(rule, text), message: `${place} ${rule.message}` };
}

/** A rule for each element of a collection. `pick` finds the text in the element named `item`. */
export function validateEach(
  place: string,
  item: string,
  collection: Term,
  rule: Rule,
  pick: (first: Expr, second: Expr) => Term = (element) => element,
): Check {
  const condition = every(item, collection, (first, second) => ruleCondition(rule, pick(first, second)));
  return { condition, message: `${place} ${rule.message}` };
}

export function revisionVariable(description: string): Variable {
  return {
    description: `A whole number, or text such as a commit. ${description}`,
    type: types.string,
    validations: [validate('revision', variable('revision'), REVISION)],
  };
}

/** A module cannot find out where it is called. */
export const addressVariable: Variable = {
  description: 'The address of this module call, such as `"module.db"`, for the commands that its messages give.',
  type: types.string,
  default: 'module.NAME',
};

/** The flag that replaces a resource of this module. It needs the variable `address`. */
export function replaceFlag(resource: Term): Expr {
  return template("-replace='", variable('address'), '.', resource, "'");
}

/** The flags that replace some instances of a resource of this module. */
export function replaceFlags(resource: string, keys: Term): Expr {
  const flags = loop('key', keys, (key) => ({ value: replaceFlag(template(`${resource}["`, key, '"]')) }));
  return call('join', ' ', flags);
}

export function replaceCommand(resource: Term): Expr {
  return template('terraform apply ', replaceFlag(resource));
}

/** For digests. Terraform hands `revision = 1` over as text, and the digests in users' state are of the number. */
export const GIVEN_REVISION = call(
  'try',
  call('tonumber', call('regex', '^[1-9][0-9]*$', variable('revision'))),
  variable('revision'),
);
