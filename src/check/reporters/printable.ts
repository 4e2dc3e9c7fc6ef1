/** Control characters, and the format characters that reorder or hide text. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function escaped(character: string): string {
  return character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');
}

/** One line of text with nothing in it that a terminal would act on. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

/** JSON.stringify escapes only some of those characters. */
export function printableJson(data: unknown): string {
  return `${JSON.stringify(data, null, 2).replace(UNPRINTABLE, (found) => (found === '\n' ? found : escaped(found)))}\n`;
}
