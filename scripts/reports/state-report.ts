import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Testing } from 'cdktf';
import { addExampleStacks } from '../../examples/all-stacks';
import { MODULES_AND_SUBMODULES } from '../../src/modules';
import { bodyToJson, type Block } from '../../src/terraform/body';

type Json = Record<string, unknown>;

const ROOT = join(__dirname, '..', '..');

/** Arguments whose change rewrites, regenerates, replaces or re-keys something. */
const DECISIVE =
  /(_wo_revision|_wo_version|^triggers|^triggers_replace|^replace_triggers.*|^input|^name|^for_each|^count)$/;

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
  return resources.flatMap(([address, body]) => [
    `${owner}: ${address}`,
    ...Object.entries(body)
      .filter(([name]) => DECISIVE.test(name))
      .map(([name, value]) => `${owner}: ${address} ${name} = ${fingerprint(value, locals)}`),
  ]);
}

function stackLines(): string[] {
  const app = Testing.app();
  const stacks = addExampleStacks(app);
  for (const stack of stacks) stack.prepareStack();
  return stacks.flatMap((stack) => {
    const { resource = {}, locals = {} } = stack.toTerraform() as { resource?: Record<string, Json>; locals?: Json };
    const resources = Object.entries(resource).flatMap(([type, named]) =>
      Object.entries(named).map(([name, body]): [string, Json] => [`${type}.${name}`, body as Json]),
    );
    return lines(`example ${stack.node.id}`, resources, locals);
  });
}

function moduleLines(): string[] {
  const json = ({ body }: Block): Json => bodyToJson(body, new Set());
  return MODULES_AND_SUBMODULES.flatMap(({ name, main }) => {
    const blocks = (type: string): Block[] => main.filter(({ header }) => header[0] === type);
    const resources = blocks('resource').map((block): [string, Json] => [block.header.slice(1).join('.'), json(block)]);
    return lines(`module ${name}`, resources, Object.assign({}, ...blocks('locals').map(json)));
  });
}

/** What users' state holds of the examples and the modules: addresses, and what decides on a rewrite. */
export function stateReport(): string[] {
  return [...stackLines(), ...moduleLines()];
}
