import { decodeJson, decodeYaml } from '../model/decode';
import { type Field, type Resource, SECRET_MANIFEST, type Unit } from '../model/resource';
import { base64Content, isPlaceholder, piecesOf, textOf, textWith, unwrapped } from '../model/text';
import { type Value, isEmpty, referenceOf } from '../model/value';

export const CONFIG_KEY = '.dockerconfigjson';
export const LEGACY_KEY = '.dockercfg';

/** The Secret type under which the kubelet reads a key. */
export const typeFor = (key: string): string => `kubernetes.io/${key.slice(1)}`;

/** An argument that holds a Secret's keys. */
export interface Section {
  readonly name: string;
  readonly field: Field;
  readonly takesBase64: boolean;
  /** The argument beside it that takes the other encoding. */
  readonly counterpart: string;
}

/** A Kubernetes Secret, however it is written. */
export interface KubernetesSecret {
  readonly resource: Resource;
  readonly body: Field;
  /** The first that has a key wins. */
  readonly sections: readonly Section[];
  /** Why the keys are not all here to see. */
  readonly hidden?: string;
}

function sectionsOf(body: Field, ...pairs: (readonly [string, string])[]): Section[] {
  return pairs.flatMap(([plain, base64]) => [
    { name: plain, field: body.get(plain), takesBase64: false, counterpart: base64 },
    { name: base64, field: body.get(base64), takesBase64: true, counterpart: plain },
  ]);
}

function fromManifest(resource: Resource, body: Field): KubernetesSecret {
  const sections = sectionsOf(body, ['stringData', 'data']);
  const isPatch = sections.every((section) => isEmpty(section.field.value));
  const hidden = !body.get('sops').absent ? 'it is encrypted' : isPatch ? 'it has no data of its own' : undefined;
  return { resource, body, sections, hidden };
}

function fromProvider(resource: Resource, unit: Unit): KubernetesSecret {
  const { body } = resource;
  const hasRevision = ['data_wo_revision', 'binary_data_wo_revision'].some(
    (name) => Number(body.get(name).text ?? 0) > 0 || body.get(name).value.kind === 'unknown',
  );
  const hidden = unit.origin !== 'source' && hasRevision ? `write-only data is not in a ${unit.origin}` : undefined;
  return { resource, body, hidden, sections: sectionsOf(body, ['data_wo', 'binary_data_wo'], ['data', 'binary_data']) };
}

/** The manifest of a `kubernetes_manifest`. State wraps it together with its type. */
export function manifestOf(resource: Resource): Field {
  const manifest = resource.body.get('manifest');
  return manifest.get('kind').absent && !manifest.get('value').absent ? manifest.get('value') : manifest;
}

export const PROVIDER_SECRETS = ['kubernetes_secret', 'kubernetes_secret_v1'];

export function* secretsOf(unit: Unit): Generator<KubernetesSecret> {
  for (const resource of unit.resources(...PROVIDER_SECRETS)) yield fromProvider(resource, unit);
  for (const resource of unit.resources(SECRET_MANIFEST)) yield fromManifest(resource, resource.body);
  for (const resource of unit.resources('kubernetes_manifest', 'kubectl_manifest')) {
    const text = resource.body.get('yaml_body');
    const mayPull =
      text.value.kind === 'encoded' ||
      piecesOf(text.value).some((piece) => typeof piece === 'string' && piece.includes('dockerc'));
    const decoded = mayPull ? decodeYaml(text.value) : undefined;
    const body = decoded ? text.with(decoded) : manifestOf(resource);
    if (body.get('kind').text === 'Secret') yield fromManifest(resource, body);
  }
}

export type Content =
  | { readonly kind: 'document'; readonly document: Field; readonly pasted: ReadonlySet<Value> }
  | { readonly kind: 'unknown' | 'not-json' | 'not-base64' | 'encoded-twice' | 'byte-order-mark' };

/** A password or token that a provider gives, which is never a document. */
function isBareToken(value: Value): boolean {
  const ref = referenceOf(unwrapped(value));
  if (
    !ref?.type ||
    !value.marks.secrets ||
    ref.path.some((step) => /^(data|outputs|result|map)$/.test(step) && step !== ref.path.at(-1))
  )
    return false;
  return /(password|token)$/.test(ref.type.includes('random_') ? ref.type : (ref.path.at(-1) ?? ''));
}

function startsAsJson(value: Value): boolean {
  const inner = unwrapped(value);
  const [first] = piecesOf(inner);
  return (
    (inner.kind === 'encoded' && inner.codec === 'json') ||
    (typeof first === 'string' && /^\s*(\{\s*["}/#]|\/[/*][^]*"auths")/.test(first))
  );
}

/** Text that is there to be replaced, so that nothing can be said about what the Secret will hold. */
export function isUnfilled(value: Value): boolean {
  const text = textOf(value);
  const isName = /^([A-Z0-9]+([_-][A-Z0-9]+)+|CHANGEME|REDACTED)$/.test(text?.slice(0, 200) ?? '');
  return (
    text !== undefined && (isName || isPlaceholder(text) || (value.marks.assumed === true && !startsAsJson(value)))
  );
}

/** What the kubelet finds under a key. */
export function contentOf(field: Field, takesBase64: boolean): Content {
  let { value } = field;
  if (value.kind === 'object' || value.kind === 'list') {
    // YAML reads an unquoted `{{ x }}` as a mapping whose key is a mapping.
    const isTemplate = value.kind === 'object' && [...value.fields.keys()].some((key) => key.startsWith('{'));
    return { kind: isTemplate ? 'unknown' : 'not-json' };
  }
  if (isBareToken(value)) return { kind: 'not-json' };
  if (takesBase64) {
    const decoded = base64Content(value);
    const isText = textOf(value) !== undefined && !isUnfilled(value);
    if (!decoded) return { kind: startsAsJson(value) || isText ? 'not-base64' : 'unknown' };
    value = decoded;
  }
  if (textWith(value, () => 'x').startsWith('\ufeff')) return { kind: 'byte-order-mark' };
  const [inner, again] = [unwrapped(value), base64Content(value)];
  if (again && (inner.kind === 'encoded' || startsAsJson(again))) return { kind: 'encoded-twice' };
  if (inner.kind === 'encoded' && inner.codec === 'yaml') return { kind: 'not-json' };

  const { result, pasted } = decodeJson(value);
  if (result === 'unknown' || (result !== 'invalid' && result.kind === 'unknown')) return { kind: 'unknown' };
  if (result !== 'invalid' && result.kind === 'object')
    return { kind: 'document', document: field.with(result), pasted };
  const isTemplated = piecesOf(value).some((piece) => typeof piece === 'string' && isPlaceholder(piece));
  return { kind: isTemplated || isUnfilled(value) || isUnfilled(field.value) ? 'unknown' : 'not-json' };
}
