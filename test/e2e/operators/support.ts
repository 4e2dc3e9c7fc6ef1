import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { TerraformVariable, type TerraformStack } from 'cdktf';
import { HelmRelease } from 'cdktf-secrets/helm';
import { parseAllDocuments } from 'yaml';
import { decoded, type Cluster } from '../../support/cluster';
import { run, scratch } from '../../support/process';
import { REFERENCE_DIR, tool } from '../../support/tools';

function chart(folder: string): string {
  const path = scratch();
  mkdirSync(join(path, folder));
  writeFileSync(join(path, 'Chart.yaml'), 'apiVersion: v2\nname: test\nversion: 0.1.0\n');
  return path;
}

/** A chart that installs an operator's real CRDs, those whose file names match, but no operator. */
export function crdChart(operator: string, wanted: RegExp): string {
  const path = chart('crds');
  const from = join(REFERENCE_DIR!, 'crds', operator);
  for (const file of readdirSync(from).filter((name) => wanted.test(name))) {
    copyFileSync(join(from, file), join(path, 'crds', file));
  }
  return path;
}

/** Adds the providers, and the release of `crdChart`. */
export function installOperator(stack: TerraformStack, cluster: Cluster, path: string): HelmRelease {
  cluster.provider(stack);
  new HelmProvider(stack, 'helm');
  return new HelmRelease(stack, 'operator', { name: 'operator', chart: path });
}

/** Text that only Terraform knows. */
export function computed(stack: TerraformStack, name: string, value: string): string {
  return new TerraformVariable(stack, name, { type: 'string', default: value }).stringValue;
}

/** The API server prunes unknown fields in silence, so this sends it what Helm sent, with strict validation. */
export async function validateStrictly(
  cluster: Cluster,
  namespace: string,
  change: (object: any) => unknown = () => undefined,
): Promise<string[]> {
  const stored = (await cluster.list('secrets', namespace)).filter(
    ({ metadata }) => metadata.labels?.status === 'deployed',
  );
  const items = stored.flatMap((secret) => {
    const { manifest } = JSON.parse(gunzipSync(Buffer.from(decoded(secret).release!, 'base64')).toString());
    return parseAllDocuments(manifest).map((document) => document.toJS());
  });
  items.forEach(change);
  const args = ['apply', '--dry-run=server', '--validate=strict', '-oname', '-n', namespace, '-f', '-'];
  // kubectl would validate a List by itself, and not ask the server.
  const names = await cluster.kubectl(args, items.map((item) => JSON.stringify(item)).join('\n'));
  return names.trim().split('\n');
}

/** Objects by "Kind/name". */
export async function objectsIn(cluster: Cluster, namespace: string, kinds: string[]): Promise<Record<string, any>> {
  const objects = await cluster.list(kinds.join(','), namespace);
  return Object.fromEntries(objects.map((object) => [`${object.kind}/${object.metadata.name}`, object]));
}

/** Renders Go templates with Helm's engine, which has the same Sprig functions as the operators. */
export async function render(cases: { template: string; data: object }[]): Promise<string[]> {
  const path = chart('templates');
  const encoded = cases.map((each) => Buffer.from(JSON.stringify(each)).toString('base64'));
  writeFileSync(join(path, 'values.yaml'), JSON.stringify({ cases: encoded }));
  writeFileSync(
    join(path, 'templates', 'out.yaml'),
    'out: [{{ range .Values.cases }}{{ with b64dec . | fromJson }}"{{ tpl .template .data | b64enc }}",{{ end }}{{ end }}]',
  );
  const { code, stdout, output } = await run(tool('helm'), ['template', path]);
  if (code !== 0) throw new Error(output);
  return parseAllDocuments(stdout)[0]!
    .toJS()
    .out.map((text: string) => Buffer.from(text, 'base64').toString());
}
