// A Container App reads Key Vault itself, so Terraform need not.
import type { Block, Expression } from '../../hcl/ast';
import { addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import type { Located } from '../project';
import { orderAfterGrants } from '../rules/grants';
import { inTemplate } from '../sources/rewrite';
import { type Editor, rangeOf } from '../text/editor';
import {
  type Use,
  argumentOf,
  attributeRead,
  literalOf,
  nestedBlock,
  pathOf,
  referenceOf,
  repeatOf,
  resolved,
  typeOf,
  usesOf,
} from '../uses';
import { requireVersion } from '../versions';

const APPS: Readonly<Record<string, string | undefined>> = {
  azurerm_container_app: '3.98.0',
  azurerm_container_app_job: '3.107.0',
};

/** Whether a use of a Key Vault read can do with the secret's URL. */
export function takesUrl(read: Block, use: Use): boolean {
  if (typeOf(read) !== 'data.azurerm_key_vault_secret' || repeatOf(read)) return false;
  const attribute = attributeRead(use);
  const isInSecret = APPS[typeOf(use.block)] !== undefined && use.parents.length === 0;
  if (attribute === 'value') return isInSecret && /^secrets?\.value$/.test(pathOf(use));
  return (
    attribute === 'versionless_id' || (attribute === 'id' && (isInSecret || argumentOf(read, 'version') !== undefined))
  );
}

function urlOf(changes: Changes, { module, block }: Located): (hasVersion: boolean) => string {
  const editor = changes.editor(module, block);
  const [id, name, version] = ['key_vault_id', 'name', 'version'].map((one) => argumentOf(block, one)) as [
    Expression,
    Expression,
    Expression?,
  ];
  const reference = referenceOf(id);
  const isVault = /^(data\.)?azurerm_key_vault\./.test(reference?.address ?? '') && /\.id$/.test(editor.code(id));
  if (!isVault) changes.notes.add(`${block.at.file}: the URL for ${addressOf(block)} is that of Azure's public cloud.`);
  return (hasVersion) => {
    const vault = isVault
      ? `\${${editor.code(id).replace(/\.id$/, '.vault_uri')}}`
      : `https://\${basename(${editor.code(id)})}.vault.azure.net/`;
    return `"${vault}secrets/${inTemplate(editor, name)}${version && hasVersion ? `/${inTemplate(editor, version)}` : ''}"`;
  };
}

function identityOf(editor: Editor, { module, block }: Located): () => string {
  const identity = nestedBlock(block, 'identity');
  const ids = argumentOf(identity, 'identity_ids');
  const [only, ...more] = ids?.kind === 'tuple' ? ids.items : [];
  const isInUse = (secret: Block): Expression | undefined =>
    /^secrets?$/.test(secret.type) ? argumentOf(secret, 'identity') : undefined;
  const chosen = block.body().blocks.map(isInUse).find(Boolean) ?? (more.length === 0 ? only : undefined);
  if (chosen) return () => editor.code(chosen);
  const type = argumentOf(identity, 'type');
  if (type && literalOf(resolved(module, type)) === 'SystemAssigned') return () => '"System"';
  throw new Blocked(
    identity?.at ?? block.at,
    `${addressOf(block)} needs one identity to read Key Vault with. Give it a user-assigned one that may read the secret.`,
  );
}

/** Gives the URL to the uses. Removes the read if those are all. */
export function fixReferences(changes: Changes, read: Located, uses: readonly Use[]): void {
  const { module, block } = read;
  const url = urlOf(changes, read);
  for (const use of uses) {
    const [editor, attribute] = [changes.editor(module, use.block), attributeRead(use)];
    const code = (): string => url(attribute !== 'versionless_id');
    if (attribute !== 'value') {
      editor.replace(rangeOf(use.expression), code);
      continue;
    }
    const secret = use.nested.at(-1) as Block;
    requireVersion(changes.project, module, 'azurerm', APPS[typeOf(use.block)] ?? '');
    editor.replace(rangeOf(use.attribute), () => `key_vault_secret_id = ${code()}`);
    if (!argumentOf(secret, 'identity')) {
      const identity = identityOf(editor, use);
      editor.addAfter(secret, use.attribute, () => [`identity = ${identity()}`]);
    }
    orderAfterGrants(changes, use);
    changes.notes.add(
      `${use.block.at.file}: ${addressOf(use.block)} reads Key Vault itself now, and follows rotations. Before you apply, ` +
        'its identity needs the role Key Vault Secrets User, or an access policy with Get.',
    );
  }
  if (uses.length === usesOf(module, addressOf(block)).length) changes.editor(module, block).replaceBlock(block, []);
}
