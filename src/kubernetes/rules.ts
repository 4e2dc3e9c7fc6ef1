import type { Rule } from '../terraform/rule';

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const SUBDOMAIN = `${LABEL}(\\.${LABEL})*`;
const WORD = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';

export const MAX_SECRET_BYTES = 1024 * 1024;

export const SECRET_TOO_LARGE =
  'is larger than the 1 MiB that Kubernetes allows in one Secret. Split it into several Secrets.';

export const OBJECT_NAME: Rule = {
  pattern: new RegExp(`^${SUBDOMAIN}$`),
  maxLength: 253,
  message: "must be at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at both ends.",
};

export const IMMUTABLE_NAME: Rule = {
  ...OBJECT_NAME,
  maxLength: 238,
  message: 'must be at most 238 characters when the Secret is immutable, to leave room for the revision.',
};

export const NAMESPACE: Rule = {
  pattern: new RegExp(`^${LABEL}$`),
  maxLength: 63,
  message: "must be at most 63 lower-case letters, digits and '-', with a letter or digit at both ends.",
};

export const DATA_KEY: Rule = {
  pattern: /^\.?[-_a-zA-Z0-9][-._a-zA-Z0-9]*$/,
  maxLength: 253,
  message: "must be at most 253 letters, digits, '-', '_' and '.', and must not be '.' or start with '..'.",
};

export const METADATA_KEY: Rule = {
  pattern: new RegExp(`^(${SUBDOMAIN}/)?${WORD}$`),
  message: "must be an optional DNS name and '/', then at most 63 letters, digits, '-', '_' and '.'.",
};

export const LABEL_VALUE: Rule = {
  pattern: new RegExp(`^(${WORD})?$`),
  message: "must be at most 63 letters, digits, '-', '_' and '.', with a letter or digit at both ends.",
};

/** As Go reads it: at the start of a line, with real line breaks. */
function pemBlock(label: string): RegExp {
  return new RegExp(String.raw`(^|\n)-----BEGIN ${label}-----[ \t\r]*\n[A-Za-z0-9+/= \t\r\n]+\n-----END ${label}-----`);
}

const AS_PEM = 'Add .base64Decoded() to PEM in base64, and .trimmed() to a file with a byte order mark.';

export const PEM_CERTIFICATE: Rule = {
  pattern: pemBlock('CERTIFICATE'),
  message:
    'must hold a certificate in PEM, under a line -----BEGIN CERTIFICATE-----. Is it swapped with the private key? ' +
    `Terraform cannot convert a PFX: have Key Vault keep the certificate as application/x-pem-file. ${AS_PEM}`,
};

export const PEM_PRIVATE_KEY: Rule = {
  pattern: pemBlock('(RSA |EC )?PRIVATE KEY'),
  message: `must hold a private key in PEM without a passphrase, under a line such as -----BEGIN PRIVATE KEY-----. ${AS_PEM}`,
};

/** Go passes over such a block in silence, which leaves a chain without one of its certificates. */
export const WHOLE_PEM_BLOCKS: Rule = {
  pattern: /[^\n]-----BEGIN |-----END [A-Z ]+-----[ \t\r]*[^ \t\r\n]|-----BEGIN [A-Z ]+-----[^-]*(-----BEGIN |$)/,
  forbidden: true,
  message:
    'has a PEM block that is cut off, or whose BEGIN or END is not alone on its line. Put a line break between ' +
    'joined files, and add .trimmed() to a file with a byte order mark.',
};

export const SSH_PRIVATE_KEY: Rule = {
  pattern: /(^|\n)-----BEGIN ([A-Z]+ )?PRIVATE KEY-----[ \t\r]*\n/,
  message: `must hold a private key, under a line such as -----BEGIN OPENSSH PRIVATE KEY-----. Is it the public key? ${AS_PEM}`,
};

/** Go's ssh package reads such a key, so it is no error. */
export const READABLE_BY_OPENSSH: Rule = {
  pattern: /-----END OPENSSH PRIVATE KEY-----([^\n]|$)/,
  forbidden: true,
  message:
    'lacks its last newline or has Windows line ends, so ssh and git cannot load it. Save it with Unix line ends, ' +
    "or add the newline: SecretValue.concat(key, '\\n').",
};

export const USERNAME: Rule = {
  pattern: /^[^:]+$/,
  message: "must not be empty or contain ':', where the kubelet would cut it. Give the registry's user name alone.",
};

/** One line and its end. A JSON key is parsed, so white space after it does no harm. */
export const NO_TRAILING_NEWLINE: Rule = {
  pattern: /^((\{[ \t]*[^" \t\n]|[^{\n])[^\n]*|\{?)\n+$/,
  forbidden: true,
  message: 'ends in a newline, which the registry takes as part of it.',
};

/** The user names with which ECR, Google and ACR take only a short-lived token. */
export const LASTING_LOGIN: Rule = {
  pattern: /^(AWS|oauth2accesstoken|00000000-0000-0000-0000-000000000000)$/,
  forbidden: true,
  message: 'goes with a token that expires within hours, while the Secret stays.',
};

export const SERVER: Rule = {
  pattern: /^[^ \t\r\n]+$/,
  message: "must not be empty or contain white space. Give the registry's host, such as ghcr.io.",
};

/** What kubectl writes when no server is named, and the key under which the kubelet looks for Docker Hub. */
export const DOCKER_HUB = 'https://index.docker.io/v1/';

/** Servers that the API server accepts and the kubelet never picks for the images they were meant for. */
export const MATCHABLE_SERVER: readonly Rule[] = [
  {
    pattern: /^(https?:\/\/)?(registry-1\.docker\.io|hub\.docker\.com)(\/|$)/,
    forbidden: true,
    message: `is never matched to Docker Hub images by the kubelet. Use ${DOCKER_HUB}.`,
  },
  {
    pattern: /^(https?:\/\/)?[^/]+\/v[12]$/,
    forbidden: true,
    message: "ends in an API version that the kubelet takes for a repository path. Give the registry's host alone.",
  },
  {
    pattern: /^(https?:\/\/)?index\.docker\.io\/(v[12]\/)?([^v/]|v[^12]|v[12][^/])/,
    forbidden: true,
    message: 'has a path under index.docker.io, which the kubelet never matches. Use docker.io/ and the path.',
  },
  {
    pattern: /^(oci|docker|HTTPS?):\/\//,
    forbidden: true,
    message: "has a scheme that the kubelet does not drop. Give the registry's host alone.",
  },
  {
    pattern: /[^:/]\/([^/]+\/)*[^/]*[A-Z:@]/,
    forbidden: true,
    message:
      'has upper case, a tag or a digest in its path, which the kubelet never matches. Give the repository alone.',
  },
];

export const NO_NAMESPACE = "must not be empty, or no Secret would be written. Leave it out to get 'default'.";
export const NO_DATA = 'must have at least one entry.';
