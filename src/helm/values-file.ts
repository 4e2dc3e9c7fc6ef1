import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Token } from 'cdktf';
import { SecretValue } from '../secret-value';
import { holdsReference, parsedSource } from '../stores/references/parse';
import type { Checks } from '../terraform/checks';
import { decodeText } from '../text-file';
import type { HelmReleaseProps } from './helm-release-props';
import type { Path } from './set-syntax';
import { isMap, isObjectToken, placeOf } from './tree';
import { parseValues } from './values-yaml';

/** `valuesFiles` and then `values`, merged as Helm merges files. */
export function mergedValues(checks: Checks, props: HelmReleaseProps): unknown {
  const { values = {}, valuesFiles = [], resolveReferences } = props;
  if (!isMap(values) && (Array.isArray(values) || !isObjectToken(values))) {
    checks.fail('values', 'must be an object, such as { replicas: 2 }. For YAML, use valuesFiles.');
  }
  if (!Array.isArray(valuesFiles) || Token.isUnresolved(valuesFiles)) {
    checks.fail('valuesFiles', 'must be a list of paths that are known at synth.');
  }
  const files = valuesFiles.map((path, position) => {
    const isPath = typeof path === 'string' && !Token.isUnresolved(path) && !/[\r\n]/.test(path);
    checks.require(`valuesFiles[${position}]`, isPath, 'must be the path of a file, and known at synth.');
    const prop = `valuesFiles[${position}] (${path})`;
    const content = readValues(checks, prop, path);
    return resolveReferences === false ? content : withSecrets(checks, prop, content, props);
  });
  return [...files, values].reduce((lower, upper) => merged(checks, lower, upper, []));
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

function withSecrets(checks: Checks, prop: string, content: unknown, props: HelmReleaseProps): unknown {
  const visit = (value: unknown, path: Path): unknown => {
    const place = `${prop} at ${placeOf('values', path)}`;
    const fail = (problem: string): never => checks.fail(place, problem);
    const inner = (step: string | number, member: unknown): unknown => {
      if (typeof step === 'string' && holdsReference(step)) fail('has a reference in a key. Move it to a value.');
      return visit(member, [...path, step]);
    };
    if (Array.isArray(value)) return value.map((member, position) => inner(position, member));
    if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(key, item)]));
    if (typeof value !== 'string' || !holdsReference(value)) return value;
    if (!props.resolveReferences) {
      fail('refers to a secret. Set resolveReferences to true to read it, or to false to pass the text on.');
    }
    return SecretValue._of(parsedSource(value, props.referenceOptions, `${checks.scope.node.path}: ${place}`));
  };
  return visit(content, []);
}

function merged(checks: Checks, lower: unknown, upper: unknown, path: Path): unknown {
  if (upper === undefined) return lower;
  if (isMap(lower) && isObjectToken(upper)) {
    checks.fail(placeOf('values', path), 'is a token, which cannot be merged with the map in valuesFiles. Keep one.');
  }
  if (!isMap(lower) || !isMap(upper)) return upper;
  const members = new Map(Object.entries(lower));
  for (const [key, member] of Object.entries(upper)) {
    members.set(key, merged(checks, members.get(key), member, [...path, key]));
  }
  return Object.fromEntries(members);
}
