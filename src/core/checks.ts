import { Annotations, dependable, type ITerraformDependable, type TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { argument, stringIfToken } from '../terraform/argument';
import { conditions, nested, type Check } from '../terraform/body';
import { ruleCondition } from '../terraform/conditions';
import { Resource } from '../terraform/elements';
import { expr, knownText, template, type Expr, type Term } from '../terraform/expression';
import { satisfies, type Rule } from '../terraform/rule';
import { StackSupport } from '../terraform/stack-support';
import { survivesTerraform, CHANGED_BY_TERRAFORM } from './validation';

function hasReference(part: unknown): boolean {
  if (typeof part !== 'object' || part === null) return false;
  const node = part as Expr;
  if (node.kind === 'name') return node.name.includes('.');
  return node.kind !== 'token' && Object.values(part).some(hasReference);
}

/**
 * The checks on one construct's props. What is known at synth fails at once, the rest becomes preconditions.
 * Every message reads "<construct path>: <prop> <message>".
 */
export class Checks {
  private readonly deferred: Check[] = [];

  constructor(readonly scope: Construct) {}

  fail(prop: string, message: string): never {
    throw new Error(`${this.scope.node.path}: ${prop} ${message}`);
  }

  warn(prop: string, message: string): void {
    Annotations.of(this.scope).addWarning(`${prop} ${message}`);
  }

  /** Checks a string prop, which is text or a token, against `rules` and gives its expression. */
  text(prop: string, given: unknown, ...rules: Rule[]): Expr {
    const value = stringIfToken(given);
    if (typeof value !== 'string') this.fail(prop, value === undefined ? 'is required.' : 'must be a string.');
    const node = expr(value);
    if (!survivesTerraform(value)) this.fail(prop, CHANGED_BY_TERRAFORM);
    for (const rule of rules) this.rule(prop, node, rule);
    return node;
  }

  /** Checks a `dependsOn` prop. CDKTF would silently leave out an entry without an address. */
  dependsOn(given: ITerraformDependable[] | undefined): ITerraformDependable[] | undefined {
    const isValid =
      given === undefined || (Array.isArray(given) && given.every((entry) => typeof entry?.fqn === 'string'));
    this.require('dependsOn', isValid, 'must be a list of resources or modules. For a Secret, give its `resources`.');
    return given;
  }

  /** Checks a boolean prop that decides what is synthesized. */
  flag(prop: string, given: unknown): boolean {
    this.require(prop, given === undefined || typeof given === 'boolean', 'must be true or false, not a token.');
    return given === true;
  }

  rule(prop: string, text: Term, rule: Rule): void {
    const known = knownText(text);
    this.require(prop, known === undefined ? ruleCondition(rule, text) : satisfies(rule, known), rule.message);
  }

  /** A JavaScript boolean is judged now, an expression by Terraform. */
  require(prop: string, condition: Expr | boolean, message: Term): void {
    if (condition === true) return;
    if (condition === false) this.fail(prop, knownText(message) ?? 'is not valid.');
    this.deferred.push({
      // Terraform refuses a condition that refers to nothing, such as one on a file or on a token that is a constant.
      condition: hasReference(condition) ? condition : StackSupport.of(this.scope).local('check', condition),
      message: template(`${this.scope.node.path}: ${prop} `, message),
    });
  }

  /** Keeps Terraform from writing any of `resources`, which must use `ownHcl`, while a check fails. Call it last. */
  enforce(resources: readonly TerraformResource[]): void {
    const [only] = resources;
    if (only && resources.length === 1) {
      if (this.deferred.length === 0) return;
      // An override outlasts a `lifecycle` that the user sets on the resource later.
      const rendered = this.deferred.map(({ condition, message }) => ({
        condition: argument(condition),
        error_message: argument(message),
      }));
      only.addOverride('lifecycle.precondition', rendered);
    } else {
      this.guard(resources);
    }
  }

  /** Like `enforce`, for many resources or the user's own: they wait for one `terraform_data` with the checks. */
  guard(resources: readonly TerraformResource[], id = 'Checks'): Resource | undefined {
    if (this.deferred.length === 0) return undefined;
    const body = { lifecycle: nested({ precondition: conditions(this.deferred) }) };
    const guard = new Resource(this.scope, id, { type: 'terraform_data', body });
    const dependency = dependable(guard);
    for (const resource of resources) resource.dependsOn = [...(resource.dependsOn ?? []), dependency];
    return guard;
  }
}
