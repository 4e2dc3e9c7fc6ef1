import { TerraformElement, TerraformModule, TerraformResource, TerraformStack, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { logicalIdAt } from '../terraform/cdktf-internals';
import { ownHcl } from '../terraform/hcl-synthesis';
import { StackSupport } from '../terraform/stack-support';
import { Checks } from './checks';

const ID = 'cdktf-secrets-renamed';

class Moves extends TerraformElement {
  constructor(
    private readonly moved: Construct,
    readonly oldPath: string,
  ) {
    super(moved, ID);
    ownHcl(this);
  }

  override toTerraform(): object {
    const stack = this.cdktfStack;
    const moved = this.moved.node.findAll().flatMap((element) => {
      const type = typeOf(element);
      if (type === undefined || movesOf(element) !== this) return [];
      const id = (element as TerraformElement).friendlyUniqueId;
      // An ID that was overridden does not follow the path.
      if (id !== stack.getLogicalId(element as TerraformElement)) return [];
      return [{ from: `${type}.${logicalIdAt(stack, formerPath(element).split('/'))}`, to: `${type}.${id}` }];
    });
    return moved.length > 0 ? { moved } : {};
  }
}

function typeOf(element: Construct): string | undefined {
  if (TerraformResource.isTerraformResource(element)) return element.terraformResourceType;
  return element instanceof TerraformModule ? 'module' : undefined;
}

/** Those of the construct itself, or of the nearest scope that has any. */
function movesOf(construct: Construct): Moves | undefined {
  const renamed = [...construct.node.scopes].reverse().find((scope) => scope.node.tryFindChild(ID));
  return renamed?.node.findChild(ID) as Moves | undefined;
}

/** The path in its stack that a construct had before it was renamed, or else has now. Ask at synth. */
export function formerPath(construct: Construct): string {
  const moves = movesOf(construct);
  if (!moves) return StackSupport.of(construct).pathOf(construct);
  return moves.oldPath + construct.node.path.slice(moves.node.scope?.node.path.length);
}

/** Tells Terraform that a construct has another ID or scope than before. */
export class Renamed {
  /**
   * Moves every resource in `construct`, which may be any construct, from where it was. Without this, Terraform deletes
   * the old resources and creates the new ones at the same time.
   *
   * @param oldPath - The IDs from below the stack down to the construct, joined with `/`, such as `mesh` or `apps/shop`.
   */
  static fromPath(construct: Construct, oldPath: string): void {
    const checks = new Checks(construct);
    if (TerraformStack.isStack(construct)) checks.fail('construct', 'is a stack. Give a construct in it.');
    checks.text('oldPath', oldPath);
    const isPath = !Token.isUnresolved(oldPath) && oldPath.split('/').every((id) => id !== '');
    checks.require('oldPath', isPath, "must be the construct's former IDs below the stack, such as apps/shop.");
    const support = StackSupport.of(construct);
    checks.require(
      'oldPath',
      oldPath !== support.pathOf(construct),
      'is the path that it has now. Give the former one.',
    );
    const isFirst = !construct.node.tryFindChild(ID);
    checks.require('oldPath', isFirst, 'is given twice. Keep the path that the state has.');
    if (oldPath.startsWith(`${support.cdktfStack.node.path}/`)) {
      checks.warn('oldPath', 'starts with the ID of the stack. It is read from below the stack, so leave that out.');
    }
    new Moves(construct, oldPath);
  }

  private constructor() {}
}
