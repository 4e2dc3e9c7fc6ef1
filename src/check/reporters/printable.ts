/** Control characters, and the format characters that reorder or hide text. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function escaped(character: string): string {
  return character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');
}

/** The commands of CI runners that count anywhere in a line. */
const COMMAND = /#(?=#(vso|teamcity)?\[)/gi;

/** One line of text with nothing in it that a terminal or a CI runner would act on. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped).replace(COMMAND, escaped);
}

/** JSON.stringify escapes only some of those characters. */
export function printableJson(data: unknown): string {
  const json = JSON.stringify(data, null, 2).replace(UNPRINTABLE, (found) => (found === '\n' ? found : escaped(found)));
  return `${json.replace(COMMAND, escaped)}\n`;
}
