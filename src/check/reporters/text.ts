import type { CheckResult, Finding, Secret, Unchecked } from '../results';
import { printable } from './printable';

const COLOURS = { error: 31, warning: 33, note: 36, bold: 1, dim: 2 };

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A CI runner obeys a line that starts with `::`, also after white space. */
const pathOf = (file: string): string => printable(/^\s*::/.test(file) ? `./${file}` : file);

function totalsOf({ findings, unchecked, summary }: CheckResult): string[] {
  const errors = findings.filter((finding) => finding.severity === 'error').length;
  const totals = [
    counted(errors, 'error'),
    counted(findings.length - errors, 'warning'),
    `${summary.passed} passed`,
    `${unchecked.length} unchecked`,
    ...(summary.suppressed > 0 ? [`${summary.suppressed} suppressed`] : []),
    ...(summary.accepted > 0 ? [`${summary.accepted} accepted by the baseline`] : []),
  ];
  return [
    ...(summary.stored > 0
      ? [`${counted(summary.stored, 'secret')} in state; ${summary.canLeaveState} can leave it today`]
      : []),
    `${counted(summary.files, 'file')}: ${totals.join(', ')}`,
  ];
}

export function formatText(result: CheckResult, colour: boolean): string {
  const paint = (style: keyof typeof COLOURS, text: string): string =>
    colour ? `\x1b[${COLOURS[style]}m${text}\x1b[0m` : text;
  const place = ({ file, line }: Omit<Unchecked, 'message'>): string => paint('bold', `${pathOf(file)}:${line}:`);
  const lineOf = (finding: Finding): string =>
    `${place(finding)} ${paint(finding.severity, `${finding.severity} [${finding.rule}]`)} ${printable(finding.message)}`;
  const group = ({ source, canLeaveState, places }: Secret): string[] => [
    printable(
      canLeaveState
        ? `To take ${source} out of state, change these together:`
        : `These keep ${source} in state, and not all have a way out:`,
    ),
    ...places.map(
      (one) =>
        `  ${place(one)} ${printable(`${one.address} ${one.attribute}`.trimEnd())} (${one.wayOut === 'none' ? 'no way out' : one.wayOut})`,
    ),
  ];
  const stuck = result.findings.filter(({ wayOut }) => wayOut === 'none');
  // What can be fixed comes last, where a long log ends.
  const sections = [
    result.unchecked.map((entry) => `${place(entry)} ${paint('dim', `unchecked: ${printable(entry.message)}`)}`),
    stuck.length > 0 ? ['With no way out today:', ...stuck.map(lineOf)] : [],
    result.findings.filter(({ wayOut }) => wayOut !== 'none').map(lineOf),
    result.secrets.filter(({ places }) => places.length > 1).flatMap(group),
    totalsOf(result),
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}
