import { addressOf } from '../hcl/module';
import type { Resource } from '../model/resource';
import type { SourceDeclaration } from '../readers/source';
import { Blocked } from './blocked';
import type { Located, Project, Root } from './project';
import { blockOf, quoted } from './text/editor';
import { repeatOf, typeOf } from './uses';

/** The instances of a block under one root module. A key that is not known is `[*]`. */
export function instancesOf({ unit }: Root, { block }: Located): Resource[] {
  return unit.resources(typeOf(block)).filter(({ declaration }) => (declaration as SourceDeclaration).block === block);
}

/** Whether `count` is a switch, so that the only instance there can be is the first. */
export function hasOneAtMost({ block }: Pick<Located, 'block'>): boolean {
  const count = repeatOf(block) === 'count' ? block.body().attributes.get('count')?.expression() : undefined;
  return (
    count?.kind === 'conditional' &&
    [count.yes, count.no].every((one) => one.kind === 'literal' && Number(one.value) <= 1)
  );
}

/** The address of an instance, with the keys that its blocks leave no doubt of. */
export function knownAddress({ address, declaration }: Resource): string {
  const { scope, block } = declaration as SourceDeclaration;
  const key = (owner: Located['block'], suffix: string): string => (hasOneAtMost({ block: owner }) ? '[0]' : suffix);
  const prefix = scope.calls.map((call) => `module.${call.block.labels[0]}${key(call.block, call.suffix)}.`).join('');
  return prefix + block.labels.join('.') + key(block, address.slice(declaration?.address.length));
}

/** The keys of a block's instances, as they follow its address. */
function instanceKeys(project: Project, resource: Located): string[] {
  const { module, block } = resource;
  const [address, repeat] = [addressOf(block), repeatOf(block)];
  if (!repeat) return [''];
  const addresses = project.rootsOf(module).flatMap((root) => instancesOf(root, resource).map(knownAddress));
  const keys = new Set(addresses.map((one) => one.slice(one.lastIndexOf(`${address}[`) + address.length)));
  if (keys.has('[*]')) {
    throw new Blocked(
      block.at,
      `the instances of ${address} are not known, and each needs a moved block. Write out its ${repeat}.`,
    );
  }
  if (repeat === 'count') keys.add('[0]');
  return [...keys].map((key) => (key.startsWith('["') ? `[${quoted(JSON.parse(key.slice(1, -1)) as string)}]` : key));
}

/** The `moved` blocks that make each instance of a resource the one named `inner` in its own instance of a module. */
export function movesTo(project: Project, resource: Located, call: string, inner: string): string[][] {
  const address = addressOf(resource.block);
  const moves = instanceKeys(project, resource).map((key) =>
    blockOf('moved', [`from = ${address}${key}`, `to = module.${call}${key}.${inner}`]),
  );
  if (!repeatOf(resource.block) || hasOneAtMost(resource)) return moves;
  // Variables can give other keys than the code shows.
  return [
    ...moves,
    [
      '# An instance with another key needs a moved block too. Until then, this keeps it from being destroyed.',
      ...forgets(address),
    ],
  ];
}

/** Takes a resource out of state, and leaves its object alone. */
export function forgets(address: string): string[] {
  return blockOf('removed', [`from = ${address}`, '', ...blockOf('lifecycle', ['destroy = false'])]);
}
