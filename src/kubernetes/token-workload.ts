import { Token, type IResolvable, type TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { Checks } from '../core/checks';
import { codeOf, resolveTokens, token } from '../terraform/argument';
import {
  after,
  call,
  data,
  expr,
  knownText,
  not,
  op,
  ref,
  template,
  type Expr,
  type Term,
} from '../terraform/expression';
import { shortHash } from '../terraform/stack-support';
import type { TokenPodEntries } from './token-options';
import { FILE_MODE, SERVICE_ACCOUNT_PATH } from './token-volume';
import type { Container, PodTemplate, Volume, WorkloadBinding } from './workload-binding';

const WORKLOAD = /^kubernetes_(deployment|stateful_set|daemon_?set|job|cron_job)(_v1)?$/;

/** Kubeless builds the in-cluster configuration first, and crashes when that fails. */
const KUBELESS_VARIABLE = 'KUBELESS_TOKEN_FILE_PATH';

/**
 * A user's workload, to which a TokenFile adds entries.
 *
 * @internal
 */
export class Workload {
  /** Whether it is a Job or CronJob, whose pods are not rolled. */
  readonly runsToCompletion: boolean;

  private readonly template: PodTemplate;
  private readonly path: string[];
  private readonly checks: Checks;

  constructor(
    private readonly resource: TerraformResource,
    private readonly owner: Construct,
  ) {
    const [, kind] = WORKLOAD.exec(resource?.terraformResourceType) ?? [];
    if (!kind || !('putSpec' in resource)) {
      new Checks(owner).fail(
        'mount',
        'takes a Deployment, StatefulSet, DaemonSet, Job or CronJob of the kubernetes provider. For anything else, use podEntries.',
      );
    }
    const isCron = kind === 'cron_job';
    const { spec } = resource as WorkloadBinding;
    this.template = (isCron ? spec.jobTemplate.spec : spec).template;
    this.path = [...(isCron ? ['spec', 'job_template'] : []), 'spec', 'template', 'spec'];
    this.runsToCompletion = isCron || kind === 'job';
    // What only Terraform can check is checked in the workload's stack.
    this.checks = new Checks(resource);
  }

  /** Changes nothing unless all can be added. The user's lists are copied, since other workloads may share them. */
  add(containerName: string, namespace: Expr, entries: TokenPodEntries): void {
    const { spec } = this.template;
    // An iterator's value is a token that is no string.
    const own = data((this.resource as WorkloadBinding).metadata.namespaceInput ?? 'default');
    this.demand(
      this.same(own, namespace),
      template("it is in the namespace '", own, "', and the token in '", namespace, "'. Put both into one."),
    );

    const main = this.written('containers', spec.containerInput);
    const isMain = main.some(({ name }) => name === containerName);
    const containers = isMain ? main : this.written('init containers', spec.initContainerInput);
    const container = containers.find(({ name }) => name === containerName);
    if (!container) {
      const names = [...main, ...containers].map(({ name }) => `'${shown(name)}'`).join(', ');
      this.refuse(`it has no container '${shown(containerName)}'. Name one of: ${names}.`);
    }
    const extended = this.extend(container, entries);
    const volumes = this.written('volumes', spec.volumeInput);
    const added = entries.volumes.map(providerVolume).filter((volume) => this.isNew(volume, volumes));

    spec.putVolume([...volumes, ...added]);
    const replaced = containers.map((each) => (each === container ? extended : each));
    if (isMain) spec.putContainer(replaced);
    else spec.putInitContainer(replaced);
    // A Job's template cannot change, and the provider would plan the change forever.
    if (!this.runsToCompletion) this.annotate(entries.podAnnotations);

    const place = [containerName, ...entries.volumeMounts.flatMap(({ name, mountPath }) => [name, mountPath])];
    const guard = this.checks.guard([this.resource], `TokenFile-${shortHash(codeOf(this.resource, place))}`);
    if (guard) Object.assign(guard, { forEach: this.resource.forEach, count: this.resource.count });
    this.owner.node.addValidation({ validate: () => this.lost(containerName, entries) });
  }

  private extend(container: Container, entries: TokenPodEntries): Container {
    const label = `the container '${shown(container.name)}'`;
    const mounts = this.written(`volume mounts of ${label}`, container.volumeMount);
    for (const { mountPath } of entries.volumeMounts) {
      const fix = mountPath === SERVICE_ACCOUNT_PATH ? 'Remove that mount.' : 'Choose another mountPath.';
      for (const other of mounts) {
        const message = template(label, ' has a mount at ', data(other.mountPath), ', which is in the way. ', fix);
        this.demand(negated(isWithin(other.mountPath, mountPath)), message);
      }
    }
    if (entries.env.length === 0) return { ...container, volumeMount: [...mounts, ...entries.volumeMounts] };

    const env = this.written(`variables of ${label}`, container.env);
    for (const { name } of entries.env) {
      const message = template(label, ' sets ', name, ' already. Remove it there, or choose another env.');
      for (const other of env) this.demand(negated(this.same(data(other.name), name)), message);
      if (name === KUBELESS_VARIABLE && this.template.spec.automountServiceAccountTokenInput === false) {
        this.demand(
          mounts.some(({ mountPath }) => isWithin(mountPath, SERVICE_ACCOUNT_PATH) !== false),
          "Kubeless crashes without the service account's files. Remove automountServiceAccountToken: false.",
        );
      }
    }
    return { ...container, volumeMount: [...mounts, ...entries.volumeMounts], env: [...env, ...entries.env] };
  }

  /** Containers of one pod share the volume. */
  private isNew(volume: Volume, volumes: readonly Volume[]): boolean {
    const namesake = volumes.find(({ name }) => name === volume.name);
    if (!namesake) return true;
    this.demand(ourVolumes.has(namesake), `it has a volume named ${volume.name} already. Rename that one.`);
    return false;
  }

  private annotate(annotations: Record<string, string>): void {
    if (Object.keys(annotations).length === 0) return;
    const { metadata } = this.template;
    const before = metadata.annotationsInput ?? {};
    const whole = data(before);
    metadata.annotations =
      whole.kind === 'object'
        ? { ...before, ...annotations }
        : Token.asStringMap(Token.asAny(token(call('merge', whole, data(annotations)))));
  }

  /** A later `put...` call or an override replaces whole lists, which would leave the container on its service account. */
  private lost(containerName: string, entries: TokenPodEntries): string[] {
    type Json = Record<string, unknown>;
    const under = (parents: Json[], ...keys: string[]): Json[] =>
      parents.flatMap((parent) => keys.flatMap((key) => (parent[key] ?? []) as Json[]));
    const named = (list: Json[], name: unknown): Json[] =>
      list.filter((item) => item.name === resolveTokens(this.resource, name));

    const { terraformResourceType, friendlyUniqueId } = this.resource;
    const fragment = resolveTokens(this.resource, this.resource.toTerraform());
    const pod = ['resource', terraformResourceType, friendlyUniqueId, ...this.path].reduce(
      (parents: Json[], key) => under(parents, key),
      [fragment],
    );
    const container = named(under(pod, 'container', 'init_container'), containerName);
    const isKept =
      entries.volumes.every(({ name }) => named(under(pod, 'volume'), name).length > 0) &&
      entries.volumeMounts.every(({ name }) => named(under(container, 'volume_mount'), name).length > 0) &&
      entries.env.every(({ name }) => named(under(container, 'env'), name).length > 0);
    const message = `${this.resource.node.path} lost the token to a later put call or an override. Call mount last.`;
    return isKept ? [] : [message];
  }

  private written<T>(what: string, list: T[] | IResolvable | undefined): T[] {
    const items = list ?? [];
    if (!Array.isArray(items) || Token.isUnresolved(items) || items.some((item) => Token.isUnresolved(item))) {
      this.refuse(`the ${what} are computed, so none can be added at synth. Write them as a list.`);
    }
    return items;
  }

  private same(left: Term, right: Term): Expr | boolean {
    const [first, second] = [left, right].map(knownText);
    if (first !== undefined && second !== undefined) return first === second;
    return codeOf(this.resource, left) === codeOf(this.resource, right) || op(left, '==', right);
  }

  private demand(condition: Expr | boolean, reason: Term): void {
    if (condition === false) this.refuse(knownText(reason) ?? codeOf(this.resource, reason));
    if (condition === true) return;
    // Naming the instance keeps the condition in the guard, where a token for each.value or count.index has a meaning.
    const { forEach, count } = this.resource;
    const instance = forEach ? [ref('each.key')] : count === undefined ? [] : [ref('count.index')];
    this.checks.require(`cannot mount ${this.owner.node.path}:`, after(condition, instance), reason);
  }

  private refuse(reason: string): never {
    return this.checks.fail(`cannot mount ${this.owner.node.path}:`, reason);
  }
}

function shown(text: string): string {
  return Token.isUnresolved(text) ? '(a token)' : text;
}

function negated(condition: Expr | boolean): Expr | boolean {
  return typeof condition === 'boolean' ? !condition : not(condition);
}

/** In most images /var/run is a link to /run. */
const SPELLINGS: [pattern: string, replacement: string][] = [
  ['/+', '/'],
  ['^/var/run/', '/run/'],
];

/** Whether `inner` is the directory `outer`, or lies in it. */
function isWithin(inner: string, outer: string): Expr | boolean {
  const [first, second] = [inner, outer].map((path) =>
    SPELLINGS.reduce(
      (text, [pattern, replacement]) => {
        const known = knownText(text);
        if (known === undefined) return call('replace', text, `/${pattern}/`, replacement);
        return expr(known.replace(new RegExp(pattern, 'g'), replacement));
      },
      template('/', data(path), '/'),
    ),
  ) as [Expr, Expr];
  const [knownInner, knownOuter] = [first, second].map(knownText);
  if (knownInner === undefined || knownOuter === undefined) return call('startswith', first, second);
  return knownInner.startsWith(knownOuter);
}

const ourVolumes = new WeakSet<Volume>();

/** The provider takes a mode as octal text, a list for some single blocks, and `downwardApi`. */
function providerVolume(entry: Record<string, unknown>): Volume {
  type Source = Partial<Record<'secret' | 'configMap' | 'downwardAPI', object>>;
  const { name, secret, projected } = entry as { name: string; secret?: object; projected?: { sources: Source[] } };
  const defaultMode = `0${FILE_MODE.toString(8)}`;
  const sources = projected?.sources.map((source) => ({
    secret: source.secret && [source.secret],
    configMap: source.configMap && [source.configMap],
    downwardApi: source.downwardAPI,
  }));
  const volume = sources
    ? { name, projected: [{ sources, defaultMode }] }
    : { name, secret: { ...secret, defaultMode } };
  ourVolumes.add(volume);
  return volume;
}
