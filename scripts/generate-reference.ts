import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { apiReference } from './reports/api-reference';
import { publicApi } from './reports/public-api';

writeFileSync(join(__dirname, '..', 'docs', 'api.md'), apiReference(publicApi()));
