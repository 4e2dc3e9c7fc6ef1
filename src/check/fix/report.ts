import { dirname } from 'node:path';
import { structuredPatch } from 'diff';
import { budget } from '../limits';
import type { Place } from '../model/value';
import { printable } from '../reporters/printable';
import type { FixResult, Outcome } from './fix';
import type { FileChange } from './text/files';
import { maskedLines } from './text/mask';

/** The lines are compared as they are, and shown without what may be a secret. */
function diffOf({ file, before = '', after }: FileChange): string[] {
  budget.left = Infinity;
  const [old, next] = [maskedLines(before, before), maskedLines(after, before)];
  const hunks = structuredPatch(file, file, before, after, '', '', { context: 3 }).hunks.flatMap((hunk) => {
    let [from, to] = [hunk.oldStart - 1, hunk.newStart - 1];
    const lines = hunk.lines.flatMap(([sign]) => {
      if (sign === '-') return `-${old[from++]}`;
      if (sign === ' ') from++;
      return sign === '\\' ? [] : `${sign}${next[to++]}`;
    });
    return [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...lines];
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
