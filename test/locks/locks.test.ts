import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { apiReference } from '../../scripts/reports/api-reference';
import { interfaceReport } from '../../scripts/reports/interface-report';
import { breaks, lockedLines, type Lock } from '../../scripts/reports/locks';
import { publicApi } from '../../scripts/reports/public-api';
import { stateReport } from '../../scripts/reports/state-report';
import { ROOT } from '../support/tools';

const api = publicApi();

describe.each<[Lock, string[]]>([
  ['interface', interfaceReport(api)],
  ['state', stateReport()],
])('locks/%s.txt', (lock, lines) => {
  test('is kept', () => expect(breaks(lock, lockedLines(lock), lines)).toEqual([]));

  test('has all that is new: run `npm run lock`', () => expect(lockedLines(lock)).toEqual([...lines].sort()));
});

test('a lock lets the interface grow, and nothing else', () => {
  const locked = ['Props: a: string (required)'];
  expect(breaks('interface', locked, [...locked, 'Props: b?: string', 'New: c: string (required)'])).toEqual([]);
  expect(breaks('interface', locked, ['Props: b: string (required)'])).toEqual([
    'gone: Props: a: string (required)',
    'forced on users: Props: b: string (required)',
  ]);
  expect(breaks('state', ['old: a.b'], ['old: a.b', 'old: a.c', 'new: a.c'])).toEqual(['forced on users: old: a.c']);
});

test('docs/api.md is what `npm run generate` writes', () => {
  expect(readFileSync(join(ROOT, 'docs', 'api.md'), 'utf8')).toBe(apiReference(api));
});

test('every export and member is described, and each optional prop gives its default', () => {
  const all = api.flatMap((item) => [
    item,
    ...item.members.map((one) => ({ ...one, name: `${item.name}.${one.name}` })),
  ]);
  expect(all.filter(({ description }) => description === '').map(({ name }) => name)).toEqual([]);
  const undocumented = api
    .filter(({ kind }) => kind === 'interface')
    .flatMap(({ name, members }) => members.map((member) => ({ ...member, place: `${name}.${member.name}` })))
    .filter(({ name, signature, fallback }) => signature.startsWith(`${name}?`) && fallback === undefined);
  expect(undocumented.map(({ place }) => place)).toEqual([]);
});
