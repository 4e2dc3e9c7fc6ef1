import type { Construct } from 'constructs';
import type { Block, Body } from './body';
import { DataSource, Ephemeral, Resource, type ElementProps } from './elements';
import { get, ref, when, type Expr, type Term } from './expression';

/** Where a recipe puts its blocks: into a stack or into a module. Each method gives the block's address. */
export type Blocks = Record<
  'resource' | 'data' | 'ephemeral',
  (type: string, name: string, body: Body, comment?: string) => Expr
>;

/** A block's construct ID, and the meta-arguments that only a stack has. */
export type Placement = { readonly id: string } & Pick<ElementProps, 'provider' | 'dependsOn'>;

/** Makes each block an element under `scope`. */
export function blocksUnder(scope: Construct, place: (type: string, name: string) => Placement): Blocks {
  const add =
    (Element: typeof Resource | typeof DataSource | typeof Ephemeral): Blocks['resource'] =>
    (type, name, body) => {
      const { id, ...meta } = place(type, name);
      return new Element(scope, id, { type, body, ...meta }).get();
    };
  return { resource: add(Resource), data: add(DataSource), ephemeral: add(Ephemeral) };
}

/** Adds each block to a module's `main`. */
export function moduleBlocks(main: Block[]): Blocks {
  const add =
    (mode: keyof Blocks): Blocks['resource'] =>
    (type, name, body, comment) => {
      main.push({ header: [mode, type, name], body, comment });
      return ref(mode === 'resource' ? `${type}.${name}` : `${mode}.${type}.${name}`);
    };
  return { resource: add('resource'), data: add('data'), ephemeral: add('ephemeral') };
}

/** Gives each block another name, so that a recipe can be used twice in one place. */
export function renamed(blocks: Blocks, rename: (name: string) => string): Blocks {
  return mapped(blocks, (add) => (type, name, body, comment) => add(type, rename(name), body, comment));
}

/** Blocks that exist only where `test` holds. Put what refers to them in `try`. */
export function onlyIf(blocks: Blocks, test: Term): Blocks {
  if (test === true) return blocks;
  const count = when(test, 1, 0);
  return mapped(blocks, (add) => (type, name, body, comment) => get(add(type, name, { count, ...body }, comment), 0));
}

function mapped(blocks: Blocks, wrap: (add: Blocks['resource']) => Blocks['resource']): Blocks {
  return { resource: wrap(blocks.resource), data: wrap(blocks.data), ephemeral: wrap(blocks.ephemeral) };
}
