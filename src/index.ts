export { SecretValue, type RevisionOptions, type TokenOptions } from './secret-value';
