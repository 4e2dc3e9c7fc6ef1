import { TerraformResource, type TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';

/** A resource of a provider whose package is not installed, with its body in Terraform's JSON syntax. */
export function bareResource(scope: Construct, id: string, type: string, body: object, meta?: TerraformMetaArguments) {
  const resource = new TerraformResource(scope, id, { terraformResourceType: type, ...meta });
  for (const [name, value] of Object.entries(body)) resource.addOverride(name, value);
  return resource;
}
