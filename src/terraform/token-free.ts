import type { TerraformElement } from 'cdktf';
import { aroundJsonPasses, overrideOf } from './cdktf-internals';
import { Resource } from './elements';
import { LateBlocks } from './late-blocks';

// CDKTF searches all that a stack holds for tokens, three times and slowly: a third of the time of a large synth.
// Our resources and locals seldom have any. Those without are kept from it, and added to its result.

type Json = Record<string, unknown>;
type Fragment = { resource?: Record<string, Json>; locals?: Json };

/** For `support`, and the resources and late blocks of its stack. */
export function skipTokenSearch(support: TerraformElement): void {
  const stack = support.cdktfStack;
  aroundJsonPasses(stack, (pass) => {
    // CDKTF applies a stack's overrides to what it has seen.
    if (overrideOf(stack, 'resource') || overrideOf(stack, 'locals')) return pass();
    const kept: Fragment = {};
    const elements = stack.node
      .findAll()
      .filter((each) => each === support || each instanceof Resource || each instanceof LateBlocks)
      .map((each) => each as TerraformElement)
      .filter(({ cdktfStack }) => cdktfStack === stack);
    const renderers = elements.map((element) => {
      const render = element.toTerraform;
      element.toTerraform = () => withoutTokenFree(render.call(element), kept);
      return [element, render] as const;
    });
    try {
      const whole = pass();
      return whole && joined(whole, kept);
    } finally {
      for (const [element, render] of renderers) element.toTerraform = render;
    }
  });
}

function withoutTokenFree({ resource, locals, ...rest }: Fragment, kept: Fragment): Fragment {
  const left: Fragment = rest;
  for (const [type, named] of Object.entries(resource ?? {})) {
    for (const [name, body] of Object.entries(named)) {
      (((isTokenFree(body) ? kept : left).resource ??= {})[type] ??= {})[name] = body;
    }
  }
  for (const [name, value] of Object.entries(locals ?? {})) {
    ((isTokenFree(value) ? kept : left).locals ??= {})[name] = value;
  }
  return left;
}

function joined(whole: Fragment, { resource, locals }: Fragment): Fragment {
  for (const [type, named] of Object.entries(resource ?? {})) {
    (whole.resource ??= {})[type] = { ...named, ...whole.resource[type] };
  }
  return locals ? { ...whole, locals: { ...locals, ...whole.locals } } : whole;
}

/** The marks of text, list and map tokens, and the digits of a number token. */
const MARKER = /\{TfToken\[|e\+298/;

function isTokenFree(value: unknown): boolean {
  if (typeof value === 'string') return !MARKER.test(value);
  // A number token is far beyond any real number.
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (Array.isArray(value)) return value.every(isTokenFree);
  if (typeof value !== 'object' || value === null) return typeof value !== 'function';
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  return Object.keys(value).every((key) => !MARKER.test(key) && isTokenFree((value as Json)[key]));
}
