import type { ITerraformDependable, TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { DataSource, Ephemeral, Resource } from '../terraform/elements';
import { expr, type Expr, type Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { fullBody, isEmpty, NONE, type Declaration, type Declarations, type Declared } from './declarations';

const ELEMENTS = { resource: Resource, data: DataSource, ephemeral: Ephemeral };

const HOW_TO_ADD: Record<string, string> = {
  azapi: "Add one: new AzapiProvider(stack, 'azapi', {}), from 'cdktf-secrets/azure'.",
  azurerm: "Add one: new AzurermProvider(stack, 'azurerm', { features: [{}] }), from @cdktf/provider-azurerm.",
};

export const TIME_PROVIDER = { source: 'hashicorp/time', version: '>= 0.14' };

/** Puts a recipe's blocks under a construct. */
export class StackDeclarations implements Declarations {
  /** By the name that the recipe gave. */
  readonly resources = new Map<string, Resource>();
  private readonly support: StackSupport;

  constructor(
    private readonly scope: Construct,
    private readonly providers: Readonly<Record<string, TerraformProvider | undefined>>,
    private readonly dependsOn?: ITerraformDependable[],
  ) {
    this.support = StackSupport.of(scope);
  }

  local(name: string, value: Term): Expr {
    return isEmpty(value) ? expr(value) : this.support.local(name, value, this.scope);
  }

  block(declaration: Declaration): Declared {
    const { mode, type, name, when, forEach } = declaration;
    if (when === false || (forEach && isEmpty(forEach))) return { address: [], value: NONE };
    const provider = type.slice(0, type.indexOf('_'));
    if (provider === 'time') this.support.useProvider(provider, TIME_PROVIDER);
    if (provider in HOW_TO_ADD) {
      const message = `${this.scope.node.path} needs the ${provider} provider. ${HOW_TO_ADD[provider]}`;
      this.support.needProvider(provider, message);
    }
    // Terraform puts off a read that waits for a change, and an unknown principal would replace its grant.
    const dependsOn = type === 'azurerm_user_assigned_identity' ? undefined : this.dependsOn;
    const id = name.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
    const props = { type, body: fullBody(declaration), provider: this.providers[provider], dependsOn };
    const element = new ELEMENTS[mode](this.scope, id, props);
    if (element instanceof Resource) this.resources.set(name, element);
    return { address: [element.get()], value: typeof when === 'object' ? element.get(0) : element.get() };
  }

  place(input: string): string {
    return `${this.scope.node.path}: ${input}`;
  }
}
