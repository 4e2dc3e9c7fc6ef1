import { InputError, budget } from '../limits';
import { lazy } from '../model/lines';
import type { Place } from '../model/value';
import { type DataDocument, type Path, isRecord, placeIn } from '../readers/document';
import type { Attribute, Block, Body, Expression } from './ast';
import { parseTemplate } from './native';

/** How many labels each top-level block has. Other top-level keys do not matter to any rule. */
const LABELS = new Map(
  Object.entries({
    resource: 2,
    data: 2,
    ephemeral: 2,
    variable: 1,
    output: 1,
    module: 1,
    provider: 1,
    locals: 0,
    terraform: 0,
  }),
);

/** Arguments whose strings are expressions, not templates. */
const BARE_EXPRESSIONS = new Set(['depends_on', 'ignore_changes', 'replace_triggered_by', 'iterator']);

const WORK_PER_BLOCK = 15;

function isDynamic(data: unknown): boolean {
  const isBlock = (item: unknown): boolean => isRecord(item) && 'for_each' in item && 'content' in item;
  return [data].flat().some((named) => isRecord(named) && Object.values(named).flat().some(isBlock));
}

/** Builds the syntax tree of one top-level block from JSON. Without a schema, nested blocks stay objects. */
class Builder {
  constructor(private readonly document: DataDocument) {}

  blocks(type: string, data: unknown, path: Path, count: number, labels: readonly string[] = []): Block[] {
    if (Array.isArray(data))
      return data.flatMap((item, index) => this.blocks(type, item, [...path, index], count, labels));
    if (!isRecord(data)) return [];
    if (labels.length < count) {
      return Object.entries(data)
        .filter(([label]) => label !== '//')
        .flatMap(([label, item]) => this.blocks(type, item, [...path, label], count, [...labels, label]));
    }
    budget.spend(WORK_PER_BLOCK);
    const builder = LABELS.has(type) ? new Builder(this.document) : this;
    return [{ type, labels, at: builder.place(path), body: lazy(() => builder.body(type, data, path)) }];
  }

  body(type: string, data: Readonly<Record<string, unknown>>, path: Path): Body {
    const attributes = new Map<string, Attribute>();
    let blocks: Block[] = [];
    for (const [name, item] of Object.entries(data)) {
      const here = [...path, name];
      if (name === 'dynamic' && isDynamic(item)) {
        blocks = blocks.concat(this.blocks(name, item, here, 1));
      } else if ((name === 'lifecycle' && type === 'resource') || (name === 'content' && type === 'dynamic')) {
        blocks = blocks.concat(this.blocks(name, item, here, 0));
      } else if (name !== '//') {
        const bare = type === 'variable' ? name === 'type' : BARE_EXPRESSIONS.has(name);
        const mode = bare ? 'bare' : ['variable', 'terraform', 'tfvars'].includes(type) ? 'literal' : 'template';
        attributes.set(name, { at: this.place(here), expression: lazy(() => this.expression(item, here, mode)) });
      }
    }
    return { attributes, blocks };
  }

  private place(path: Path): Place {
    return placeIn(this.document, path, this);
  }

  private expression(data: unknown, path: Path, mode: 'literal' | 'template' | 'bare'): Expression {
    if (Array.isArray(data)) {
      return { kind: 'tuple', items: data.map((item, index) => this.expression(item, [...path, index], mode)) };
    }
    if (isRecord(data)) {
      const at = this.place(path);
      if (mode === 'template' && isDynamic(data.dynamic)) {
        return { kind: 'body', block: { type: '', labels: [], at, body: lazy(() => this.body('', data, path)) } };
      }
      const members = Object.entries(data).map(([name, item]) => {
        const here = [...path, name];
        return {
          key: this.expression(name, here, mode),
          value: this.expression(item, here, mode),
          at: this.place(here),
        };
      });
      return { kind: 'object', members, at };
    }
    if (typeof data !== 'string' || mode === 'literal') return { kind: 'literal', value: data as string };
    const at = this.place(path);
    try {
      return parseTemplate(mode === 'bare' && !data.startsWith('${') ? `\${${data}}` : data, at);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw error.in(at);
    }
  }
}

export function readJsonSyntax(document: DataDocument, kind: 'module' | 'tfvars'): Body {
  const { data } = document;
  if (!isRecord(data)) throw new InputError('is not a JSON object, which Terraform requires. Wrap it in { }.');
  const builder = new Builder(document);
  if (kind === 'tfvars') return builder.body(kind, data, []);
  const blocks = [...LABELS].flatMap(([type, count]) => builder.blocks(type, data[type], [type], count));
  return { attributes: new Map(), blocks };
}
