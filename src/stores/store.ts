import type { TerraformProvider } from 'cdktf';
import { template, type Expr, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { ProviderRequirement } from '../terraform/stack-support';

/** What the options of every store have. */
export interface StoreOptions {
  /**
   * A provider with an alias. Each stack that uses the secret needs a provider with that alias.
   *
   * @default - the stack's default provider for the store
   */
  readonly provider?: TerraformProvider;
}

export interface Store {
  /** The start of the construct IDs of its reads. */
  readonly id: string;
  /** Its name in plans, such as `Vault`. */
  readonly title: string;
  readonly provider: string;
  readonly requirement: ProviderRequirement;
  /** Older versions lack blocks that the store needs, and a prebuilt package may pin one of them. */
  readonly lowestVersion?: string;
  /** The provider's argument that fills in the second part of a place, where that is null. */
  readonly defaulted?: 'region' | 'project';
  /** How a stack gets the provider. */
  readonly install: string;
}

/** One entry of a store. */
export interface Entry {
  readonly store: Store;
  readonly provider?: TerraformProvider;
  /** All that tells the entry from the provider's others, its name first. Null stands for the provider's default. */
  readonly place: readonly Term[];
  /** Names it in messages, such as `the Vault secret secret/db`. */
  readonly label: Term;
}

/** Names an entry in plans, such as `Vault secret/db` or `SSM (eu-west-1) /db`. The name is last, for a field to follow. */
export function describeEntry({ store, provider, place: [name = '', ...rest] }: Entry): Expr {
  const within = [...rest.filter((part) => part !== null), ...(provider?.alias ? [`provider ${provider.alias}`] : [])];
  const listed = within.flatMap((part, position) => [position === 0 ? '(' : ', ', part]);
  return template(`${store.title} `, ...listed, within.length > 0 ? ') ' : '', name);
}

export const NOT_BLANK: Rule = { pattern: /[^ \t\r\n]/, message: 'must not be empty.' };
