import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import { InputError, LIMITS, LimitError, assertSize, budget, tooDeep } from '../limits';

import { lineFinder } from '../model/lines';
import type { DataDocument, Path } from './document';

/** Loaded on first use: most runs read no YAML, and loading it takes as long as the rest of the start-up. */
const yaml = (): typeof Yaml => createRequire(__filename)('yaml') as typeof Yaml;

/** As kubectl and Helm read YAML: merge keys work and the last of two equal keys wins. */
const YAML_OPTIONS = { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'silent' } as const;
const YAML_ALIASES = { maxAliasCount: 10_000 } as const;

function offsetOf(document: Yaml.Document, path: Path): number {
  const { isMap, isNode, isScalar, isSeq } = yaml();
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.findLast((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}

/** The parser's work grows with the signs that give a text its structure, and each alias searches all that is before it. */
function workOf(text: string): number {
  const count = (pattern: RegExp): number => {
    let found = 0;
    while (found <= LIMITS.work && pattern.test(text)) found++;
    return found;
  };
  const signs = count(/[\n,:[{]|[-?] |\s[!&]/g);
  return 1.5 * signs + text.length / 64 + (signs * count(/[-:,[]\s{0,80}\*[^\s*]/g)) / 1000;
}

/** Gives each document in turn, and an error in place of one that does not parse. */
export function* readYaml(source: string, file: string): Generator<DataDocument | InputError> {
  assertSize(source.length, LIMITS.yamlBytes);
  const work = workOf(source);
  budget.spend(work > LIMITS.work ? Infinity : work);
  // YAML gives no meaning to tabs at the start of a line, so they can only be an editor's indentation.
  const text = source.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
  const { Composer, Parser } = yaml();
  const lineAt = lineFinder(text);
  for (const document of new Composer(YAML_OPTIONS).compose(new Parser().parse(text))) {
    const [error] = document.errors;
    if (error) {
      const line = lineAt(Math.min(error.pos[0], text.trimEnd().length));
      // The library's message may quote the text; its code cannot.
      const cause = error.code.toLowerCase().replaceAll('_', ' ');
      yield error.code === 'RESOURCE_EXHAUSTION'
        ? tooDeep(line)
        : new InputError(`is not valid YAML (${cause}).`, line);
      continue;
    }
    const lineOf = (path: Path): number => lineAt(offsetOf(document, path));
    let data: unknown;
    try {
      data = document.toJS(YAML_ALIASES);
    } catch (failure) {
      yield failure instanceof RangeError || String(failure).includes('Excessive alias count')
        ? new LimitError('has YAML aliases that expand beyond the limit. Write the values out.', lineOf([]))
        : new InputError('is not valid YAML (an alias or merge key names no mapping).', lineOf([]));
      continue;
    }
    yield { file, data, lineOf };
  }
}
