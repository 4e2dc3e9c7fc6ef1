import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { App, TerraformStack } from 'cdktf';

type StackClass = new (scope: App, id: string) => TerraformStack;

const FOLDER = join(__dirname, 'stacks');

export const EXAMPLES = readdirSync(FOLDER).map((file) => basename(file, '.ts'));

/** Adds the stack that each file of stacks/ exports, named after its file. */
export function addExampleStacks(app: App, names: string[] = EXAMPLES): TerraformStack[] {
  return names.map((name) => {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- only the chosen examples are loaded
    const [Stack] = Object.values(require(join(FOLDER, `${name}.ts`)) as Record<string, StackClass>) as [StackClass];
    return new Stack(app, name);
  });
}
