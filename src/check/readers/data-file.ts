import { basename } from 'node:path';
import type { Catalog } from '../catalog/catalog';
import { InputError, LimitError } from '../limits';
import type { Unit } from '../model/resource';
import { type DataDocument, dig, isRecord } from './document';
import { readJson } from './json';
import { readManifests } from './manifests';
import { readState } from './state';
import { readYaml } from './yaml';

export const DATA_FILE = /\.(json|jsonl|ya?ml|tfstate|tfstate\.(\d+\.)?backup|dockerconfigjson|dockercfg)$/i;

export const NOTES = {
  template: 'This is a template. Check what it renders, as in `helm template CHART | cdktf-secrets check -`.',
  unrelated: 'This holds no Terraform, plan, state, Kubernetes Secret or Docker config.',
  misnamed: 'This is Terraform in a file that Terraform does not load. Name it on the command line to check it.',
};

/** Why a file that has to do with Terraform is not judged. */
export function noteOn(name: string): string | undefined {
  if (/^(terragrunt.*|root)\.hcl(\.json)?$/.test(name)) {
    return "Terragrunt's inputs are not evaluated. Check the output of `terragrunt show -json` on a saved plan.";
  }
  if (/\.tf(stack|component|deploy)\.hcl$/.test(name)) return "A stack's inputs are not evaluated.";
  return /(^|\.)tfplan$/.test(name)
    ? 'This is a saved plan. Check the output of `terraform show -json` on it.'
    : undefined;
}

/** A line of what `plan -json` and `apply -json` print. */
const EVENT = /^\{"@level":"\w+","@message":.*"@module":"(terraform|tofu)\.ui"/m;
const isEvents = (text: string): boolean => EVENT.test(text.slice(0, 4096));

const SECRET_KIND = /\bkind["']?[ \t]*:\s*["']?Secret(List)?["']?[ \t]*([,}#\n]|$)/;
const TEMPLATE = /\{\{[-\s.$a-zA-Z]|\{%|[$%]\{|<%/;
const DOCKER_FILE = /^(config\.json|auth\.json|.*docker.*)$/i;

/**
 * A cheap first look, so that a folder's other JSON and YAML is neither parsed nor blamed.
 * A Docker config without entries is left alone: it sets up a credential helper for a build.
 */
export function mayHoldSecrets(file: string, text: string): boolean {
  if (!/\.(jsonl?|ya?ml)$/i.test(file) || isEvents(text) || SECRET_KIND.test(text)) return true;
  if (/\.ya?ml$/i.test(file)) return false;
  // A failed export leaves an empty file.
  if (!/\S/.test(text)) return /plan|state/i.test(basename(file));
  return (
    /"terraform_version"\s*:/.test(text) || (DOCKER_FILE.test(basename(file)) && /"auths"\s*:\s*\{\s*"/.test(text))
  );
}

export type Format = 'hcl' | 'json' | 'yaml';

/** By the file's name where that says it, and otherwise by the first line that is not a comment. */
export function formatOf(file: string, text: string): Format {
  if (/\.(json|tfstate)$/i.test(file) || isEvents(text)) return 'json';
  if (/\.hcl$/i.test(file)) return 'hcl';
  if (/\.ya?ml$/i.test(file)) return 'yaml';
  const code = text.slice(0, 65_536).split('\n');
  if (
    code
      .find((line) => line.trim())
      ?.trimStart()
      .startsWith('/*')
  )
    return /^\s*[{[]/.test(text.slice(text.indexOf('*/') + 2)) ? 'json' : 'hcl';
  const first = code.find((line) => !/^\s*(#|\/\/|$)/.test(line))?.trimStart() ?? '';
  if (/^[{[]/.test(first)) return 'json';
  return /^[\w-]+[ \t]*("|\{|=)|^[\w-]+[ \t]+[\w-]+[ \t]*["{\w]/.test(first) ? 'hcl' : 'yaml';
}

/** What a file holds that is not a unit for the rules. */
export type Other = 'terraform-json' | 'template' | 'unrelated';

function isTerraformJson(data: unknown): boolean {
  return ['resource', 'module', 'locals', 'variable'].some((key) => isRecord(dig(data, key)));
}

/** Reads a plan, a state, Kubernetes manifests or a Docker config. A broken document does not hide the others. */
export function* readDataFile(
  file: string,
  text: string,
  format: 'json' | 'yaml',
  catalog: Catalog,
): Generator<Unit | InputError | Other> {
  if (isEvents(text)) {
    const fix = 'Save the plan with -out, and check the output of `terraform show -json` on it.';
    return yield new InputError(`is the log that -json prints, which holds no values. ${fix}`);
  }
  const isTemplate = (): boolean => TEMPLATE.test(text) && !/"(terraform_version|resource)"/.test(text);
  const blame = (error: InputError): InputError | Other =>
    isTemplate() && !(error instanceof LimitError) ? 'template' : error;
  let isRelated = false;
  try {
    const documents: Iterable<DataDocument | InputError> =
      format === 'json' ? [readJson(text, file)] : readYaml(text, file);
    for (const document of documents) {
      if (document instanceof InputError) {
        isRelated = true;
        yield blame(document);
        continue;
      }
      const unit =
        format === 'json'
          ? (readState(document, catalog) ?? readManifests(document, true))
          : readManifests(document, false);
      const found = unit ?? (format === 'json' && isTerraformJson(document.data) ? 'terraform-json' : undefined);
      isRelated ||= found !== undefined;
      if (found) yield found;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    yield blame(error);
    return;
  }
  if (!isRelated) yield 'unrelated';
}
