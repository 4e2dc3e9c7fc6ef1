import {
  and,
  call,
  entries,
  get,
  loop,
  not,
  object,
  op,
  or,
  spreadCall,
  when,
  type Expr,
  type Term,
} from '../terraform/expression';
import {
  emptyListSetting,
  emptyMapSetting,
  keyStep,
  positionStep,
  scalarSetting,
  textSetting,
  withoutFirstDot,
} from './set-syntax';

// Turns data whose shape only Terraform knows into entries of set_wo: a token in a list, or a module's values.
// Terraform has no recursion, so the data is read as JSON text. The counting is done on texts of one character for
// each token, because Terraform's list functions walk their whole argument at each call.

const POSITION = '\\[[0-9]+\\]';
/** The inside of a string in JSON. */
export const JSON_TEXT_PATTERN = '(?:[^"\\\\]|\\\\.)*';
const TOKEN = `(?:(?P<key>"${JSON_TEXT_PATTERN}"):)?(?P<json>"${JSON_TEXT_PATTERN}"|\\[\\]|\\{\\}|[\\w.+-]+|[\\[\\]{}])`;
const BRACKETS = entries([...'{[}]'].map((bracket, at) => [bracket, at < 2 ? '(' : ')']));

/** Makes a local of a stack or of a module. */
export type LocalMaker = (name: string, term: Term, comment?: string) => Expr;

function matches(pattern: string, text: Term): Expr {
  return call('can', call('regex', pattern, text));
}

function lengthWithout(character: string, text: Term): Expr {
  return call('length', call('replace', text, character, ''));
}

/** A leaf has its `name` in Helm's syntax, the `steps` of that name, and its value as `json`. */
export function leaf(steps: Term, json: Term): Expr {
  return object({ name: withoutFirstDot(call('join', '', steps)), steps, json });
}

/** The leaves of the value that `json` encodes, at any depth. `above` are the steps that lead to it. */
export function leavesOf(json: Term, local: LocalMaker, above: readonly Term[] = []): Expr {
  const tokens = local(
    'tokens',
    call('regexall', TOKEN, json),
    'Terraform has no recursion, so the values are read as JSON. A token is a value or a bracket, with its key.',
  );
  const kinds = loop('token', tokens, (token) => ({ value: call('lookup', BRACKETS, get(token, 'json'), '.') }));
  const shape = local('shape', call('join', '', kinds), 'A character for each token: "(.(..))" for {a: 1, b: [2, 3]}.');
  const depths = local(
    'depths',
    loop('at, token', tokens, (at) => {
      const before = call('substr', shape, 0, at);
      return { value: op(lengthWithout(')', before), '-', lengthWithout('(', before)) };
    }),
    'How many brackets are open before each token.',
  );
  const rows = local(
    'rows',
    loop('row', call('range', op(spreadCall('max', depths), '+', 1)), (row) => ({
      value: call(
        'join',
        '',
        loop('depth', depths, (depth) => ({ value: when(op(depth, '==', row), 'x', '.') })),
      ),
    })),
    'For each depth, an x for each of its tokens. The last x up to a token is what holds it at that depth.',
  );
  const lineage = local(
    'lineage',
    loop('at, depth', depths, (at, depth) => ({
      value: loop('row', call('slice', rows, 0, op(depth, '+', 1)), (row) => ({
        value: op(call('length', call('regex', '^.*x', call('substr', row, 0, op(at, '+', 1)))), '-', 1),
      })),
    })),
    'For each token, those that hold it, from the outermost to itself.',
  );
  const positions = local(
    'positions',
    loop('at, depth', depths, (at, depth) => {
      const parent = get(lineage, at, op(depth, '-', 1));
      const earlier = lengthWithout('.', call('substr', get(rows, depth), parent, op(at, '-', parent)));
      return { value: when(op(depth, '==', 0), 0, earlier) };
    }),
    'How many tokens of the same depth stand between each token and what holds it.',
  );
  const steps = local(
    'steps',
    loop('at, depth', depths, (at, depth) => {
      const key = get(tokens, at, 'key');
      const step = when(op(key, '!=', null), keyStep(call('jsondecode', key)), positionStep(get(positions, at)));
      return { value: when(op(depth, '==', 0), '', step) };
    }),
    "Each token's key, or its position in its list, in the syntax of `helm --set`.",
  );
  const paths = local(
    'paths',
    loop('holders', lineage, (holders) => {
      const own = loop('at', holders, (at) => ({ value: get(steps, at) }));
      return { value: above.length === 0 ? own : call('concat', above, own) };
    }),
  );
  return local(
    'leaves',
    loop('at, steps', paths, (at, path) => ({
      value: leaf(path, get(tokens, at, 'json')),
      filter: op(call('substr', shape, at, 1), '==', '.'),
    })),
  );
}

/** The name of the outermost list around a leaf, or its own where there is none. */
export function outermostList(one: Expr): Expr {
  return call('replace', get(one, 'name'), `/(?s)${POSITION}.*/`, '');
}

/** Whether a leaf lies under an empty key, or has a value that Helm's syntax cannot say. */
export function isUnsendable(one: Expr): Expr {
  const json = get(one, 'json');
  const sendableEmpty = when(matches(`${POSITION}$`, get(one, 'name')), '{}', '[]');
  return or(
    call('contains', get(one, 'steps'), keyStep('')),
    and(not(matches('^("|true|false|null|-?[0-9]{1,18}$)', json)), op(json, '!=', sendableEmpty)),
  );
}

export function isText(one: Expr): Expr {
  return call('startswith', get(one, 'json'), '"');
}

export function valueOf(one: Expr): Expr {
  return call('jsondecode', get(one, 'json'));
}

/** The entry of set_wo for a leaf that can be sent. `text` is what to send where it is a string. */
export function leafSetting(one: Expr, text: Term = valueOf(one)): Expr {
  const [name, json] = [get(one, 'name'), get(one, 'json')];
  const item = call('regex', `(?s)^.*${POSITION}`, name);
  return when(
    isText(one),
    textSetting(name, text),
    when(
      op(json, '==', '[]'),
      emptyListSetting(name, item),
      when(op(json, '==', '{}'), emptyMapSetting(name), scalarSetting(name, json)),
    ),
  );
}
