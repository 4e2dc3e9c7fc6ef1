import { createProgram, RULE_IDS } from '../../src/cli/program';
import { MODULES_AND_SUBMODULES } from '../../src/modules';
import { expr, knownText, type Expr } from '../../src/terraform/expression';
import { print } from '../../src/terraform/print';
import type { Export } from './public-api';

/** Ends a line for what callers must give. Such a line cannot be added under a subject that is locked already. */
export const REQUIRED = ' (required)';

function apiLines(api: Export[]): string[] {
  const demands = (name: string): boolean =>
    api.some(
      (item) =>
        item.name === name && (item.members.some((member) => member.isRequiredProp) || item.bases.some(demands)),
    );
  return api.flatMap(({ entry, name, kind, bases, members }) => {
    const subject = `${entry} ${name}:`;
    return [
      `${subject} ${kind}`,
      ...bases.map((base) => `${subject} based on ${base}${kind === 'interface' && demands(base) ? REQUIRED : ''}`),
      ...members.map(({ signature, isRequiredProp }) => `${subject} ${signature}${isRequiredProp ? REQUIRED : ''}`),
      // A default that starts with a dash is prose.
      ...members
        .filter(({ fallback }) => fallback !== undefined && !fallback.startsWith('- '))
        .map((member) => `${subject} ${member.name} defaults to ${member.fallback}`),
    ];
  });
}

function commandLines(): string[] {
  return createProgram().commands.flatMap((command) => {
    const subject = `command ${command.name()}:`;
    return [
      ...command.registeredArguments.map(
        (item) => `${subject} argument ${item.name()}${item.required ? REQUIRED : ''}`,
      ),
      ...command.options.flatMap((option) => [
        `${subject} ${option.flags}${option.mandatory ? REQUIRED : ''}`,
        ...(option.argChoices ?? []).map((choice) => `${subject} ${option.long} ${choice}`),
      ]),
    ];
  });
}

/** One line for each field of an object type, so that an optional field can be added. */
function typeLines(path: string, type: Expr, required: boolean): string[] {
  const suffix = required ? REQUIRED : '';
  const [inner, fallback] = type.kind === 'call' ? type.args : [];
  if (type.kind !== 'call' || !inner || !print(type).includes('object(')) return [`${path} ${print(type)}${suffix}`];
  if (inner.kind !== 'object') {
    const own = `${path} ${type.name}${fallback ? ` = ${print(fallback)}` : ''}${suffix}`;
    return [own, ...typeLines(`${path}[]`, inner, false)];
  }
  const isOptional = (field: Expr): boolean => field.kind === 'call' && field.name === 'optional';
  const fields = inner.entries.flatMap(([key, field]) =>
    typeLines(`${path}.${knownText(key)}`, field, !isOptional(field)),
  );
  return [`${path} object${suffix}`, ...fields];
}

function moduleLines(): string[] {
  return MODULES_AND_SUBMODULES.flatMap(({ name, variables, outputs }) => {
    // A variable is a subject of its own for its fields, and a part of the module's for being required.
    const inputs = Object.entries(variables).flatMap(([key, variable]) => [
      `module ${name}: variable ${key}${variable.secret ? ', ephemeral' : ''}` +
        (variable.default === undefined ? REQUIRED : ` = ${print(expr(variable.default))}`),
      ...typeLines(`module ${name} variable ${key}: type`, variable.type, false),
    ]);
    return [...inputs, ...Object.keys(outputs).map((key) => `module ${name}: output ${key}`)];
  });
}

/** What programs, command lines and module calls may rely on. A line reads "<subject>: <fact>". */
export function interfaceReport(api: Export[]): string[] {
  return [...apiLines(api), ...commandLines(), ...RULE_IDS.map((id) => `rules: ${id}`), ...moduleLines()];
}
