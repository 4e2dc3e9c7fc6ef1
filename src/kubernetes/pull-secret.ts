import { Token, type IResolvable, type TerraformProvider, type TerraformResource } from 'cdktf';
import type { IConstruct } from 'constructs';
import { Checks } from '../core/checks';
import type { Names } from '../core/validator';
import { argument } from '../terraform/argument';
import { StackSupport } from '../terraform/stack-support';
import { DefaultServiceAccount } from './default-service-account';
import { checkedNamespaces, isOutside } from './metadata';
import { OBJECT_NAME } from './rules';

/** Names a Secret in the same namespace. */
export interface SecretReference {
  /** The Secret's name. */
  readonly name: string;
}

/** Options of `attachToDefaultServiceAccounts`. */
export interface DefaultServiceAccountOptions {
  /**
   * The pull secrets that the accounts have from outside this stack, or `[]`. The provider replaces an account's whole
   * list, so any that is not named here is taken off.
   */
  readonly keep: string[];
  /**
   * Whether pods of the accounts get an API token unless they decline it. The provider cannot leave this as it is, so
   * give the value that the accounts have: true unless someone has turned it off.
   */
  readonly automountServiceAccountToken: boolean;
}

/** A Secret that pods pull images with. */
export interface IPullSecret extends IConstruct {
  /** The name in the cluster. Whatever uses it is applied after the Secret. */
  readonly name: string;
  /** The namespaces that hold the Secret. */
  readonly namespaces: string[];
  /** For a pod spec, and for the chart value of the same name. */
  readonly imagePullSecrets: SecretReference[];
  /** Adds the Secret to a `ServiceAccountV1` or `ServiceAccount` of the stack, beside its other pull secrets. */
  attachTo(serviceAccount: TerraformResource): void;
  /** Takes over the `default` ServiceAccount of each namespace. Destroying it deletes the account, which Kubernetes recreates. */
  attachToDefaultServiceAccounts(options: DefaultServiceAccountOptions): void;
}

interface Account extends TerraformResource {
  readonly metadata: { readonly namespaceInput?: string };
  readonly imagePullSecretInput?: SecretReference[] | IResolvable;
  putImagePullSecret(value: SecretReference[]): void;
}

/** @internal */
export function attachPullSecret(secret: IPullSecret, serviceAccount: TerraformResource): void {
  const checks: Checks = new Checks(secret);
  const account = serviceAccount as Account;
  if (typeof account?.putImagePullSecret !== 'function') checks.fail('attachTo', 'takes a ServiceAccountV1.');
  const namespace = account.metadata.namespaceInput ?? 'default';
  if (isOutside(namespace, secret.namespaces)) {
    checks.fail('namespaces', `lacks '${namespace}', the namespace of ${account.node.path}. Add it.`);
  }
  const others = account.imagePullSecretInput ?? [];
  if (!Array.isArray(others) || Token.isUnresolved(others)) {
    checks.fail('attachTo', `cannot add to the computed list of ${account.node.path}. Put the Secret's name into it.`);
  }
  const isAttached = (): boolean => {
    const now = account.imagePullSecretInput;
    return Array.isArray(now) && now.some(({ name }) => name === secret.name);
  };
  if (isAttached()) return;
  account.putImagePullSecret([...others, { name: secret.name }]);
  const undone = `${account.node.path} lost this pull secret to a later putImagePullSecret. Call attachTo after it.`;
  secret.node.addValidation({ validate: () => (isAttached() ? [] : [undone]) });
}

/** @internal */
export function attachToDefaultAccounts(
  secret: IPullSecret,
  options: DefaultServiceAccountOptions,
  provider: TerraformProvider | undefined,
): void {
  const checks: Checks = new Checks(secret);
  const names: Names<DefaultServiceAccountOptions> = { keep: true, automountServiceAccountToken: true };
  checks.props(options ?? {}, names, 'options');
  if (!Array.isArray(options?.keep) || Token.isUnresolved(options.keep)) {
    checks.fail('keep', 'must list the pull secrets that the default ServiceAccounts have from elsewhere, or be [].');
  }
  const { automountServiceAccountToken } = options;
  const automount = 'automountServiceAccountToken';
  checks.require(
    automount,
    typeof automountServiceAccountToken === 'boolean',
    'must be true or false, as the accounts have it.',
  );
  const kept = options.keep.map((name, position) => argument(checks.text(`keep[${position}]`, name, OBJECT_NAME)));
  const namespaces = checkedNamespaces(checks, secret.namespaces);
  if (!Array.isArray(namespaces)) {
    checks.fail(
      'namespaces',
      'must be a list of names or tokens, not one token, to attach to default ServiceAccounts.',
    );
  }
  const support = StackSupport.of(secret);
  const accounts = namespaces.map((namespace) => {
    // One resource for an account, however many pull secrets it gets: two would undo each other.
    const account = support.once(
      ['default-service-account', provider?.alias, namespace.id],
      (id) => new DefaultServiceAccount(support, id, argument(namespace.name), automountServiceAccountToken, provider),
    );
    const agrees = account.automountsToken === automountServiceAccountToken;
    checks.require(
      automount,
      agrees,
      'differs from what another pull secret gave for the same account. Make them equal.',
    );
    for (const name of [...kept, secret.name]) account.pullSecrets.add(name);
    return account;
  });
  // As preconditions of the accounts: a guard would be a new resource in stacks that exist.
  checks.enforceOnEach(accounts);
}
