import type { Rule } from '../terraform/rule';

/** For a token that is trimmed already. Anything else is no valid value of an Authorization header. */
export const BEARER_TOKEN: Rule = {
  pattern: /^[!-~]*$/,
  message: "must be printable ASCII with no white space inside. Give the token alone, on one line, without 'Bearer'.",
};

export const VARIABLE_NAME: Rule = {
  pattern: /^[A-Za-z_][-.A-Za-z0-9_]*$/,
  message: "must name an environment variable: letters, digits, '_', '-' and '.', with a letter or '_' first.",
};

export const MOUNT_PATH: readonly Rule[] = [
  {
    pattern: /^(\/\.?[-A-Za-z0-9_][-.A-Za-z0-9_]*)+$/,
    message: "must be an absolute directory of letters, digits, '_', '-' and '.', with no '..' and no '/' at the end.",
  },
  {
    pattern: /^(\/var)?(\/run(\/secrets(\/kubernetes\.io(\/.*)?)?)?)?$/,
    forbidden: true,
    message: "would hide the service account's files. Choose another directory, or the service-account mode.",
  },
];

export const API_SERVER: Rule = {
  pattern: /^https:\/\/[-A-Za-z0-9_.:/[\]]+$/,
  message: 'must be an https:// address without a query. Clients send a token over TLS only.',
};

export const TOKEN_SECRET_NAME_LENGTH = 242;
export const NO_ROOM_FOR_KUBECONFIG = `must be at most ${TOKEN_SECRET_NAME_LENGTH} characters, to leave room for the kubeconfig's name.`;

export const ONE_TOKEN_SOURCE =
  'must be given, but not both: the token to write, or the key of a Secret that something else writes.';

export const NEEDS_VARIABLE = "must name the variable that gets the token's path, such as KUBELESS_TOKEN_FILE_PATH.";

export const FIXED_PLACE = 'must be left out in the service-account mode, where clients look in one fixed directory.';

export const CANNOT_ROLL =
  'cannot be true for an existing Secret, whose changes Terraform does not see. Have its writer restart the pods.';

export const NOT_ROLLED =
  'is not possible for an existing Secret, so a consumer that reads its token once keeps the old one. ' +
  'Have the writer restart the pods, or use the kubeconfig mode. Set it to false to accept this.';
