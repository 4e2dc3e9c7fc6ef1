import type { Catalog } from '../catalog/catalog';
import { storedSecrets } from '../flows/stored';
import { type Snapshot, UNKNOWN_VALUE } from '../flows/stored-paths';
import { InputError, budget } from '../limits';
import { Field, type Resource, type StoredSecret, type Unit } from '../model/resource';
import { fromData } from '../model/text';
import { type DataDocument, type Path, arrayAt, dig, isRecord, placeIn, textAt } from './document';

/** `{ a: [true] }`, as `terraform show -json` marks what is sensitive, becomes `[['a', 0]]`. */
function markedPaths(marks: unknown, path: Path = []): Path[] {
  if (marks === true) return [path];
  if (typeof marks !== 'object' || marks === null) return [];
  return Object.entries(marks).flatMap(([key, inner]) =>
    markedPaths(inner, [...path, Array.isArray(marks) ? Number(key) : key]),
  );
}

const WORK_PER_RESOURCE = 2;

/** The elements of an array of resources, whose work is counted before it is done. */
function resourcesAt(data: unknown, ...path: Path): readonly unknown[] {
  const resources = arrayAt(data, ...path);
  budget.spend(WORK_PER_RESOURCE * resources.length);
  return resources;
}

function typeOf(resource: unknown): string {
  return `${dig(resource, 'mode') === 'data' ? 'data.' : ''}${textAt(resource, 'type')}`;
}

/** `missing` stands for a value that is left out. */
function outputsAt(document: DataDocument, path: Path, missing?: unknown): Snapshot[] {
  const outputs = dig(document.data, ...path);
  return Object.entries(isRecord(outputs) ? outputs : {}).map(([name, output]) => ({
    address: `output.${name}`,
    type: 'output',
    values: { value: dig(output, 'value') === undefined ? missing : dig(output, 'value') },
    sensitive: dig(output, 'sensitive') === true ? [['value']] : [],
    path: [...path, name],
  }));
}

/** The format of a state file, which `terraform state pull` prints too. */
function rawState(document: DataDocument): Snapshot[] {
  const instances = arrayAt(document.data, 'resources').flatMap((resource, index) => {
    const [module, type] = [dig(resource, 'module'), typeOf(resource)];
    const base = `${typeof module === 'string' ? `${module}.` : ''}${type}.${textAt(resource, 'name')}`;
    return resourcesAt(resource, 'instances').map((instance, position): Snapshot => {
      const key = dig(instance, 'index_key');
      const stepOf = (step: unknown): string | number => {
        const value = dig(step, 'value', 'value') ?? dig(step, 'value');
        return typeof value === 'number' ? value : textAt(value);
      };
      return {
        address: key === undefined ? base : `${base}[${JSON.stringify(key)}]`,
        type,
        values: dig(instance, 'attributes'),
        sensitive: arrayAt(instance, 'sensitive_attributes').map((steps) => arrayAt(steps).map(stepOf)),
        path: ['resources', index, 'instances', position, 'attributes'],
      };
    });
  });
  return [...instances, ...outputsAt(document, ['outputs'])];
}

/** The `values` of `terraform show -json`. */
function shownValues(document: DataDocument, at: Path): Snapshot[] {
  const inModule = (path: Path): Snapshot[] => [
    ...resourcesAt(document.data, ...path, 'resources').map((resource, index) => ({
      address: textAt(resource, 'address'),
      type: typeOf(resource),
      values: dig(resource, 'values'),
      sensitive: markedPaths(dig(resource, 'sensitive_values')),
      path: [...path, 'resources', index, 'values'],
    })),
    ...arrayAt(document.data, ...path, 'child_modules').flatMap((_, index) =>
      inModule([...path, 'child_modules', index]),
    ),
  ];
  return [...inModule([...at, 'root_module']), ...outputsAt(document, [...at, 'outputs'])];
}

/** Puts a sign wherever the plan says "known after apply". */
function withUnknowns(values: unknown, unknowns: unknown): unknown {
  if (unknowns === true) return UNKNOWN_VALUE;
  if (Array.isArray(values)) return values.map((item, index) => withUnknowns(item, dig(unknowns, index)));
  if (!isRecord(values) || !isRecord(unknowns)) return values;
  const names = new Set([...Object.keys(values), ...Object.keys(unknowns)]);
  return Object.fromEntries(
    [...names].map((name) => [name, withUnknowns(dig(values, name) ?? null, dig(unknowns, name))]),
  );
}

/** The arguments of each block in a plan's configuration, by its address. */
function configured(module: unknown, prefix = ''): [string, unknown][] {
  const calls = dig(module, 'module_calls');
  return [
    ...arrayAt(module, 'resources').map((one): [string, unknown] => [
      prefix + textAt(one, 'address'),
      dig(one, 'expressions') ?? {},
    ]),
    ...Object.entries(isRecord(calls) ? calls : {}).flatMap(([name, call]) =>
      configured(dig(call, 'module'), `${prefix}module.${name}.`),
    ),
  ];
}

function changes(document: DataDocument): Snapshot[] {
  const blocks = new Map(configured(dig(document.data, 'configuration', 'root_module')));
  return resourcesAt(document.data, 'resource_changes').flatMap((resource, index) => {
    const after = dig(resource, 'change', 'after');
    if (!isRecord(after)) return [];
    return {
      address: textAt(resource, 'address'),
      type: typeOf(resource),
      values: withUnknowns(after, dig(resource, 'change', 'after_unknown')),
      sensitive: markedPaths(dig(resource, 'change', 'after_sensitive')),
      path: ['resource_changes', index, 'change', 'after'],
      expressions: blocks.get(textAt(resource, 'address').replace(/\[(\d+|"(\\.|[^"\\])*")\]/g, '')),
      before: dig(resource, 'change', 'actions', 0) === 'update' ? dig(resource, 'change', 'before') : undefined,
    };
  });
}

/** A plan holds the value of each variable that is not ephemeral, sensitive or not. */
function variables(document: DataDocument): Snapshot[] {
  const given = dig(document.data, 'variables');
  return Object.entries(isRecord(given) ? given : {}).map(([name, variable]) => ({
    address: `var.${name}`,
    type: 'variable',
    values: variable,
    sensitive: dig(document.data, 'configuration', 'root_module', 'variables', name, 'sensitive') ? [['value']] : [],
    path: ['variables', name],
  }));
}

function unitOf(
  document: DataDocument,
  catalog: Catalog,
  origin: 'plan' | 'state',
  current: Snapshot[],
  others: Snapshot[] = [],
): Unit {
  const resourceOf = ({ type, address, values, path, before }: Snapshot): Resource => {
    const at = placeIn(document, path);
    let body: Field | undefined;
    return {
      type,
      address,
      at,
      get before(): Field | undefined {
        return before === undefined ? undefined : new Field(fromData(before));
      },
      get body(): Field {
        return (body ??= new Field(fromData(values, { place: (here) => placeIn(document, here) }, path), at));
      },
    };
  };
  const stored = storedSecrets(catalog, [...current, ...others]).map(
    ({ snapshot, path, origin: address, ...rest }): StoredSecret => ({
      ...rest,
      resource: { type: snapshot.type, address: snapshot.address, at: placeIn(document, snapshot.path) },
      at: placeIn(document, [...snapshot.path, ...path]),
      source: { kind: 'attribute', address },
    }),
  );
  return {
    origin,
    stored,
    resources: (...types) => current.filter(({ type }) => types.includes(type)).map(resourceOf),
  };
}

/** `undefined` when the document is neither a plan nor a state. */
export function readState(document: DataDocument, catalog: Catalog): Unit | undefined {
  const has = (key: string): boolean => dig(document.data, key) !== undefined;
  if (has('encrypted_data') && has('encryption_version')) {
    throw new InputError('is an encrypted state. Check the output of `tofu show -json` instead.');
  }
  if (has('resource_changes') || has('planned_values')) {
    const planned = has('resource_changes') ? changes(document) : shownValues(document, ['planned_values']);
    const outputs = outputsAt(document, ['planned_values', 'outputs'], UNKNOWN_VALUE);
    return unitOf(document, catalog, 'plan', planned, [
      ...outputs,
      ...variables(document),
      ...shownValues(document, ['prior_state', 'values']),
    ]);
  }
  if (has('format_version') && (has('values') || Object.keys(document.data as object).length === 1)) {
    return unitOf(document, catalog, 'state', shownValues(document, ['values']));
  }
  if (!has('version') || !(has('terraform_version') || has('lineage'))) return undefined;
  if (has('modules')) throw new InputError('is a state from before Terraform 0.12. Upgrade it with `terraform init`.');
  return has('resources') || has('outputs') ? unitOf(document, catalog, 'state', rawState(document)) : undefined;
}
