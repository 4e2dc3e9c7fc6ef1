import type { IResolvable } from 'cdktf';
import type { ParseOptions } from '../stores/references/reference';
import type { HelmPostrender, HelmSet, HelmSetList, HelmTimeouts } from './nested-props';
import type { ReleaseOptions } from './release-base';

/** Props of `HelmRelease`. A relative path starts at the folder where the app runs. */
export interface HelmReleaseProps extends ReleaseOptions {
  /** A chart's name in `repository`, its URL, or the path of its folder or archive. */
  readonly chart: string;
  /**
   * The URL or name of the chart's repository.
   *
   * @default - `chart` says where the chart is
   */
  readonly repository?: string;
  /**
   * One exact version. A chart that gets secrets needs it, unless it is on this machine or its URL pins it.
   *
   * @default - the latest
   */
  readonly version?: string;
  /**
   * The chart's values, with tokens, SecretValues and SecretFields at any depth. They are merged over `valuesFiles`.
   *
   * @default - the chart's own
   */
  readonly values?: Record<string, unknown>;
  /**
   * YAML files of values, read at synth. As with `helm -f`, a later one wins.
   *
   * @default - no files
   */
  readonly valuesFiles?: string[];
  /**
   * Whether `ref+...` and `{{resolve:...}}` in `values` and `valuesFiles` are secrets to read, or text to pass on.
   *
   * @default - such a reference is refused
   */
  readonly resolveReferences?: boolean;
  /**
   * The options of `SecretValue.parse`, for those references.
   *
   * @default - no options
   */
  readonly referenceOptions?: ParseOptions;
  /**
   * Plain values in the syntax of `helm --set`.
   *
   * @default - none
   */
  readonly set?: HelmSet[];
  /**
   * Plain lists in the syntax of `helm --set`.
   *
   * @default - none
   */
  readonly setList?: HelmSetList[];
  /**
   * Whether a failed install is removed and a failed upgrade rolled back.
   *
   * @default - true for a release with secrets, unless `wait` is false or `takeOwnership` is true
   */
  readonly atomic?: boolean | IResolvable;
  /**
   * Whether a failed upgrade deletes the objects that it made.
   *
   * @default false
   */
  readonly cleanupOnFail?: boolean | IResolvable;
  /**
   * Whether to fetch a local chart's missing dependencies.
   *
   * @default false
   */
  readonly dependencyUpdate?: boolean | IResolvable;
  /**
   * The text in the release's history.
   *
   * @default - Helm's own
   */
  readonly description?: string;
  /**
   * Whether the latest version may be a pre-release.
   *
   * @default false
   */
  readonly devel?: boolean | IResolvable;
  /**
   * Whether to skip CRD hooks.
   *
   * @default false
   */
  readonly disableCrdHooks?: boolean | IResolvable;
  /**
   * Whether to skip checking objects against the cluster's schemas.
   *
   * @default false
   */
  readonly disableOpenapiValidation?: boolean | IResolvable;
  /**
   * Whether to skip the chart's hooks.
   *
   * @default false
   */
  readonly disableWebhooks?: boolean | IResolvable;
  /**
   * Whether an upgrade replaces objects instead of patching them.
   *
   * @default false
   */
  readonly forceUpdate?: boolean | IResolvable;
  /**
   * The file of public keys for `verify`.
   *
   * @default - none
   */
  readonly keyring?: string;
  /**
   * Whether a plan lints the chart, which it does without the secrets.
   *
   * @default false
   */
  readonly lint?: boolean | IResolvable;
  /**
   * How many revisions Helm keeps. Each holds the secrets of its time.
   *
   * @default - all
   */
  readonly maxHistory?: number;
  /**
   * Whether the repository's credentials also go to other hosts.
   *
   * @default false
   */
  readonly passCredentials?: boolean | IResolvable;
  /**
   * A program that edits the rendered objects. It sees the secrets.
   *
   * @default - none
   */
  readonly postrender?: HelmPostrender;
  /**
   * Whether an upgrade restarts the pods.
   *
   * @default false
   */
  readonly recreatePods?: boolean | IResolvable;
  /**
   * Whether subcharts' notes are rendered, and so stored in state.
   *
   * @default true
   */
  readonly renderSubchartNotes?: boolean | IResolvable;
  /**
   * Whether an install may take the name of a failed release, as its own retry must.
   *
   * @default true
   */
  readonly replace?: boolean | IResolvable;
  /**
   * The file of the repository's certificate authority.
   *
   * @default - the system's
   */
  readonly repositoryCaFile?: string;
  /**
   * The file of the client's certificate.
   *
   * @default - none
   */
  readonly repositoryCertFile?: string;
  /**
   * The file of the client's key.
   *
   * @default - none
   */
  readonly repositoryKeyFile?: string;
  /**
   * The user name for the repository.
   *
   * @default - none
   */
  readonly repositoryUsername?: string;
  /**
   * The provider stores it in state. `helm registry login` or `helm repo add` avoids that.
   *
   * @default - none
   */
  readonly repositoryPassword?: string;
  /**
   * Whether an upgrade forgets all earlier values.
   *
   * @default - true unless `reuseValues` is
   */
  readonly resetValues?: boolean | IResolvable;
  /**
   * Whether an upgrade keeps earlier values, a secret that was taken out of `values` included.
   *
   * @default false
   */
  readonly reuseValues?: boolean | IResolvable;
  /**
   * Whether to leave out the chart's crds folder.
   *
   * @default false
   */
  readonly skipCrds?: boolean | IResolvable;
  /**
   * Whether to adopt objects that exist already.
   *
   * @default false
   */
  readonly takeOwnership?: boolean | IResolvable;
  /**
   * How many seconds to wait for Kubernetes.
   *
   * @default 300
   */
  readonly timeout?: number;
  /**
   * Limits for Terraform's operations as a whole.
   *
   * @default - 20 minutes each
   */
  readonly timeouts?: HelmTimeouts;
  /**
   * Whether an install takes over a release of the same name.
   *
   * @default false
   */
  readonly upgradeInstall?: boolean | IResolvable;
  /**
   * Whether to check the chart's signature.
   *
   * @default false
   */
  readonly verify?: boolean | IResolvable;
  /**
   * Whether to wait until the objects are ready.
   *
   * @default true
   */
  readonly wait?: boolean | IResolvable;
  /**
   * Whether `wait` includes Jobs.
   *
   * @default false
   */
  readonly waitForJobs?: boolean | IResolvable;
}
