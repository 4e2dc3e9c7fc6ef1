import { Token, type TerraformProvider, type TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import type { Delivery } from '../core/delivery';
import { jsonString } from '../core/revision';
import { survivesTerraform } from '../core/validation';
import type { Names } from '../core/validator';
import { call, knownText, op, type Expr } from '../terraform/expression';
import { satisfies, type Rule } from '../terraform/rule';
import {
  authEntry,
  DOCKER_CONFIG_KEY,
  DOCKER_CONFIG_TYPE,
  dockerConfig,
  DUPLICATE_SERVER,
  isEncodable,
  NOT_ENCODABLE,
  type AuthEntry,
} from './docker-config';
import {
  attachPullSecret,
  attachToDefaultAccounts,
  type DefaultServiceAccountOptions,
  type IPullSecret,
  type SecretReference,
} from './pull-secret';
import type { RegistryCredentials } from './registry';
import {
  LASTING_LOGIN,
  MATCHABLE_SERVER,
  MAX_SECRET_BYTES,
  NO_DATA,
  NO_TRAILING_NEWLINE,
  SECRET_TOO_LARGE,
  SERVER,
  USERNAME,
} from './rules';
import { SecretBase, secretKind, type SecretContent } from './secret-base';
import type { SecretOptions } from './secret-options';
import { byteLength, fitsInSecret } from './secret-resource';

/** Props of `ImagePullSecret`. */
export interface ImagePullSecretProps extends SecretOptions {
  /** One entry for each server. `Registry` has shortcuts. */
  readonly registries: RegistryCredentials[];
  /**
   * Whether a password is meant to end in a newline. `echo` adds one, so by default that draws a warning.
   *
   * @default false
   */
  readonly allowTrailingNewline?: boolean;
  /**
   * Whether a short-lived token of ECR, Google or ACR is meant. By default it draws a warning.
   *
   * @default false
   */
  readonly allowExpiringToken?: boolean;
}

/** A pull secret. With one registry, it is byte for byte what `kubectl create secret docker-registry` writes. */
export class ImagePullSecret extends SecretBase implements IPullSecret {
  private readonly provider?: TerraformProvider;

  /** Declares the Secret in each of its namespaces. */
  constructor(scope: Construct, id: string, props: ImagePullSecretProps) {
    super(
      scope,
      id,
      props,
      secretKind<ImagePullSecretProps>(PROPS, (delivery) => pullSecretContent(delivery, props)),
    );
    this.provider = props.provider;
  }

  /** For a pod's or a service account's list of pull secrets. */
  get imagePullSecrets(): SecretReference[] {
    return [{ name: this.name }];
  }

  /** Adds it to the pull secrets of a service account of this stack. */
  attachTo(serviceAccount: TerraformResource): void {
    attachPullSecret(this, serviceAccount);
  }

  /** Sets it on the default service account of each of its namespaces. */
  attachToDefaultServiceAccounts(options: DefaultServiceAccountOptions): void {
    attachToDefaultAccounts(this, options, this.provider);
  }
}

const PROPS = { registries: true, allowTrailingNewline: true, allowExpiringToken: true } as const;
const REGISTRY_PROPS: Names<RegistryCredentials> = { server: true, username: true, password: true, email: true };

const NEWLINE_ADVICE: Rule = {
  ...NO_TRAILING_NEWLINE,
  message: `${NO_TRAILING_NEWLINE.message} Add .trimmed(), or set allowTrailingNewline if it is meant.`,
};
const EXPIRY_ADVICE: Rule = {
  ...LASTING_LOGIN,
  message: `${LASTING_LOGIN.message} Use RefreshedPullSecret, or set allowExpiringToken if it is meant.`,
};

function pullSecretContent(delivery: Delivery, props: ImagePullSecretProps): SecretContent {
  const { registries } = props;
  if (!Array.isArray(registries) || Token.isUnresolved(registries)) {
    delivery.fail('registries', 'must be a list of { server, username, password }.');
  }
  delivery.require('registries', registries.length > 0, NO_DATA);
  const entries = registries.map((registry, position) => {
    const prop = `registries[${position}]`;
    delivery.props(registry, REGISTRY_PROPS, prop);
    return { prop, registry, server: checkedServer(delivery, `${prop}.server`, registry.server) };
  });
  refuseDuplicates(
    delivery,
    entries.map(({ server }) => server),
  );
  // In the order in which kubectl and the module write them, so that moving one in the source changes nothing.
  const sortKey = (server: Expr): Buffer => Buffer.from(knownText(server) ?? '');
  entries.sort((a, b) => Buffer.compare(sortKey(a.server), sortKey(b.server)));

  const mayEndInNewline = delivery.flag('allowTrailingNewline', props.allowTrailingNewline);
  const mayExpire = delivery.flag('allowExpiringToken', props.allowExpiringToken);
  const logins = entries.map(({ prop, registry, server }) => {
    const login = checkedLogin(delivery, prop, registry, server);
    if (!mayEndInNewline) delivery.advise(`${prop}.password`, login.password, NEWLINE_ADVICE);
    if (!mayExpire) delivery.advise(`${prop}.username`, login.username, EXPIRY_ADVICE);
    return login;
  });

  const document = dockerConfig(logins.map(authEntry));
  const shared = delivery.local('config', call('sensitive', document));
  delivery.require('registries', isEncodable(shared), NOT_ENCODABLE);
  delivery.require('registries', fitsInSecret(byteLength(shared)), SECRET_TOO_LARGE);
  return { type: DOCKER_CONFIG_TYPE, data: new Map([[DOCKER_CONFIG_KEY, shared]]) };
}

function checkedServer(delivery: Delivery, prop: string, given: unknown): Expr {
  const server = delivery.text(prop, given, SERVER);
  const known = knownText(server);
  for (const rule of MATCHABLE_SERVER) {
    if (known !== undefined && !satisfies(rule, known)) delivery.warn(prop, rule.message);
  }
  return server;
}

function refuseDuplicates(delivery: Delivery, servers: Expr[]): void {
  const known = servers.flatMap((server) => knownText(server) ?? []);
  delivery.require('registries', new Set(known).size === known.length, DUPLICATE_SERVER);
  if (servers.length > 1 && known.length < servers.length) {
    const distinct = op(call('length', call('distinct', servers)), '==', servers.length);
    delivery.require('registries', distinct, DUPLICATE_SERVER);
  }
}

function checkedLogin(
  delivery: Delivery,
  prop: string,
  registry: RegistryCredentials,
  server: Expr,
): Record<keyof AuthEntry, Expr> {
  const email = delivery.text(`${prop}.email`, registry.email ?? '');
  delivery.track(server, email);
  const username = delivery.textOrSecret(`${prop}.username`, registry.username, USERNAME);
  const secret = delivery.secret(`${prop}.password`, registry.password);
  delivery.filled(`${prop}.password`, secret);
  const name = knownText(server) ?? prop;
  for (const field of ['username', 'password', 'email'] as const) {
    if (registry[field] !== undefined) delivery.describe(`${name} ${field}`, registry[field]);
  }

  const fields = { server, username, password: secret.value, email };
  const known = Object.values(fields).map((field) => jsonString(knownText(field) ?? ''));
  delivery.require(prop, known.every(survivesTerraform), NOT_ENCODABLE);
  // The user name and the password are there once more, in base64.
  const atLeast = known.join('').length + ((knownText(username) ?? '') + (knownText(secret.value) ?? '')).length / 0.75;
  delivery.require(prop, atLeast <= MAX_SECRET_BYTES, SECRET_TOO_LARGE);
  return fields;
}
