import type { Construct } from 'constructs';
import type { Delivery } from '../core/delivery';
import type { SecretValue } from '../secret-value';
import { NO_REFERENCE } from '../stores/references/parse';
import { satisfies } from '../terraform/rule';
import { secretContent, type Field } from './content';
import { PEM_CERTIFICATE, PEM_PRIVATE_KEY, READABLE_BY_OPENSSH, SSH_PRIVATE_KEY, WHOLE_PEM_BLOCKS } from './rules';
import { SecretBase, secretKind, type SecretContent } from './secret-base';
import type { SecretOptions } from './secret-options';

const CERTIFICATES = [PEM_CERTIFICATE, WHOLE_PEM_BLOCKS];

function typedContent(delivery: Delivery, type: string, fields: Field[]): SecretContent {
  for (const { prop, value } of fields) {
    if (typeof value === 'string') delivery.require(prop, satisfies(NO_REFERENCE, value), NO_REFERENCE.message);
  }
  return secretContent(delivery, type, fields);
}

function optional(field: Field): Field[] {
  return field.value === undefined ? [] : [field];
}

/** Props of `TlsSecret`. */
export interface TlsSecretProps extends SecretOptions {
  /** The certificate chain in PEM, written to `tls.crt`. */
  readonly certificate: string | SecretValue;
  /** The private key in PEM, written to `tls.key`. */
  readonly privateKey: SecretValue;
  /**
   * The issuer's certificate in PEM, written to `ca.crt`.
   *
   * @default - no such key
   */
  readonly caCertificate?: string | SecretValue;
}

/** A Secret of type `kubernetes.io/tls`. Content that is not PEM of the right kind fails the plan. */
export class TlsSecret extends SecretBase {
  /** Declares the Secret in each of its namespaces. */
  constructor(scope: Construct, id: string, props: TlsSecretProps) {
    super(
      scope,
      id,
      props,
      secretKind<TlsSecretProps>({ certificate: true, privateKey: true, caCertificate: true }, (delivery) =>
        typedContent(delivery, 'kubernetes.io/tls', [
          { key: 'tls.crt', prop: 'certificate', value: props.certificate, mayBePlain: true, rules: CERTIFICATES },
          { key: 'tls.key', prop: 'privateKey', value: props.privateKey, rules: [PEM_PRIVATE_KEY, WHOLE_PEM_BLOCKS] },
          ...optional({
            key: 'ca.crt',
            prop: 'caCertificate',
            value: props.caCertificate,
            mayBePlain: true,
            rules: CERTIFICATES,
          }),
        ]),
      ),
    );
  }
}

/** Props of `BasicAuthSecret`. */
export interface BasicAuthSecretProps extends SecretOptions {
  /** Written to `username`. */
  readonly username: string | SecretValue;
  /** Written to `password`. */
  readonly password: SecretValue;
}

/** A Secret of type `kubernetes.io/basic-auth`. */
export class BasicAuthSecret extends SecretBase {
  /** Declares the Secret in each of its namespaces. */
  constructor(scope: Construct, id: string, props: BasicAuthSecretProps) {
    super(
      scope,
      id,
      props,
      secretKind<BasicAuthSecretProps>({ username: true, password: true }, (delivery) =>
        typedContent(delivery, 'kubernetes.io/basic-auth', [
          { key: 'username', prop: 'username', value: props.username, mayBePlain: true },
          { key: 'password', prop: 'password', value: props.password },
        ]),
      ),
    );
  }
}

/** Props of `SshAuthSecret`. */
export interface SshAuthSecretProps extends SecretOptions {
  /** Written to `ssh-privatekey`. */
  readonly privateKey: SecretValue;
  /**
   * Written to `known_hosts`.
   *
   * @default - no such key
   */
  readonly knownHosts?: string | SecretValue;
}

/** A Secret of type `kubernetes.io/ssh-auth`. */
export class SshAuthSecret extends SecretBase {
  /** Declares the Secret in each of its namespaces. */
  constructor(scope: Construct, id: string, props: SshAuthSecretProps) {
    super(
      scope,
      id,
      props,
      secretKind<SshAuthSecretProps>({ privateKey: true, knownHosts: true }, (delivery) =>
        typedContent(delivery, 'kubernetes.io/ssh-auth', [
          {
            key: 'ssh-privatekey',
            prop: 'privateKey',
            value: props.privateKey,
            rules: [SSH_PRIVATE_KEY],
            advice: READABLE_BY_OPENSSH,
          },
          ...optional({ key: 'known_hosts', prop: 'knownHosts', value: props.knownHosts, mayBePlain: true }),
        ]),
      ),
    );
  }
}
