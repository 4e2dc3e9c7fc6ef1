import fc from 'fast-check';
import { parse } from 'yaml';
import { Checks } from '../../../src/core/checks';
import { mergedValues } from '../../../src/helm/values-file';
import { ECHO, helm } from '../../helm/echo';
import { helmStack, valuesFile } from '../../helm/stack';
import { samples } from '../../support/arbitraries';
import { suite } from '../../support/tools';

const WORDS =
  'y Y n N yes no No nO on off OFF true tRUE null Null nULL ~ 2001-12-14 2001-12-14T21:59:43Z 1:30 1.10 0644';
const NUMBERS =
  '089 1e3 1e999 1_000 _1 0x1F 0o17 0b11 -0b11 +1 -.5 .5 5. 1.2.3 500m 12345678901234567890 .inform 1e+3 .5_5 .5e1_0 <<';
const numberLike = fc.string({ unit: fc.constantFrom(...'0011789abefxoEX_.+-'), minLength: 1, maxLength: 5 });
const SCALARS = [...`${WORDS} ${NUMBERS}`.split(' '), ...samples(numberLike, 3000, 1).filter((text) => text !== '-')];

const FIRST = `---
scalars:
${SCALARS.map((text, position) => `  "${position} ${text}": ${text}`).join('\n')}
quoted: ['yes', "007", !!str 1, !!int "2", !!float 3]
nothing:
keys: {on: 1, 010: 2, 1.5: 3, "no": 4, __proto__: {a: 5}}
base: &base {a: 1, b: {c: 2}}
merged: {<<: *base, a: 3}
mergedLast: {a: 3, <<: *base}
mergedTwo: {<<: [{a: 4}, *base]}
twice: 1
twice: 2
literal: |
  a # b
    c
folded: >-
  a
  b
layers: {kept: 1, list: [1, 2], map: {a: 1}, gone: {a: 1}, text: a}
`;
const SECOND = 'layers: {list: [3], map: {b: 2}, gone: null, text: {a: 1}}\n---\n';

suite('values files', ['tools'], () => {
  test('mean what they mean to Helm', async () => {
    const valuesFiles = [FIRST, '# Nothing yet.\n', SECOND].map(valuesFile);
    const rendered = parse(await helm(undefined, 'template', ECHO, ...valuesFiles.flatMap((path) => ['-f', path])));
    const ours = mergedValues(new Checks(helmStack()), { name: 'a', chart: ECHO, valuesFiles });
    // JSON has one zero.
    const normal = (json: string) => JSON.parse(JSON.stringify(JSON.parse(json)));
    expect(normal(JSON.stringify(ours))).toEqual(normal(Buffer.from(rendered.data.values, 'base64').toString()));
  });
});
