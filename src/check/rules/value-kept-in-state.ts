import { describeWayOut } from '../catalog/way-out';
import { traceFlows } from '../flows/trace';
import type { Resource } from '../model/resource';
import { describeSources } from '../model/secrecy';
import { textOf } from '../model/text';
import { SourceUnit } from '../readers/source';
import type { Rule } from './report';

const SUSPECT = 'its type may make a secret, and the catalog lacks its provider. Give the schema with --schema.';

/** A module that passes on both forms of an argument leaves the choice to its caller. */
const offersWriteOnly = ({ body }: Resource): boolean => body.entries().some(({ key }) => textOf(key)?.endsWith('_wo'));

export const valueKeptInState: Rule = {
  severity: 'error',
  summary: 'This keeps a secret value in state. Reported only with --strict.',
  isStrict: true,
  dependsOnCaller: true,
  check(unit, all) {
    if (!(unit instanceof SourceUnit)) return;
    const flows = traceFlows(unit);
    const sinks = new Set(flows.flatMap(({ stored }) => stored));
    const storing = new Set([...sinks].map(({ resource }) => resource));
    for (const resource of unit.resources(...unit.types)) {
      const report = all.on(resource);
      if (!storing.has(resource) && unit.catalog.isSuspect(resource.type)) report.unchecked(resource.body, SUSPECT);
    }
    for (const { resource, role, path, field, sources, wayOut } of sinks) {
      const [report, attribute = '', origin] = [all.on(resource), path[0], describeSources(sources)];
      if (offersWriteOnly(resource) && sources.every((source) => unit.isOptionalInput(source))) {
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
