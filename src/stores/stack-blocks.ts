import { Annotations, type TerraformProvider, type TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { codeOf } from '../terraform/argument';
import { blocksUnder, type Blocks } from '../terraform/blocks';
import { overrideOf } from '../terraform/cdktf-internals';
import { StackSupport } from '../terraform/stack-support';
import type { Entry, Store } from './store';

/** Puts the blocks of a recipe for `entry` under `scope`. `idOf` gives the construct ID for a block's name. */
export function stackBlocks(scope: Construct, entry: Entry, idOf: (name: string) => string): Blocks {
  needProvider(StackSupport.of(scope), entry);
  return blocksUnder(scope, (type, name) => {
    const isOfStore = type.startsWith(`${entry.store.provider}_`);
    return { id: idOf(name), provider: isOfStore && entry.provider?.alias ? entry.provider : undefined };
  });
}

/** Without a provider block, Terraform would configure one from the environment, which may name another account. */
function needProvider(support: StackSupport, { store, provider }: Entry): void {
  const alias = provider?.alias;
  support.once(['provider', store.provider, alias], () => {
    const validate = (): string[] => {
      const present = support.cdktfStack.allProviders().filter((each) => each.terraformResourceType === store.provider);
      const match = present.find((each) => each.alias === alias);
      if (match) {
        warnOfOldPin(match, store);
        return [];
      }
      const start = `The stack ${support.cdktfStack.node.path} reads or writes a secret with the ${store.provider} provider`;
      if (alias) return [`${start} whose alias is ${alias}, but has none with that alias. Add one to this stack.`];
      if (present.length > 0) return [`${start}, but has only ones with an alias. Pass one as the provider option.`];
      return [`${start}, but has none. Add it: ${store.install}.`];
    };
    support.node.addValidation({ validate });
  });
}

function warnOfOldPin(provider: TerraformProvider, { provider: name, lowestVersion }: Store): void {
  const pinned = provider.terraformGeneratorMetadata?.providerVersion;
  if (!pinned || !lowestVersion || pinned.localeCompare(lowestVersion, 'en', { numeric: true }) >= 0) return;
  if (overrideOf(provider.cdktfStack, 'terraform', 'required_providers', name)) return;
  Annotations.of(provider).addWarning(
    `This package pins the ${name} provider to ${pinned}, but reading secrets needs ${lowestVersion} or later. Add: ` +
      `stack.addOverride('terraform.required_providers.${name}.version', '>= ${lowestVersion}')`,
  );
}

/** Equal for two mentions of one entry in a stack. */
export function entryKey(stack: TerraformStack, { store, provider, place }: Entry): unknown[] {
  return [store.id, provider?.alias, ...place.map((part) => codeOf(stack, part))];
}
