import { OBJECT_NAME } from '../kubernetes/rules';
import type { Rule } from '../terraform/rule';

export const RELEASE_NAME: Rule = {
  pattern: OBJECT_NAME.pattern,
  maxLength: 53,
  message: "must be at most 53 lower-case letters, digits, '-' and '.', with a letter or digit at both ends.",
};

/** An archive's URL, or an OCI reference with a digest or a version as its tag. */
export const PINNED_URL =
  /^(https?:\/\/[^?#]+\.(tgz|tar\.gz)([?#].*)?|oci:\/\/.+\/[^/]+(@sha256:[0-9a-f]{64}|:v?[0-9]+\.[0-9]+\.[0-9]+([-_+][-_+.0-9A-Za-z]+)?))$/;

/** Helm reads 1.2 as a range, unless a chart has that very version. The provider refuses to plan any other match. */
export const PINNED_VERSION: Rule = {
  pattern: /^v?[0-9]+\.[0-9]+(\.[0-9]+)?([-+][-+.0-9A-Za-z]+)?$/,
  message:
    'must be one exact version, such as 1.2.3, when a chart from a repository gets secrets: a newly published ' +
    'chart would otherwise start an upgrade without them.',
};

/** The provider writes the values that it stores to its log as YAML, and fails on these. */
export const STORABLE_TEXT: Rule = {
  pattern: /[\x7f-\x9f]/,
  forbidden: true,
  message: 'must not hold a control character from U+007F to U+009F: the helm provider takes them in secrets only.',
};

export const UNSENDABLE =
  'cannot be sent beside a secret: Helm takes a list that holds a secret only whole, in a syntax without fractions, ' +
  'empty keys, empty maps under a key and empty lists in a list. Write a fraction as a string and leave out what ' +
  "is empty, or take the secret out of the list with the chart's existingSecret or a secretKeyRef.";

/** `allow` is the name of the prop or variable that lifts the check. */
export function tooLarge(allow: string): string {
  return (
    'are too large for Helm, which keeps a release in one Secret of 1 MiB with each value twice: as given, and as ' +
    'rendered. Put the large ones into Secrets or ConfigMaps of their own, or split the release. ' +
    `If the chart does not render them, or Helm keeps its releases in SQL, set ${allow}.`
  );
}

/** `ephemeral` says how to give the provider a value that it does not store. */
export function storedPassword(ephemeral: string): string {
  return (
    "is stored in state. For an OCI registry, give it to the helm provider's registries instead, " +
    `${ephemeral}. For another repository, run \`helm repo add\` where Terraform runs.`
  );
}

export const NO_MANIFEST = 'must be a list of one or more Kubernetes objects.';

export const INCOMPLETE_MANIFEST = 'must have apiVersion, kind and metadata.name, as text that is no secret.';

export const DEFINED_BESIDE =
  'must not hold a custom resource beside its CustomResourceDefinition: Helm looks up every kind before it creates ' +
  'anything. Put the definition into a release of its own, and depend on that.';

/** What editors and version control leave in a chart's folder, and differs between two checkouts of it. */
export const STRAY_FILE = /(^|\/)\.(git|idea|vscode)(\/|$)|(^|\/)(\.DS_Store|Thumbs\.db)$|(\.swp|~)$/;

/** What the provider itself writes into a chart's folder when it updates the dependencies. */
export const FETCHED_FILE = /^(Chart\.lock|requirements\.lock|charts\/[^/]+\.tgz)$/;
