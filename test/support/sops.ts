import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { output, scratch } from './process';
import { tool } from './tools';

/** A folder of files that the real `sops` encrypts for a new `age` key. */
export class SopsFiles {
  static async create(): Promise<SopsFiles> {
    const folder = scratch();
    const keyFile = join(folder, 'key.txt');
    await output(tool('age-keygen'), ['-o', keyFile]);
    return new SopsFiles(folder, keyFile, (await output(tool('age-keygen'), ['-y', keyFile])).trim());
  }

  private constructor(
    readonly folder: string,
    private readonly keyFile: string,
    private readonly recipient: string,
  ) {}

  /** Lets the sops provider decrypt the files. */
  get env(): Record<string, string> {
    return { SOPS_AGE_KEY_FILE: this.keyFile };
  }

  /** Writes a file as it is, and gives its path. */
  plain(name: string, content: string | Buffer): string {
    writeFileSync(join(this.folder, name), content);
    return join(this.folder, name);
  }

  /** Writes an encrypted file, and gives its path. `flags` go to `sops encrypt`. */
  async encrypted(name: string, content: string | Buffer, ...flags: string[]): Promise<string> {
    const path = this.plain(name, content);
    const args = ['encrypt', '--age', this.recipient, '--in-place', ...flags, path];
    await output(tool('sops'), args, { cwd: this.folder, env: { SOPS_DISABLE_VERSION_CHECK: '1' } });
    return path;
  }
}
