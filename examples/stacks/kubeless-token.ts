import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformStack } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { TokenFile } from 'cdktf-secrets/kubernetes';
import type { Construct } from 'constructs';

/**
 * The Kubeless controller, acting as the user of a bearer token. Kubeless's CRDs and its kubeless-config are installed
 * separately. Set TF_VAR_controller_token and KUBE_CONFIG_PATH to deploy it.
 */
export class KubelessTokenStack extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes');

    const namespace = 'kubeless';
    const labels = { kubeless: 'controller' };
    const controller = {
      name: 'controller',
      image: 'kubeless/function-controller:v1.0.8',
      env: [
        { name: 'KUBELESS_NAMESPACE', value: namespace },
        { name: 'KUBELESS_CONFIG', value: 'kubeless-config' },
      ],
    };
    const deployment = new DeploymentV1(this, 'controller', {
      metadata: { name: 'kubeless-controller-manager', namespace },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { container: [controller] } },
      },
      waitForRollout: false,
    });

    // Kubeless reads the file once, so raising the revision also rolls the pods.
    const token = SecretValue.variable('controller_token', { revision: 1 });
    new TokenFile(this, 'token', { name: 'controller-token', namespace, token }).mount(deployment, {
      container: 'controller',
      env: 'KUBELESS_TOKEN_FILE_PATH',
    });
  }
}
