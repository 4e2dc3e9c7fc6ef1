import { TerraformResource, type TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { ownHcl } from '../terraform/hcl-synthesis';

/** The `default` ServiceAccount of a namespace, with the pull secrets that it is to have. */
export class DefaultServiceAccount extends TerraformResource {
  readonly pullSecrets = new Set<string>();

  constructor(
    scope: Construct,
    id: string,
    private readonly namespace: string,
    readonly automountsToken: boolean,
    provider: TerraformProvider | undefined,
  ) {
    super(scope, id, {
      terraformResourceType: 'kubernetes_default_service_account_v1',
      terraformGeneratorMetadata: { providerName: 'kubernetes' },
      provider,
      // The second apply would otherwise take them off, a cloud's role annotation included.
      lifecycle: { ignoreChanges: ['metadata[0].annotations', 'metadata[0].labels', 'secret'] },
    });
    ownHcl(this, ['metadata', 'image_pull_secret', 'secret', 'timeouts']);
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return {
      automount_service_account_token: this.automountsToken,
      image_pull_secret: [...this.pullSecrets].map((name) => ({ name })),
      metadata: { namespace: this.namespace },
    };
  }
}
