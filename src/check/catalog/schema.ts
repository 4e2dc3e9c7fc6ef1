import { endsSecret, namesCredential, namesSecretMaker } from '../model/names';
import { dig, isRecord } from '../readers/document';

/** The write-only twin of an argument. Paths have a dot after each nested block, and no indexes. */
export interface WriteOnly {
  readonly argument: string;
  /** The argument whose change makes the provider send the value. A few twins have none. */
  readonly version?: string;
  /** The oldest version of the provider in which it was seen. */
  readonly since: string;
}

/** What the checker needs of one type of resource, data source or ephemeral resource. */
export interface BlockSchema {
  /** Sensitive arguments. */
  readonly sensitive?: readonly string[];
  /** Attributes that only the provider sets, and that are sensitive or named as a credential. */
  readonly computed?: readonly string[];
  /** By the argument that each replaces. A twin without a plain form stands under its own name. */
  readonly writeOnly?: Readonly<Record<string, WriteOnly>>;
  /** Ephemeral resources only: the oldest version of the provider in which it was seen. */
  readonly since?: string;
}

export interface ProviderSchema {
  /** The newest version that was read. Empty when that is not known. */
  readonly version: string;
  /** By type, after `data.` or `ephemeral.` where that applies. A type with nothing to tell is left out, unless it sounds secret. */
  readonly blocks: Readonly<Record<string, BlockSchema>>;
}

/** By the provider's name, which starts the name of each of its types. */
export type Schemas = Readonly<Record<string, ProviderSchema>>;

function membersOf(data: unknown, ...path: string[]): [string, unknown][] {
  const found = dig(data, ...path);
  return isRecord(found) ? Object.entries(found) : [];
}

function attributesOf(block: unknown, prefix = ''): [string, unknown][] {
  return [
    ...membersOf(block, 'attributes').flatMap(([name, attribute]): [string, unknown][] => [
      [prefix + name, attribute],
      // All that lies in a write-only attribute is write-only.
      ...(dig(attribute, 'write_only') ? [] : attributesOf(dig(attribute, 'nested_type'), `${prefix}${name}.`)),
    ]),
    ...membersOf(block, 'block_types').flatMap(([name, type]) => attributesOf(dig(type, 'block'), `${prefix}${name}.`)),
  ];
}

/** A list of objects that only the provider fills is described by its type alone, which marks nothing sensitive. */
function isCredentialType(name: string, type: unknown): boolean {
  if (type === 'string') return namesCredential(name);
  return endsSecret(name) && membersOf(type, '1', '1').some(([member, inner]) => isCredentialType(member, inner));
}

/** `trustsNames` is false for a data source that may list its resource's arguments, which the API never returns. */
function blockSchema(block: unknown, since: string, trustsNames: boolean): BlockSchema {
  const attributes = new Map(attributesOf(block));
  const paths = [...attributes.keys()].sort();
  const is = (path: string, flag: string): boolean => dig(attributes.get(path), flag) === true;
  const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('.') + 1);
  const versions = paths.filter((path) => /_wo_(version|revision)$/.test(path));
  const ownerOf = (version: string): string => version.slice(0, version.lastIndexOf('_'));
  const twins = paths
    .filter((path) => is(path, 'write_only'))
    .map((argument): [string, WriteOnly] => {
      const version =
        versions.find((path) => ownerOf(path) === argument) ??
        // Several arguments of one block may share a version that is named after none of them.
        versions.find((path) => parentOf(path) === parentOf(argument) && !attributes.has(ownerOf(path)));
      const plain = argument.replace(/_wo$/, '');
      return [attributes.has(plain) ? plain : argument, { argument, ...(version && { version }), since }];
    });
  const hidden = paths.filter((path) => is(path, 'sensitive') && !is(path, 'write_only') && !versions.includes(path));
  const sensitive = hidden.filter((path) => is(path, 'optional') || is(path, 'required'));
  const isUnmarked = (path: string): boolean =>
    trustsNames &&
    !is(path, 'optional') &&
    !is(path, 'required') &&
    isCredentialType(path, dig(attributes.get(path), 'type'));
  const computed = paths.filter((path) => (hidden.includes(path) ? !sensitive.includes(path) : isUnmarked(path)));
  return {
    ...(sensitive.length > 0 && { sensitive }),
    ...(computed.length > 0 && { computed }),
    ...(twins.length > 0 && { writeOnly: Object.fromEntries(twins) }),
  };
}

const SECTIONS = { resource_schemas: '', data_source_schemas: 'data.', ephemeral_resource_schemas: 'ephemeral.' };

/** `aws` for `data.aws_ssm_parameter`. */
export function providerOf(type: string): string {
  return /^(?:data\.|ephemeral\.)?([^_]*)/.exec(type)?.[1] ?? '';
}

/** Reads the output of `terraform providers schema -json`, which does not say the providers' versions. */
export function readSchemas(data: unknown, versionOf: (provider: string) => string = () => ''): Schemas {
  const schemas = new Map<string, { version: string; blocks: Record<string, BlockSchema> }>();
  for (const [, provider] of membersOf(data, 'provider_schemas')) {
    for (const [section, prefix] of Object.entries(SECTIONS)) {
      for (const [type, schema] of membersOf(provider, section)) {
        const name = providerOf(type);
        const own = schemas.get(name) ?? { version: versionOf(name), blocks: {} };
        schemas.set(name, own);
        const block = blockSchema(dig(schema, 'block'), own.version, prefix !== 'data.' || namesSecretMaker(type));
        if (prefix === 'ephemeral.') own.blocks[prefix + type] = { ...block, since: own.version };
        else if (Object.keys(block).length > 0 || namesSecretMaker(type)) own.blocks[prefix + type] = block;
      }
    }
  }
  return Object.fromEntries(schemas);
}
