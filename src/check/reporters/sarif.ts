import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CheckResult, Unchecked } from '../results';
import { RULES, RULE_IDS } from '../rules/catalog';
import { printableJson } from './printable';

/** Code scanning services match files by their path from the working folder. */
function uriOf(file: string): string {
  const path = isAbsolute(file) ? relative('.', file) : file;
  if (isAbsolute(file) && (isAbsolute(path) || path.startsWith('..'))) return pathToFileURL(file).href;
  return path.split(sep).map(encodeURIComponent).join('/');
}

function described({ file, line, message }: Unchecked): object {
  return {
    // In SARIF, square brackets make a link and braces a placeholder.
    message: { text: message.replace(/\](?=\()/g, '\\]').replace(/\{(\d+)\}/g, '{{$1}}') },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } } }],
  };
}

export function formatSarif({ findings, unchecked }: CheckResult, version: string): string {
  const rules = RULE_IDS.map((id) => ({
    id,
    shortDescription: { text: RULES[id].summary },
    help: { text: `${RULES[id].summary} See docs/rules.md#${id} in the cdktf-secrets package.` },
    defaultConfiguration: { level: RULES[id].severity },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: RULE_IDS.indexOf(finding.rule),
    level: finding.severity,
    ...described(finding),
  }));
  const toolExecutionNotifications = unchecked.map((entry) => ({ level: 'note', ...described(entry) }));
  return printableJson({
    $schema: 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'cdktf-secrets', version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results,
      },
    ],
  });
}
