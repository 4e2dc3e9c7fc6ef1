import { Aspects, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { overrideOf } from '../terraform/cdktf-internals';

const CONSTRAINT = /^\s*(=|<=|<|~>)?\s*v?(\d+)(?:\.(\d+))?(\.\d+)?\s*$/;

/** Whether one part of a version constraint rules out `minimum`, which is a minor release, and all after it. */
function endsBefore(constraint: string, minimum: string): boolean {
  const [matched, operator, major, minor = '0', patch] = CONSTRAINT.exec(constraint) ?? [];
  if (!matched) return false;
  const [neededMajor = 0, neededMinor = 0] = minimum.split('.').map(Number);
  const order = Number(major) - neededMajor || (operator === '~>' && !patch ? 1 : Number(minor) - neededMinor);
  return order < 0 || (order === 0 && operator === '<' && !Number(patch));
}

/**
 * Keeps an older azapi away, also where the provider comes from generated bindings: synth fails if the stack pins one,
 * and otherwise `terraform init` cannot choose one.
 */
export function requireAzapi(scope: Construct, minimum: string, reason: string): void {
  const stack = TerraformStack.of(scope);
  Aspects.of(scope).add({
    visit(node) {
      const provider = stack.allProviders().find(({ terraformResourceType }) => terraformResourceType === 'azapi');
      if (node !== scope || !provider) return;
      const overridden = overrideOf(stack, 'terraform', 'required_providers', 'azapi', 'version') as string | undefined;
      const { providerVersion, providerVersionConstraint } = provider.terraformGeneratorMetadata ?? {};
      const given = overridden ?? providerVersion ?? providerVersionConstraint;
      const parts = given?.split(',').map((part) => part.trim()) ?? [];
      if (parts.some((part) => endsBefore(part, minimum))) {
        throw new Error(
          `${scope.node.path} needs azapi ${minimum} or later, ${reason}. The stack asks for ${given}: raise that.`,
        );
      }
      const constraint = [...new Set([...parts, `>= ${minimum}`])].join(', ');
      stack.addOverride('terraform.required_providers.azapi.version', constraint);
    },
  });
}
