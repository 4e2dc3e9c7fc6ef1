import { TerraformElement, type TerraformStack } from 'cdktf';
import { resolveTokens } from './argument';
import { nested, REFERENCE_ARGUMENTS, type Block, type Body, type Member } from './body';
import { appendHcl, replaceHcl } from './cdktf-internals';
import { entries, expr, type Expr } from './expression';
import { hclFile } from './hcl-file';
import { templateToHcl } from './template-syntax';

// CDKTF's HCL renderer drops ephemeral blocks and corrupts conditions, backslashes and nested attributes. So our
// elements are taken from it and translated from their JSON form. The result is appended to the stack's one file:
// a side file would outlive the last construct that needs it.

type Json = Record<string, unknown>;

const META_BLOCKS = ['lifecycle', 'precondition', 'postcondition', 'connection', 'content'];

const ownElements = new WeakMap<TerraformElement, Iterable<string>[]>();
const ownStacks = new WeakSet<TerraformStack>();

/** Has `cdktf synth --hcl` render `element` with our printer. `blockNames` tells nested blocks from arguments. */
export function ownHcl(element: TerraformElement, blockNames: Iterable<string> = []): void {
  ownElements.set(element, [...(ownElements.get(element) ?? []), blockNames]);
  const stack = element.cdktfStack;
  if (ownStacks.has(stack)) return;
  ownStacks.add(stack);

  appendHcl(stack, () => {
    const elements = stack.node
      .findAll()
      .filter(TerraformElement.isTerraformElement)
      .filter((candidate) => ownElements.has(candidate) && candidate.cdktfStack === stack);
    const blocks = elements.flatMap((own) => {
      const fragment: Json = resolveTokens(stack, own.toTerraform());
      // A module has only one required_providers block, which CDKTF writes.
      const { required_providers } = (fragment.terraform ?? {}) as Json;
      replaceHcl(own, required_providers ? { terraform: { required_providers } } : {});
      return fragmentBlocks(
        fragment,
        new Set([...META_BLOCKS, ...(ownElements.get(own) ?? []).flatMap((names) => [...names])]),
      );
    });
    return hclFile(blocks);
  });
}

function fragmentBlocks(fragment: Json, blockNames: Set<string>): Block[] {
  return Object.entries(fragment).flatMap(([type, content]): Block[] => {
    switch (type) {
      case 'terraform':
        return [{ header: [type], body: { required_version: (content as Json).required_version as string } }];
      case 'locals':
        return [{ header: [type], body: mapValues(content as Json, (value) => expression(value)) }];
      case 'check':
        return Object.entries(content as Record<string, Json>).map(([name, body]) => ({
          header: [type, name],
          body: toBody(body, blockNames),
        }));
      case 'moved':
      case 'removed':
      case 'import':
        return (content as Json[]).map(({ from, to, ...rest }) => ({
          header: [type],
          body: {
            from: from === undefined ? undefined : reference(from),
            to: to === undefined ? undefined : reference(to),
            ...toBody(rest, blockNames),
          },
        }));
      default:
        return Object.entries(content as Record<string, Record<string, Json>>).flatMap(([kind, named]) =>
          Object.entries(named).map(([name, body]) => ({ header: [type, kind, name], body: toBody(body, blockNames) })),
        );
    }
  });
}

function mapValues(json: Json, convert: (value: unknown, name: string) => Member): Body {
  return Object.fromEntries(Object.entries(json).map(([name, value]) => [name, convert(value, name)]));
}

function toBody(json: Json, blockNames: Set<string>): Body {
  const body: Record<string, Member> = {};
  const blocks = (value: unknown): Body[] => ([value].flat() as Json[]).map((inner) => toBody(inner, blockNames));
  for (const [name, value] of Object.entries(json)) {
    if (name === '//') continue;
    if (name === 'dynamic' || name === 'provisioner') {
      const labelled = ([value].flat() as Json[]).flatMap((group) => Object.entries(group));
      labelled.forEach(([label, inner], position) => {
        body[`${name} ${position}`] = { kind: 'nested', header: [name, label], bodies: blocks(inner) };
      });
    } else if (REFERENCE_ARGUMENTS.has(name) || name === 'iterator') {
      body[name] = reference(value);
    } else {
      const isBlock = blockNames.has(name) && typeof value === 'object' && value !== null;
      body[name] = isBlock ? nested(...blocks(value)) : expression(value);
    }
  }
  return body;
}

function reference(value: unknown): Expr {
  if (Array.isArray(value)) return expr(value.map(reference));
  return { kind: 'name', name: String(value).replace(/^\$\{(.*)\}$/, '$1') };
}

function expression(value: unknown): Expr {
  if (typeof value === 'string') return { kind: 'name', name: templateToHcl(value) };
  if (Array.isArray(value)) return { kind: 'list', items: value.map(expression) };
  if (typeof value !== 'object' || value === null) return expr(value as number | boolean | null);
  return entries(
    Object.entries(value).map(([key, item]) => [/[$%]\{/.test(key) ? expression(key) : key, expression(item)]),
  );
}
