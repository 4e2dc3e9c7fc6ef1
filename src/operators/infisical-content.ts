import { Token } from 'cdktf';
import { Construct } from 'constructs';
import type { Checks } from '../core/checks';
import { isMap } from '../core/tree';
import type { Names } from '../core/validator';
import { isOutside } from '../kubernetes/metadata';
import { DATA_KEY, NAMESPACE, NO_DATA, OBJECT_NAME } from '../kubernetes/rules';
import { INFISICAL_NAME } from '../stores/infisical/store';
import { manifestText } from './credentials';
import { GENERATOR_BRAND } from './infisical-generator';
import { InfisicalApi } from './infisical-api';
import { type InfisicalPushSecretProps, type InfisicalTemplate, type ISourceSecret } from './infisical-props';
import { guardedTemplate, passedOn } from './infisical-template';
import { INFISICAL_KEY } from './rules';

/** What a push sends to Infisical, checked. */
export interface PushContent {
  readonly source?: { readonly name: string; readonly namespace: string };
  readonly template?: { readonly data: Record<string, string>; readonly includeAllKeys: boolean };
  readonly generators: readonly { readonly key: string; readonly spec: { readonly kind: string } }[];
  /** The keys in Infisical that synth knows of. */
  readonly keys: readonly string[];
  /** Whether the source has further keys, which are pushed too. */
  readonly hasUnknownKeys: boolean;
}

const SOURCE: Names<ISourceSecret> = { name: true, namespace: true, namespaces: true, keys: true };
const TEMPLATE: Names<InfisicalTemplate> = { data: true, includeAllKeys: true };

const ROTATES =
  'make and push new values at every reconcile, a restart of the operator included. For a value that is made once, ' +
  'push a GeneratedSecret with SecretDestination.kubernetes. If rotation is meant, set rotateAtEveryReconcile: true.';

const DROPS_KEYS =
  "must be true or false. With false, the source's own keys are not pushed, and the operator deletes those that it pushed before.";

export function pushContent(
  checks: Checks,
  props: InfisicalPushSecretProps,
  api: InfisicalApi,
  namespace: string,
): PushContent {
  const source = props.source && checkedSource(checks, props.source, namespace);
  const sourceKeys = props.source?.keys;
  if (props.template && !source) checks.fail('template', 'needs a source to read from.');
  const template = props.template && checkedTemplate(checks, props.template, sourceKeys, api);
  const pushesSourceKeys = source !== undefined && (template?.includeAllKeys ?? true);
  const hasUnknownKeys = pushesSourceKeys && !sourceKeys;
  const keys = new Set([...((pushesSourceKeys && sourceKeys) || []), ...Object.keys(template?.data ?? {})]);

  const generators = keyed(checks, 'generators', props.generators ?? {}, api).map(([key, generator, prop]) => {
    if (!GENERATOR_BRAND.has(generator)) checks.fail(prop, 'must be InfisicalGenerator.password() or .uuid().');
    checks.require(
      'generators',
      api === InfisicalApi.V1ALPHA1,
      'exist only in InfisicalApi.V1ALPHA1. Push a GeneratedSecret instead.',
    );
    checks.require('generators', props.rotateAtEveryReconcile === true, ROTATES);
    checks.require(
      'source.keys',
      !hasUnknownKeys,
      "must list the Secret's keys: a generator would silently replace one of its name.",
    );
    checks.require(
      prop,
      !keys.has(key),
      'would replace the key of that name from the source or the template. Rename one.',
    );
    return { key, spec: generator._spec(checks, prop) };
  });
  checks.require('source', source !== undefined || generators.length > 0, 'is required, or nothing would be pushed.');
  return { source, template, generators, hasUnknownKeys, keys: [...keys, ...generators.map(({ key }) => key)] };
}

function checkedSource(checks: Checks, source: ISourceSecret, pushNamespace: string): PushContent['source'] {
  // What a construct hands out has further members.
  if (!Construct.isConstruct(source) && !Object.hasOwn(source, 'podAnnotations'))
    checks.props(source, SOURCE, 'source');
  const { name, namespace = pushNamespace, namespaces, keys } = source;
  checks.text('source.name', name, OBJECT_NAME);
  checks.text('source.namespace', namespace, NAMESPACE);
  if (namespaces && isOutside(namespace, namespaces)) {
    checks.fail('source', `is not in the namespace '${namespace}'. Set namespace to one of: ${namespaces.join(', ')}.`);
  }
  if (keys !== undefined) {
    const isKnown = Array.isArray(keys) && !Token.isUnresolved(keys) && !keys.some((key) => Token.isUnresolved(key));
    checks.require('source.keys', isKnown, 'must be a list of keys that are known at synth.');
    checks.require('source.keys', keys.length > 0, NO_DATA);
    for (const key of keys) checks.text('each of source.keys', key, DATA_KEY);
  }
  return { name, namespace };
}

function checkedTemplate(
  checks: Checks,
  template: InfisicalTemplate,
  sourceKeys: string[] | undefined,
  api: InfisicalApi,
): PushContent['template'] {
  checks.props(template, TEMPLATE, 'template');
  const { data, includeAllKeys } = template;
  checks.require('template.includeAllKeys', typeof includeAllKeys === 'boolean', DROPS_KEYS);
  const given = keyed(checks, 'template.data', data, api);
  checks.require('template.data', given.length > 0, NO_DATA);
  const guarded = given.map(([key, source, prop]) => {
    const { keys, text } = guardedTemplate(checks, prop, source);
    const missing = keys.find((read) => sourceKeys?.includes(read) === false);
    if (missing)
      checks.fail(prop, `reads the key ${missing}, which the source lacks. It has: ${sourceKeys?.join(', ')}.`);
    return [key, text] as const;
  });

  // In v1beta1 a template replaces every key of the source, so each one that stays needs a template of its own.
  const kept = includeAllKeys && api === InfisicalApi.V1BETA1 ? sourceKeys : [];
  if (!kept)
    checks.fail(
      'source.keys',
      "must list the Secret's keys for includeAllKeys: v1beta1 drops all that a template does not name.",
    );
  const all = [...kept.map((key) => [key, passedOn(key)] as const), ...guarded];
  return { data: Object.fromEntries(all.map(([key, text]) => [key, manifestText(text)])), includeAllKeys };
}

/** The members of a prop whose keys are keys in Infisical, in a fixed order, each with its name for messages. */
function keyed(
  checks: Checks,
  prop: string,
  map: unknown,
  api: InfisicalApi,
): [key: string, value: unknown, prop: string][] {
  if (!isMap(map) || Object.keys(map).some((key) => Token.isUnresolved(key))) {
    checks.fail(prop, 'must be an object whose keys are known at synth.');
  }
  return Object.keys(map)
    .sort()
    .map((key) => {
      // Like the provider, v1alpha1 puts a key into a URL as it is.
      checks.text(`a key of ${prop}`, key, api === InfisicalApi.V1ALPHA1 ? INFISICAL_NAME : INFISICAL_KEY);
      return [key, map[key], `${prop}['${key}']`];
    });
}
