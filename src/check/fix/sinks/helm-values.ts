// The documents of `values` that hold secrets become the module's `values`, and the others its `values_yaml`.
import type { Expression } from '../../hcl/ast';
import { decodeYaml } from '../../model/decode';
import { Field } from '../../model/resource';
import { textOf } from '../../model/text';
import { instancesOf } from '../instances';
import type { Term } from '../revision';
import { type Editor, blockOf, keyCode, rangeOf } from '../text/editor';
import type { Site } from '../uses';
import { Placeholders } from './helm-placeholders';
import { type Work, contextOf } from './terms';

function commentsBetween(editor: Editor, start: number, end: number): string[] {
  return editor.original.slice(start, end).match(/(#|\/\/).*|\/\*[^]*?\*\//g) ?? [];
}

/** Whether two documents are known to set nothing in common. Without `isDeep`, they may not even share a map. */
function areApart(one: Field, other: Field, isDeep: boolean): boolean {
  const isKnown = ({ value }: Field): boolean => value.kind === 'object' && value.loose.length === 0;
  if (!isKnown(one) || !isKnown(other)) return false;
  return one.entries().every(({ key, field }) =>
    other.entries().every((theirs) => {
      const [ours, name] = [textOf(key), textOf(theirs.key)];
      return (
        ours !== undefined && name !== undefined && (ours !== name || (isDeep && areApart(field, theirs.field, true)))
      );
    }),
  );
}

/** Whether the chart gets the same when the documents with secrets are merged, and moved to the end. */
function canGoLast({ changes }: Work, site: Site, isSecret: readonly boolean[]): boolean {
  const releases = changes.project.rootsOf(site.module).flatMap((root) => instancesOf(root, site));
  const isFree = (documents: readonly (Field | undefined)[]): boolean =>
    isSecret.every((holds, index) =>
      isSecret.every((also, later) => {
        const [one, other] = [documents[index], documents[later]];
        return !holds || later <= index || (one !== undefined && other !== undefined && areApart(one, other, !also));
      }),
    );
  const decoded = ({ value }: Field): Field | undefined => {
    const document = decodeYaml(value);
    return document && new Field(document);
  };
  return (
    isFree([]) || (releases.length > 0 && releases.every(({ body }) => isFree(body.get('values').items().map(decoded))))
  );
}

/** Whether the flows found a secret in a document whose code shows none. */
function hidesSecret({ changes, fields }: Work, site: Site, isSecret: readonly boolean[]): boolean {
  const releases = changes.project.rootsOf(site.module).flatMap((root) => instancesOf(root, site));
  return releases.some(({ body }) =>
    body
      .get('values')
      .items()
      .some(({ value }, index) => !isSecret[index] && fields.some((field) => field.value === value)),
  );
}

const objectIn = (document: Expression): Expression | undefined =>
  document.kind === 'call' && /^(yaml|json)encode$/.test(document.name) ? document.args[0] : undefined;

/** Gives the terms of the secrets. */
export function moveValues(work: Work, site: Site): Term[] {
  const { attribute, block } = site;
  const [context, placeholders] = [contextOf(work.changes, site), new Placeholders(work, site)];
  const [{ editor }, list] = [context, attribute.expression()];
  if (work.literals.has(attribute)) throw placeholders.blocked('a secret is written out. Move it to a variable.');
  if (list.kind !== 'tuple')
    throw placeholders.blocked('the list is not written out. Write it out, or move the secret to set_sensitive.');
  const isSecret = list.items.map((one) => placeholders.holds(one));
  if (!isSecret.includes(true) || hidesSecret(work, site, isSecret)) {
    throw placeholders.blocked('a file has a secret written in it. Take that out, and give it in set_sensitive.');
  }
  if (!canGoLast(work, site, isSecret)) {
    throw placeholders.blocked(
      'a later entry may override one that has a secret. Move the secrets to the last entry, or to set_sensitive.',
    );
  }
  const [secret, plain] = [
    list.items.filter((_, index) => isSecret[index]),
    list.items.filter((_, index) => !isSecret[index]),
  ];
  for (const document of secret) placeholders.document(context, document);

  const kept = list.items.map((one) => rangeOf((secret.includes(one) && objectIn(one)) || one));
  const { start, end } = rangeOf(attribute);
  const comments = [start, ...kept.map((range) => range.end)].flatMap((from, index) =>
    commentsBetween(editor, from, kept[index]?.start ?? end),
  );
  const codeOf = (document: Expression): string => {
    const object = objectIn(document);
    return object ? editor.code(object) : `yamldecode(${editor.code(document)})`;
  };
  editor.replace({ start, end }, () =>
    editor.at(start, [
      ...comments,
      ...(plain.length > 0 ? ['values_yaml = [', ...plain.map((one) => `  ${editor.code(one)},`), ']'] : []),
      `values = ${secret.length > 1 ? `merge(${secret.map(codeOf).join(', ')})` : secret.map(codeOf).join('')}`,
    ]),
  );
  editor.addAfter(block, attribute, () => [
    '',
    ...blockOf(
      'secrets =',
      Array.from(placeholders.secrets, ([name, code]) => `${keyCode(name)} = ${code()}`),
    ),
    ...(placeholders.allowsEmpty ? ['allow_empty = true'] : []),
  ]);
  return placeholders.terms;
}
