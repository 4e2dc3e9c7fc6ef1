import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { MODULES } from '../../src/modules';
import { renderModule } from '../../src/modules/render';
import { filesIn } from '../support/leaks';
import { ROOT } from '../support/tools';

const FOLDER = join(ROOT, 'modules');

test('modules/ is what `npm run generate` writes', () => {
  const committed = [...filesIn(FOLDER)].map(([path, text]) => [relative(FOLDER, path), text]);
  const rendered = MODULES.flatMap((module) =>
    Object.entries(renderModule(module)).map(([path, text]) => [join(module.name, path), text]),
  );
  expect(Object.fromEntries(committed)).toEqual(Object.fromEntries(rendered));
});

test('no module has a provider block or a run of Unicode escapes', () => {
  const offenders = [...filesIn(FOLDER)].filter(
    ([path, text]) => path.endsWith('.tf') && /^provider "|(\\u\w{4}){2}/m.test(text),
  );
  expect(offenders.map(([path]) => path)).toEqual([]);
});

test('every module has an example', () => {
  expect(readdirSync(join(ROOT, 'examples', 'modules')).sort()).toEqual(readdirSync(FOLDER).sort());
});
