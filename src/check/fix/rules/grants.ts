import { identityIn } from '../../azure/grants';
import { mayDependOn } from '../../evaluate/references';
import type { Scope } from '../../evaluate/scope';
import { addressOf } from '../../hcl/module';
import type { SourceDeclaration } from '../../readers/source';
import { unorderedGrant } from '../../rules/app-unordered-grant';
import { Blocked } from '../blocked';
import type { Changes } from '../changes';
import { instancesOf } from '../instances';
import { orderAfter } from '../order';
import type { Located, Project, Root } from '../project';

/** A block, and what it must name in `depends_on`. */
interface Order extends Located {
  readonly after: string;
}

/** The innermost module that holds both orders them. Each is there itself, or through a module call. */
function orderOf({ unit }: Root, app: SourceDeclaration, grant: SourceDeclaration): Order {
  let [scope, depth] = [unit.root, 0];
  for (let call; (call = app.scope.calls[depth]) && call.block === grant.scope.calls[depth]?.block; depth++) {
    scope = scope.children(call.block)[0] as Scope;
  }
  const [block, first] = [app.scope.calls[depth]?.block ?? app.block, grant.scope.calls[depth]?.block ?? grant.block];
  const [address, after] = [addressOf(block), addressOf(first)];
  const hasProviders = scope.run.callees.get(block.at)?.byType.has('provider');
  if (hasProviders || mayDependOn({ scope, address: after }, { scope, address })) {
    const why = hasProviders ? 'configures providers' : `is needed by ${after}`;
    throw new Blocked(
      block.at,
      `${address} ${why}, and so cannot wait for ${after}. Put the grant beside the app, with inputs of its own.`,
    );
  }
  return { module: scope.module, block, after };
}

function ordersOf(project: Project, app: Located): Order[] {
  return project.rootsOf(app.module).flatMap((root) =>
    instancesOf(root, app).flatMap(({ body, declaration }) => {
      const own = declaration as SourceDeclaration;
      const named = body.objects().map((field) => field.getAnyCase('identity'));
      const identities = [...named, ...body.blocks('identity', 'identity_ids')].flatMap(
        ({ value }) => identityIn(value) ?? [],
      );
      const grants = identities.flatMap((identity) => unorderedGrant(root.unit, own, identity) ?? []);
      return grants.map((grant) => orderOf(root, own, grant as SourceDeclaration));
    }),
  );
}

/** Makes a Container App wait for the grants that let its identities read Key Vault. */
export function orderAfterGrants(changes: Changes, app: Located): void {
  for (const order of ordersOf(changes.project, app)) orderAfter(changes, order, order.after);
}
