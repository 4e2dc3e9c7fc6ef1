import { MATCHABLE_SERVER } from '../../kubernetes/rules';
import { satisfies } from '../../terraform/rule';
import { HUB_HOST, HUB_INDEX } from '../docker/image';
import { keyOf } from '../docker/keyring';
import { type PullDocument, pullEntriesOf } from '../docker/pull';
import { isPlaceholder, piecesOf, textOf, textWith } from '../model/text';
import type { Value } from '../model/value';
import type { Rule } from './report';

/** Longer than any server, and short enough for any pattern. */
const MAX_SERVER_LENGTH = 1024;

/** `hosts` are those that the same document serves whole. */
function faultOf(key: Value, hosts: ReadonlySet<string> = new Set()): string | undefined {
  const server = textOf(key);
  // An unknown piece may be anything, so only a known scheme or a known ending can be judged.
  if (server === undefined ? piecesOf(key).length <= 1 : server === '' && key.marks.assumed) return undefined;
  const sample = textWith(key, () => 'x').slice(0, MAX_SERVER_LENGTH);
  if (isPlaceholder(sample)) return undefined;
  const host = keyOf(sample)?.host ?? '';
  if (server !== undefined && !host)
    return "is not a URL that the kubelet can read. Give the registry's host alone, such as ghcr.io.";
  // People list every spelling of a registry, and one that works is enough.
  const isCovered = /(^|\.)docker\.(io|com)$/.test(host)
    ? hosts.has(HUB_HOST) || hosts.has(HUB_INDEX)
    : hosts.has(host);
  return isCovered ? undefined : MATCHABLE_SERVER.find((rule) => !satisfies(rule, sample))?.message;
}

export const pullUnmatchedServer: Rule = {
  severity: 'warning',
  summary: 'The kubelet never matches this server.',
  check(unit, report) {
    const hosts = new Map<PullDocument, Set<string>>();
    for (const { owner, server } of pullEntriesOf(unit)) {
      const key = keyOf(textOf(server) ?? '');
      if (key?.host && key.path === '') hosts.set(owner, (hosts.get(owner) ?? new Set<string>()).add(key.host));
    }
    for (const { resource, owner, server, field, label } of pullEntriesOf(unit)) {
      const fault = faultOf(server, hosts.get(owner));
      if (fault) report.on(resource).flag(field, `the server of ${label} ${fault}`);
    }
  },
};
