import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { folderWith } from '../../check/support/run';
import { pull } from '../../check/support/sources';
import { scratch } from '../../support/process';
import { ROOT } from '../../support/tools';

test('the pre-commit hook installs itself in a bare clone, once, and checks the files that it is given', () => {
  const clone = scratch();
  for (const path of ['package.json', 'package-lock.json', 'scripts/pre-commit-hook.js', 'src'])
    cpSync(join(ROOT, path), join(clone, path), { recursive: true });
  const [hook] = parse(readFileSync(join(ROOT, '.pre-commit-hooks.yaml'), 'utf8'));
  const files = { 'main.tf': pull('"{}"'), 'b.tf.json': '{}', 'a.tfvars': '', 'ci.yml': 'a: 1', 'README.md': '' };
  const cwd = folderWith(files);
  // As pre-commit runs a hook of the language `script`.
  const [script, ...args] = hook.entry.split(' ');
  const names = Object.keys(files).filter((name) => new RegExp(hook.files).test(name));
  const commit = (env: object = {}) =>
    spawnSync(join(clone, script), [...args, ...names], { cwd, encoding: 'utf8', env: { ...process.env, ...env } });
  const OFFLINE = { npm_config_offline: 'true', npm_config_cache: scratch() };

  expect(commit(OFFLINE)).toMatchObject({ status: 2, stderr: expect.stringContaining('could not install itself') });
  expect(readdirSync(clone).filter((name) => name.startsWith('.hook'))).toEqual([]);
  for (const env of [{}, OFFLINE])
    expect(commit(env)).toMatchObject({ status: 1, stdout: expect.stringContaining('4 files: 1 error') });
});
