import type {
  ReleasePostrender,
  ReleaseSet,
  ReleaseSetListStruct,
  ReleaseTimeouts,
} from '@cdktf/provider-helm/lib/release';
import type { Checks } from '../core/checks';
import { isObjectToken } from '../core/tree';
import type { Names } from '../core/validator';
import type { HelmReleaseProps } from './helm-release-props';

const POSTRENDER: Names<ReleasePostrender> = { binaryPath: true, args: true };
const TIMEOUTS: Names<ReleaseTimeouts> = { create: true, read: true, update: true, delete: true };
const SET: Names<ReleaseSet> = { name: true, value: true, type: true };
const SET_LIST: Names<ReleaseSetListStruct> = { name: true, value: true };

/** The provider's package drops a name that it does not know, without a word. */
export function checkNestedProps(checks: Checks, props: HelmReleaseProps): void {
  const check = (place: string, given: unknown, names: Readonly<Record<string, true>>): void => {
    if (!isObjectToken(given)) checks.props(given, names, place);
  };
  if (props.postrender !== undefined) check('postrender', props.postrender, POSTRENDER);
  if (props.timeouts !== undefined) check('timeouts', props.timeouts, TIMEOUTS);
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
