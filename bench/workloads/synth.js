// One whole synth: node synth.js ours|by-hand COUNT OUTDIR.
const { App, Fn, TerraformStack, TerraformVariable } = require('cdktf');
const { KubernetesProvider } = require('@cdktf/provider-kubernetes/lib/provider');

const [way, count, outdir] = process.argv.slice(2);
const app = new App({ outdir, context: require('../../cdktf.json').context });
const stack = new TerraformStack(app, 'bench');
new KubernetesProvider(stack, 'kubernetes');

const ways = {
  ours() {
    const { SecretValue } = require('cdktf-secrets');
    const { ImagePullSecret } = require('cdktf-secrets/kubernetes');
    const password = SecretValue.variable('password', { revision: 1 });
    return (name, server, username, email) =>
      new ImagePullSecret(stack, name, { name, registries: [{ server, username, email, password }] });
  },

  // The recipe in the provider's docs for kubernetes_secret_v1.
  'by-hand'() {
    const { SecretV1 } = require('@cdktf/provider-kubernetes/lib/secret-v1');
    const password = new TerraformVariable(stack, 'password', { type: 'string', sensitive: true }).stringValue;
    return (name, server, username, email) => {
      const auth = Fn.base64encode(`${username}:${password}`);
      new SecretV1(stack, name, {
        metadata: { name },
        type: 'kubernetes.io/dockerconfigjson',
        data: { '.dockerconfigjson': Fn.jsonencode({ auths: { [server]: { username, password, email, auth } } }) },
      });
    };
  },
};

const add = ways[way]();
for (let index = 0; index < Number(count); index++) {
  add(`pull-${index}`, `registry-${index}.example.com`, `user-${index}`, 'ci@example.com');
}
app.synth();
