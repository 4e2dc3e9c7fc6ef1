import {
  dependable,
  TerraformElement,
  TerraformResource,
  type ITerraformDependable,
  type TerraformProvider,
} from 'cdktf';
import type { Construct } from 'constructs';
import { bodyToJson, type Body } from './body';
import { data, expr, get, ref, type Expr, type Term } from './expression';
import { ownHcl } from './hcl-synthesis';

export interface ElementProps {
  readonly type: string;
  readonly body: Body;
  readonly provider?: TerraformProvider;
  readonly dependsOn?: ITerraformDependable[];
}

/** An attribute of any resource, such as `metadata[0].name`, as a reference that also works from another stack. */
export function attributeOf(resource: TerraformResource, path: string): Expr {
  return data(resource.interpolationForAttribute(path));
}

/** For messages and `depends_on`. Reading it fixes the resource's logical ID. */
export function addressOf(resource: TerraformResource): string {
  return `${resource.terraformResourceType}.${resource.friendlyUniqueId}`;
}

/** A managed resource that needs no provider package. */
export class Resource extends TerraformResource {
  /** As text, because CDKTF merges meta-arguments and overrides into the object that it is given. */
  private readonly attributes: string;

  constructor(scope: Construct, id: string, props: ElementProps) {
    super(scope, id, { terraformResourceType: props.type, provider: props.provider, dependsOn: props.dependsOn });
    const blockNames = new Set<string>();
    this.attributes = JSON.stringify(bodyToJson(props.body, blockNames));
    ownHcl(this, blockNames);
  }

  /** For use in this stack, also in `depends_on` and `replace_triggered_by`. See `attributeOf` for other stacks. */
  get(...path: Term[]): Expr {
    return get(ref(addressOf(this)), ...path);
  }

  /** One instance of a resource with `for_each`, whose key Terraform does not take as an attribute. */
  instance(key: Term): Expr {
    return { kind: 'index', of: this.get(), key: expr(key) };
  }

  /** CDKTF takes a meta-argument that is undefined for an order to delete the body's `lifecycle` or `depends_on`. */
  override get terraformMetaArguments(): Record<string, unknown> {
    return Object.fromEntries(Object.entries(super.terraformMetaArguments).filter(([, value]) => value !== undefined));
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return JSON.parse(this.attributes);
  }
}

abstract class Read extends TerraformElement {
  private readonly fragment: object;
  private readonly address: Expr;

  protected constructor(scope: Construct, id: string, mode: 'data' | 'ephemeral', props: ElementProps) {
    super(scope, id, `${mode}.${props.type}`);
    const blockNames = new Set<string>();
    const body = bodyToJson(props.body, blockNames);
    if (props.provider) body.provider = props.provider.fqn;
    if (props.dependsOn?.length) body.depends_on = [body.depends_on ?? [], props.dependsOn.map(dependable)].flat();
    this.fragment = { [mode]: { [props.type]: { [this.friendlyUniqueId]: body } } };
    this.address = ref(`${mode}.${props.type}.${this.friendlyUniqueId}`);
    ownHcl(this, blockNames);
  }

  /** For use in this stack only. */
  get(...path: Term[]): Expr {
    return get(this.address, ...path);
  }

  override toTerraform(): object {
    return this.fragment;
  }
}

/** A `data` block that needs no provider package. What it reads is stored in state. */
export class DataSource extends Read {
  constructor(scope: Construct, id: string, props: ElementProps) {
    super(scope, id, 'data', props);
  }
}

/** An `ephemeral` block, which CDKTF has no class for. */
export class Ephemeral extends Read {
  constructor(scope: Construct, id: string, props: ElementProps) {
    super(scope, id, 'ephemeral', props);
  }
}
