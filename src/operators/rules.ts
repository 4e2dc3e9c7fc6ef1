import { OBJECT_NAME } from '../kubernetes/rules';
import type { Rule } from '../terraform/rule';

/** Helm allows 53 characters, and the releases are named after the object. */
export const OPERATOR_OBJECT_NAME: Rule = {
  pattern: OBJECT_NAME.pattern,
  maxLength: 40,
  message: "must be at most 40 lower-case letters, digits, '-' and '.', with a letter or digit at both ends.",
};

export const WORD: Rule = {
  pattern: /^[^ \t\r\n]+$/,
  message: 'must not be empty or contain white space.',
};

/** The number is bounded so that Go's duration cannot overflow. */
export const RESYNC_INTERVAL: Rule = {
  pattern: /^(([5-9]|[1-9][0-9]{1,5})s|[1-9][0-9]{0,4}[mhd]|[1-9][0-9]{0,3}w)$/,
  message:
    "must be one whole number and one unit (s, m, h, d or w), 5s or more: '90m', not '1h30m'. The operator parses nothing else.",
};

export const INFISICAL_ADDRESS: Rule = {
  pattern: /^https?:\/\/[^/ \t\r\n?#@]+(\/[^ \t\r\n?#]*)?$/,
  message: "must be the server's URL, such as https://infisical.example.com, without credentials or a query.",
};

export const CERTIFICATE: Rule = {
  pattern: /-----BEGIN CERTIFICATE-----/,
  message: 'must hold a certificate in PEM form, not its path or base64. For a file, use SecretValue.file.',
};

export const ECR_SERVER: Rule = {
  pattern: /^(?:https:\/\/)?[0-9]{12}\.dkr[.-]ecr(?:-fips)?\.([a-z0-9-]+)\.[a-z.]+(?:\/[-a-z0-9._/]*)?$/,
  message: "must be a private registry's host, such as 123456789012.dkr.ecr.eu-west-1.amazonaws.com.",
};

export const ACR_SERVER: Rule = {
  pattern: /^[-a-z0-9.]+\.azurecr\.(io|cn|us)$/,
  message: 'must be the login server in lower case, such as example.azurecr.io, without https:// or a path.',
};

export const GOOGLE_SERVER: Rule = {
  pattern: /^(https:\/\/)?(([a-z]+\.)?gcr\.io|[-a-z0-9]+[-.]docker\.pkg\.dev)(\/[-a-z0-9._/]*)?$/,
  message: "must be the registry's host, such as europe-docker.pkg.dev or gcr.io.",
};

export const INFISICAL_KEY: Rule = {
  pattern: /^[^/:\r\n]+$/,
  message: "must be a secret's name, without '/' or ':'. Give the folder on its own.",
};
