import { unwrap, type Block, type Body } from './body';
import { enclosed, layOut } from './layout';

/** Blocks as the text of a `.tf` file. It needs no Terraform, and leaves aligning to `terraform fmt`. */
export function hclFile(blocks: readonly Block[]): string {
  const texts = blocks.map(({ header, body, comment }) => commentLines(comment) + blockText(header, body, 0));
  return `${texts.join('\n\n')}\n`;
}

function commentLines(comment: string | undefined): string {
  const lines = comment?.match(/\S.{0,105}(?=\s|$)|\S+/g) ?? [];
  return lines.map((line) => `# ${line}\n`).join('');
}

function blockText([type, ...labels]: Block['header'], body: Body, depth: number): string {
  const header = [type, ...labels.map((label) => `"${label}"`)].join(' ');
  const members = Object.entries(body).flatMap(([name, member]) => {
    if (member === undefined) return [];
    const { comment, value } = unwrap(member);
    const texts =
      value.kind === 'nested'
        ? value.bodies.map((inner) => blockText(value.header ?? [name], inner, depth + 1))
        : [`${name} = ${layOut(value, depth + 1, name.length + 3)}`];
    return texts.map((text, position) => ({
      text: (position === 0 ? commentLines(comment) : '') + text,
      apart: value.kind === 'nested' || ['count', 'for_each', 'depends_on'].includes(name),
      commented: comment !== undefined,
    }));
  });
  if (members.length === 0) return `${header} {}`;
  const lines = members.map(({ text, apart, commented }, position) => {
    const previous = members[position - 1];
    return previous && (apart || commented || previous.apart || previous.commented) ? `\n${text}` : text;
  });
  return enclosed(`${header} {`, lines, '}');
}
