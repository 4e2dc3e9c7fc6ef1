import { identityIn } from '../../azure/grants';
import { mayDependOn } from '../../evaluate/references';
import { addressOf } from '../../hcl/module';
import type { SourceDeclaration } from '../../readers/source';
import { unorderedGrant } from '../../rules/app-unordered-grant';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import { instancesOf } from '../instances';
import type { Located, Project } from '../project';
import { rangeOf } from '../text/editor';
import { argumentOf } from '../uses';

/** What `depends_on` must name for the app to wait for the grant: the grant, or the module call that holds it. */
function dependencyOn({ scope, block }: SourceDeclaration, grant: SourceDeclaration): string {
  const app = addressOf(block);
  if (!grant.scope.prefix.startsWith(scope.prefix)) {
    throw new Blocked(
      block.at,
      `${grant.address} is outside the module of ${app}. Add it to depends_on of that module's call.`,
    );
  }
  const outer = grant.scope.calls[scope.calls.length]?.block ?? grant.block;
  if (mayDependOn({ scope, address: addressOf(outer) }, { scope, address: app })) {
    throw new Blocked(
      outer.at,
      `${addressOf(outer)} depends on ${app}, which so cannot wait for it. Give the grant inputs of its own.`,
    );
  }
  return addressOf(outer);
}

function dependenciesOf(project: Project, app: Located): string[] {
  return project.rootsOf(app.module).flatMap((root) =>
    instancesOf(root, app).flatMap(({ body, declaration }) => {
      const own = declaration as SourceDeclaration;
      const named = body.objects().map((field) => field.getAnyCase('identity'));
      const identities = [...named, ...body.blocks('identity', 'identity_ids')].flatMap(
        ({ value }) => identityIn(value) ?? [],
      );
      const grants = identities.flatMap((identity) => unorderedGrant(root.unit, own, identity) ?? []);
      return grants.map((grant) => dependencyOn(own, grant as SourceDeclaration));
    }),
  );
}

/** Makes a Container App wait for the grants that let its identities read Key Vault. */
export function orderAfterGrants(changes: Changes, app: Located): void {
  const { module, block } = app;
  const list = [...new Set(dependenciesOf(changes.project, app))].join(', ');
  if (list === '') return;
  changes.once(block, 'grants', () => {
    const [editor, given] = [changes.editor(module, block), argumentOf(block, 'depends_on')];
    if (!given) return editor.addLast(block, ['', `depends_on = [${list}]`]);
    const [first] = given.kind === 'tuple' ? given.items : [];
    const isSpread = first && editor.original.slice(rangeOf(given).start, rangeOf(first).start).includes('\n');
    const text = isSpread ? `\n${editor.indentAt(rangeOf(first).start)}${list},` : first ? `${list}, ` : list;
    editor.insert(rangeOf(given).start + 1, text);
  });
}
