import type { Construct } from 'constructs';
import type { Delivery } from '../core/delivery';
import { placeOf, type Path } from '../core/tree';
import { refuseReferences } from '../references';
import { call, data, knownText, not, type Term } from '../terraform/expression';
import { PLAIN_ARGUMENTS, type PlainArgument } from './arguments';
import { atomicByDefault } from './atomic';
import { chartArguments, pathArgument } from './chart';
import type { HelmReleaseProps } from './helm-release-props';
import { checkNestedProps } from './nested-props';
import { ReleaseBase, releaseKind } from './release-base';
import { storedPassword } from './rules';
import { nameOf } from './set-syntax';
import { withoutSecrets } from './tree';
import { ChartValues } from './values';
import { mergedValues } from './values-file';

const FILE_ARGUMENTS: readonly string[] = ['keyring', 'repositoryCaFile', 'repositoryCertFile', 'repositoryKeyFile'];

const PROPS = {
  ...(Object.fromEntries(Object.keys(PLAIN_ARGUMENTS).map((name) => [name, true])) as Record<PlainArgument, true>),
  chart: true,
  repository: true,
  version: true,
  values: true,
  valuesFiles: true,
  resolveReferences: true,
  referenceOptions: true,
  set: true,
  setList: true,
  postrender: true,
  timeouts: true,
} as const;

/** A Helm release with SecretValues anywhere in its values. They are in neither plan nor state. */
export class HelmRelease extends ReleaseBase {
  /** Declares the release. */
  constructor(scope: Construct, id: string, props: HelmReleaseProps) {
    super(
      scope,
      id,
      props,
      releaseKind<HelmReleaseProps>(PROPS, (delivery) => {
        for (const prop of ['setSensitive', 'setWo', 'setWoRevision']) {
          delivery.require(prop, !(prop in props), 'is not a prop of HelmRelease. Put a SecretValue into values.');
        }
        checkNestedProps(delivery, props);
        if (props.repositoryPassword !== undefined) {
          delivery.warn('repositoryPassword', storedPassword('as secretValue.asEphemeral(stack)'));
        }
        const values = new ChartValues(delivery, mergedValues(delivery, props), props.allowEmpty);
        const hasSecrets = values.settings !== undefined;
        const stored = {
          atomic: hasSecrets
            ? atomicByDefault(data(props.wait ?? true), data(props.takeOwnership ?? false))
            : undefined,
          // Given no values, Helm keeps the earlier ones, and so a secret that was taken out.
          resetValues: props.reuseValues === undefined ? true : not(data(props.reuseValues)),
          ...plainArguments(delivery, props),
          ...chartArguments(delivery, props, hasSecrets),
          values: [call('yamlencode', values.stored)],
        };
        refuseOverwritten(delivery, props, values.sentPaths);
        for (const prop of ['set', 'setList'] as const) refuseReferences(delivery, prop, props[prop], props, 'values');
        return { stored, holder: 'values', settings: values.settings };
      }),
    );
  }
}

function plainArguments(delivery: Delivery, props: HelmReleaseProps): Record<string, Term> {
  const located = (prop: keyof HelmReleaseProps): unknown => {
    const [value, binaryPath] = [props[prop], props.postrender?.binaryPath];
    if (FILE_ARGUMENTS.includes(prop) && typeof value === 'string') return pathArgument(delivery.scope, value);
    // A program's name without a folder is looked up in PATH.
    if (prop !== 'postrender' || !binaryPath?.includes('/')) return value;
    return { ...props.postrender, binaryPath: pathArgument(delivery.scope, binaryPath) };
  };
  const scalars = Object.keys(PLAIN_ARGUMENTS) as PlainArgument[];
  const given = [...scalars, 'version', 'set', 'setList', 'postrender', 'timeouts'] as const;
  const pairs = given
    .filter((prop) => props[prop] !== undefined)
    .map((prop) => {
      const value = withoutSecrets(delivery, prop, located(prop), (_, path) =>
        delivery.fail(placeOf(prop, path), 'is stored in state, so it takes no SecretValue. Only values does.'),
      );
      return [prop, prop === 'repositoryPassword' ? call('sensitive', value) : value];
    });
  return Object.fromEntries(pairs);
}

/** The provider merges the write-only values last, so they would silently undo such an entry. */
function refuseOverwritten(delivery: Delivery, props: HelmReleaseProps, sentPaths: readonly Path[]): void {
  for (const prop of ['set', 'setList'] as const) {
    const entries = props[prop];
    if (!Array.isArray(entries)) continue;
    entries.forEach(({ name }, position) => {
      const isInside = (sent: string | undefined): boolean =>
        sent !== undefined && (name === sent || ['.', '['].some((step) => name?.startsWith(sent + step)));
      const rival = sentPaths.find((path) => isInside(knownText(nameOf(path))));
      if (rival) {
        const problem = `would be overwritten by ${placeOf('values', rival)}, which holds a secret. Set it there.`;
        delivery.fail(`${prop}[${position}]`, problem);
      }
    });
  }
}
