import {
  LazyBase,
  Tokenization,
  type IResolvable,
  type IResolveContext,
  type ISynthesisSession,
  type TerraformElement,
  type TerraformResource,
  type TerraformStack,
} from 'cdktf';
import type { Construct, Node } from 'constructs';

// All that this package uses of CDKTF beyond its documented API. Check each when the supported version changes.

/** A token that gives code. Inside one of CDKTF's own expressions it must leave out the `${}`. */
export function codeToken(code: (context: IResolveContext) => string): IResolvable {
  return {
    creationStack: [],
    resolve(context: IResolveContext): string {
      const isNested = context.suppressBraces;
      const text = code(context);
      return isNested ? `(${text})` : `\${${text}}`;
    },
  };
}

/** What a token resolves to as an argument of its own, where code is inside `${}`. */
export function resolveAlone(context: IResolveContext, token: IResolvable): unknown {
  context.suppressBraces = false;
  return context.resolve(token);
}

export function isLazy(token: IResolvable): boolean {
  return token instanceof LazyBase;
}

/** CDKTF itself takes anything with a `resolve` method for a token, a SecretValue too. */
export function isTokenObject(value: unknown): value is IResolvable {
  return Tokenization.isResolvable(value) && 'creationStack' in value;
}

/** `Token.nullValue()`, which is how other languages say null. */
export function isNullToken(value: unknown): boolean {
  return isTokenObject(value) && (value as { value?: unknown }).value === null;
}

/** The package that a class of stacks comes from at its root: cdktf or cdktn. */
export function cdkOf(stackClass: object): string | undefined {
  const { fqn = '' } = (stackClass as Record<symbol, { fqn?: string }>)[Symbol.for('jsii.rtti')] ?? {};
  const base: object | null = Object.getPrototypeOf(stackClass);
  return /^(cdktf|cdktn)\.TerraformStack$/.exec(fqn)?.[1] ?? (base ? cdkOf(base) : undefined);
}

/** The stack of the block that a token refers to, if it is a reference. */
export function originOf(token: IResolvable): TerraformStack | undefined {
  return (token as { originStack?: TerraformStack }).originStack;
}

/** What `addOverride` was given at `path`. */
export function overrideOf(owner: TerraformElement | TerraformStack, ...path: string[]): unknown {
  const step = (parent: unknown, name: string): unknown => (parent as Record<string, unknown> | undefined)?.[name];
  return ['rawOverrides', ...path].reduce(step, owner);
}

/** Lets `host` act on the output folder, just before its stack is written. */
export function onSynthesis(host: Construct, onSynthesize: (session: ISynthesisSession) => void): void {
  Object.defineProperty(host, Symbol.for('cdktf/customSynthesis'), { value: { onSynthesize } });
}

/** Appends to the file of `cdktf synth --hcl`. `render` runs before CDKTF renders its own part. */
export function appendHcl(stack: TerraformStack, render: () => string): void {
  const renderTheirs = stack.toHclTerraform.bind(stack);
  stack.toHclTerraform = () => {
    const ours = render();
    const theirs = renderTheirs();
    return { ...theirs, hcl: `${theirs.hcl}\n\n${ours}` };
  };
}

/** Wraps the two steps that render a stack's elements as JSON. Only the second has a result. */
export function aroundJsonPasses(
  stack: TerraformStack,
  around: (pass: () => object | undefined) => object | undefined,
): void {
  for (const step of ['prepareStack', 'toTerraform'] as const) {
    const pass = stack[step].bind(stack) as () => object | undefined;
    stack[step] = () => around(pass);
  }
}

/** Gives CDKTF's HCL renderer `fragment` in place of the element. */
export function replaceHcl(element: TerraformElement, fragment: object): void {
  element.toHclTerraform = () => fragment;
}

type Json = Record<string, unknown>;

/** Passes a resource's body, in Terraform's JSON syntax and with its overrides, through `edit` whenever it is rendered. */
export function editBody(resource: TerraformResource, edit: (body: Json, fragment: Json) => Json): void {
  const render = resource.toTerraform.bind(resource);
  resource.toTerraform = () => {
    const { terraformResourceType: type, friendlyUniqueId: name } = resource;
    const fragment = render();
    return fragment.resource
      ? { ...fragment, resource: { [type]: { [name]: edit(fragment.resource[type][name], fragment) } } }
      : fragment;
  };
}

/** The names that a generated binding marks as nested blocks, among those that are set. */
export function blockNamesOf(resource: TerraformResource): string[] {
  const namesIn = (attributes: unknown): string[] =>
    Object.entries(attributes ?? {}).flatMap(([name, attribute]) => {
      const { isBlock, value } = (attribute ?? {}) as { isBlock?: boolean; value?: unknown };
      if (!isBlock) return [];
      const dynamic = (value as { content?: unknown } | undefined)?.content;
      return [name, ...[dynamic ?? value].flat().flatMap((block) => (isTokenObject(block) ? [] : namesIn(block)))];
    });
  return namesIn((resource as unknown as { synthesizeHclAttributes(): Json }).synthesizeHclAttributes());
}

/** The logical ID that an element would get at the path `ids` below `stack`. */
export function logicalIdAt(stack: TerraformStack, ids: readonly string[]): string {
  const scopes = [stack, ...ids.map((id) => ({ node: { id } }))];
  return stack.getLogicalId({ id: ids.at(-1), path: [stack.node.path, ...ids].join('/'), scopes } as Node);
}
