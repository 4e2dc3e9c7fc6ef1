import { readFileSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { type Files, SECRET, cli, folderWith } from '../check/support/run';

export const VARIABLE = 'variable "password" {\n  type      = string\n  sensitive = true\n}\n';
export const VAULT = 'data "vault_kv_secret_v2" "db" {\n  mount = "secret"\n  name  = "db"\n}\n';
export const FROM_VAULT = 'data.vault_kv_secret_v2.db.data["password"]';
export const RANDOM = 'resource "random_password" "db" {\n  length = 24\n}\n';

export const secret = (value = 'var.password', more = '') => `
resource "kubernetes_secret_v1" "db" {
  metadata {
    name = "db"
  }

  data = { password = ${value} }
${more}}
`;

export const release = (body: string, version = '"1.2.3"') => `
resource "helm_release" "db" {
  name       = "db"
  repository = "https://charts.example.com"
  chart      = "db"
  version    = ${version}

  ${body}
}
`;

export const entry = (value: string, more = '') => `
resource "aws_ssm_parameter" "db" {
  name  = "/db/password"
  type  = "SecureString"
  value = ${value}
${more}}
`;

/** The bytes of every file, by its path. */
export function bytesIn(folder: string): Record<string, Buffer> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

/** Runs `fix --write`. No output may hold the secret, and a second run must have nothing to do. */
export async function fixed(input: Files | string) {
  const folder = folderWith(input);
  const before = bytesIn(folder);
  const { stdout, stderr, code } = await cli(['fix', folder, '--write']);
  expect({ stderr, code }).toEqual({ stderr: '', code: 0 });
  expect(stdout).not.toContain(SECRET);
  const after = bytesIn(folder);
  expect((await cli(['fix', folder, '--write'])).stdout).toContain('Nothing to change');
  expect(bytesIn(folder)).toEqual(after);
  const printed = stdout.replaceAll(`${folder}/`, '');
  return { folder, before, after, printed, code: (after['main.tf']?.toString() ?? '').replace(/ +/g, ' ') };
}

/** As `fixed`, for code that `check --strict` must pass afterwards. */
export async function fixedWhole(input: Files | string) {
  const result = await fixed(input);
  expect(result.printed).toContain('Fixed:');
  expect(result.printed).not.toContain('Left as it is');
  const { stdout } = await cli(['check', result.folder, '--strict', '--format', 'json']);
  expect(JSON.parse(stdout).findings).toEqual([]);
  return result;
}
