import { NOT_A_SECRET_VALUE } from '../core/delivery';
import { Options } from '../core/options';
import { sourceOf } from '../core/source';
import { checked } from '../core/transforms';
import { SecretValue } from '../secret-value';
import { call, template } from '../terraform/expression';
import { DOCKER_HUB } from './rules';

/** A user of a registry. */
export interface RegistryUser {
  /** Must not contain a colon. */
  readonly username: string | SecretValue;
  /** A password or token. It is written as it is: add `.trimmed()` if its source ends in a newline. */
  readonly password: SecretValue;
  /**
   * The address that kubectl's `--docker-email` gives.
   *
   * @default - no email
   */
  readonly email?: string;
}

/** The credentials for one registry. */
export interface RegistryCredentials extends RegistryUser {
  /** As for kubectl's `--docker-server`, such as `ghcr.io` or `https://gcr.io`. */
  readonly server: string;
}

/** Options of `Registry.google`. */
export interface GoogleRegistryOptions {
  /** Such as `europe-docker.pkg.dev` or `gcr.io`. */
  readonly server: string;
  /** A service account's JSON key. The google provider gives it in base64: add `.base64Decoded()`. */
  readonly key: SecretValue;
  /**
   * The address that kubectl's `--docker-email` gives.
   *
   * @default - no email
   */
  readonly email?: string;
}

/** Credentials for registries whose server or user name is easy to get wrong. */
export class Registry {
  /** Docker Hub, under the server name that the kubelet looks for. */
  static dockerHub(user: RegistryUser): RegistryCredentials {
    return { ...user, server: DOCKER_HUB };
  }

  /** Artifact Registry or gcr.io with a service account's key. A key that is not JSON fails the plan. */
  static google(options: GoogleRegistryOptions): RegistryCredentials {
    new Options('Registry.google', options, ['server', 'key', 'email']);
    const { server, key, email } = options;
    const source = sourceOf(key);
    if (!source) throw new Error(`Registry.google: key ${NOT_A_SECRET_VALUE}`);
    const password = checked(source, ({ value, label }) => ({
      condition: call('can', call('keys', call('jsondecode', value))),
      message: template('needs a JSON key, which ', label, ' is not. If it is base64, add .base64Decoded().'),
    }));
    return { server, username: '_json_key', password: SecretValue._of(password), email };
  }

  private constructor() {}
}
