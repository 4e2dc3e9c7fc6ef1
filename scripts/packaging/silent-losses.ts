import { isClassOrInterfaceType, isInterfaceType, isNamedTypeReference, isUnionTypeReference } from '@jsii/spec';
import type { Type, TypeReference } from '@jsii/spec';

function partsOf(reference: TypeReference): TypeReference[] {
  const inner = isUnionTypeReference(reference) ? reference.union.types : [];
  const elements = 'collection' in reference ? [reference.collection.elementtype] : [];
  return [reference, ...[...inner, ...elements].flatMap(partsOf)];
}

/** What jsii compiles, though it then changes values on their way from another language. Each with its fix. */
export function silentLosses(types: Type[]): string[] {
  const structs = new Map(types.filter(isInterfaceType).flatMap((type) => (type.datatype ? [[type.fqn, type]] : [])));
  const basesOf = (fqn: string): string[] =>
    (structs.get(fqn)?.interfaces ?? []).flatMap((base) => [base, ...basesOf(base)]);
  const lossIn = (reference: TypeReference): string[] => {
    if ('primitive' in reference && reference.primitive === 'json') {
      return ['takes `object`, which cannot carry a SecretValue. Use a Record.'];
    }
    const members = isUnionTypeReference(reference) ? reference.union.types.filter(isNamedTypeReference) : [];
    const base = members.find(({ fqn }) => members.some((other) => basesOf(other.fqn).includes(fqn)));
    return base ? [`has ${base.fqn} in a union with its subtypes, which lose their own props. Use a sibling.`] : [];
  };
  return types.filter(isClassOrInterfaceType).flatMap(({ name, properties = [], methods = [] }) =>
    [
      ...properties,
      ...methods.flatMap(({ name, parameters = [] }) => parameters.map(({ type }) => ({ name, type }))),
    ].flatMap((member) =>
      partsOf(member.type)
        .flatMap(lossIn)
        .map((loss) => `${name}.${member.name} ${loss}`),
    ),
  );
}
