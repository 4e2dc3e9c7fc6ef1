import { SecretValue } from 'cdktf-secrets';
import type { Workspace } from '../../support/workspace';

/** A new ephemeral variable of the workspace that holds `value`. */
export function held(workspace: Workspace, value: string): SecretValue {
  const name = `v${Object.keys(workspace.variables).length}`;
  workspace.variables[name] = value;
  return SecretValue.variable(name, { revision: 1 });
}

/** The messages of a plan's errors or warnings by construct. Any that names no construct is under `other`. */
export async function diagnostics(workspace: Workspace, severity = 'error'): Promise<Record<string, string[]>> {
  const { stdout } = await workspace.terraform('plan', '-json');
  const found: Record<string, string[]> = {};
  for (const line of stdout.trim().split('\n')) {
    const { diagnostic } = JSON.parse(line);
    if (diagnostic?.severity !== severity) continue;
    const [, id = 'other', message = JSON.stringify(diagnostic)] =
      /^test\/([^:]+): ([^]*)/.exec(diagnostic.detail) ?? [];
    (found[id] ??= []).push(message);
  }
  return found;
}

/** What `diagnostics` gives when each construct has one message, which holds the text. */
export function oneEach(texts: Record<string, string>) {
  return Object.fromEntries(Object.entries(texts).map(([id, text]) => [id, [expect.stringContaining(text)]]));
}
