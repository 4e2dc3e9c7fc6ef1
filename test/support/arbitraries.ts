import fc from 'fast-check';

const HARD_PIECES = [
  ...[
    '"',
    "'",
    '\\',
    '\\n',
    '\\u0041',
    '${',
    '$${',
    '$$${',
    '%{',
    '%%{',
    '}',
    '${var.x}',
    '%{ if true }',
    '$',
    '%',
    '%s',
  ],
  ...['<', '>', '&', '\r\n', '\n', '\r', '\t', '\b', '\f', '\x01', '\x7f', '\u2028', '\u2029', '\uFEFF', ' '],
  ...['😀', '👩‍💻', 'é', 'क्षि', '#', '//', '/*', 'EOF', '<<EOF', ',', '=', '[', '{', 'true', 'null', '007', 'a', 'Z'],
];

/** Text made of what breaks templates, JSON and HCL. It is in normal form C, as all of Terraform's text is. */
export const hardText = fc
  .array(fc.constantFrom(...HARD_PIECES), { minLength: 1, maxLength: 8 })
  .map((pieces) => pieces.join(''));

export function samples<T>(arbitrary: fc.Arbitrary<T>, count: number, seed: number): T[] {
  return fc.sample(arbitrary, { numRuns: count, seed });
}
