import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import type { Checks } from '../core/checks';
import { Delivery } from '../core/delivery';
import type { Names } from '../core/validator';
import { SecretManifest } from '../helm/secret-manifest';
import { NAMESPACE } from '../kubernetes/rules';
import { INFISICAL_FOLDER, infisicalEntry, type InfisicalPlace } from '../stores/infisical/store';
import { entryKey } from '../stores/stack-blocks';
import { expr, template, type Term } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { Credentials } from './credentials';
import { AUTH_BRAND } from './infisical-auth';
import { pushContent, type PushContent } from './infisical-content';
import { v1alpha1Objects, v1beta1Objects } from './infisical-objects';
import { InfisicalApi } from './infisical-api';
import { InfisicalDeletionPolicy, InfisicalUpdatePolicy, type InfisicalPushSecretProps } from './infisical-props';
import { CERTIFICATE, INFISICAL_ADDRESS, OPERATOR_OBJECT_NAME, RESYNC_INTERVAL, WORD } from './rules';

const PROPS: Names<InfisicalPushSecretProps> = {
  name: true,
  namespace: true,
  api: true,
  source: true,
  template: true,
  projectId: true,
  projectSlug: true,
  environment: true,
  folder: true,
  auth: true,
  updatePolicy: true,
  deletionPolicy: true,
  resyncInterval: true,
  address: true,
  caCertificate: true,
  generators: true,
  rotateAtEveryReconcile: true,
  provider: true,
  dependsOn: true,
};

/** The operator tries for five minutes to delete its keys before it lets a push go. */
const TIMEOUT_SECONDS = 360;

/** Has Infisical's operator keep a folder in step with a Kubernetes Secret. It can be named in any `dependsOn`. */
export class InfisicalPushSecret extends Construct implements ITerraformDependable {
  /** The release with the push object. */
  readonly manifest: SecretManifest;

  /** Declares a release that holds the operator's objects. */
  constructor(scope: Construct, id: string, props: InfisicalPushSecretProps) {
    super(scope, id);
    const delivery: Delivery = new Delivery(this);
    delivery.props(props, PROPS);
    delivery.dependsOn(props.dependsOn);
    const { name, api = InfisicalApi.V1BETA1, folder = '/', caCertificate, provider, dependsOn = [] } = props;
    const namespace = props.namespace ?? props.source?.namespace ?? 'default';
    delivery.text('name', name, OPERATOR_OBJECT_NAME);
    delivery.text('namespace', namespace, NAMESPACE);
    checkSettings(delivery, { ...props, api });
    const destination = checkedDestination(delivery, props, folder);
    const content = pushContent(delivery, props, api, namespace);
    claimKeys(delivery, destination, content);

    if (!AUTH_BRAND.has(props.auth)) {
      delivery.fail('auth', 'must be exactly one method, such as InfisicalAuth.kubernetes(...) or .universal(...).');
    }
    const credentials = new Credentials(delivery, `${name}-push-auth`);
    const auth = props.auth._spec(api, credentials, namespace);
    const ca =
      caCertificate === undefined
        ? undefined
        : credentials.addText('ca.crt', 'caCertificate', caCertificate, CERTIFICATE);
    const parts = { ...content, namespace, folder, auth, ca, annotations: credentials.annotations() };
    const objects = (api === InfisicalApi.V1ALPHA1 ? v1alpha1Objects : v1beta1Objects)(props, parts);

    // Two releases, because Helm deletes the objects of one without waiting in between.
    const manifests = [...credentials.manifests(), ...objects.support];
    const shared = { namespace, provider, dependsOn };
    const support =
      manifests.length > 0 ? [new SecretManifest(this, 'Auth', { ...shared, name: credentials.name, manifests })] : [];
    this.manifest = new SecretManifest(this, 'Push', {
      ...shared,
      name: `${name}-push`,
      manifests: [objects.push],
      timeout: TIMEOUT_SECONDS,
      dependsOn: [...dependsOn, ...support],
    });
    delivery.guard([...support, this.manifest].map(({ resource }) => resource));
  }

  /** The address of the push's `helm_release`, for `dependsOn`. */
  get fqn(): string {
    return this.manifest.fqn;
  }
}

function checkSettings(checks: Checks, props: InfisicalPushSecretProps): void {
  // v1alpha1 takes any text for a policy, and reads all that it does not know as None.
  const enums = { api: InfisicalApi, updatePolicy: InfisicalUpdatePolicy, deletionPolicy: InfisicalDeletionPolicy };
  for (const [prop, members] of Object.entries(enums)) {
    const isMember = Object.values(members).includes(props[prop as keyof typeof enums]);
    checks.require(prop, isMember, `must be ${Object.keys(members).join(' or ')} of its enum, known at synth.`);
  }
  if (props.resyncInterval !== undefined) checks.text('resyncInterval', props.resyncInterval, RESYNC_INTERVAL);
  if (props.address !== undefined) checks.text('address', props.address, INFISICAL_ADDRESS);
}

type Folder = Omit<InfisicalPlace, 'name'>;

/** Identifies the folder among the stack's writers. A slug names a project only together with its server. */
function checkedDestination(checks: Checks, props: InfisicalPushSecretProps, folder: string): Folder {
  const { projectId, projectSlug, address = '' } = props;
  const isOne = (projectId === undefined) !== (projectSlug === undefined);
  checks.require('projectId or projectSlug', isOne, 'must be given, but not both: the operator refuses anything else.');
  return {
    projectId:
      projectId === undefined
        ? template(address, ' ', checks.text('projectSlug', projectSlug, WORD))
        : checks.text('projectId', projectId, WORD),
    environment: checks.text('environment', props.environment, WORD),
    folder: checks.text('folder', folder, INFISICAL_FOLDER),
  };
}

/** As PushSecret and GeneratedSecret claim their entries. */
function claimKeys(checks: Checks, folder: Folder, { keys, source, hasUnknownKeys }: PushContent): void {
  const support = StackSupport.of(checks.scope);
  const claim = (name: Term, what: string): void => {
    const key = entryKey(support.cdktfStack, infisicalEntry({ ...folder, name: expr(name) }));
    const rival = support.claim(key, checks.scope);
    if (rival) checks.fail(what, `is also written to this folder by ${rival.node.path}. Keep one writer.`);
  };
  for (const key of keys) claim(key, `the key ${key}`);
  if (source && hasUnknownKeys) claim(template(source.namespace, '/', source.name), 'source');
}
