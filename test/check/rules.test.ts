import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RULES, RULE_IDS } from '../../src/check/rules/catalog';
import { ROOT } from '../support/tools';
import { APP_CASES } from './support/app-cases';
import { DELIVERY_CASES, STRICT_CASES } from './support/delivery-cases';
import { PULL_CASES } from './support/pull-cases';
import { checked } from './support/run';

const CASES = { ...PULL_CASES, ...APP_CASES, ...DELIVERY_CASES, ...STRICT_CASES };

describe.each(Object.entries(CASES))('%s', (rule, { fails, passes }) => {
  const strict = rule in STRICT_CASES;

  test.each(Object.entries(fails))('finds: %s', async (_, input) => {
    expect((await checked(input, { strict })).rules).toEqual([rule]);
    if (strict) expect((await checked(input)).rules).toEqual([]);
  });

  test.each(Object.entries(passes))('is silent on: %s', async (_, input) => {
    expect((await checked(input, { strict })).findings).toEqual([]);
  });
});

test('every rule has cases here, or in the tests of state and of input', () => {
  expect([...Object.keys(CASES), 'secret-in-state', 'unreadable-input', 'input-limit'].sort()).toEqual(
    [...RULE_IDS].sort(),
  );
});

test('docs/rules.md has an entry for each rule and no other, with its severity', () => {
  const docs = readFileSync(join(ROOT, 'docs', 'rules.md'), 'utf8');
  const entries = [...docs.matchAll(/^### (\S+)\n\n(Error|Warning)/gm)].map(([, id, level]) => [
    id,
    level.toLowerCase(),
  ]);
  expect(entries).toEqual(RULE_IDS.map((id) => [id, RULES[id].severity]));
});
