import type { Construct } from 'constructs';
import type { SecretValue } from '../secret-value';
import { secretContent, type Field } from './kubernetes-secret';
import { SecretBase, secretKind } from './secret-base';
import type { SecretOptions } from './secret-options';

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

/** A Secret of type `kubernetes.io/tls`. */
export class TlsSecret extends SecretBase {
  constructor(scope: Construct, id: string, props: TlsSecretProps) {
    super(
      scope,
      id,
      props,
      secretKind<TlsSecretProps>({ certificate: true, privateKey: true, caCertificate: true }, (delivery) =>
        secretContent(delivery, 'kubernetes.io/tls', [
          { key: 'tls.crt', prop: 'certificate', value: props.certificate, mayBePlain: true },
          { key: 'tls.key', prop: 'privateKey', value: props.privateKey },
          ...optional({ key: 'ca.crt', prop: 'caCertificate', value: props.caCertificate, mayBePlain: true }),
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
  constructor(scope: Construct, id: string, props: BasicAuthSecretProps) {
    super(
      scope,
      id,
      props,
      secretKind<BasicAuthSecretProps>({ username: true, password: true }, (delivery) =>
        secretContent(delivery, 'kubernetes.io/basic-auth', [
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
  constructor(scope: Construct, id: string, props: SshAuthSecretProps) {
    super(
      scope,
      id,
      props,
      secretKind<SshAuthSecretProps>({ privateKey: true, knownHosts: true }, (delivery) =>
        secretContent(delivery, 'kubernetes.io/ssh-auth', [
          { key: 'ssh-privatekey', prop: 'privateKey', value: props.privateKey },
          ...optional({ key: 'known_hosts', prop: 'knownHosts', value: props.knownHosts, mayBePlain: true }),
        ]),
      ),
    );
  }
}
