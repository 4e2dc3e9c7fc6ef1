import type {
  ReleasePostrender,
  ReleaseSet,
  ReleaseSetListStruct,
  ReleaseTimeouts,
} from '@cdktf/provider-helm/lib/release';
import type { Checks } from '../core/checks';
import { isObjectToken } from '../core/tree';
import type { Names } from '../core/validator';
import type { ParseOptions } from '../stores/references/reference';
import type { HelmReleaseProps } from './helm-release-props';

const POSTRENDER: Names<ReleasePostrender> = { binaryPath: true, args: true };
const TIMEOUTS: Names<ReleaseTimeouts> = { create: true, read: true, update: true, delete: true };
const REFERENCE_OPTIONS: Names<ParseOptions> = {
  revision: true,
  providers: true,
  vaultMounts: true,
  vaultKv1Mounts: true,
};
const SET: Names<ReleaseSet> = { name: true, value: true, type: true };
const SET_LIST: Names<ReleaseSetListStruct> = { name: true, value: true };

/** The provider's package drops a name that it does not know, without a word. */
export function checkNestedProps(checks: Checks, props: HelmReleaseProps): void {
  const check = (place: string, given: unknown, names: Readonly<Record<string, true>>): void => {
    if (!isObjectToken(given)) checks.props(given, names, place);
  };
  const objects = { postrender: POSTRENDER, timeouts: TIMEOUTS, referenceOptions: REFERENCE_OPTIONS };
  for (const prop of ['postrender', 'timeouts', 'referenceOptions'] as const) {
    if (props[prop] !== undefined) check(prop, props[prop], objects[prop]);
  }
  for (const [prop, names] of [
    ['set', SET],
    ['setList', SET_LIST],
  ] as const) {
    const list: unknown = props[prop];
    if (list === undefined || isObjectToken(list)) continue;
    if (!Array.isArray(list)) checks.fail(prop, 'must be a list of objects with name and value.');
    list.forEach((entry, position) => check(`${prop}[${position}]`, entry, names));
  }
}
