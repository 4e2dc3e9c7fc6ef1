// A random string is a secret only if it is used as one. Once one use shows that, every other use stores it too.
import type { Field } from '../model/resource';
import type { SecretField } from '../model/secret-fields';
import { textOf, unwrapped } from '../model/text';
import { type Source, type Value, entriesOf } from '../model/value';

/** The addresses of the generators whose whole result some field takes as a secret. */
export function provenGenerators(fields: readonly SecretField[]): ReadonlySet<string> {
  const values = fields.map(({ field }) => unwrapped(field.value));
  return new Set(
    values.flatMap(({ kind, marks: { source, secrets } }) =>
      kind === 'unknown' && !secrets && source?.kind === 'generator' ? source.address : [],
    ),
  );
}

function sourcesIn(value: Value | string): Source[] {
  if (typeof value === 'string' || !value.marks.source) return [];
  if (value.kind === 'template') return value.parts.flatMap(sourcesIn);
  if (value.kind === 'encoded') return sourcesIn(value.of);
  if (value.kind === 'list') return value.items.flatMap(sourcesIn);
  if (value.kind === 'object') return entriesOf(value).flatMap((entry) => sourcesIn(entry.value));
  return value.marks.hash ? [] : [value.marks.source];
}

/** The fields that hold the result of one of those generators, and are not `known` to. A name never holds a secret. */
export function copiesIn(
  field: Field,
  proven: ReadonlySet<string>,
  known: readonly SecretField[],
  path: readonly string[] = [],
): SecretField[] {
  const { value } = field;
  if (proven.size === 0 || !value.marks.source || /(^|_)name$/.test(path.at(-1) ?? '')) return [];
  if (value.kind === 'list') return field.items().flatMap((item) => copiesIn(item, proven, known, path));
  if (value.kind === 'object') {
    return field.entries().flatMap(({ key, field: inner }) => {
      const step = (key.marks.secrets ? undefined : textOf(key)) ?? '*';
      return copiesIn(inner, proven, known, [...path, step]);
    });
  }
  const isKnown = ({ address }: Source): boolean =>
    known.some(
      (one) =>
        path.every((step, index) => one.path[index] === step) &&
        one.sources.some((source) => source.address === address),
    );
  const sources = sourcesIn(value).filter((source) => proven.has(source.address) && !isKnown(source));
  return sources.length > 0 ? [{ field, path, sources }] : [];
}
