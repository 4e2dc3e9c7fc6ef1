import { isText, isUnsendable, JSON_TEXT_PATTERN, leafSetting, leavesOf, outermostList, valueOf } from '../helm/leaves';
import type { Block } from '../terraform/body';
import { call, get, loop, op, template, when, type Expr } from '../terraform/expression';
import { Locals, variable } from './definition';
import { secretLines } from './helm-release-parts';
import { OPENER, OPENER_PATTERN, PLACEHOLDER_PATTERN, placeholdersIn } from './helm-variables';
import { textLine } from './sources';

/** The module's values, divided into what state may hold and what is sent write-only. */
export interface DividedValues {
  readonly blocks: readonly Block[];
  readonly stored: Expr;
  readonly settings: Expr;
  /** The names that Helm's syntax cannot send, as one text. */
  readonly unsendable: Expr;
  readonly descriptions: Expr;
}

const values = variable('values');

/** A text with its placeholders filled in. A secret's own text is never searched for placeholders. */
function filled(text: Expr): Expr {
  const pieces = call('regexall', `(?s)(.*?)(?:${PLACEHOLDER_PATTERN}|$)`, text);
  const parts = loop('piece', pieces, (piece) => {
    const name = get(piece, 1);
    return { value: template(get(piece, 0), when(op(name, '==', null), '', get(variable('secrets'), name))) };
  });
  return call('join', '', parts);
}

/** The sources of a leaf's secrets, after a digest of its text where that is more than one placeholder. */
function leafLine(leaf: Expr, lines: Expr): Expr {
  const json = get(leaf, 'json');
  const isAlone = call('can', call('regex', `^"${PLACEHOLDER_PATTERN}"$`, json));
  const secrets = loop('name', placeholdersIn(json), (name) => ({ value: get(lines, name) }));
  return call('join', ' + ', call('concat', when(isAlone, [], [textLine(json)]), secrets));
}

export function dividedValues(): DividedValues {
  const [reading, dividing] = [new Locals(), new Locals()];
  const { add } = dividing;
  const leaves = leavesOf(call('nonsensitive', call('jsonencode', values)), reading.add);
  const secretLeaves = add(
    'secret_leaves',
    loop('leaf', leaves, (leaf) => ({ value: leaf, filter: call('strcontains', get(leaf, 'json'), OPENER) })),
  );
  const places = add(
    'secret_places',
    call(
      'toset',
      loop('leaf', secretLeaves, (leaf) => ({ value: outermostList(leaf) })),
    ),
    'Helm merges maps but replaces a list whole, so all of a list that holds a secret is sent write-only.',
  );
  const sent = add(
    'sent',
    loop('leaf', leaves, (leaf) => ({ value: leaf, filter: call('contains', places, outermostList(leaf)) })),
  );
  const unsendableNames = loop('leaf', sent, (leaf) => ({
    value: call('coalesce', get(leaf, 'name'), '""'),
    filter: isUnsendable(leaf),
  }));
  const unsendable = add(
    'unsendable',
    call('nonsensitive', call('join', ', ', unsendableNames)),
    'Names only, so the message can show them even where the values are sensitive.',
  );
  const texts = add(
    'texts',
    loop('leaf', sent, (leaf) => ({ key: get(leaf, 'name'), value: filled(valueOf(leaf)), filter: isText(leaf) })),
    "Each text with its placeholders filled in. A secret's own text is never searched for placeholders.",
  );
  const hasSecrets = add(
    'has_secrets',
    call('strcontains', call('jsonencode', values), OPENER),
    'Where the values are sensitive, so is this, and through it the list of settings as a whole.',
  );
  const settings = add(
    'settings',
    loop('leaf', sent, (leaf) => ({ value: leafSetting(leaf, get(texts, get(leaf, 'name'))), filter: hasSecrets })),
    "A comma ends a text, even an empty one. An empty key makes an empty map, and '[0]' alone an empty list.",
  );
  const withPlaceholder = `/"${JSON_TEXT_PATTERN}${OPENER_PATTERN}${JSON_TEXT_PATTERN}"/`;
  const stored = add(
    'stored_values',
    call('jsondecode', call('replace', call('jsonencode', values), withPlaceholder, 'null')),
    "Null for each text with a placeholder, which also takes the chart's default password away.",
  );
  const lines = add('secret_lines', secretLines('values', add));
  const byPath = loop('leaf', secretLeaves, (leaf) => ({ key: get(leaf, 'name'), value: leafLine(leaf, lines) }));
  const descriptions = add(
    'descriptions',
    call('nonsensitive', when(call('issensitive', call('jsonencode', values)), lines, add('path_lines', byPath))),
    'What the plan says of each secret: by its path, or by its name where the values are sensitive.',
  );
  return { blocks: [reading.block, dividing.block], stored, settings, unsendable, descriptions };
}
