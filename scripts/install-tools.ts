import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(__dirname, '..');
const ENVIRONMENTS = {
  current: 'environment.yml',
  compat: 'environment.compat.yml',
  docs: 'environment.docs.yml',
  flavours: 'environment.flavours.yml',
};

function findInstaller(): string | undefined {
  return ['micromamba', 'mamba', 'conda'].find((name) => spawnSync(name, ['--version']).status === 0);
}

/** Installs the pinned tools into .tools/ unless they are there. Gives false when nothing on PATH can. */
export function installTools(): boolean {
  return Object.entries(ENVIRONMENTS).every(([name, file]) => {
    const prefix = join(ROOT, '.tools', name);
    const stamp = join(prefix, 'installed-from.yml');
    const wanted = readFileSync(join(ROOT, file), 'utf8');
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return true;

    const installer = findInstaller();
    if (!installer) return false;
    console.log(`Installing ${file} into .tools/${name} with ${installer}`);
    rmSync(prefix, { recursive: true, force: true });
    const command = installer === 'micromamba' ? ['create'] : ['env', 'create'];
    const args = [...command, '--yes', '--quiet', '--prefix', prefix, '--file', join(ROOT, file)];
    if (spawnSync(installer, args, { stdio: 'inherit' }).status !== 0) {
      throw new Error(`${installer} could not install ${file}.`);
    }
    writeFileSync(stamp, wanted);
    return true;
  });
}

export const NO_INSTALLER = 'The real tools need micromamba, mamba or conda on PATH, and none is there.';
