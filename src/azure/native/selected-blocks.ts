import { Token, type TerraformResource } from 'cdktf';
import { bodyToJson, dynamic, type Body } from '../../terraform/body';
import { blockNamesOf, editBody } from '../../terraform/cdktf-internals';
import { get, type Expr } from '../../terraform/expression';
import { ownHcl } from '../../terraform/hcl-synthesis';
import type { ContainerAppWiring } from '../props';
import type { References } from '../references';
import type { Lists } from './own-app';

export type Json = Record<string, unknown>;

type Fragment = { resource: Record<string, Record<string, Json>> };

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !Token.isUnresolved(value);

/** A resource's arguments, as its output has them. */
export function argumentsIn(fragment: unknown): Json {
  return Object.values(Object.values((fragment as Fragment).resource)[0] ?? {})[0] ?? {};
}

function addDynamic(body: Json, label: string, forEach: Expr, content: (value: Expr, key: Expr) => Body): void {
  const ours = (bodyToJson({ [label]: dynamic(label, forEach, content) }, new Set()).dynamic as Json)[label];
  const others = (body.dynamic ?? {}) as Json;
  body.dynamic = { ...others, [label]: [others[label] ?? [], ours].flat() };
}

/** Selected secrets have no name until the plan, so they become `dynamic` blocks, which no prop can put beside others. */
export function addSelectedBlocks(
  lists: Lists,
  app: TerraformResource,
  { envFrom = {} }: ContainerAppWiring,
  { selection, appUrls, identities }: References,
): void {
  ownHcl(app, { [Symbol.iterator]: () => blockNamesOf(app).values() });
  editBody(app, (own) => {
    addDynamic(own, 'secret', selection.urls, (_, name) => ({
      name,
      key_vault_secret_id: get(appUrls, name),
      identity: get(identities, name),
    }));
    const template = own.template as Json;
    for (const container of [template.container, template.init_container].flat().filter(isObject)) {
      const key = Object.keys(envFrom).find((name) => lists.same(name, container.name as string));
      if (key === undefined) continue;
      addDynamic(container, 'env', get(selection.env, key), (secret, name) => ({ name, secret_name: secret }));
    }
    return own;
  });
}
