import { call, decodedLength, op, template, type Expr, type Term } from '../terraform/expression';
import { MAX_SECRET_BYTES } from './rules';

// Recipes for a kubernetes_secret_v1 that constructs and modules share.

/** An immutable Secret cannot be rewritten, so each revision is a Secret of its own. */
export function immutableName(name: Term, revision: Term): Expr {
  return template(name, '-', revision);
}

export function byteLength(text: Term): Expr {
  return decodedLength(call('base64encode', text));
}

export function fitsInSecret(bytes: Term): Expr {
  return op(bytes, '<=', MAX_SECRET_BYTES);
}

/** Before the Secret's name in the key of the pod annotation that rolls pods. */
export const ANNOTATION_PREFIX = 'cdktf-secrets/';
export const MAX_ANNOTATION_NAME = 63;
