import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Testing } from 'cdktf';
import { parse } from 'yaml';
import { addExampleStacks } from '../../examples/all-stacks';
import { MANIFEST_CHART } from '../../src/helm/manifest-chart';
import { MODULES_AND_SUBMODULES } from '../../src/modules';
import { json } from '../../src/terraform/argument';
import { bodyToJson, type Block } from '../../src/terraform/body';
import { addCaseStacks } from './state-cases';

type Json = Record<string, unknown>;

type Lifecycle = { readonly ignore_changes?: string[] } | undefined;

const ROOT = join(__dirname, '..', '..');

/** Arguments whose change rewrites, regenerates, replaces or re-keys something. Each gets a line of its own. */
const DECISIVE =
  /(_wo_revision|_wo_version|^triggers|^triggers_replace|^replace_triggers.*|^input|^name|^for_each|^count)$/;

/** Arguments that state does not hold, so that changing them plans nothing. */
const NOT_STORED = /(^\/\/|^depends_on|^lifecycle|_wo|^sensitive_body)$/;

/** A number as it is. An expression as a digest, with its locals written out: their names are free to change. */
function fingerprint(value: unknown, locals: Json): string {
  const expand = (part: unknown): string =>
    JSON.stringify(part ?? null).replace(/(?<![\w.])local\.([\w-]+)/g, (_, name: string) =>
      digest(expand(locals[name])),
    );
  const digest = (text: string): string =>
    createHash('sha256').update(text.replaceAll(ROOT, '')).digest('hex').slice(0, 16);
  const text = JSON.stringify(value);
  return text.includes('${') || text.length > 80 ? `expression ${digest(expand(value))}` : text;
}

function lines(owner: string, resources: [address: string, body: Json][], locals: Json): string[] {
  return resources.flatMap(([address, body]) => {
    // A record keeps its input until it is replaced.
    const isKept = (name: string): boolean =>
      name === 'input' && ((body.lifecycle as Lifecycle)?.ignore_changes?.includes(name) ?? false);
    const stored = Object.entries(body).filter(([name]) => !NOT_STORED.test(name) && !isKept(name));
    const others = Object.fromEntries(stored.filter(([name]) => !DECISIVE.test(name)).sort());
    return [
      ...stored
        .filter(([name]) => DECISIVE.test(name))
        .map(([name, value]) => `${owner}: ${address} ${name} = ${fingerprint(value, locals)}`),
      `${owner}: ${address} ${fingerprint(others, locals)}`,
    ];
  });
}

function stackLines(): string[] {
  const app = Testing.app();
  const stacks = [
    ...addExampleStacks(app).map((stack) => ({ kind: 'example', stack })),
    ...addCaseStacks(app).map((stack) => ({ kind: 'case', stack })),
  ];
  for (const { stack } of stacks) stack.prepareStack();
  return stacks.flatMap(({ kind, stack }) => {
    const { resource = {}, locals = {} } = stack.toTerraform() as { resource?: Record<string, Json>; locals?: Json };
    const resources = Object.entries(resource).flatMap(([type, named]) =>
      Object.entries(named).map(([name, body]): [string, Json] => [`${type}.${name}`, body as Json]),
    );
    return lines(`${kind} ${stack.node.id}`, resources, locals);
  });
}

function moduleLines(): string[] {
  const bodyOf = ({ body }: Block): Json => bodyToJson(body, new Set());
  return MODULES_AND_SUBMODULES.flatMap(({ name, main, outputs }) => {
    const blocks = (type: string): Block[] => main.filter(({ header }) => header[0] === type);
    const resources = blocks('resource').map((block): [string, Json] => [
      block.header.slice(1).join('.'),
      bodyOf(block),
    ]);
    const locals: Json = Object.assign({}, ...blocks('locals').map(bodyOf));
    // Callers put outputs into their own resources. Each is a subject of its own, so that another can be added.
    const outputLines = Object.entries(outputs)
      .filter(([, { ephemeral }]) => !ephemeral)
      .map(([key, { value }]) => `module ${name} output ${key}: ${fingerprint(json(value), locals)}`);
    return [...lines(`module ${name}`, resources, locals), ...outputLines];
  });
}

/** A new version would plan an upgrade of every release of the bundled chart. */
function chartLine(): string {
  const { name, version } = parse(readFileSync(join(MANIFEST_CHART, 'Chart.yaml'), 'utf8'));
  return `chart ${name}: version ${version}`;
}

/** What users' state holds of the constructs and the modules: addresses, and the arguments that are stored. */
export function stateReport(): string[] {
  return [...stackLines(), ...moduleLines(), chartLine()];
}
