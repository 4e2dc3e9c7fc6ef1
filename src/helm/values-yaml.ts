import type { ScalarTag } from 'yaml';

// Helm reads YAML 1.1 without its dates and base-60 numbers, and lets a merge key overwrite the keys before it.
// None of the yaml package's schemas does that.

function scalar(type: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag {
  return { tag: `tag:yaml.org,2002:${type}`, default: true, test, resolve };
}

const WHOLE = /^[-+]?(0[xX][0-9a-fA-F]+|0[oO]?[0-7]+|0[bB][01]+|[0-9]+)$/;
const DECIMAL = /^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$/;

function numberOrText(text: string): number | string {
  const digits = text.replaceAll('_', '');
  const unsigned = digits.replace(/^[-+]/, '').replace(/^0([0-7]+)$/, '0o$1');
  const number = (digits.startsWith('-') ? -1 : 1) * Number(unsigned);
  return (WHOLE.test(digits) || DECIMAL.test(digits)) && Number.isFinite(number) ? number : text;
}

const NUMBER_LIKE = /^([-+0-9][-+.\w]*|\.[0-9]+(_[0-9]+)*([eE][-+]?[0-9]+(_[0-9]+)*)?)$/;

const SCALARS = [
  scalar('null', /^(~|null|Null|NULL)?$/, () => null),
  scalar('bool', /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/, () => true),
  scalar('bool', /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/, () => false),
  scalar('int', NUMBER_LIKE, numberOrText),
  scalar('float', NUMBER_LIKE, numberOrText),
  scalar('float', /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/, () => NaN),
  // Under the name 'merge', the package would merge in its own way.
  scalar('overwrite', /^<<$/, () => Symbol('<<')),
];

/** The data of a values file, or what is wrong with it. The problem never quotes the file, which may hold secrets. */
export function parseValues(text: string): { values: unknown } | { problem: string } {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few stacks need it, and it is slow to load.
  const yaml = require('yaml') as typeof import('yaml');
  const lineCounter = new yaml.LineCounter();
  const at = (offset: number): string => `line ${lineCounter.linePos(offset).line}`;
  const options = { schema: 'failsafe', customTags: SCALARS, uniqueKeys: false, lineCounter };
  const documents = yaml.parseAllDocuments(text, options);

  const [fault] = documents.flatMap(({ errors, warnings }) => [
    ...errors,
    ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ]);
  if (fault) {
    const cause = fault.code.toLowerCase().replaceAll('_', ' ');
    return { problem: `is not YAML that Helm reads: ${cause} in ${at(fault.pos[0])}. Correct that line.` };
  }
  const [first, second] = documents.filter(({ contents }) => !yaml.isScalar(contents) || contents.value !== null);
  if (second) return { problem: `has a second document at ${at(second.range[0])}. Give each a file of its own.` };
  try {
    return { values: plain(first?.toJS({ mapAsMap: true, maxAliasCount: 10_000 }) ?? new Map(), []) };
  } catch (error) {
    return { problem: error instanceof Problem ? error.message : BAD_ANCHOR };
  }
}

const BAD_ANCHOR = 'has an alias or a merge key that cannot be resolved. Check its anchors.';

class Problem extends Error {}

function plain(value: unknown, ancestors: readonly unknown[]): unknown {
  if (ancestors.includes(value)) throw new Problem('has an anchor that contains itself. Remove that alias.');
  const inner = (member: unknown): unknown => plain(member, [...ancestors, value]);
  if (Array.isArray(value)) return value.map(inner);
  if (!(value instanceof Map)) return typeof value === 'symbol' ? value.description : value;
  const members = [...value].flatMap(([key, member]: [unknown, unknown]): [string, unknown][] => {
    if (typeof key === 'object') {
      throw new Problem('has a key that is no text, which is how YAML reads a value that starts with {{. Quote it.');
    }
    if (typeof key !== 'symbol') return [[String(key), inner(member)]];
    const sources = [member].flat().reverse();
    if (!sources.every((source) => source instanceof Map)) throw new Problem(BAD_ANCHOR);
    return sources.flatMap((source) => Object.entries(inner(source) as object));
  });
  return Object.fromEntries(members);
}
