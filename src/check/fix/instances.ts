import type { Resource } from '../model/resource';
import type { SourceDeclaration } from '../readers/source';
import type { Located, Root } from './project';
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
