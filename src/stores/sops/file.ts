import { locate } from '../../core/local-sources';
import { BYTE_ORDER_MARK } from '../../core/transforms';
import { codeOf } from '../../terraform/argument';
import { conditions, nested } from '../../terraform/body';
import { Ephemeral } from '../../terraform/elements';
import { call, not, op, template, when, type Expr } from '../../terraform/expression';
import type { StackSupport } from '../../terraform/stack-support';
import { readableId } from '../read';
import { SopsFormat } from './format';
import { hasPlainValue } from './plain-values';

export interface SopsFile {
  readonly path: string;
  readonly format: SopsFormat;
}

export interface Decrypted {
  /** The file as sops writes it out. Sensitive, as is `leaves`. */
  readonly text: Expr;
  /** The provider's text for each value, by its keys joined with dots. */
  readonly leaves: Expr;
  /** Of the encrypted file. */
  readonly digest: Expr;
}

export function labelOf({ path }: SopsFile): Expr {
  return template('the SOPS file ', path);
}

/** Every encrypted file has this, at least in its message authentication code. */
const CIPHERTEXT = 'ENC[AES256_GCM,';

/** Decrypts a file once in each stack. */
export function decrypted(support: StackSupport, file: SopsFile): Decrypted {
  const location = locate(file.path);
  return support.once([readableId('sops', file.path), codeOf(support, location), file.format], (id) => {
    support.useProvider('sops', { source: 'carlpett/sops', version: '>= 1.3.0, < 2.0.0' });
    // A checkout on Windows may have other line ends, which sops cannot read in every format.
    const lines = call('replace', call('file', location), '\r\n', '\n');
    // sops takes the mark of a .env file for part of the first name, which it authenticates.
    const saved = file.format === SopsFormat.DOTENV ? lines : call('trimprefix', lines, BYTE_ORDER_MARK);
    const isReadable = support.local('sops_readable', call('can', saved));
    // The provider's errors quote a file that is not encrypted, and its digest would be one of the values.
    const onlyEncrypted = when(call('strcontains', saved, CIPHERTEXT), saved, '');
    const source = support.local('sops_encrypted', call('try', onlyEncrypted, ''));
    const isEdited = support.local('sops_edited', hasPlainValue(file.format, source));
    const precondition = conditions([
      {
        condition: isReadable,
        message: template('Terraform cannot read ', labelOf(file), '. It must exist, in UTF-8.'),
      },
      {
        condition: op(op(source, '!=', ''), '==', isReadable),
        message: template('The SOPS file ', file.path, ' is not encrypted. Run: sops encrypt --in-place ', file.path),
      },
      {
        condition: not(isEdited),
        message: template(
          'The SOPS file ',
          file.path,
          ' has a value that is not encrypted. Take it out, and add it with: sops edit ',
          file.path,
        ),
      },
    ]);
    const type = file.format === SopsFormat.BINARY ? 'raw' : file.format;
    const body = { source, input_type: type, lifecycle: nested({ precondition }) };
    const block = new Ephemeral(support, id, { type: 'sops_external', body });
    return {
      text: support.local('sops', call('sensitive', block.get('raw'))),
      leaves: support.local('sops_leaves', call('sensitive', block.get('data'))),
      digest: support.local('sops_digest', call('sha256', source)),
    };
  });
}
