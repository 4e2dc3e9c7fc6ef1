import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tool } from './tools';

/** Writes key.pem and cert.pem for 127.0.0.1 and further DNS names. A client trusts the latter by SSL_CERT_FILE. */
export function selfSigned(folder: string, ...names: string[]): { key: Buffer; cert: Buffer } {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test';
  const subjects = ['IP:127.0.0.1', ...names.map((name) => `DNS:${name}`)].join(',');
  const files = `-addext subjectAltName=${subjects} -keyout key.pem -out cert.pem`;
  execFileSync(tool('openssl'), `${request} ${files}`.split(' '), { cwd: folder, stdio: 'pipe' });
  return { key: readFileSync(join(folder, 'key.pem')), cert: readFileSync(join(folder, 'cert.pem')) };
}
