import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Token } from 'cdktf';
import type { Checks } from '../core/checks';
import { fieldsOf } from '../core/source';
import { isMap, isObjectToken, membersOf, placeOf, type Path } from '../core/tree';
import { fileWithSecrets, propWithSecrets } from '../references';
import { decodeText } from '../text-file';
import type { HelmReleaseProps } from './helm-release-props';
import { parseValues } from './values-yaml';

/** `valuesFiles` and then `values`, merged as Helm merges files. */
export function mergedValues(checks: Checks, props: HelmReleaseProps): unknown {
  const { values = {}, valuesFiles = [] } = props;
  if (!isMap(values) && (Array.isArray(values) || !isObjectToken(values))) {
    checks.fail('values', 'must be an object, such as { replicas: 2 }. For YAML, use valuesFiles.');
  }
  if (!Array.isArray(valuesFiles) || Token.isUnresolved(valuesFiles)) {
    checks.fail('valuesFiles', 'must be a list of paths that are known at synth.');
  }
  checks.flag('resolveReferences', props.resolveReferences);
  const files = valuesFiles.map((path, position) => {
    const isPath = typeof path === 'string' && !Token.isUnresolved(path) && !/[\r\n]/.test(path);
    checks.require(`valuesFiles[${position}]`, isPath, 'must be the path of a file, and known at synth.');
    const prop = `valuesFiles[${position}] (${path})`;
    return fileWithSecrets(checks, `${prop} at values`, readValues(checks, prop, path), props);
  });
  return [...files, propWithSecrets(checks, 'values', values, props)].reduce((lower, upper) =>
    merged(checks, lower, upper, []),
  );
}

function readValues(checks: Checks, prop: string, path: string): unknown {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    checks.fail(prop, `cannot be read (${(error as NodeJS.ErrnoException).code}) at ${resolve(path)}.`);
  }
  const parsed = parseValues(decodeText(bytes) ?? checks.fail(prop, 'is neither UTF-8 nor UTF-16. Save it as UTF-8.'));
  if ('problem' in parsed) checks.fail(prop, parsed.problem);
  checks.require(prop, isMap(parsed.values), 'must hold a map of values at its top.');
  return parsed.values;
}

function merged(checks: Checks, lower: unknown, upper: unknown, path: Path): unknown {
  if (upper === undefined) return lower;
  if (isMap(lower) && isObjectToken(upper)) {
    checks.fail(placeOf('values', path), 'is a token, which cannot be merged with the map in valuesFiles. Keep one.');
  }
  if (isMap(lower) && Object.keys(lower).length > 0 && fieldsOf(upper)) {
    checks.fail(placeOf('values', path), 'is SecretFields, which would replace the map in valuesFiles. Keep one.');
  }
  if (!isMap(lower) || !isMap(upper)) return upper;
  const members = new Map<string | number, unknown>(Object.entries(lower));
  for (const [key, member] of membersOf(upper) ?? []) {
    members.set(key, merged(checks, members.get(key), member, [...path, key]));
  }
  return Object.fromEntries(members);
}
