import type { Checks } from '../core/checks';
import { isObjectToken } from '../core/tree';
import type { Names } from '../core/validator';

/** An entry of `helm --set`. */
export interface HelmSet {
  /** The path of the value, such as `image.tag`. */
  readonly name: string;
  /**
   * The value.
   *
   * @default - empty
   */
  readonly value?: string;
  /**
   * How Helm reads the value: `auto`, `string` or `literal`.
   *
   * @default - auto
   */
  readonly type?: string;
}

/** An entry of `helm --set` whose value is a list. */
export interface HelmSetList {
  /** The path of the list, such as `ingress.hosts`. */
  readonly name: string;
  /** The items. */
  readonly value: string[];
}

/** A program that edits a release's rendered objects. */
export interface HelmPostrender {
  /** The program's path, or its name in PATH. */
  readonly binaryPath: string;
  /**
   * The program's arguments.
   *
   * @default - none
   */
  readonly args?: string[];
}

/** How long each operation on a release may take, such as `30m`. */
export interface HelmTimeouts {
  /**
   * For an install.
   *
   * @default - 20 minutes
   */
  readonly create?: string;
  /**
   * For a refresh.
   *
   * @default - 20 minutes
   */
  readonly read?: string;
  /**
   * For an upgrade.
   *
   * @default - 20 minutes
   */
  readonly update?: string;
  /**
   * For an uninstall.
   *
   * @default - 20 minutes
   */
  readonly delete?: string;
}

type NestedProps = Readonly<Partial<Record<'postrender' | 'timeouts' | 'set' | 'setList', unknown>>>;

const POSTRENDER: Names<HelmPostrender> = { binaryPath: true, args: true };
const TIMEOUTS: Names<HelmTimeouts> = { create: true, read: true, update: true, delete: true };
const SET: Names<HelmSet> = { name: true, value: true, type: true };
const SET_LIST: Names<HelmSetList> = { name: true, value: true };

/**
 * The provider's package drops a name that it does not know, without a word.
 *
 * @internal
 */
export function checkNestedProps(checks: Checks, props: NestedProps): void {
  const check = (place: string, given: unknown, names: Readonly<Record<string, true>>): void => {
    if (!isObjectToken(given)) checks.props(given, names, place);
  };
  if (props.postrender !== undefined) check('postrender', props.postrender, POSTRENDER);
  if (props.timeouts !== undefined) check('timeouts', props.timeouts, TIMEOUTS);
  for (const [prop, names] of [
    ['set', SET],
    ['setList', SET_LIST],
  ] as const) {
    const list = props[prop];
    if (list === undefined || isObjectToken(list)) continue;
    if (!Array.isArray(list)) checks.fail(prop, 'must be a list of objects with name and value.');
    list.forEach((entry, position) => check(`${prop}[${position}]`, entry, names));
  }
}
