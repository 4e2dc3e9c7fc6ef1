import { join } from 'node:path';
import { InputError, LIMITS } from '../limits';
import { arrayAt, textAt } from '../readers/document';
import { readText } from '../readers/files';
import { readJson } from '../readers/json';

const wordsOf = (source: string): string[] => source.toLowerCase().match(/[a-z0-9]+/g) ?? [];

/** The modules that `terraform init` has downloaded for a root module. */
export class Downloads {
  private readonly records = new Map<string, unknown>();

  constructor(private readonly root: string) {
    const file = join(root, '.terraform', 'modules', 'modules.json');
    try {
      const { data } = readJson(readText(file, LIMITS.hclBytes), file);
      for (const record of arrayAt(data, 'Modules')) this.records.set(textAt(record, 'Key'), record);
    } catch (error) {
      // Then each remote module is listed as unread.
      if (!(error instanceof InputError)) throw error;
    }
  }

  /** `key` is the names of the calls from the root, joined by dots. A copy of another source or version is of no use. */
  folderOf(key: string, source: string, admits: (version: string) => boolean): string | undefined {
    const [folder = '', recorded = '', version] = ['Dir', 'Source', 'Version'].map((name) =>
      textAt(this.records.get(key), name),
    );
    // Terraform records a source in its long form, with a host, a scheme or `.git`.
    const known = wordsOf(recorded);
    let from = 0;
    const isSame = wordsOf(source).every((word) => (from = known.indexOf(word, from) + 1) > 0);
    return folder && isSame && (!version || admits(version))
      ? join(this.root, folder.replaceAll('\\', '/'))
      : undefined;
  }
}
