import type { SecretSource } from '../../core/source';
import { STORES } from '../table';
import type { ParseOptions, ValsSyntax } from './reference';

const BACKENDS = new Map(STORES.map(({ vals }) => [vals.scheme, vals]));

/** `rest` is what follows `ref+SCHEME://`. It is not parsed as a URL, whose host could not be an ARN. */
export function valsReference(scheme: string, rest: string, options: ParseOptions): SecretSource {
  const backend = BACKENDS.get(scheme);
  if (!backend) throw new Error(`the backend ${scheme} is not supported. Use ${[...BACKENDS.keys()].join(', ')}.`);
  const [, path = '', query = '', fragment] = /^([^?#]*)(?:\?([^#]*))?(?:#\/?(.*))?$/s.exec(rest) ?? [];
  const fields = fragment === undefined ? [] : decoded(fragment).split('/');
  if (fields.includes('')) throw new Error('the part after # must name a field, such as #/password or #/tls/key.');
  return backend.source({ path: decoded(path), query: parameters(query, backend), fields }, options);
}

/** Messages name a parameter but never its value: some of those that vals takes are credentials. */
function parameters(query: string, { parameters: known }: ValsSyntax): Record<string, string> {
  const result: Record<string, string> = {};
  for (const pair of query.split('&').filter(Boolean)) {
    const [, name, value = ''] = /^([\w-]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw new Error('each parameter after ? must be written NAME=VALUE.');
    if (!known.includes(name)) {
      const supported = known.length > 0 ? `Supported: ${known.join(', ')}.` : 'This backend takes none.';
      throw new Error(
        `the parameter ${name} is not supported. ${supported} Addresses and credentials belong in the provider.`,
      );
    }
    if (name in result) throw new Error(`the parameter ${name} is given twice. Keep one.`);
    result[name] = decoded(value);
  }
  return result;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new Error("it has a '%' that starts no escape. Write %25.");
  }
}
