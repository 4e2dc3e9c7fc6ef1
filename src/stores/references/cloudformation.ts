import type { SecretSource } from '../../core/source';
import { STORES } from '../table';
import type { ParseOptions } from './reference';

const SYNTAXES = STORES.flatMap(({ cloudFormation }) => cloudFormation ?? []);

/** `body` is what stands between `{{resolve:` and `}}`. */
export function cloudFormationReference(body: string, options: ParseOptions): SecretSource {
  const [service = '', ...segments] = body.split(':');
  const syntax = SYNTAXES.find(({ services }) => services.includes(service));
  if (!syntax) {
    const named = /^[\w-]{1,32}$/.test(service) ? `the service ${service}` : 'its service';
    throw new Error(`${named} is not supported. Use ${SYNTAXES.flatMap(({ services }) => services).join(', ')}.`);
  }
  const name = segments.splice(0, segments[0] === 'arn' ? syntax.arnSegments : 1).join(':');
  const rest = segments.map((segment) => segment || undefined);
  return syntax.source(name, rest, options);
}
