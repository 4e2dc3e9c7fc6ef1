import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MODULES } from '../src/modules';
import { installTools, NO_INSTALLER } from './install-tools';
import { TERRAFORM, TERRAFORM_DOCS, writeModules } from './write-modules';

if (![TERRAFORM, TERRAFORM_DOCS].every(existsSync) && !installTools()) throw new Error(NO_INSTALLER);
const only = process.argv.slice(2);
writeModules(
  MODULES.filter(({ name }) => only.length === 0 || only.includes(name)),
  join(__dirname, '..', 'modules'),
);
