import { Token } from 'cdktf';
import { numbered } from '../../core/description';
import { Options } from '../../core/options';
import type { BoundSecret, SecretSource } from '../../core/source';
import { entryField } from '../../core/transforms';
import { call, template } from '../../terraform/expression';
import type { Rule } from '../../terraform/rule';
import type { StackSupport } from '../../terraform/stack-support';
import { NOT_BLANK } from '../store';
import { fieldsOf } from './fields';
import { decrypted, labelOf, type Decrypted, type SopsFile } from './file';
import { formatOfName, SopsFormat } from './format';

/** Says how to read a SOPS file. */
export interface SopsFileOptions {
  /**
   * The format in which SOPS wrote the file.
   *
   * @default - by the file's extension, as in sops: `.yaml`, `.yml`, `.json`, `.env`, `.ini`, and otherwise binary
   */
  readonly format?: SopsFormat;
}

/** Options of `SecretValue.sops`. */
export interface SopsOptions extends SopsFileOptions {
  /**
   * A key at the top of the file, or `SECTION.KEY` in an INI file. An object or a list arrives as JSON.
   *
   * @default - the whole decrypted file
   */
  readonly field?: string;
}

const PATH: Rule = { pattern: /^[^\r\n]+$/, message: 'must name an encrypted file, not hold its content.' };
const FORMATS = Object.values(SopsFormat);
const FORMAT: Rule = {
  pattern: new RegExp(`^(${FORMATS.join('|')})$`),
  message: `must be one of ${FORMATS.join(', ')}.`,
};
const SHOWN_DIGITS = 8;

/** `deeper` leads further into a field that holds an object. */
export function sopsSource(path: string, given?: SopsOptions, deeper: readonly string[] = []): SecretSource {
  const options = new Options('SecretValue.sops', given, ['field', 'format']);
  const file = checkedFile(options, path, given?.format);
  if (given?.field === undefined) return wholeFile(file);
  options.text('field', NOT_BLANK);
  return entryField(document(options, file), [given.field, ...deeper]);
}

/** All fields of a file as one JSON object. `factory` names the call in errors. */
export function sopsDocument(factory: string, path: string, given?: SopsFileOptions): SecretSource {
  const options = new Options(factory, given, ['format']);
  return document(options, checkedFile(options, path, given?.format));
}

function checkedFile(options: Options<SopsFileOptions>, path: string, given?: SopsFormat): SopsFile {
  options.argument('path', path, PATH);
  options.optionalText('format', FORMAT);
  const format = given ?? formatOfName(String(path));
  if (Token.isUnresolved(format ?? path)) options.fail('format', 'must be known at synth. Give a SopsFormat.');
  return { path: String(path), format: format ?? SopsFormat.BINARY };
}

function wholeFile(file: SopsFile): SecretSource {
  return fileSource(file, 'text', (_, { text }) => {
    const message = template(
      'needs ',
      labelOf(file),
      ', which is not UTF-8. Encrypt its base64, and use base64Decoded().',
    );
    return {
      value: text,
      checks: [{ condition: call('can', call('base64decode', call('base64encode', text))), message }],
    };
  });
}

function document(options: Options<SopsFileOptions>, file: SopsFile): SecretSource {
  if (file.format === SopsFormat.BINARY) {
    options.fail(
      'format',
      "is binary, which has no fields. Give the file's format where its extension does not tell it.",
    );
  }
  return fileSource(file, 'fields', (support, content) => {
    const { json, check } = fieldsOf(support, file.format, content);
    const checks = check && [{ ...check, message: template('needs ', labelOf(file), ', which ', check.message) }];
    return { value: json, checks };
  });
}

/** The version leaves the path out: it differs between checkouts, and the digest covers the content. */
function fileSource(
  file: SopsFile,
  view: 'text' | 'fields',
  read: (support: StackSupport, content: Decrypted) => Pick<BoundSecret, 'value' | 'checks'>,
): SecretSource {
  return {
    describe: (support) => ({
      place: template('SOPS ', file.path),
      version: support && numbered('digest', call('substr', decrypted(support, file).digest, 0, SHOWN_DIGITS)),
    }),
    bind(support) {
      const content = decrypted(support, file);
      return support.once(['sops', view, content.text], () => ({
        label: labelOf(file),
        version: ['sops', file.format, view, content.digest],
        ...read(support, content),
      }));
    },
  };
}
