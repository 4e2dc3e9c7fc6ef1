import { conditions, nested, type Body, type Check, type Nested } from './body';
import { call, ref, when, type Expr, type Term } from './expression';

/** When the plan was made. It is the same at apply. */
export const PLAN_TIME = call('plantimestamp');

/** False in the plan, true in the apply, and ephemeral. */
export const APPLYING = ref('terraform.applying');

/** The same value, which Terraform then refuses to store. Terraform 1.11 has no function for this. */
export function ephemeral(value: Term): Expr {
  return when(APPLYING, value, value);
}

/**
 * The body of a `terraform_data` that keeps `input` as it was when `triggers` last changed, which is the only way for a
 * configuration to see its past. `checks` gets that kept input. A planned update of any resource in `follows`
 * counts as a change too.
 */
export function record(
  input: Term,
  triggers?: Term,
  checks?: (kept: Expr) => Check[],
  follows?: readonly Expr[],
): Body {
  const postcondition = conditions(checks?.(ref('self.input')) ?? []);
  return {
    input,
    triggers_replace: triggers,
    lifecycle: nested({ ignore_changes: [ref('input')], replace_triggered_by: follows, postcondition }),
  };
}

/** Adds to the `lifecycle` that a record has. */
export function withPreconditions(record: Body, checks: readonly Check[]): Body {
  const { precondition, postcondition, ...others } = (record.lifecycle as Nested).bodies[0] ?? {};
  const held = (precondition as Nested | undefined)?.bodies ?? [];
  const all = nested(...held, ...conditions(checks).bodies);
  return { ...record, lifecycle: nested({ ...others, precondition: all, postcondition }) };
}
