// A Container App reads Key Vault itself, so Terraform need not give it the value.
import type { Block, Expression } from '../../hcl/ast';
import { type Module, addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import type { Located } from '../project';
import { orderAfterGrants } from '../rules/grants';
import { inTemplate } from '../sources/rewrite';
import { type Editor, blockOf, rangeOf } from '../text/editor';
import { type Site, type Use, argumentOf, attributeRead, dependsOn, iteratorOf, keyOf, literalOf } from '../uses';
import { nameOf, nestedBlock, pathOf, referenceOf, repeatOf, resolved, sitesIn, typeOf, usesAt, usesOf } from '../uses';
import { requireVersion } from '../versions';
import { loopOver } from './guard';

const APPS: Readonly<Record<string, string | undefined>> = {
  azurerm_container_app: '3.98.0',
  azurerm_container_app_job: '3.107.0',
};

const ENTRY = 'azurerm_key_vault_secret';
const isRead = (block: Block): boolean => typeOf(block) === `data.${ENTRY}`;

/** The value of an app's secret, and the block that reads or writes the same in Key Vault. */
export interface AppSecret {
  readonly site: Site;
  readonly holder: Block;
  /** The key of the holder's instance. */
  readonly key?: Expression;
  /** The `for_each` of a dynamic block over the holder's instances, and the name of its iterator. */
  readonly loop?: { readonly collection: Expression; readonly iterator: string };
}

/** `random_password.db.result`, for a reference without computed keys. */
function plainName(module: Module, expression: Expression | undefined): string | undefined {
  const reference = expression && referenceOf(resolved(module, expression));
  const keys = reference?.steps.map(keyOf);
  return reference && !keys?.includes(undefined) ? [reference.address, ...(keys ?? [])].join('.') : undefined;
}

function overInstances(site: Site): AppSecret | undefined {
  const [{ module, nested, attribute }, [dynamic]] = [site, site.nested];
  if (dynamic?.type !== 'dynamic') return undefined;
  const [collection, iterator] = [argumentOf(dynamic, 'for_each'), iteratorOf(dynamic)];
  const reference = referenceOf(collection);
  const holder = reference?.steps.length === 0 ? module.blocks.get(reference.address) : undefined;
  if (!collection || !holder || !isRead(holder) || !repeatOf(holder)) return undefined;
  const others = sitesIn(module, site.block, nested).filter((one) => one.attribute !== attribute);
  const readsMore = (use: Use): boolean => use.address === `${iterator}.value` && attributeRead(use) !== 'name';
  const isWhole = plainName(module, attribute.expression()) === `${iterator}.value.value`;
  return isWhole && !others.flatMap(usesAt).some(readsMore)
    ? { site, holder, loop: { collection, iterator } }
    : undefined;
}

/** Set where the argument is the value of an app's secret, and Key Vault holds exactly that. */
export function appSecretAt(site: Site): AppSecret | undefined {
  const { module, block, attribute } = site;
  if (!APPS[typeOf(block)] || !/^secrets?\.value$/.test(pathOf(site))) return undefined;
  const value = resolved(module, attribute.expression());
  const { address = '', steps = [] } = referenceOf(value) ?? {};
  const [named, first, last] = [module.blocks.get(address), steps[0], steps.at(-1)];
  if (named && typeOf(named).endsWith(ENTRY) && last && keyOf(last) === 'value') {
    const isInPlace = value === attribute.expression();
    const key = repeatOf(named) && isInPlace && first?.kind === 'index' ? first.key : undefined;
    return steps.length === (key ? 2 : 1) ? { site, holder: named, key } : undefined;
  }
  const name = plainName(module, value);
  const holdsSame = (entry: Block): boolean =>
    !repeatOf(entry) &&
    plainName(module, argumentOf(entry, 'value')) === name &&
    !nestedBlock(entry, 'lifecycle')?.body().attributes.has('ignore_changes') &&
    !dependsOn(module, sitesIn(module, entry).flatMap(usesAt), [addressOf(block)]);
  const holder = name === undefined ? undefined : module.byType.get(ENTRY)?.find(holdsSame);
  return holder ? { site, holder } : overInstances(site);
}

/** Whether a use of a Key Vault read wants only the secret's URL. */
export function takesUrl(read: Block, use: Use): boolean {
  if (!isRead(read) || use.steps.length !== (repeatOf(read) ? 2 : 1) || use.steps[0]?.kind === 'splat') return false;
  const attribute = attributeRead(use);
  const isInApp = APPS[typeOf(use.block)] !== undefined && use.parents.length === 0;
  return (
    attribute === 'versionless_id' || (attribute === 'id' && (isInApp || argumentOf(read, 'version') !== undefined))
  );
}

/** The URL of what a read reads, in the read's own terms. */
function urlOf(changes: Changes, { module, block }: Located, hasVersion: boolean): () => string {
  const editor = changes.editor(module, block);
  const [id, name, version] = ['key_vault_id', 'name', 'version'].map((one) => argumentOf(block, one));
  if (!id || !name) throw new Blocked(block.at, `${addressOf(block)} lacks its name or its key_vault_id. Add that.`);
  const isVault = /^(data\.)?azurerm_key_vault\./.test(referenceOf(id)?.address ?? '') && /\.id$/.test(editor.code(id));
  if (!isVault) changes.notes.add(`${block.at.file}: the URL for ${addressOf(block)} is that of Azure's public cloud.`);
  return () => {
    const vault = isVault
      ? `\${${editor.code(id).replace(/\.id$/, '.vault_uri')}}`
      : `https://\${basename(${editor.code(id)})}.vault.azure.net/`;
    return `"${vault}secrets/${inTemplate(editor, name)}${version && hasVersion ? `/${inTemplate(editor, version)}` : ''}"`;
  };
}

/** Adds a local with the name and the URLs of each instance of a read, and gives its address. */
function urlsOf(changes: Changes, read: Located): string {
  const { module, block } = read;
  return changes.once(block, 'urls', () => {
    const [editor, name] = [changes.editor(module, block), changes.name(module, 'local', `${nameOf(block)}_urls`)];
    const [url, bare] = [urlOf(changes, read, true), urlOf(changes, read, false)];
    const members = (): string => `name = ${editor.code(argumentOf(block, 'name') as Expression)}\nid = ${url()}`;
    const isBare = usesOf(module, addressOf(block)).some((use) => attributeRead(use) === 'versionless_id');
    const each = (): string => `{\n${members()}${isBare ? `\nversionless_id = ${bare()}` : ''}\n}`;
    editor.addBlock(block, () => blockOf('locals', [`${name} = ${loopOver(editor, block, each())}`]));
    return `local.${name}`;
  });
}

/** The URL in place of a use that `takesUrl`. */
export function giveUrl(changes: Changes, read: Located, use: Use): void {
  const editor = changes.editor(use.module, use.block);
  if (repeatOf(read.block)) editor.respell(use.expression, use.address, urlsOf(changes, read));
  else editor.replace(rangeOf(use.expression), urlOf(changes, read, attributeRead(use) === 'id'));
}

function identityOf(editor: Editor, { module, block }: Located): () => string {
  const identity = nestedBlock(block, 'identity');
  const given = argumentOf(identity, 'identity_ids');
  const ids = given && resolved(module, given);
  const [only, ...more] = ids?.kind === 'tuple' ? ids.items : [];
  const isInUse = (secret: Block): Expression | undefined =>
    /^secrets?$/.test(secret.type) ? argumentOf(secret, 'identity') : undefined;
  const chosen = block.body().blocks.map(isInUse).find(Boolean);
  if (chosen) return () => editor.code(chosen);
  if (given && only && more.length === 0)
    return () => (given === ids ? editor.code(only) : `one(${editor.code(given)})`);
  const type = argumentOf(identity, 'type');
  if (type && literalOf(resolved(module, type)) === 'SystemAssigned') return () => '"System"';
  throw new Blocked(
    identity?.at ?? block.at,
    `${addressOf(block)} needs one identity to read Key Vault with. Give it a user-assigned one that may read the secret.`,
  );
}

function referenceTo(changes: Changes, { site, holder, key, loop }: AppSecret): () => string {
  const { module } = site;
  const [editor, read] = [changes.editor(module, site.block), { module, block: holder }];
  const index = key ? `[${editor.code(key)}]` : '';
  if (!isRead(holder)) {
    return () => {
      const adopted = changes.made<string>(holder, 'generated');
      return adopted ? `module.${adopted}${index}.url` : `${addressOf(holder)}${index}.versionless_id`;
    };
  }
  if (!repeatOf(holder)) return urlOf(changes, read, true);
  const urls = urlsOf(changes, read);
  if (loop) editor.replace(rangeOf(loop.collection), urls);
  return () => (loop ? `${loop.iterator}.value.id` : `${urls}${index}.id`);
}

/** Makes the app's secret a reference. */
export function fixAppSecret(changes: Changes, secret: AppSecret): void {
  const { site } = secret;
  const { module, block, attribute, nested } = site;
  const [editor, own] = [changes.editor(module, block), nested.at(-1) as Block];
  requireVersion(changes.project, module, 'azurerm', APPS[typeOf(block)] ?? '');
  changes.once(attribute.expression(), 'replaced', () => {
    const url = referenceTo(changes, secret);
    editor.replace(rangeOf(attribute), () => `key_vault_secret_id = ${url()}`);
    if (argumentOf(own, 'identity')) return;
    const identity = identityOf(editor, site);
    editor.addAfter(own, attribute, () => [`identity = ${identity()}`]);
  });
  orderAfterGrants(changes, site);
  changes.warnings.add(
    `${block.at.file}: ${addressOf(block)} will read Key Vault itself, and follow rotations. Its identity needs the ` +
      'role Key Vault Secrets User, or an access policy with Get.',
  );
}
