import { describeWayOut } from '../catalog/way-out';
import { traceFlows } from '../flows/trace';
import type { Unit } from '../model/resource';
import { describeSource } from '../model/secrecy';
import { SourceUnit } from '../readers/source';
import type { Report } from './report';

export function checkState(unit: Unit, report: Report): void {
  if (unit instanceof SourceUnit && report.strict) {
    for (const sink of new Set(traceFlows(unit).flatMap(({ stored }) => stored))) {
      if (sink.sources.every((source) => unit.isOptionalInput(source))) {
        report
          .on(sink.resource)
          .unchecked(
            sink.field,
            `${sink.path[0]} keeps a secret in state only if a caller sets ${sink.sources[0]?.address}.`,
          );
        continue;
      }
      const what =
        sink.role === 'computed'
          ? 'this block keeps a secret'
          : `${sink.path[0]} holds ${sink.sources.map(describeSource).join(', ')}, and keeps it`;
      report
        .on(sink.resource)
        .flag('value-kept-in-state', sink.field, `${what} in state. ${describeWayOut(sink.wayOut)}`);
    }
  }
  for (const { attribute, at, resource } of unit.stored ?? []) {
    const message = `${attribute} holds a secret value in this ${unit.origin}. Use an ephemeral value and a write-only argument, or a reference; then replace the resource and rotate the secret.`;
    report.on(resource).flag('secret-in-state', at, message);
  }
}
