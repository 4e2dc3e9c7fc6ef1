import type { Changes } from './changes';
import { instancesOf, knownAddress } from './instances';

/** The apply that one root module needs. */
export interface Command {
  readonly folder: string;
  /** The Secrets that it replaces. A key that is not known is `[*]`. */
  readonly replaced: readonly string[];
  readonly line: string;
}

const forShell = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** Only state knows the keys, so the shell asks it. */
function fromState(addresses: readonly string[]): string {
  const patterns = addresses.map((address) =>
    address.replace(/[\\.[\]*^$+?(){}|]/g, '\\$&').replaceAll('\\[\\*\\]', '\\[.*\\]'),
  );
  return `$(terraform state list | grep -E ${forShell(`^(${patterns.join('|')})$`)} | sed 's/^/-replace=/')`;
}

export function commandsFor({ project, modules, replaced }: Changes): Command[] {
  const changed = project.roots.filter(({ unit }) => unit.modules.some((module) => modules.has(module)));
  return changed.map((root) => {
    const addresses = [...new Set(replaced.flatMap((secret) => instancesOf(root, secret)).map(knownAddress))];
    const unknown = addresses.filter((address) => address.includes('[*]'));
    const flags = addresses
      .filter((address) => !unknown.includes(address))
      .map((address) => `-replace=${forShell(address)}`);
    const line = ['terraform apply', ...flags, ...(unknown.length > 0 ? [fromState(unknown)] : [])].join(' ');
    return { folder: root.module.folder, replaced: addresses, line };
  });
}
