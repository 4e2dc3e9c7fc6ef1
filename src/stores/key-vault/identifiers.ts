import { call, expr, get, knownText, template, type Expr, type Term } from '../../terraform/expression';

// These never fail, whatever the text: the rules explain a bad one better than a function's error would.

/** A replacement that ignores case, made at synth where the text is known. */
export function rewrite(text: Term, pattern: string, replacement: string): Expr {
  const known = knownText(text);
  if (known === undefined) return call('replace', text, `/(?i)${pattern}/`, replacement);
  return expr(known.replace(new RegExp(pattern, 'i'), replacement));
}

/** A secret's URL as Azure writes it: the host in lower case, no port, no doubled or trailing slash. */
export function cleanUrl(url: Term): Expr {
  const host = rewrite(url, '^[^/]*/+([^/:]*).*', '$1');
  const path = rewrite(url, '^[^/]*/+[^/]+/+[^/]+/+([^/]+)(?:/*(/[^/]+))?/*$', '$1$2');
  return template('https://', knownText(host)?.toLowerCase() ?? call('lower', host), '/secrets/', path);
}

/** Azure hands out IDs in any case, and azurerm takes only this one. */
export function cleanId(id: Term, type: string): Expr {
  const pattern = '^/subscriptions/([^/]+)/resourceGroups/([^/]+)/providers/[^/]+/[^/]+/';
  return rewrite(id, pattern, `/subscriptions/$1/resourceGroups/$2/providers/${type}/`);
}

export function cleanVaultId(id: Term): Expr {
  return cleanId(id, 'Microsoft.KeyVault/vaults');
}

/** The vault that a clean URL names. */
export function vaultNameOf(url: Term): Expr {
  return get(call('split', '.', call('trimprefix', url, 'https://')), 0);
}

/** The secret that a clean URL names, in lower case: Key Vault ignores the case of names. */
export function secretNameOf(url: Term): Expr {
  return call('lower', get(call('split', '/', url), 4));
}
