import type { Delivery } from '../core/delivery';
import { ANNOTATION_PREFIX } from '../kubernetes/secret-resource';
import type { SecretValue } from '../secret-value';
import { token } from '../terraform/argument';
import { call, knownText, type Term } from '../terraform/expression';
import type { Rule } from '../terraform/rule';

/** Text for a manifest: itself when it is known at synth, and else a token. */
export function manifestText(text: Term): string {
  return knownText(text) ?? token(text);
}

/** Names one key of a Secret. */
export interface KeyReference {
  readonly name: string;
  readonly key: string;
}

/** The Secret that an operator signs in with. Each `add` checks a prop and gives the reference to its key. */
export class Credentials {
  private readonly data: Record<string, string | SecretValue> = {};

  constructor(
    readonly delivery: Delivery,
    readonly name: string,
  ) {}

  addSecret(key: string, prop: string, value: SecretValue): KeyReference {
    this.delivery.filled(prop, this.delivery.secret(prop, value));
    return this.store(key, value);
  }

  /** For what may be plain text, such as a client ID. */
  addText(key: string, prop: string, value: string | SecretValue, rule: Rule): KeyReference {
    this.delivery.textOrSecret(prop, value, rule);
    return this.store(key, value);
  }

  /** The Secret, unless nothing was added. */
  manifests(): object[] {
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: this.name }, stringData: this.data };
    return Object.keys(this.data).length > 0 ? [secret] : [];
  }

  /** An operator may not notice new credentials, but it acts on a changed annotation. Call it last. */
  annotations(): Record<string, string> {
    const revision = this.delivery.revision();
    const text = revision.kind === 'literal' ? String(revision.value) : token(call('tostring', revision));
    return { [`${ANNOTATION_PREFIX}revision`]: text };
  }

  private store(key: string, value: string | SecretValue): KeyReference {
    this.data[key] = value;
    return { name: this.name, key };
  }
}
