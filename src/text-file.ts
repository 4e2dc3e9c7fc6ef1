/**
 * Text as editors and shells save it: UTF-8 or UTF-16, with or without a byte order mark, with any line ending.
 * Undefined for other bytes, which could only be guessed at.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    return text.replace(/^\uFEFF+/, '').replace(/\r+\n|\r/g, '\n');
  } catch {
    return undefined;
  }
}

function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}
