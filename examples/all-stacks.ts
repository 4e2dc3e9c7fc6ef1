import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import type { App, TerraformStack } from 'cdktf';

type StackClass = new (scope: App, id: string) => TerraformStack;

const FOLDER = join(__dirname, 'stacks');
const load = createRequire(__filename);

export const EXAMPLES = readdirSync(FOLDER).map((file) => basename(file, '.ts'));

/** Adds the stack that each file of stacks/ exports, named after its file. */
export function addExampleStacks(app: App, names: string[] = EXAMPLES): TerraformStack[] {
  return names.map((name) => {
    const [Stack] = Object.values(load(join(FOLDER, `${name}.ts`)) as Record<string, StackClass>) as [StackClass];
    return new Stack(app, name);
  });
}
