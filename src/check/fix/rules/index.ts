// The findings of the default rules that have one correction.
import { PROVIDER_SECRETS } from '../../docker/secret';
import { addressOf } from '../../hcl/module';
import type { Resource } from '../../model/resource';
import type { SourceDeclaration } from '../../readers/source';
import { RULES, type RuleId } from '../../rules/catalog';
import { Report } from '../../rules/report';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import { fixGroup } from '../flows';
import type { Origins } from '../origins';
import type { Located, Project } from '../project';
import { rangeOf } from '../text/editor';
import { argumentOf, typeOf } from '../uses';
import { orderAfterGrants } from './grants';
import { byHand, fixDocument, fixDoubleBase64 } from './pull-secret';

/** One rule's finding on one block. */
export interface Mistake extends Located {
  readonly rule: RuleId;
}

function addRevision(changes: Changes, { module, block }: Located): void {
  const [editor, { attributes }] = [changes.editor(module, block), block.body()];
  for (const name of ['data_wo', 'binary_data_wo'].filter((one) => attributes.has(one))) {
    const revision = argumentOf(block, `${name}_revision`);
    if (!revision) editor.addAfter(block, attributes.get(name), [`${name}_revision = 1`]);
    else if (revision.kind === 'literal' && Number(revision.value) < 1) editor.replace(rangeOf(revision), '1');
    changes.notes.add(
      `${block.at.file}: the revision of ${addressOf(block)} is manual. Raise ${name}_revision with each change.`,
    );
  }
}

/** A correction to write-only data is sent only with a new revision. */
function raiseRevision(changes: Changes, { module, block }: Located): void {
  for (const name of ['data_wo_revision', 'binary_data_wo_revision']) {
    const [editor, revision] = [changes.editor(module, block), argumentOf(block, name)];
    if (revision?.kind === 'literal' && Number(revision.value) >= 1)
      editor.replace(rangeOf(revision), String(Number(revision.value) + 1));
    else if (revision && revision.kind !== 'literal') {
      changes.warnings.add(
        `${block.at.file}: change ${name} of ${addressOf(block)}, or the corrected Docker config is not sent.`,
      );
    }
  }
}

const MOVES_RELEASE: readonly RuleId[] = ['write-only-no-revision', 'helm-constant-revision', 'helm-hashed-revision'];
const FIXED: readonly RuleId[] = [
  'pull-no-auths',
  'pull-interpolated-json',
  'pull-double-base64',
  'app-unordered-grant',
  ...MOVES_RELEASE,
];

export function mistakesIn(project: Project): Mistake[] {
  const found = new Map<string, Mistake>();
  for (const root of project.roots) {
    const report = new Report();
    for (const rule of FIXED)
      root.unit.guarded({ file: root.module.folder, line: 1 }, () =>
        RULES[(report.rule = rule)].check?.(root.unit, report),
      );
    const resources = new Map(Array.from(report.examined, ([resource, subject]) => [subject, resource as Resource]));
    for (const { rule, subject, places } of report.observations) {
      const resource = resources.get(subject) as Resource;
      const { scope, block } = resource.declaration as SourceDeclaration;
      const isAccepted = [...places, block.at].some(({ file, line }) =>
        scope.module.suppressions.get(file)?.covers(rule ?? '', line),
      );
      if (rule && !isAccepted)
        found.set(`${rule} ${subject.block}`, { rule: rule as RuleId, module: scope.module, block });
    }
  }
  return [...found.values()];
}

/** Whether the fix is to move a release into its module, which the fix of a flow may do as well. */
export const movesRelease = ({ rule, block }: Mistake): boolean =>
  MOVES_RELEASE.includes(rule) && typeOf(block) === 'helm_release';

export function fixMistake(changes: Changes, origins: Origins, mistake: Mistake): void {
  const { rule, module, block } = mistake;
  if (movesRelease(mistake)) return fixGroup(changes, origins, [], [{ module, block, sites: [] }]);
  if (rule === 'app-unordered-grant') return orderAfterGrants(changes, mistake);
  if (!PROVIDER_SECRETS.includes(typeOf(block)))
    throw new Blocked(block.at, 'this is a manifest. Correct it by hand: `cdktf-secrets check` says how.');
  if (rule === 'write-only-no-revision') return addRevision(changes, mistake);
  if (rule === 'pull-double-base64') fixDoubleBase64(changes, mistake);
  // Base64 hides the document's own mistakes from their rules.
  const isRebuilt = changes.once(block, 'document', () => fixDocument(changes, mistake));
  if (!isRebuilt && rule !== 'pull-double-base64') throw byHand(mistake);
  changes.once(block, 'resend', () => raiseRevision(changes, mistake));
}
