const DIRECTIVE = /(?:#|\/\/|\/\*)[ \t":]*cdktf-secrets:ignore(-file)?[ \t=]+([a-z0-9-]+(?:[ \t]*,[ \t]*[a-z0-9-]+)*)/;
const COMMENT_LINE = /^\s*(#|\/\/|\/\*)/;
const JSON_COMMENT = /^\s*"\/\/"/;

/** The `cdktf-secrets:ignore` comments of one file. */
export class Suppressions {
  /** Line 0 stands for the whole file. */
  private readonly byLine = new Map<number, string[]>();

  constructor(text: string) {
    if (!text.includes('cdktf-secrets:ignore')) return;
    const lines = text.split('\n');
    let waiting: string[] = [];
    lines.forEach((line, index) => {
      const [, wholeFile, names] = (line.includes('cdktf-secrets:ignore') && DIRECTIVE.exec(line)) || [];
      const rules = names?.split(',').map((name) => name.trim()) ?? [];
      if (wholeFile) this.add(0, rules);
      // JSON syntax has its comment inside the block, as the first key.
      else if (JSON_COMMENT.test(line)) this.add(index, rules);
      else if (rules.length > 0) waiting.push(...rules.slice(0, 100));
      if (COMMENT_LINE.test(line) || line.trim() === '') return;
      this.add(index + 1, waiting);
      waiting = [];
    });
  }

  covers(rule: string, line: number): boolean {
    return [0, line].some((at) => this.byLine.get(at)?.includes(rule));
  }

  private add(line: number, rules: readonly string[]): void {
    if (rules.length > 0) this.byLine.set(line, (this.byLine.get(line) ?? []).concat(rules));
  }
}
