import { referencedBlocks } from '../azure/references';
import { isReadForId } from '../catalog/exceptions';
import type { Rule } from './report';

const MESSAGE =
  'this puts the value in state, and only its ID is used. Drop it and write the URL: "${data.azurerm_key_vault.NAME.vault_uri}secrets/SECRET".';

export const appNeedlessRead: Rule = {
  severity: 'warning',
  summary: 'A data source puts a value in state when only its ID is used.',
  check(unit, report) {
    const used = new Set(referencedBlocks(unit).map(({ target }) => target.address));
    for (const read of used.size > 0 ? unit.resources('data.azurerm_key_vault_secret') : []) {
      if (used.has(read.declaration?.address ?? '') && isReadForId(read)) report.on(read).flag(read.body, MESSAGE);
    }
  },
};
