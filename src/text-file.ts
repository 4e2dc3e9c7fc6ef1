import { getBOMEncoding } from 'whatwg-encoding';

/** UTF-8, or what a byte order mark announces, with any line ending. Undefined for other bytes. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
    return text.replace(/\r{1,4}\n|\r/g, '\n');
  } catch {
    return undefined;
  }
}
