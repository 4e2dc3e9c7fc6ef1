import type { TerraformStack } from 'cdktf';
import { entryKey } from '../stores/stack-blocks';
import type { Entry } from '../stores/store';
import { codeOf } from '../terraform/argument';
import { knownText, type Term } from '../terraform/expression';

/** Whether two mentions in one stack may be one entry: by name or ARN, with a region or project or without. */
export function mayBeSame(stack: TerraformStack, one: Entry, other: Entry): boolean {
  if (one.store !== other.store || one.provider?.alias !== other.provider?.alias) return false;
  const { defaulted } = one.store;
  if (!defaulted) return JSON.stringify(entryKey(stack, one)) === JSON.stringify(entryKey(stack, other));
  const [here, there] = [one, other].map((entry) => areaOf(stack, entry, defaulted));
  if (here !== undefined && there !== undefined && here !== there) return false;
  const names = namesOf(stack, other);
  return namesOf(stack, one).some((name) => names.includes(name));
}

function namesOf(stack: TerraformStack, { place: [name = ''] }: Entry): string[] {
  const known = knownText(name);
  if (known === undefined) return [codeOf(stack, name)];
  const [, kind, bare = known] = /^arn:(?:[^:]*:){4}(secret:|parameter)(.*)$/.exec(known) ?? [];
  // A secret's ARN may end in six random characters, and SSM takes a name with or without its first slash.
  return kind === 'secret:' ? [bare, bare.replace(/-\w{6}$/, '')] : [bare.replace(/^\//, '')];
}

/** The region or project, where synth can tell it. A project's number may stand for any ID. */
function areaOf(stack: TerraformStack, { store, provider, place }: Entry, argument: string): string | undefined {
  const own = stack
    .allProviders()
    .find((each) => each.terraformResourceType === store.provider && each.alias === provider?.alias);
  const area: Term = place[1] ?? own?.toTerraform().provider[store.provider][0][argument] ?? null;
  const known = knownText(area);
  return known === undefined || /^\d+$|\$\{/.test(known) ? undefined : known;
}
