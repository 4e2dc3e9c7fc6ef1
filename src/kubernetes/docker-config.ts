import { jsonString } from '../core/revision';
import { call, expr, knownText, op, template, when, type Expr, type Term } from '../terraform/expression';

export const DOCKER_CONFIG_TYPE = 'kubernetes.io/dockerconfigjson';
export const DOCKER_CONFIG_KEY = '.dockerconfigjson';

export const DUPLICATE_SERVER = 'names a server twice, and one entry would be lost. Keep one entry for each server.';

export const NOT_ENCODABLE =
  'has a combining mark after a character that JSON escapes, which Terraform cannot encode. Use other credentials.';

export interface AuthEntry {
  readonly server: Term;
  readonly username: Term;
  readonly password: Term;
  /** Left out of the entry when empty. */
  readonly email: Term;
}

/** `format` with only `%s` in its pattern. Arguments that are known at synth are filled in at once. */
function fill(pattern: string, ...args: Term[]): Expr {
  const open: Term[] = [];
  const rest = [...args];
  const filled = pattern.replaceAll('%s', () => {
    const next = expr(rest.shift() ?? '');
    const known = knownText(next);
    if (known !== undefined) return known.replaceAll('%', '%%');
    open.push(next);
    return '%s';
  });
  return open.length === 0 ? expr(filled.replaceAll('%%', '%')) : call('format', filled, ...open);
}

function encode(text: Term): Term {
  const known = knownText(text);
  return known === undefined ? call('jsonencode', text) : jsonString(known);
}

/** One member of `auths`. `jsonencode` of an object would sort the fields, and kubectl does not. */
export function authEntry({ server, username, password, email }: AuthEntry): Expr {
  const emailField = fill(',"email":%s', encode(email));
  const known = knownText(email);
  return fill(
    '%s:{"username":%s,"password":%s%s,"auth":%s}',
    encode(server),
    encode(username),
    encode(password),
    known === undefined ? when(op(email, '==', ''), '', emailField) : known && emailField,
    encode(call('base64encode', template(username, ':', password))),
  );
}

/** What `kubectl create secret docker-registry` writes, given the list of entries. */
export function dockerConfig(entries: Term): Expr {
  const list = expr(entries);
  const only = list.kind === 'list' && list.items.length === 1 ? list.items[0] : undefined;
  return fill('{"auths":{%s}}', only ?? call('join', ',', list));
}

/** See NOT_ENCODABLE: `jsonencode` joins the mark with the last letter of the escape. */
export function isEncodable(document: Term): Expr {
  return call('can', call('jsondecode', document));
}
