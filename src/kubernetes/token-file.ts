import type { ITerraformDependable, TerraformProvider, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { Checks } from '../core/checks';
import type { Names } from '../core/validator';
import type { SecretValue } from '../secret-value';
import { codeOf, token } from '../terraform/argument';
import { nested } from '../terraform/body';
import { Resource } from '../terraform/elements';
import { after, call, expr, knownText, object, op, template, type Expr, type Term } from '../terraform/expression';
import { shortHash, StackSupport } from '../terraform/stack-support';
import { checkedAnnotations, checkedLabels } from './metadata';
import { DATA_KEY, NAMESPACE, OBJECT_NAME } from './rules';
import type { SecretBase } from './secret-base';
import { ANNOTATION_PREFIX } from './secret-resource';
import type { TokenMountOptions, TokenPodEntries, TokenPodOptions } from './token-options';
import * as rules from './token-rules';
import { TokenSecret } from './token-secret';
import * as recipes from './token-volume';
import { TokenMode } from './token-volume';
import { Workload } from './token-workload';

/** Props of `TokenFile`. Give either `token` or `existingKey`. */
export interface TokenFileProps {
  /** The Secret's name. */
  readonly name: string;
  /**
   * The namespace of the Secret, and of the workloads that mount it.
   *
   * @default 'default'
   */
  readonly namespace?: string;
  /**
   * The bearer token. It is written without the white space around it.
   *
   * @default - the Secret exists: see `existingKey`
   */
  readonly token?: SecretValue;
  /**
   * The key that holds the token in a Secret that something else writes and refreshes. Terraform never reads it.
   *
   * @default - the Secret is written from `token`
   */
  readonly existingKey?: string;
  /**
   * The API server's address in the kubeconfig. The cluster's CA must have signed its certificate.
   *
   * @default 'https://kubernetes.default.svc'
   */
  readonly server?: string;
  /**
   * Labels for the objects that it makes.
   *
   * @default - the Secret and the kubeconfig's ConfigMap have no labels
   */
  readonly labels?: Record<string, string>;
  /**
   * Annotations for the objects that it makes.
   *
   * @default - the Secret and the kubeconfig's ConfigMap have no annotations
   */
  readonly annotations?: Record<string, string>;
  /**
   * The kubernetes provider to use.
   *
   * @default - the stack's default kubernetes provider
   */
  readonly provider?: TerraformProvider;
  /**
   * What must be applied before its objects, and destroyed after them.
   *
   * @default - no explicit dependencies
   */
  readonly dependsOn?: ITerraformDependable[];
}

const PROPS: Names<TokenFileProps> = {
  name: true,
  namespace: true,
  token: true,
  existingKey: true,
  server: true,
  labels: true,
  annotations: true,
  provider: true,
  dependsOn: true,
};
const POD_OPTIONS: Names<TokenPodOptions> = { mode: true, env: true, mountPath: true, rollPods: true };

/** A bearer token that a container reads from a file, to act as that token's user instead of its service account. */
export class TokenFile extends Construct {
  /** The Secret that is written. Undefined with `existingKey`. */
  readonly secret?: SecretBase;

  private readonly props: TokenFileProps;
  private readonly name: Expr;
  private readonly namespace: Expr;
  private readonly key: Expr;
  private readonly server: Expr;
  /** The name, for what must wait for the Secret and for the checks on the props. */
  private readonly readyName: Expr;
  private configMapName?: Expr;

  /** Declares the token's Secret, unless it exists already. `mount` gives it to a container. */
  constructor(scope: Construct, id: string, props: TokenFileProps) {
    super(scope, id);
    this.props = props;
    const checks: Checks = new Checks(this);
    checks.props(props, PROPS);
    const { name, namespace = 'default', existingKey, labels, annotations, provider } = props;
    const dependsOn = checks.dependsOn(props.dependsOn);
    const isExisting = existingKey !== undefined;
    checks.require('token or existingKey', isExisting === (props.token === undefined), rules.ONE_TOKEN_SOURCE);
    this.name = checks.text('name', name, OBJECT_NAME);
    this.namespace = checks.text('namespace', namespace, NAMESPACE);
    this.key = checks.text('existingKey', existingKey ?? recipes.TOKEN_KEY, DATA_KEY);
    this.server = checks.text('server', props.server ?? recipes.IN_CLUSTER_SERVER, rules.API_SERVER);

    if (isExisting) {
      const existing = new Resource(this, 'Existing', { type: 'terraform_data', body: {}, dependsOn });
      checks.enforce([existing]);
      this.readyName = this.share('name', after(this.name, [existing.get('id')]));
    } else {
      const options = { name, namespaces: [namespace], labels, annotations, provider, dependsOn };
      this.secret = new TokenSecret(this, 'Secret', options, props.token);
      checks.guard(this.secret.resources);
      this.readyName = expr(this.secret.name);
    }
  }

  /**
   * Mounts the token in one container of a Deployment, StatefulSet, DaemonSet, Job or CronJob, of the V1 class or the
   * older one. All that the workload has is kept. Call it once for each container that needs the token.
   */
  mount(workload: TerraformResource, options: TokenMountOptions): void {
    const checks: Checks = new Checks(this);
    checks.props(options, { ...POD_OPTIONS, container: true } satisfies Names<TokenMountOptions>, 'options');
    const target = new Workload(workload, this);
    if (target.runsToCompletion && options?.rollPods === true) {
      checks.fail('rollPods', 'cannot be true for a Job or CronJob. Each new pod reads the token that is current.');
    }
    const { container, mode, env, mountPath, rollPods = target.runsToCompletion ? false : undefined } = options;
    checks.text('container', container);
    const entries = this.podEntries({ mode, env, mountPath, rollPods });
    target.add(container, this.namespace, entries);
  }

  /** What `mount` adds to a workload, as plain data for a chart's values. */
  podEntries(options: TokenPodOptions): TokenPodEntries {
    const checks: Checks = new Checks(this);
    checks.props(options, POD_OPTIONS, 'options');
    const mode = options.mode ?? TokenMode.FILE;
    if (!Object.values(TokenMode).includes(mode)) checks.fail('mode', 'must be a TokenMode, known at synth.');
    const { variable, mountPath } = this.placement(checks, mode, options);
    const rolls = this.rolls(checks, mode, options.rollPods);

    const id = shortHash(this.identity(template(this.name, '/', this.key)));
    const name = knownText(recipes.volumeName(mode, id)) as string;
    const isKubeconfig = mode === TokenMode.KUBECONFIG;
    const configMap = isKubeconfig ? this.kubeconfig() : null;
    const guardId = `Checks-${shortHash(codeOf(this, [mode, variable, mountPath]))}`;
    const guard = checks.guard([], guardId);
    const secret = guard ? this.share('checked_name', after(this.readyName, [guard.get('id')])) : this.readyName;

    const entries = object({
      volumes: [recipes.tokenVolume(mode, { name, secret, key: this.key, configMap })],
      volumeMounts: [recipes.tokenMount(name, mountPath)],
      env: recipes.tokenEnv(mode, variable, mountPath),
      // A client reads its token again, but not its kubeconfig.
      podAnnotations: object({
        ...(rolls ? this.secret?.podAnnotations : {}),
        [ANNOTATION_PREFIX + name]: isKubeconfig ? this.server : undefined,
      }),
    });
    return plain(entries) as TokenPodEntries;
  }

  private placement(checks: Checks, mode: TokenMode, options: TokenPodOptions): { variable: Term; mountPath: Expr } {
    const standard = recipes.defaultMountPath(mode, this.name);
    if (mode === TokenMode.SERVICE_ACCOUNT) {
      checks.require('env', options.env === undefined, rules.FIXED_PLACE);
      checks.require('mountPath', options.mountPath === undefined, rules.FIXED_PLACE);
      return { variable: null, mountPath: standard };
    }
    checks.require('env', mode !== TokenMode.FILE || options.env !== undefined, rules.NEEDS_VARIABLE);
    const { env = recipes.KUBECONFIG_VARIABLE, mountPath } = options;
    return {
      variable: checks.text('env', env, rules.VARIABLE_NAME),
      mountPath: mountPath === undefined ? standard : checks.text('mountPath', mountPath, ...rules.MOUNT_PATH),
    };
  }

  private rolls(checks: Checks, mode: TokenMode, rollPods: boolean | undefined): boolean {
    checks.require('rollPods', typeof (rollPods ?? false) === 'boolean', 'must be true or false, not a token.');
    const wanted = rollPods ?? mode !== TokenMode.KUBECONFIG;
    if (wanted && !this.secret) {
      checks.require('rollPods', rollPods === undefined, rules.CANNOT_ROLL);
      checks.warn('rollPods', rules.NOT_ROLLED);
    }
    return wanted;
  }

  /** Writes the kubeconfig, which is no secret, when it is first needed. Gives the name of its ConfigMap. */
  private kubeconfig(): Expr {
    if (this.configMapName) return this.configMapName;
    const checks: Checks = new Checks(this);
    const { labels, annotations, provider, dependsOn } = this.props;
    const known = knownText(this.name);
    const limit = rules.TOKEN_SECRET_NAME_LENGTH;
    const fits = known === undefined ? op(call('length', this.name), '<=', limit) : known.length <= limit;
    checks.require('name', fits, rules.NO_ROOM_FOR_KUBECONFIG);
    const place = [provider?.alias, this.identity(this.namespace), this.identity(this.name)];
    const rival = StackSupport.of(this).claim(['kubeconfig', ...place], this);
    if (rival) checks.fail('name', `has its kubeconfig written by ${rival.node.path} too. Mount that one instead.`);

    const name = recipes.kubeconfigName(this.readyName);
    const metadata = nested({
      name,
      namespace: this.namespace,
      labels: checkedLabels(checks, labels),
      annotations: checkedAnnotations(checks, annotations),
    });
    const data = object({ [recipes.KUBECONFIG_KEY]: recipes.kubeconfig(this.server, this.namespace) });
    const type = 'kubernetes_config_map_v1';
    const configMap = new Resource(this, 'Kubeconfig', { type, body: { metadata, data }, provider, dependsOn });
    checks.enforce([configMap]);
    this.configMapName = this.share('kubeconfig', after(name, [configMap.get('id')]));
    return this.configMapName;
  }

  private identity(text: Expr): string {
    return knownText(text) ?? codeOf(this, text);
  }

  private share(what: string, value: Term): Expr {
    return StackSupport.of(this).exported(this, what, value);
  }
}

/** JavaScript data, with a token for each part that is not known at synth. */
function plain(node: Expr): unknown {
  if (node.kind === 'literal') return node.value;
  if (node.kind === 'list') return node.items.map(plain);
  if (node.kind !== 'object') return token(node);
  return Object.fromEntries(node.entries.map(([key, value]) => [knownText(key), plain(value)]));
}
