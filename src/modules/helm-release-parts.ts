import { stampOf } from '../core/confirmed-write';
import {
  attemptBody,
  EVERY_PLAN,
  fitsInRelease,
  sentBody,
  storesNoManifest,
  upgradeBody,
  writtenBody,
} from '../helm/guard';
import { tooLarge } from '../helm/rules';
import { conditions, nested, type Body, type Check } from '../terraform/body';
import { call, get, loop, object, op, or, ref, template, when, type Expr, type Term } from '../terraform/expression';
import { GIVEN_REVISION, Locals, replaceCommand, variable, type ModuleBlock, type Output } from './definition';
import { placeholdersIn } from './helm-variables';
import { shown, sourceLine, withSources } from './sources';

// The blocks of the modules that install a Helm release.

export const HELM_PROVIDER = { helm: { source: 'hashicorp/helm', version: '>= 3.1.1, < 4.0.0' } };

const release = ref('helm_release.this');
const attempt = ref('terraform_data.revision');

export interface Release {
  /** The variable with the placeholders. */
  readonly holder: string;
  /** The arguments that state holds. */
  readonly stored: Readonly<Record<string, Term>>;
  /** What else must start an upgrade. */
  readonly unseen?: readonly Term[];
  /** More arguments that state holds. While they are null, the revision is as in released state. */
  readonly lists?: Readonly<Record<string, Term>>;
  /** The list for set_wo. */
  readonly settings: Expr;
  /** The plan's line for each secret. */
  readonly descriptions: Expr;
  readonly checks?: readonly Check[];
}

/** The plan's line for each placeholder in the variable `holder`, by its name. */
export function secretLines(holder: string, add: Locals['add']): Expr {
  const names = add(
    'placeholders',
    call('nonsensitive', call('toset', placeholdersIn(call('jsonencode', variable(holder))))),
  );
  return shown(
    add(
      'lines',
      loop('name', names, (name) => ({ key: name, value: sourceLine(name, 'secrets') })),
    ),
  );
}

/** The release and its records. See helm/guard.ts. */
export function releaseBlocks(parts: Release): ModuleBlock[] {
  const { holder, stored, unseen = [], lists, settings, descriptions, checks = [] } = parts;
  const all = {
    name: variable('name'),
    namespace: variable('namespace'),
    create_namespace: variable('create_namespace'),
    ...stored,
  };
  const locals = new Locals();
  const given = locals.add(
    'release',
    object(all),
    'The arguments that state holds. A change to any starts an upgrade.',
  );
  const fits = locals.add(
    'fits',
    fitsInRelease(get(given, 'values'), settings),
    'Helm keeps a release in one Secret of 1 MiB, with each value twice: as given, and as rendered.',
  );
  const keepsNoManifest = locals.add(
    'keeps_no_manifest',
    storesNoManifest(release),
    'A local, because a failed condition prints the values that it refers to.',
  );
  const inputs = [GIVEN_REVISION, given, ...unseen, when(variable('always_resend'), EVERY_PLAN, null)];
  const givenLists =
    lists && loop('name, list', object(lists), (name, list) => ({ value: [name, list], filter: op(list, '!=', null) }));
  const size = {
    condition: or(fits, variable('allow_large_values')),
    message: `${holder} ${tooLarge('allow_large_values')}`,
  };
  const wording = {
    subject: template('The release ', variable('name')),
    command: replaceCommand('terraform_data.revision'),
  };
  const record = (name: string, comment: string, body: Body): ModuleBlock => ({
    file: 'records.tf',
    comment,
    header: ['resource', 'terraform_data', name],
    body,
  });
  return [
    locals.block,
    record(
      'revision',
      'The provider sends set_wo only when set_wo_revision rises, and any other upgrade drops the secrets. So the ' +
        'revision is the time of the last plan in which an input had changed. That plan shows the sources here.',
      attemptBody(withSources(inputs, ...(givenLists ? [givenLists] : [])), descriptions),
    ),
    {
      header: ['resource', 'helm_release', 'this'],
      body: {
        ...Object.fromEntries(Object.keys(all).map((name) => [name, get(given, name)])),
        ...lists,
        set_wo: settings,
        set_wo_revision: stampOf(attempt),
        lifecycle: nested({ precondition: conditions([...checks, size]) }),
      },
    },
    record('upgrade', 'The time of the last plan that upgraded the release.', upgradeBody(release)),
    record(
      'delivery',
      'The time of the last plan that raised the revision. A plan that upgrades without raising it fails here.',
      sentBody(release, attempt, ref('terraform_data.upgrade'), wording),
    ),
    record(
      'receipt',
      "Which of Helm's revisions Terraform made. While another one is the latest, every plan fails here.",
      writtenBody(release, keepsNoManifest, wording),
    ),
  ];
}

export const releaseOutputs: Record<string, Output> = {
  name: {
    description: 'The name of the release. Whatever uses it is applied after the release.',
    value: get(release, 'name'),
  },
  namespace: { description: 'The namespace of the release.', value: get(release, 'namespace') },
};
