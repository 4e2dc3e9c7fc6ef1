import type { Unit } from '../model/resource';
import { checkContainerApps } from './container-app';
import { checkExposure } from './exposure';
import { checkPullSecrets } from './pull-secret';
import type { Report } from './report';
import { checkState } from './state';
import { checkWriteOnly } from './write-only';

export const CHECKS: readonly ((unit: Unit, report: Report) => void)[] = [
  checkPullSecrets,
  checkContainerApps,
  checkWriteOnly,
  checkExposure,
  checkState,
];
