import { DefaultTokenResolver, StringConcat, Tokenization, type TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { codeOf, token } from '../terraform/argument';
import { DataSource, Ephemeral, Resource } from '../terraform/elements';
import { expr, type Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import type { Blocks, Entry } from './store';

/** Puts the blocks of a recipe for `entry` under `scope`. `idOf` gives the construct ID for a block's name. */
export function stackBlocks(scope: Construct, entry: Entry, idOf: (name: string) => string): Blocks {
  needProvider(StackSupport.of(scope), entry);
  const add =
    (Element: typeof Resource | typeof DataSource | typeof Ephemeral): Blocks['resource'] =>
    (type, name, body) => {
      const isOfStore = type.startsWith(`${entry.store.provider}_`);
      const provider = isOfStore && entry.provider?.alias ? entry.provider : undefined;
      return new Element(scope, idOf(name), { type, body, provider }).get();
    };
  return { resource: add(Resource), data: add(DataSource), ephemeral: add(Ephemeral) };
}

/** Without a provider block, Terraform would configure one from the environment, which may name another account. */
function needProvider(support: StackSupport, { store, provider }: Entry): void {
  const alias = provider?.alias;
  support.once(['provider', store.provider, alias], () => {
    const validate = (): string[] => {
      const present = support.cdktfStack.allProviders().filter((each) => each.terraformResourceType === store.provider);
      if (present.some((each) => each.alias === alias)) return [];
      const start = `The stack ${support.cdktfStack.node.path} reads or writes a secret with the ${store.provider} provider`;
      if (alias) return [`${start} whose alias is ${alias}, but has none with that alias. Add one to this stack.`];
      if (present.length > 0) return [`${start}, but has only ones with an alias. Pass one as the provider option.`];
      return [`${start}, but has none. Add it: ${store.install}.`];
    };
    support.node.addValidation({ validate });
  });
}

/** The code of `terms`, with the other stacks that it refers to: two stacks may each have a resource of one name. */
export function identityOf(stack: TerraformStack, terms: readonly Term[]): string[] {
  const strangers = new Set<string>();
  const resolver = new DefaultTokenResolver(new StringConcat());
  const resolveToken = resolver.resolveToken.bind(resolver);
  resolver.resolveToken = (inner, ...rest) => {
    const { originStack } = inner as { originStack?: TerraformStack };
    if (originStack && originStack !== stack) strangers.add(originStack.node.path);
    return resolveToken(inner, ...rest);
  };
  for (const term of terms) {
    if (expr(term).kind !== 'literal') Tokenization.resolve(token(term), { scope: stack, resolver, preparing: false });
  }
  return [...terms.map((term) => codeOf(stack, term)), ...strangers];
}

/** Equal for two mentions of one entry in a stack. */
export function entryKey(stack: TerraformStack, { store, provider, place }: Entry): unknown[] {
  return [store.id, provider?.alias, ...identityOf(stack, place)];
}
