import { TerraformElement } from 'cdktf';
import type { Construct } from 'constructs';
import { bodyToJson, type Block } from './body';
import { expr, type Term } from './expression';
import { ownHcl } from './hcl-synthesis';
import { print } from './print';

type Json = Record<string, unknown>;

/** Blocks that depend on the whole stack, so they are made when it is rendered. They choose their own names. */
export class LateBlocks extends TerraformElement {
  private readonly blockNames = new Set<string>();

  constructor(
    scope: Construct,
    id: string,
    private readonly produce: () => readonly Block[],
  ) {
    super(scope, id);
    ownHcl(this, this.blockNames);
  }

  override toTerraform(): object {
    const fragment: Json = {};
    for (const { header, body } of this.produce()) {
      const [type, ...labels] = header;
      const json = bodyToJson(body, this.blockNames);
      if (labels.length > 0 || type === 'locals') {
        const place = header.reduce((parent, name) => (parent[name] ??= {}) as Json, fragment);
        Object.assign(place, json);
      } else {
        // import, removed and moved have no label, and name their resources without `${}`.
        for (const name of ['from', 'to']) if (name in body) json[name] = print(expr(body[name] as Term));
        ((fragment[type] ??= []) as Json[]).push(json);
      }
    }
    return fragment;
  }
}
