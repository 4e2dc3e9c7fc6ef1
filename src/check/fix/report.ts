import { dirname } from 'node:path';
import { budget } from '../limits';
import type { Place } from '../model/value';
import { printable } from '../reporters/printable';
import type { FixResult, Outcome } from './fix';
import type { FileChange } from './text/files';
import { type Line, compareLines } from './text/lines';
import { maskedLines } from './text/mask';

const CONTEXT = 3;

/** The runs of changed lines, each with its context. */
function hunksOf(lines: readonly Line[]): Line[][] {
  const spans: [start: number, end: number][] = [];
  lines.forEach(({ sign }, index) => {
    if (sign === ' ') return;
    const [last, start, end] = [spans.at(-1), Math.max(index - CONTEXT, 0), index + CONTEXT + 1];
    if (last && start <= last[1]) last[1] = end;
    else spans.push([start, end]);
  });
  return spans.map((span) => lines.slice(...span));
}

/** The lines are compared as they are, and shown without what may be a secret. */
function diffOf({ file, before = '', after }: FileChange): string[] {
  budget.left = Infinity;
  const [old, next] = [maskedLines(before, before), maskedLines(after, before)];
  const hunks = hunksOf(compareLines(before, after)).flatMap((hunk) => {
    const [{ from, to }] = hunk as [Line];
    const without = (sign: string): number => hunk.filter((line) => line.sign !== sign).length;
    return [
      `@@ -${from + 1},${without('+')} +${to + 1},${without('-')} @@`,
      ...hunk.map((line) => `${line.sign}${line.sign === '-' ? old[line.from] : next[line.to]}`),
    ];
  });
  return [`--- ${file}`, `+++ ${file}`, ...hunks.map((line) => line.replaceAll('\t', '  ')), ''];
}

const where = ({ file, line }: Place): string => `${file}:${line}`;

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`), ''] : [];
}

function describeFixed({ subject, at, flow }: Outcome): string {
  return `${where(at)}: ${subject}${flow?.places.length ? `, in ${flow.places.join(', ')}` : ''}`;
}

const AFTERWARDS = [
  'Earlier states still hold the values: terraform.tfstate.backup, the history of your backend, and saved plans.',
  'So rotate each secret after this apply: write a new value to its store, or give a new one and raise its revision,',
  'and apply again.',
];

/** The diff and the summary. No part of it holds a secret. */
export function formatFix({ isWritten, files, outcomes, warnings, notes, commands }: FixResult): string {
  const fixed = outcomes.filter(({ blocked }) => !blocked);
  const left = outcomes.flatMap(({ subject, at, blocked }) =>
    blocked ? [`${where(at)}: ${subject}`, `  ${where(blocked.at)}: ${blocked.message}`] : [],
  );
  const copies = new Set(files.filter(({ before }) => before === undefined).map(({ file }) => dirname(file)));
  const count = `${files.length} ${files.length === 1 ? 'file' : 'files'}`;
  const lines = [
    ...files.filter(({ before }) => before !== undefined).flatMap(diffOf),
    ...section(
      'These Secrets must be replaced, which alone clears their old data from state. Each is absent for a moment:',
      [...new Set(commands.flatMap(({ replaced }) => replaced))],
    ),
    ...section('Before you apply:', warnings),
    ...section(isWritten ? 'Fixed:' : 'To be fixed:', fixed.map(describeFixed)),
    ...section('Left as it is:', left),
    ...section("Copies of this package's modules, to commit with the rest:", [...copies]),
    ...section('Notes:', notes),
    files.length === 0
      ? `Nothing to change${left.length > 0 ? ' until that is done' : ''}.`
      : isWritten
        ? `Wrote ${count}.`
        : `Nothing was changed. Add --write to write ${count}. The diff shows *** for text that may be a secret.`,
    ...commands.flatMap(({ folder, line }) => ['', `Then run \`terraform init\` in ${folder}, and:`, '', line]),
    ...(fixed.some(({ flow }) => flow) ? ['', ...AFTERWARDS] : []),
  ];
  return `${lines.map(printable).join('\n')}\n`;
}
