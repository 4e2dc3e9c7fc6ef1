import type { ITerraformDependable, TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { ADD_AZAPI } from '../stores/key-vault/latest-version';
import { blocksUnder, type Blocks } from '../terraform/blocks';
import { Resource } from '../terraform/elements';
import { expr, type Expr, type Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { isEmpty, type Declarations } from './declarations';

const HOW_TO_ADD: Record<string, string> = {
  azapi: ADD_AZAPI,
  azurerm: "Add one: new AzurermProvider(stack, 'azurerm', { features: [{}] }), from @cdktf/provider-azurerm.",
};

export const TIME_PROVIDER = { source: 'hashicorp/time', version: '>= 0.14' };

/** The construct ID for a name that a recipe gives. */
export const idOf = (name: string): string => name.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());

/** Puts a recipe's blocks under a construct. */
export class StackDeclarations implements Declarations {
  readonly blocks: Blocks;

  constructor(
    private readonly scope: Construct,
    readonly providers: Readonly<Record<string, TerraformProvider | undefined>>,
    dependsOn?: ITerraformDependable[],
  ) {
    const support = StackSupport.of(scope);
    this.blocks = blocksUnder(scope, (type, name) => {
      const provider = type.slice(0, type.indexOf('_'));
      if (provider === 'time') support.useProvider(provider, TIME_PROVIDER);
      if (provider in HOW_TO_ADD) {
        support.needProvider(provider, `${scope.node.path} needs the ${provider} provider. ${HOW_TO_ADD[provider]}`);
      }
      // Terraform puts off a read that waits for a change, and what is then unknown would replace a grant.
      const waits = type !== 'azurerm_user_assigned_identity' && name !== 'vault';
      return { id: idOf(name), provider: providers[provider], dependsOn: waits ? dependsOn : undefined };
    });
  }

  get resources(): Resource[] {
    return this.scope.node.children.filter((child) => child instanceof Resource);
  }

  /** By the name that the recipe gave. */
  resource(name: string): Resource | undefined {
    return this.resources.find(({ node }) => node.id === idOf(name));
  }

  local(name: string, value: Term): Expr {
    return isEmpty(value) ? expr(value) : StackSupport.of(this.scope).local(name, value, this.scope);
  }

  part<T>(_name: string, declare: () => T): T {
    return declare();
  }

  name(input: string): string {
    return input;
  }

  place(input: string): string {
    return `${this.scope.node.path}: ${input}`;
  }
}
