import { EphemeralRandomPassword } from '@cdktn/provider-random/lib/ephemeral-random-password';
import { RandomProvider } from '@cdktn/provider-random/lib/provider';
import { App, TerraformStack } from 'cdktn';
import { SecretValue, WriteOnlyArgument } from 'cdktn-secrets';
import { BasicAuthSecret } from 'cdktn-secrets/kubernetes';
import { KubernetesProvider } from './.gen/providers/kubernetes/provider';
import { PostgresqlProvider } from './.gen/providers/postgresql/provider';
import { Role } from './.gen/providers/postgresql/role';

// An ephemeral resource of a prebuilt binding, into a write-only argument of a generated one.

const app = new App();
const stack = new TerraformStack(app, 'own-features');
new KubernetesProvider(stack, 'kubernetes');
new RandomProvider(stack, 'random');
stack.addOverride('terraform.required_providers.random.version', '~> 3.9');
const admin = SecretValue.variable('admin_password', { revision: 1 });
new PostgresqlProvider(stack, 'postgresql', { password: admin.asEphemeral(stack) });

const { result } = new EphemeralRandomPassword(stack, 'random-password', { length: 24, special: false });
const set = new WriteOnlyArgument(stack, 'password', {
  resource: new Role(stack, 'role', { name: 'orders', login: true }),
  argument: 'password_wo',
  value: SecretValue.fromToken(result, { revision: Number(process.env.REVISION) }),
});
new BasicAuthSecret(stack, 'db', { name: 'orders-db', username: 'orders', password: set.value });

app.synth();
