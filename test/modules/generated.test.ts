import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeModules } from '../../scripts/write-modules';
import { MODULES } from '../../src/modules';
import { filesIn } from '../support/leaks';
import { scratch } from '../support/process';
import { ROOT, suite } from '../support/tools';

const FOLDER = join(ROOT, 'modules');

suite('modules/', ['tools'], () => {
  test('is what `npm run generate` writes', () => {
    const read = (folder: string) =>
      Object.fromEntries([...filesIn(folder)].map(([path, text]) => [relative(folder, path), text]));
    const fresh = scratch();
    writeModules(MODULES, fresh);
    expect(read(FOLDER)).toEqual(read(fresh));
  });
});

test('no module has a provider block or a run of Unicode escapes', () => {
  const offenders = [...filesIn(FOLDER)].filter(
    ([path, text]) => path.endsWith('.tf') && /^provider "|(\\u\w{4}){2}/m.test(text),
  );
  expect(offenders.map(([path]) => path)).toEqual([]);
});

test('every module has an example', () => {
  expect(readdirSync(join(ROOT, 'examples', 'modules'))).toEqual(expect.arrayContaining(readdirSync(FOLDER)));
});
