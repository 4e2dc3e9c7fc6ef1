import { argumentSecrets } from '../catalog/arguments';
import { type Arguments, computedSecrets, isFilled, isNamedSecret, isReadForId, readBack } from '../catalog/exceptions';
import { type Constraints, type WayOut, argumentWayOut, blockWayOut } from '../catalog/way-out';
import { sourceOf } from '../evaluate/attributes';
import type { Block } from '../hcl/ast';
import { namesSecretMaker } from '../model/names';
import type { Field, Resource } from '../model/resource';
import type { SecretField } from '../model/secret-fields';
import type { Source } from '../model/value';
import type { SourceDeclaration, SourceUnit } from '../readers/source';
import { copiesIn, provenGenerators } from './copies';
import type { Flow, Sink, StoringSink } from './flow';

interface OpenFlow extends Flow {
  readonly stored: StoringSink[];
  readonly unstored: Sink[];
  readonly unread: Sink[];
}

const PRIVATE_PARTS = ['id', 'private_key_pem', 'private_key_pem_pkcs8', 'private_key_openssh'];

/** The arguments of a block that a path leads through, narrowed to the lines that the field lies in. */
function writtenAt(
  block: Block,
  [name, ...rest]: readonly string[],
  field: Field,
  blocks: readonly Block[] = [],
): Sink['written'] {
  if (name === undefined) return [];
  const body = block.body();
  const attribute = body.attributes.get(name);
  if (attribute) {
    const isOnWay = (step: Field | undefined): boolean =>
      step !== undefined && (step.at === attribute.at || isOnWay(step.parent));
    return blocks.length === 0 || isOnWay(field) ? [{ blocks, name, attribute }] : [];
  }
  return body.blocks.flatMap((nested) => {
    if (nested.type === name) return writtenAt(nested, rest, field, [...blocks, nested]);
    if (nested.type !== 'dynamic' || nested.labels[0] !== name) return [];
    return nested.body().blocks.flatMap((content) => writtenAt(content, rest, field, [...blocks, nested, content]));
  });
}

function sinkAt(resource: Resource, role: Sink['role'], found: SecretField): Sink {
  const { scope, block } = resource.declaration as SourceDeclaration;
  const written = role === 'argument' ? writtenAt(block, found.path, found.field) : [];
  return { module: scope.module, prefix: scope.prefix, block, resource, role, written, ...found };
}

class Tracer {
  readonly flows = new Map<string, OpenFlow>();
  /** The blocks that are given a secret. */
  private readonly given = new Set<Resource>();
  private readonly constraints: Constraints;

  constructor(private readonly unit: SourceUnit) {
    this.constraints = (provider) => unit.constraintsOn(provider);
  }

  arguments(resource: Resource, secrets: readonly SecretField[]): void {
    const { catalog } = this.unit;
    const { type } = resource;
    for (const found of secrets) {
      this.given.add(resource);
      const [sink, path] = [sinkAt(resource, 'argument', found), found.path.join('.')];
      // The store block takes even an ephemeral value, and keeps it.
      const isUnstored =
        (found.field.value.marks.ephemeral && !(type === 'terraform_data' && found.path[0] === 'store')) ||
        type === 'provider' ||
        type.startsWith('ephemeral.') ||
        catalog.isWriteOnly(type, path);
      const storing =
        isUnstored || type === 'module'
          ? undefined
          : { ...sink, wayOut: argumentWayOut(catalog, type, path, this.constraints) };
      for (const flow of new Set(found.sources.map((source) => this.flowOf(source)))) {
        if (storing) flow.stored.push(storing);
        else (isUnstored ? flow.unstored : flow.unread).push(sink);
      }
    }
  }

  /** Call after all arguments: a use may show that a block holds a secret, and may stand in the way of its ephemeral form. */
  computed(resource: Resource): void {
    const { catalog } = this.unit;
    const { type, body } = resource;
    const address = resource.declaration?.address ?? resource.address;
    const get: Arguments = (name) => body.get(name);
    // What lies in a nested block is there only if the block is.
    const made = computedSecrets(catalog, type).filter(
      (path) => !path.includes('.') || type.startsWith('data.') || !get(path.split('.')[0] ?? '').absent,
    );
    const isMaker = catalog.block(type)
      ? made.length > 0 && isFilled(type, address, get)
      : namesSecretMaker(type) && !this.given.has(resource) && body.get('value').absent;
    const refreshed = this.given.has(resource) ? undefined : readBack(catalog, resource);
    if (!isMaker && !refreshed && !isNamedSecret(type, address, get) && !this.flows.has(address)) return;
    const flow = this.flowOf(sourceOf(type, address, resource));
    const path = (refreshed ?? made[0])?.split('.') ?? [];
    const sink = sinkAt(resource, 'computed', { field: body, path, sources: [flow.source] });
    const wayOut = refreshed
      ? argumentWayOut(catalog, type, refreshed, this.constraints)
      : this.wayOutOf(resource, flow);
    flow.stored.unshift({ ...sink, wayOut });
  }

  private wayOutOf(resource: Resource, { stored, unread }: Flow): WayOut {
    if (isReadForId(resource))
      return { kind: 'reference', how: 'drop the block, and write "${VAULT_URI}secrets/NAME" for its ID' };
    const way = blockWayOut(this.unit.catalog, resource.type, this.constraints);
    if (
      way.kind !== 'none' &&
      resource.type === 'tls_private_key' &&
      resource.declaration?.onlyRead(PRIVATE_PARTS) === false
    ) {
      return { kind: 'none', why: 'its public key is in use, and that of an ephemeral key cannot be stored' };
    }
    const obstacle = stored.find(({ role, wayOut }) => role === 'argument' && wayOut.kind === 'none') ?? unread[0];
    if (way.kind === 'none' || !obstacle) return way;
    return { kind: 'none', why: `it has an ephemeral form, which ${obstacle.resource.address} is not known to take` };
  }

  private flowOf(source: Source): OpenFlow {
    let flow = this.flows.get(source.address);
    if (!flow) this.flows.set(source.address, (flow = { source, hops: [], stored: [], unstored: [], unread: [] }));
    return flow;
  }
}

/** Every secret of a root module and of the modules that it calls. It evaluates all their blocks. */
export function traceFlows(unit: SourceUnit): Flow[] {
  const tracer = new Tracer(unit);
  const resources = unit.resources(...unit.types);
  const given = new Map<Resource, SecretField[]>();
  for (const resource of [...resources, ...unit.resources('provider'), ...unit.outputs(), ...unit.unreadCalls()]) {
    unit.guarded(resource.at, () => given.set(resource, argumentSecrets(unit.catalog, resource)));
  }
  const proven = provenGenerators([...given.values()].flat());
  for (const [resource, found] of given)
    tracer.arguments(resource, [...found, ...copiesIn(resource.body, proven, found)]);
  for (const resource of resources) if (!resource.type.startsWith('ephemeral.')) tracer.computed(resource);
  const { declared, hops } = unit.root.run;
  return [...tracer.flows].map(([address, flow]) => {
    const own = flow.stored.find(({ role }) => role === 'computed');
    return { ...flow, declared: declared.get(address) ?? own, hops: hops.get(address) ?? [] };
  });
}
