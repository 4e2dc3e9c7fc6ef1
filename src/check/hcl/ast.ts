import type { Place } from '../model/value';

/** Offsets in a file's text, as `readText` gives it. `end` is just past the last character. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** Only native syntax has ranges: JSON syntax and template files have none. */
export interface Ranged {
  readonly range?: Range;
}

export type Step =
  | { readonly kind: 'attribute'; readonly name: string }
  | { readonly kind: 'index'; readonly key: Expression }
  | { readonly kind: 'splat'; readonly steps: readonly Step[] };

export interface Loop {
  readonly keyName?: string;
  readonly valueName: string;
  readonly collection: Expression;
}

export interface ForExpression extends Loop {
  readonly kind: 'for';
  /** Present when the result is an object. */
  readonly key?: Expression;
  readonly value: Expression;
  readonly condition?: Expression;
  readonly grouped?: boolean;
}

export interface Member extends Ranged {
  readonly key: Expression;
  readonly value: Expression;
  readonly at: Place;
}

export type Expression = Ranged &
  (
    | { readonly kind: 'literal'; readonly value: string | number | boolean | null }
    | { readonly kind: 'template'; readonly parts: readonly (string | Expression)[] }
    | { readonly kind: 'variable'; readonly name: string }
    | { readonly kind: 'traversal'; readonly source: Expression; readonly steps: readonly Step[] }
    | { readonly kind: 'call'; readonly name: string; readonly args: readonly Expression[]; readonly spread?: boolean }
    | { readonly kind: 'operation'; readonly operator: string; readonly operands: readonly Expression[] }
    | { readonly kind: 'conditional'; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
    | { readonly kind: 'tuple'; readonly items: readonly Expression[] }
    | { readonly kind: 'object'; readonly members: readonly Member[]; readonly at: Place }
    /** JSON syntax only: an object that holds `dynamic` blocks. */
    | { readonly kind: 'body'; readonly block: Block }
    | ForExpression
  );

export interface Attribute extends Ranged {
  readonly at: Place;
  readonly expression: () => Expression;
}

export interface Body {
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly blocks: readonly Block[];
}

/** Bodies and expressions are built on demand: most of a project has nothing to do with secrets. */
export interface Block extends Ranged {
  readonly type: string;
  readonly labels: readonly string[];
  readonly at: Place;
  readonly body: () => Body;
}
