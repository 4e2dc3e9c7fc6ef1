import { Aspects, Token } from 'cdktf';
import { Checks } from '../../core/checks';
import { overrideOf } from '../../terraform/cdktf-internals';
import { satisfies } from '../../terraform/rule';
import { StackSupport } from '../../terraform/stack-support';
import { NOT_A_VAULT_URL } from '../../stores/key-vault/rules';
import { isAmong, selects } from '../inputs';
import type { ContainerAppWiring } from '../props';
import type { References } from '../references';
import { UNKNOWN_SECRET } from '../rules';
import { containersOf, hasRevisions, scaleRulesOf, visible, type App } from './app';
import { Merge } from './merge';
import { Lists, type OwnApp } from './own-app';
import { addSelectedBlocks } from './selected-blocks';

const APP_CHECKS = 'AppChecks';

/** What the constructs of one app share. */
interface Merges {
  readonly runs: (() => void)[];
  /** Whether the app has secrets that only a plan can name. */
  selects: boolean;
}

/** An azurerm `ContainerApp` or `ContainerAppJob`. */
export class AzurermApp implements OwnApp {
  readonly hasRevisions: boolean;

  constructor(
    private readonly checks: Checks,
    private readonly app: App,
  ) {
    this.hasRevisions = hasRevisions(app);
    const ignored = app.lifecycle?.ignoreChanges;
    if (ignored === 'all' || ignored?.includes('secret')) {
      checks.warn('app', "ignores changes to 'secret', so later changes to these secrets will not reach Azure.");
    }
    // Only a warning: an app may read the vault itself.
    for (const { name, value = '' } of visible(app.secretInput)) {
      if (satisfies(NOT_A_VAULT_URL, value)) continue;
      checks.warn(`the value of the secret ${name} of ${app.node.path}`, NOT_A_VAULT_URL.message);
    }
  }

  secretNames(): string[] {
    return visible(this.app.secretInput).map(({ name }) => name);
  }

  variableNames(container: string): string[] {
    const lists = new Lists(this.checks, this.app.node.path);
    const found = containersOf(this.app).find(({ name }) => lists.same(name, container));
    return visible(found?.env).map(({ name }) => name);
  }

  usedSecrets(): string[] {
    return this.uses().flatMap(([kind, , secret]) => (secret && kind !== 'registry' ? [secret] : []));
  }

  /** Merges now, and again at synth: a later `putSecret`, `putTemplate` or `dependsOn` would drop what was added. */
  add(props: ContainerAppWiring, references: References, needs: readonly string[]): void {
    const { app, checks } = this;
    for (const [name, { files = {} }] of Object.entries(props.volumes ?? {})) {
      const message = 'cannot be set through azurerm, which mounts every secret. Leave it out, or use a patch.';
      checks.require(`volumes['${name}'].files`, Object.keys(files).length === 0, message);
    }
    const merge = new Merge(checks, app, props, references);
    const run = (): void => {
      merge.run();
      app.dependsOn = [...new Set([...(app.dependsOn ?? []), ...needs])];
    };
    run();
    const merges = StackSupport.of(app).once(['container app', app.node.path], (): Merges => {
      Aspects.of(app).add({ visit: () => this.finish(merges) });
      return { runs: [], selects: false };
    });
    merges.runs.push(run);
    if (!selects(props)) return;
    merges.selects = true;
    addSelectedBlocks(new Lists(checks, app.node.path), app, props, references);
  }

  /** Checks the app's own uses of secrets, which Azure would refuse only after a long wait. */
  private finish(merges: Merges): void {
    const { app } = this;
    const { scope } = this.checks;
    for (const run of merges.runs) run();
    // Secrets that come from an override or a selector cannot be seen here.
    const isHidden = merges.selects || overrideOf(app, 'secret') || overrideOf(app, 'dynamic', 'secret');
    if (isHidden || scope.node.tryFindChild(APP_CHECKS)) return;
    const checks = new Checks(scope);
    for (const [kind, name, secret] of this.uses()) {
      if (!secret) continue;
      const place = `the ${kind} ${Token.isUnresolved(name) ? 'that a token names' : name} of ${app.node.path}`;
      checks.require(place, isAmong(secret, this.secretNames()), UNKNOWN_SECRET);
    }
    checks.guard([app], APP_CHECKS);
  }

  private uses(): (string | undefined)[][] {
    const { app } = this;
    return [
      ...containersOf(app).flatMap((container) =>
        visible(container.env).map(({ name, secretName }) => ['variable', name, secretName]),
      ),
      ...visible(app.registryInput).map(({ server, passwordSecretName }) => ['registry', server, passwordSecretName]),
      ...scaleRulesOf(app).flatMap((rule) =>
        visible(rule.authentication).map(({ secretName }) => ['scale rule', rule.name, secretName]),
      ),
    ];
  }
}
