// A release moves into the module helm-release, because any upgrade that does not raise set_wo_revision drops its
// secrets, and only the module sees every reason for one.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Block } from '../../hcl/ast';
import { addressOf } from '../../hcl/module';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import { instancesOf, movesTo } from '../instances';
import type { Located } from '../project';
import { MANUAL, type Term, revisionCode } from '../revision';
import { quoted, rangeOf } from '../text/editor';
import { type Site, attributeRead, describeSite, nameOf, sitesIn, usesOf } from '../uses';
import { keyOfOne, prefixOf } from './guard';
import { moveSettings } from './helm-settings';
import { moveValues } from './helm-values';
import type { Target } from './sink';
import type { Work } from './terms';

/** The module's outputs, by the attribute of the resource that each is. */
const OUTPUTS: Readonly<Record<string, string>> = {
  id: 'name',
  name: 'name',
  namespace: 'namespace',
  metadata: 'metadata',
  status: 'status',
  version: 'metadata.version',
};

const EXACT_VERSION = /^v?\d+\.\d+(\.\d+)?([-+][-+.\w]+)?$/;

/** A newly published chart would start an upgrade that no input shows. */
function refuseUnpinned(changes: Changes, release: Located): void {
  for (const root of changes.project.rootsOf(release.module)) {
    for (const { body } of instancesOf(root, release)) {
      const [repository, chart, version] = [body.get('repository'), body.get('chart'), body.get('version')];
      const path = repository.absent ? chart.text : repository.text && `${repository.text}/${chart.text ?? ''}`;
      if (
        !path ||
        existsSync(join(root.module.folder, path)) ||
        /^\.|\.tgz$|\.tar\.gz$|^oci:.*\/[^/]+[:@][^/]+$/.test(path)
      )
        continue;
      if (version.absent || (version.text !== undefined && !EXACT_VERSION.test(version.text))) {
        const message =
          'has no exact chart version, so a new chart would upgrade it without its secrets. Set version to the one that is installed.';
        throw new Blocked(version.at ?? release.block.at, `${addressOf(release.block)} ${message}`);
      }
    }
  }
}

function refuseNested(block: Block): void {
  const [nested] = block.body().blocks;
  if (!nested) return;
  const why = /^(lifecycle|provisioner|connection)$/.test(nested.type)
    ? `has a ${nested.type} block, which the module helm-release cannot take. Move that elsewhere.`
    : 'is written for version 2 of the helm provider. Upgrade to 3.1.1 or later, which has set_wo.';
  throw new Blocked(nested.at, `${addressOf(block)} ${why}`);
}

function redirectUses(changes: Changes, { module, block }: Located, name: string): void {
  for (const use of usesOf(module, addressOf(block))) {
    const [editor, read] = [changes.editor(module, use.block), attributeRead(use)];
    // An earlier move ends where the new one starts.
    if (use.block.type === 'moved') continue;
    const output = OUTPUTS[read ?? ''];
    if (use.name !== 'depends_on' && (!output || use.name === 'replace_triggered_by' || use.block.type === 'import')) {
      throw new Blocked(
        use.attribute.at,
        `${describeSite(use)} uses ${addressOf(block)}, and its module gives only name, namespace, status and metadata. Use one of those.`,
      );
    }
    editor.respell(use.expression, addressOf(block), `module.${name}`);
    if (read && read !== output)
      editor.respell(use.expression, new RegExp(`\\.${read}(?![\\w-])(?!.*\\.${read}\\b)`), output ? `.${output}` : '');
  }
}

export function fixHelmRelease(work: Work, target: Target): void {
  const { changes, revisions } = work;
  const { module, block } = target;
  const [editor, { attributes }] = [changes.editor(module, block), block.body()];
  const source = changes.copy(module, 'helm-release');
  refuseNested(block);
  refuseUnpinned(changes, target);
  const list = target.sites.find(({ name }) => name === 'set_list');
  if (list) throw new Blocked(list.attribute.at, 'set_list has no write-only form. Move the list to values.');

  const name = changes.name(module, 'module', nameOf(block));
  editor.retitle(block, `module "${name}"`);
  editor.addFirst(block, [
    `source = "${source}"`,
    `address = ${quoted(`${prefixOf(changes.project, module)}module.${name}${keyOfOne(block)}`)}`,
    '',
  ]);
  const [version, provider, oldRevision] = ['version', 'provider', 'set_wo_revision'].map((one) => attributes.get(one));
  if (version) editor.rename(version, 'chart_version');
  if (provider) editor.replace(rangeOf(provider), () => `providers = { helm = ${editor.code(provider.expression())} }`);

  const sites = sitesIn(module, block);
  const values = sites.find((site) => site.name === 'values');
  const isSecret = (site: Site): boolean => target.sites.some(({ attribute }) => attribute === site.attribute);
  const terms: Term[] = moveSettings(
    work,
    target,
    sites.filter((site) => site.name === 'set_wo' || (isSecret(site) && site !== values)),
  );
  if (values && isSecret(values)) terms.push(...moveValues(work, values));
  else if (values) editor.rename(values.attribute, 'values_yaml');
  if (oldRevision) {
    terms.push(...revisions.terms({ module, editor }, oldRevision.expression()));
    editor.remove(oldRevision);
  }
  const all = revisions.finish(terms.length > 0 ? terms : [MANUAL], block);
  editor.addLast(block, () => ['', ...`revision = ${revisionCode(all)}`.split('\n')]);
  redirectUses(changes, target, name);
  for (const lines of movesTo(changes.project, target, name, 'helm_release.this')) editor.addBlock(block, lines);
  changes.notes.add(
    `${block.at.file}: ${addressOf(block)} moves into module.${name}, and is upgraded once.` +
      (attributes.has('atomic') ? '' : ' The module rolls a failed upgrade back, unless you set atomic = false.'),
  );
}
