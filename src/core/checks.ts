import { Annotations, dependable, type ITerraformDependable, type TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { argument, codeOf } from '../terraform/argument';
import { conditions, type Check } from '../terraform/body';
import { overrideOf } from '../terraform/cdktf-internals';
import { ruleCondition } from '../terraform/conditions';
import { Resource } from '../terraform/elements';
import { knownText, somePart, template, type Expr, type Term } from '../terraform/expression';
import { LateBlocks } from '../terraform/late-blocks';
import { satisfies, type Rule } from '../terraform/rule';
import { StackSupport } from '../terraform/stack-support';
import { Validator } from './validator';

function hasReference(condition: Expr): boolean {
  return somePart(condition, (node) => node.kind === 'name' && node.name.includes('.'));
}

/**
 * The checks on one construct's props. What is known at synth fails at once. The rest becomes preconditions, and synth
 * fails unless `enforce` or `guard` has placed them.
 */
export class Checks extends Validator {
  private deferred: Check[] = [];

  constructor(readonly scope: Construct) {
    super();
  }

  protected get place(): string {
    return this.scope.node.path;
  }

  warn(prop: string, message: string): void {
    Annotations.of(this.scope).addWarning(`${prop} ${message}`);
  }

  /** Warns if `text` breaks the rule: at synth if it is known, and otherwise in each plan. */
  advise(prop: string, text: Expr, rule: Rule): void {
    const known = knownText(text);
    if (known !== undefined) {
      if (!satisfies(rule, known)) this.warn(prop, rule.message);
      return;
    }
    const support = StackSupport.of(this.scope);
    // A SecretValue that many constructs use is judged for the first of them.
    const judged = support.once(['advised', rule.message], () => new Set<Expr>());
    if (!judged.has(text)) advice(support).push(this.check(prop, ruleCondition(rule, text), rule.message));
    judged.add(text);
  }

  /** Checks a `dependsOn` prop. CDKTF would silently leave out an entry without an address. */
  dependsOn(given: ITerraformDependable[] | undefined): ITerraformDependable[] | undefined {
    const isValid =
      given === undefined || (Array.isArray(given) && given.every((entry) => typeof entry?.fqn === 'string'));
    this.require('dependsOn', isValid, 'must be a list of resources or modules. For a Secret, give its `resources`.');
    return given;
  }

  /** A JavaScript boolean is judged now, an expression by Terraform. */
  require(prop: string, condition: Expr | boolean, message: Term): void {
    if (condition === true) return;
    if (condition === false) this.fail(prop, knownText(message) ?? 'is not valid.');
    if (this.deferred.length === 0) unenforced(StackSupport.of(this.scope)).add(this);
    this.deferred.push(this.check(prop, condition, message));
  }

  /** Keeps Terraform from writing any of `resources`, which must use `ownHcl`, while a check fails. Call it last. */
  enforce(resources: readonly TerraformResource[]): void {
    if (resources.length === 1) this.enforceOnEach(resources);
    else this.guard(resources);
  }

  /** Makes the checks preconditions of each of `resources`, beside those that it has. */
  enforceOnEach(resources: readonly TerraformResource[]): void {
    if (this.deferred.length === 0 || resources.length === 0) return;
    const checks = this.deferred;
    this.deferred = [];
    unenforced(StackSupport.of(this.scope)).delete(this);
    for (const resource of resources) addPreconditions(resource, checks);
  }

  /**
   * Like `enforce`, for many resources or the user's own: they wait for one `terraform_data` with the checks. A guard
   * that has the same scope and `id` takes these checks as well.
   */
  guard(resources: readonly TerraformResource[], id = 'Checks'): Resource | undefined {
    if (this.deferred.length === 0) return undefined;
    const existing = this.scope.node.tryFindChild(id) as Resource | undefined;
    const guard = existing ?? new Resource(this.scope, id, { type: 'terraform_data', body: {} });
    this.enforceOnEach([guard]);
    const dependency = dependable(guard);
    for (const resource of resources) resource.dependsOn = [...(resource.dependsOn ?? []), dependency];
    return guard;
  }

  protected unknown(prop: string, names: readonly string[]): void {
    this.warn(prop, `is not a prop, and has no effect. The props are ${names.join(', ')}.`);
  }

  protected ruleOnToken(prop: string, text: Term, rule: Rule): void {
    this.require(prop, ruleCondition(rule, text), rule.message);
  }

  private check(prop: string, condition: Expr, message: Term): Check {
    const { scope } = this;
    return {
      // Terraform refuses a condition that refers to nothing, such as one on a file or on a token that is a constant.
      condition: hasReference(condition) ? condition : StackSupport.of(scope).local('check', condition, scope),
      message: template(`${this.place}: ${prop} `, message),
    };
  }
}

/** The assertions of a stack's check block, where a failure is a warning. */
function advice(support: StackSupport): Check[] {
  return support.once(['advice'], (id) => {
    const checks: Check[] = [];
    new LateBlocks(support, id, () => [{ header: ['check', 'secrets_advice'], body: { assert: conditions(checks) } }]);
    return checks;
  });
}

interface Precondition {
  readonly condition: string;
  readonly error_message: string;
}

function addPreconditions(resource: TerraformResource, checks: readonly Check[]): void {
  const held = [overrideOf(resource, 'lifecycle', 'precondition') ?? []].flat() as Precondition[];
  const code = ({ condition, error_message }: Precondition): string => codeOf(resource, [condition, error_message]);
  const known = new Set(held.map(code));
  const added = checks
    .map(({ condition, message }) => ({ condition: argument(condition), error_message: argument(message) }))
    .filter((precondition) => known.size === 0 || !known.has(code(precondition)));
  // An override outlasts a `lifecycle` that the user sets on the resource later.
  resource.addOverride('lifecycle.precondition', [...held, ...added]);
}

function unenforced(support: StackSupport): Set<Checks> {
  return support.once(['unenforced'], () => {
    const waiting = new Set<Checks>();
    const explain = ({ scope }: Checks): string =>
      `${scope.node.path} has checks that nothing enforces. If it threw an error that the program caught, let that ` +
      'error end the program. Otherwise this is a fault of cdktf-secrets: please report it.';
    support.node.addValidation({ validate: () => [...waiting].map(explain) });
    return waiting;
  });
}
