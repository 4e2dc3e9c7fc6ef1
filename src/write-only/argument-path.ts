import type { Rule } from '../terraform/rule';

export const ARGUMENT_PATH: Rule = {
  pattern: /^([a-z][a-z0-9_]*(\[[0-9]+\]|\.[0-9]+)?\.)*[a-z][a-z0-9_]*$/,
  message: 'must be a name as Terraform spells it, such as password_wo, or a path such as auth[0].password_wo.',
};

/** A nested block. Without an index it is the only one of its name. */
interface Step {
  readonly name: string;
  readonly index?: number;
}

/** Where an argument stands in a resource. */
export interface ArgumentPath {
  readonly blocks: readonly Step[];
  readonly name: string;
}

export function parsePath(text: string): ArgumentPath {
  const steps = [...text.matchAll(/([a-z]\w*)(?:[[.](\d+))?/g)].map(([, name = '', index]): Step => ({
    name,
    index: index === undefined ? undefined : Number(index),
  }));
  return { blocks: steps.slice(0, -1), name: steps.at(-1)?.name ?? '' };
}

/** The same for two spellings of one path. */
export function pathText({ blocks, name }: ArgumentPath): string {
  return [...blocks.map((block) => (block.index ? `${block.name}[${block.index}]` : block.name)), name].join('.');
}

type Json = Record<string, unknown>;

/** A resource's body in Terraform's JSON syntax, with one more argument. `fail` is told what is in the way. */
export function withArgument(body: Json, path: ArgumentPath, value: unknown, fail: (problem: string) => never): Json {
  const [step, ...deeper] = path.blocks;
  if (!step) {
    if ((body[path.name] ?? null) !== null) fail('the resource sets already. Remove it there.');
    return { ...body, [path.name]: value };
  }
  const { name, index } = step;
  const inner = (block: unknown): Json => {
    if (typeof block !== 'object' || block === null)
      fail(`lies in ${name}, which is a token. Give that block as an object.`);
    return withArgument(block as Json, { blocks: deeper, name: path.name }, value, fail);
  };

  const dynamic = body.dynamic as Record<string, Json> | undefined;
  if (dynamic?.[name]) {
    if (index) fail(`lies in the dynamic block ${name}, whose instances all get the value. Leave out the index.`);
    return { ...body, dynamic: { ...dynamic, [name]: { ...dynamic[name], content: inner(dynamic[name].content) } } };
  }
  const blocks = [body[name] ?? {}].flat();
  if (index === undefined && blocks.length > 1)
    fail(`lies in one of ${blocks.length} ${name} blocks. Say which: ${name}[0].`);
  if ((index ?? 0) >= blocks.length)
    fail(`lies in a block that the resource lacks: it has ${blocks.length} named ${name}.`);
  const edited = blocks.map((block, position) => (position === (index ?? 0) ? inner(block) : block));
  return { ...body, [name]: Array.isArray(body[name]) ? edited : edited[0] };
}
