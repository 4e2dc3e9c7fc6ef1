import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MODULES } from '../src/modules';
import { renderModule } from '../src/modules/render';

const only = process.argv.slice(2);
for (const module of MODULES.filter(({ name }) => only.length === 0 || only.includes(name))) {
  const folder = join(__dirname, '..', 'modules', module.name);
  rmSync(folder, { recursive: true, force: true });
  for (const [path, text] of Object.entries(renderModule(module))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
