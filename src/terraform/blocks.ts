import type { Body } from './body';
import type { Expr } from './expression';

/** Where a recipe puts its blocks: into a stack or into a module. Each method gives the block's address. */
export type Blocks = Record<
  'resource' | 'data' | 'ephemeral',
  (type: string, name: string, body: Body, comment?: string) => Expr
>;
