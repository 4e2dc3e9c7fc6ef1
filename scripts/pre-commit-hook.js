#!/usr/bin/env node
// Runs the checker from pre-commit's own clone of this repository, and installs it into .hook/ the first time.
// `language: node` cannot: its global install leaves out the compiler, and the full build needs every provider binding.
const { execSync } = require('node:child_process');
const { copyFileSync, existsSync, mkdtempSync, renameSync, rmSync } = require('node:fs');
const { dirname, join } = require('node:path');

const root = dirname(dirname(module.filename));
const home = join(root, '.hook');
const MAIN = 'lib/cli/main.js';

function install(cwd) {
  const npm = (command) => execSync(`npm ${command}`, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
  const { version } = require('../package-lock.json').packages['node_modules/esbuild'];
  for (const file of ['package.json', 'package-lock.json']) copyFileSync(join(root, file), join(cwd, file));
  npm('ci --omit=dev --omit=peer --omit=optional --ignore-scripts --no-audit --no-fund');
  const options = `--bundle --platform=node --packages=external --log-level=error --outfile=${MAIN}`;
  npm(`exec --yes -- esbuild@${version} ../src/cli/main.ts ${options}`);
}

if (!existsSync(home)) {
  // An install that is cut short, or that another commit overtakes, must not be taken for a whole one.
  const draft = mkdtempSync(`${home}-`);
  try {
    install(draft);
    renameSync(draft, home);
  } catch {
    rmSync(draft, { recursive: true, force: true });
  }
}
if (existsSync(home)) {
  require(join(home, MAIN));
} else {
  console.error('error: cdktf-secrets could not install itself. It needs npm and its registry; then commit again.');
  process.exitCode = 2;
}
