import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix, relative, resolve, sep } from 'node:path';
import { App, Manifest, TerraformAsset, TerraformStack, Token } from 'cdktf';
import type { Construct } from 'constructs';
import type { Delivery } from '../core/delivery';
import { data, type Term } from '../terraform/expression';
import { shortHash } from '../terraform/stack-support';
import { archiveDigest, folderDigests, isLocalOrPinned, isPinned } from './chart-files';
import type { HelmReleaseProps } from './helm-release-props';
import { FETCHED_FILE, PINNED_URL, PINNED_VERSION, STRAY_FILE } from './rules';

const PATH = /^(\.{1,2}([\\/]|$)|[\\/]|[A-Za-z]:[\\/])/;

/** Where TerraformAsset puts files, which exist only after synth. */
const ASSETS = 'assets/';

/** The `chart` and `repository` arguments. The revision covers the content of a chart on this machine. */
export function chartArguments(
  delivery: Delivery,
  props: HelmReleaseProps,
  hasSecrets: boolean,
): { chart: Term; repository?: Term } {
  const chart = delivery.text('chart', props.chart);
  delivery.require('chart', props.chart !== '', 'must not be empty.');
  const repository = props.repository === undefined ? undefined : delivery.text('repository', props.repository);
  const path = props.repository ? `${props.repository}/${props.chart}` : props.chart;

  if (!Token.isUnresolved(path)) {
    if (isChart(path)) return { chart: localChart(delivery, props, resolve(path)), repository: undefined };
    if (PATH.test(path)) {
      delivery.fail(
        'chart',
        `is neither an archive nor a folder with a Chart.yaml: ${resolve(path)}. Correct the path.`,
      );
    }
  }
  if (!props.repository && (Token.isUnresolved(path) || path.startsWith(ASSETS))) {
    const folder = delivery.local('chart_files', folderDigests(chart, data(props.dependencyUpdate ?? false)));
    const archive = delivery.local('chart_archive', archiveDigest(chart));
    delivery.track(folder, archive);
    const isFixed = isLocalOrPinned(folder, archive, isPinned(chart, props.version ?? ''));
    if (hasSecrets) delivery.require('version', isFixed, PINNED_VERSION.message);
  } else if (hasSecrets && Token.isUnresolved(path) && props.version === undefined) {
    delivery.require('version', isPinned(path, ''), PINNED_VERSION.message);
  } else if (hasSecrets && !PINNED_URL.test(path)) {
    delivery.text('version', props.version ?? '', PINNED_VERSION);
  }
  return { chart, repository };
}

function isChart(path: string): boolean {
  return existsSync(join(path, 'Chart.yaml')) || (/\.(tgz|tar\.gz)$/.test(path) && existsSync(path));
}

/** A path that is the same in every checkout, because it is stored in state. */
function localChart(delivery: Delivery, props: HelmReleaseProps, path: string): string {
  if (outputFolder(delivery.scope).startsWith(path + sep)) {
    delivery.fail('chart', "holds CDKTF's output folder. Move the chart into a folder of its own.");
  }
  const digest = chartDigest(path, Boolean(props.dependencyUpdate));
  delivery.track(digest);
  // A signature and file:// dependencies lie beside the chart, so a copy would not find them.
  if (props.verify || props.dependencyUpdate) return fromOutputFolder(delivery.scope, path);
  return new TerraformAsset(delivery.scope, 'Chart', { path, assetHash: digest }).path;
}

function chartDigest(chart: string, dependencyUpdate: boolean): string {
  const digests = (name: string): string[][] => {
    if (STRAY_FILE.test(name) || (dependencyUpdate && FETCHED_FILE.test(name))) return [];
    const path = join(chart, name);
    if (statSync(path).isDirectory()) {
      return readdirSync(path)
        .sort()
        .flatMap((entry) => digests(posix.join(name, entry)));
    }
    // Git changes line endings on checkout.
    const content = readFileSync(path, 'latin1').replaceAll('\r\n', '\n');
    return [[name, createHash('sha256').update(content, 'latin1').digest('hex')]];
  };
  return shortHash(JSON.stringify(digests('')));
}

function outputFolder(scope: Construct): string {
  return resolve(App.of(scope).outdir, Manifest.stacksFolder, TerraformStack.of(scope).node.id);
}

function fromOutputFolder(scope: Construct, path: string): string {
  return relative(outputFolder(scope), resolve(path)).replaceAll(sep, '/');
}

/** Terraform runs in the output folder, so a relative path to a file that the app can see must start there. */
export function pathArgument(scope: Construct, path: string): string {
  const isRelative = resolve(path) === join(process.cwd(), path);
  return path !== '' && isRelative && existsSync(path) ? fromOutputFolder(scope, path) : path;
}
