import { and, call, get, loop, not, object, op, or, when, type Expr, type Term } from '../terraform/expression';
import {
  emptyListSetting,
  emptyMapSetting,
  keyStep,
  positionStep,
  scalarSetting,
  textSetting,
  withoutFirstDot,
  type Path,
} from './set-syntax';

// Turns data whose shape only Terraform knows into entries of set_wo: a token in a list, or a module's values.
// A node is { path, value }. Terraform has no recursion, so nodes are opened one level at a time.

const POSITION = '\\[[0-9]+\\]';

function matches(pattern: string, text: Term): Expr {
  return call('can', call('regex', pattern, text));
}

/** The way through JSON turns sets into lists, whose keys are positions. */
export function rootNodes(path: Path, value: Term): Term {
  return [object({ path, value: call('jsondecode', call('jsonencode', value)) })];
}

/** Each node that has members gives way to them. */
export function opened(nodes: Term): Expr {
  const turn = (node: Expr): Expr => {
    const members = loop('key, value', get(node, 'value'), (key, value) => ({
      value: object({ path: call('concat', get(node, 'path'), [key]), value }),
    }));
    return call('try', call('coalescelist', members), [node]);
  };
  return call(
    'flatten',
    loop('node', nodes, (node) => ({ value: turn(node) })),
  );
}

/** A leaf is a node with its `name` in Helm's syntax and its value as `json`. */
export function leavesOf(nodes: Term): Expr {
  return loop('node', nodes, (node) => {
    const steps = loop('step', get(node, 'path'), (step) => ({
      value: when(op(step, '==', call('tostring', step)), keyStep(step), positionStep(step)),
    }));
    const [path, value] = [get(node, 'path'), get(node, 'value')];
    const name = withoutFirstDot(call('join', '', steps));
    return { value: object({ name, path, value, json: call('jsonencode', value) }) };
  });
}

/** The name of the outermost list around a leaf, or its own where there is none. */
export function outermostList(leaf: Expr): Expr {
  return call('replace', get(leaf, 'name'), `/(?s)${POSITION}.*/`, '');
}

export function isSendable(leaf: Expr): Expr {
  const json = get(leaf, 'json');
  const sendableEmpty = when(matches(`${POSITION}$`, get(leaf, 'name')), '{}', '[]');
  return and(
    not(call('contains', get(leaf, 'path'), '')),
    or(matches('^("|true|false|null|-?[0-9]{1,18}$)', json), op(json, '==', sendableEmpty)),
  );
}

/** The entry of set_wo for a leaf that `isSendable`. `text` is what to send where it is a string. */
export function leafSetting(leaf: Expr, text: Term = get(leaf, 'value')): Expr {
  const [name, json] = [get(leaf, 'name'), get(leaf, 'json')];
  const item = call('regex', `(?s)^.*${POSITION}`, name);
  return when(
    call('startswith', json, '"'),
    textSetting(name, text),
    when(
      op(json, '==', '[]'),
      emptyListSetting(name, item),
      when(op(json, '==', '{}'), emptyMapSetting(name), scalarSetting(name, json)),
    ),
  );
}
