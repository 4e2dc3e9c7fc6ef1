import type { CheckResult, Unchecked } from '../results';
import { printable } from './printable';

const COLOURS = { error: 31, warning: 33, note: 36, bold: 1, dim: 2 };

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatText({ findings, unchecked, summary }: CheckResult, colour: boolean): string {
  const paint = (style: keyof typeof COLOURS, text: string): string =>
    colour ? `\x1b[${COLOURS[style]}m${text}\x1b[0m` : text;
  const place = ({ file, line }: Unchecked): string => paint('bold', `${printable(file)}:${line}:`);
  const errors = findings.filter((finding) => finding.severity === 'error').length;
  const totals = [
    counted(errors, 'error'),
    counted(findings.length - errors, 'warning'),
    `${summary.passed} passed`,
    `${unchecked.length} unchecked`,
    ...(summary.suppressed > 0 ? [`${summary.suppressed} suppressed`] : []),
  ];
  // Findings come last, where a long log ends.
  const sections = [
    unchecked.map((entry) => `${place(entry)} ${paint('dim', `unchecked: ${printable(entry.message)}`)}`),
    findings.map(
      (finding) =>
        `${place(finding)} ${paint(finding.severity, `${finding.severity} [${finding.rule}]`)} ${printable(finding.message)}`,
    ),
    [`${counted(summary.files, 'file')}: ${totals.join(', ')}`],
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}
