import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { Fn, TerraformStack, TerraformVariable } from 'cdktf';
import { SecretValue, type ISecretSource, type ISourceContext, type SourceReading } from 'cdktf-secrets';
import { KubernetesSecret } from 'cdktf-secrets/kubernetes';
import type { Construct } from 'constructs';
import { AwsProvider } from '../providers';

/** A source that the library does not have: what `aws kms encrypt` wrote, which may be kept in git. */
class KmsCiphertext implements ISecretSource {
  readonly description: string;

  constructor(
    name: string,
    private readonly ciphertext: string,
  ) {
    this.description = `KMS ciphertext ${name}`;
  }

  bind(context: ISourceContext): SourceReading {
    const secret = [{ name: 'value', payload: this.ciphertext }];
    const decrypted = context.ephemeral('aws_kms_secrets', { blocks: { secret } });
    // The ciphertext changes with the value, and tells nothing about it.
    return { value: decrypted.attribute('plaintext', 'value'), version: Fn.substr(Fn.sha256(this.ciphertext), 0, 12) };
  }
}

/** Set the aws provider's variables, KUBE_CONFIG_PATH and TF_VAR_ciphertext to deploy it. */
export class CustomSourceStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');
    new AwsProvider(this, 'aws');

    const ciphertext = new TerraformVariable(this, 'ciphertext', { type: 'string' });
    const token = SecretValue.fromSource(new KmsCiphertext('of the API token', ciphertext.stringValue));
    new KubernetesSecret(this, 'api', { name: 'api', data: { token } });
  }
}
