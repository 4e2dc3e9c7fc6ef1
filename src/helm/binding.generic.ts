import { TerraformResource, type TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';

// Takes the place of binding.ts in the packages for cdktn and Python. They depend on no provider package, so an app may
// use a prebuilt binding of any version, or a generated one.

export type Release = TerraformResource;

class GenericRelease extends TerraformResource {
  constructor(
    scope: Construct,
    id: string,
    private readonly attributes: object,
    meta: TerraformMetaArguments,
  ) {
    super(scope, id, {
      terraformResourceType: 'helm_release',
      terraformGeneratorMetadata: { providerName: 'helm' },
      ...meta,
    });
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return withTerraformNames(this.attributes) as Record<string, unknown>;
  }
}

/** No argument of a release is a map, so every key is a name. */
function withTerraformNames(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withTerraformNames);
  if (typeof value !== 'object' || value === null) return value;
  const snakeCase = (name: string): string => name.replace(/[A-Z]/g, '_$&').toLowerCase();
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [snakeCase(name), withTerraformNames(inner)]));
}

/** A `helm_release`. `attributes` has the names that the provider's package gives them. */
export function createRelease(scope: Construct, id: string, attributes: object, meta: TerraformMetaArguments): Release {
  return new GenericRelease(scope, id, attributes, meta);
}
