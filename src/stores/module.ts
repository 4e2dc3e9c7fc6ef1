import type { Check } from '../terraform/body';
import type { Expr, Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';
import type { Destination } from './destination';
import type { Confirmed } from './write';

/** A variable of a module. */
export interface Input {
  readonly description: string;
  /** @default 'string' */
  readonly type?: 'string' | 'number' | 'bool' | 'map';
  /** For a string. */
  readonly rules?: readonly Rule[];
  /** For a value that is not null. The message follows the variable's name. */
  readonly check?: (value: Expr, input: (name: string) => Expr) => Check;
  /** Without one, it is required. */
  readonly default?: Term;
}

/** What the modules that generate need to know of a store. */
export interface StoreModule {
  /** The submodule's folder. */
  readonly folder: string;
  readonly title: string;
  /** The first one names the entry. */
  readonly inputs: Readonly<Record<string, Input>>;
  destination(input: (name: string) => Expr): Destination;
  /** Each waits for the confirmed write. */
  outputs?(stored: Confirmed, input: (name: string) => Expr): Record<string, { description: string; value: Term }>;
}
