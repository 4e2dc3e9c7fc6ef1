import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TerraformStack } from 'cdktf';
import ts from 'typescript';
import { ROOT } from './tools';

export const DOCUMENTS = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(ROOT, 'docs')).map((file) => `docs/${file}`),
];

export interface CodeBlock {
  /** Such as docs/helm.md:12. */
  place: string;
  language: string;
  code: string;
}

export function codeBlocks(document: string, language?: string): CodeBlock[] {
  const text = readFileSync(join(ROOT, document), 'utf8');
  const blocks = [...text.matchAll(/^( *)```(\w*)\n([^]*?)^\1```$/gm)].map((match) => ({
    place: `${document}:${text.slice(0, match.index).split('\n').length}`,
    language: match[2]!,
    code: match[3]!.replace(new RegExp(`^${match[1]}`, 'gm'), ''),
  }));
  return blocks.filter((block) => language === undefined || block.language === language);
}

/** Runs a TypeScript block of the docs, whose free names are `stack`, jest's `expect` and those that it declares. */
export function runBlock({ code }: CodeBlock, stack: TerraformStack, declared: object = {}): void {
  const { outputText } = ts.transpileModule(code, { compilerOptions: { module: ts.ModuleKind.CommonJS } });
  const names = { require: jest.requireActual, exports: {}, stack, ...declared };
  new Function(...Object.keys(names), outputText)(...Object.values(names));
}
