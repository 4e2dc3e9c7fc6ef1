import { silentLosses } from '../../scripts/packaging/silent-losses';

const struct = (name: string, more: object = {}): any => ({
  kind: 'interface',
  datatype: true,
  name,
  fqn: name,
  ...more,
});
const withProp = (type: object) => struct('Props', { properties: [{ name: 'prop', type }] });
const union = (...names: string[]) => ({ union: { types: names.map((fqn) => ({ fqn })) } });
const FAMILY = [struct('Base'), struct('A', { interfaces: ['Base'] }), struct('B', { interfaces: ['Base'] })];

test('a struct in a union with its subtype is refused, and one with its sibling is not', () => {
  expect(silentLosses([...FAMILY, withProp(union('A', 'Base'))])).toEqual([
    expect.stringContaining('Props.prop has Base in a union with its subtypes'),
  ]);
  expect(silentLosses([...FAMILY, withProp(union('A', 'B'))])).toEqual([]);
});

test('JSON is refused, also in a list, and any is not', () => {
  const listOf = (primitive: string) => withProp({ collection: { kind: 'array', elementtype: { primitive } } });
  expect(silentLosses([listOf('json')])).toEqual([expect.stringContaining('Props.prop takes `object`')]);
  expect(silentLosses([listOf('any')])).toEqual([]);
});
