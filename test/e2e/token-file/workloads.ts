import { CronJob } from '@cdktf/provider-kubernetes/lib/cron-job';
import { CronJobV1 } from '@cdktf/provider-kubernetes/lib/cron-job-v1';
import { DaemonSetV1 } from '@cdktf/provider-kubernetes/lib/daemon-set-v1';
import { Daemonset } from '@cdktf/provider-kubernetes/lib/daemonset';
import { Deployment } from '@cdktf/provider-kubernetes/lib/deployment';
import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { Job } from '@cdktf/provider-kubernetes/lib/job';
import { JobV1 } from '@cdktf/provider-kubernetes/lib/job-v1';
import { StatefulSet } from '@cdktf/provider-kubernetes/lib/stateful-set';
import { StatefulSetV1 } from '@cdktf/provider-kubernetes/lib/stateful-set-v1';
import type { TerraformResource, TerraformStack } from 'cdktf';

/** Each class, by the name of its object in the tests. */
export const CLASSES = {
  'deployment-v1': DeploymentV1,
  deployment: Deployment,
  'statefulset-v1': StatefulSetV1,
  statefulset: StatefulSet,
  'daemonset-v1': DaemonSetV1,
  daemonset: Daemonset,
  'job-v1': JobV1,
  job: Job,
  'cronjob-v1': CronJobV1,
  cronjob: CronJob,
};

export type WorkloadName = keyof typeof CLASSES;

/** Shared by all workloads, as users share such lists. */
const POD = {
  // With this account, a volume named after the Secret `controller-token` could be hidden by the provider.
  serviceAccountName: 'controller',
  volume: [{ name: 'cache', emptyDir: {} }],
  initContainer: [{ name: 'init', image: 'app' }],
  container: ['file', 'kubeconfig', 'account', 'sidecar'].map((name) => ({
    name,
    image: 'app',
    env: [{ name: 'KEPT', value: 'yes' }],
    volumeMount: [{ name: 'cache', mountPath: '/cache' }],
  })),
};

export function workload(
  stack: TerraformStack,
  name: WorkloadName,
  namespace: string,
  annotations: any = { kept: 'yes' },
) {
  const labels = { app: name };
  const isJob = name.includes('job');
  const template = { metadata: { labels, annotations }, spec: { ...POD, restartPolicy: isJob ? 'Never' : 'Always' } };
  const running = isJob ? { template } : { template, selector: { matchLabels: labels }, serviceName: name };
  const cron = { schedule: '0 0 * * *', jobTemplate: { metadata: {}, spec: running } };
  const spec = name.startsWith('cronjob') ? cron : running;
  const config: any = { metadata: { name, namespace }, spec, waitForRollout: false, waitForCompletion: false };
  return new CLASSES[name](stack, name, config) as TerraformResource;
}

export function podTemplate({ spec }: any) {
  return (spec.jobTemplate?.spec ?? spec).template;
}
