import { ruleCondition } from '../terraform/conditions';
import { and, call, loop, not, op, or, template, type Expr, type Term } from '../terraform/expression';
import { FETCHED_FILE, PINNED_URL, PINNED_VERSION, STRAY_FILE } from './rules';

// For a chart whose place only Terraform knows: in a module, or behind a token.

function matches(pattern: RegExp, path: Term): Expr {
  return ruleCondition({ pattern, message: '' }, path);
}

/** A digest for each file of a chart's folder, the same in every checkout. Empty for any other chart. */
export function folderDigests(chart: Term, dependencyUpdate: Term): Expr {
  return loop('name', call('try', call('fileset', chart, '**'), []), (name) => {
    const path = template(chart, '/', name);
    const asText = call('sha256', call('replace', call('file', path), '\r\n', '\n'));
    return {
      key: name,
      value: call('try', asText, call('filesha256', path)),
      filter: not(or(matches(STRAY_FILE, name), and(dependencyUpdate, matches(FETCHED_FILE, name)))),
    };
  });
}

/** Null for a chart that is no archive on this machine. */
export function archiveDigest(chart: Term): Expr {
  return call('try', call('filesha256', chart), null);
}

export function isPinned(chart: Term, version: Term): Expr {
  return or(matches(PINNED_URL, chart), ruleCondition(PINNED_VERSION, version));
}

export function isLocalOrPinned(folder: Expr, archive: Expr, pinned: Expr): Expr {
  return or(op(call('length', folder), '>', 0), op(archive, '!=', null), pinned);
}
