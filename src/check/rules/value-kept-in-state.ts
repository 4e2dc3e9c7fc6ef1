import { describeWayOut } from '../catalog/way-out';
import { traceFlows } from '../flows/trace';
import { describeSources } from '../model/secrecy';
import { SourceUnit } from '../readers/source';
import type { Rule } from './report';

export const valueKeptInState: Rule = {
  severity: 'error',
  summary: 'This keeps a secret value in state. Reported only with --strict.',
  isStrict: true,
  check(unit, all) {
    if (!(unit instanceof SourceUnit)) return;
    const flows = traceFlows(unit);
    for (const resource of unit.resources(...unit.types)) all.on(resource);
    for (const { resource, role, path, field, sources, wayOut } of new Set(flows.flatMap(({ stored }) => stored))) {
      const [report, attribute = '', origin] = [all.on(resource), path[0], describeSources(sources)];
      if (sources.every((source) => unit.isOptionalInput(source))) {
        report.unchecked(field, `${attribute} keeps a secret in state only if a caller sets ${origin}.`);
        continue;
      }
      const what =
        role === 'computed'
          ? `${attribute || 'this block'} is a secret that stays`
          : `${attribute} holds ${origin}, and keeps it`;
      report.flag(field, `${what} in state. ${describeWayOut(wayOut)}`, { attribute, sources, wayOut: wayOut.kind });
    }
    for (const { resource, path, field, sources } of new Set(flows.flatMap(({ unread }) => unread))) {
      const attribute = path[0] ?? '';
      const message = `${attribute} gives ${describeSources(sources)} to a module that was not read, which may keep it in state.`;
      all.on(resource).unchecked(field, message, { attribute, sources, wayOut: 'none' });
    }
  },
};
