import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { parseAllDocuments } from 'yaml';
import { compilerOptions } from '../../scripts/reports/public-api';
import { codeBlocks, DOCUMENTS } from '../support/documents';
import { run } from '../support/process';
import { ROOT } from '../support/tools';

const blocks = (language?: string) => DOCUMENTS.flatMap((document) => codeBlocks(document, language));

test('every block names a language that is checked, or is output', () => {
  const others = blocks().filter(
    ({ language }) => !['ts', 'python', 'hcl', 'json', 'yaml', 'sh', 'text'].includes(language),
  );
  expect(others.map(({ place }) => place)).toEqual([]);
});

test('TypeScript blocks compile', () => {
  const files = new Map(
    blocks('ts').map(({ place, code }) => [join(ROOT, `${place.replace(':', '-')}.ts`), `${code}\nexport {};`]),
  );
  const free = "declare const stack: import('cdktf').TerraformStack, expect: typeof import('expect').expect;";
  files.set(join(ROOT, 'docs', 'stack.d.ts'), free);
  const options = compilerOptions();
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (path) => files.get(path) ?? readFile(path);
  const program = ts.createProgram([...files.keys()], options, host);
  const errors = [...files.keys()].flatMap((path) => {
    const file = program.getSourceFile(path)!;
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  });
  expect(ts.formatDiagnostics(errors, host)).toBe('');
});

test.each(blocks('json'))('$place is JSON', ({ code }) => expect(() => JSON.parse(code)).not.toThrow());

test.each(blocks('yaml'))('$place is YAML', ({ code }) => {
  expect(parseAllDocuments(code).flatMap(({ errors }) => errors)).toEqual([]);
});

test.each(blocks('sh'))('$place is shell, and runs only scripts that exist', async ({ code }) => {
  expect(await run('bash', ['-n'], { input: code })).toMatchObject({ code: 0 });
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect([...code.matchAll(/npm run ([\w:-]+)/g)].filter(([, name]) => !(name! in scripts))).toEqual([]);
});

test.each(DOCUMENTS)('the links of %s lead somewhere', (document) => {
  const anchors = (path: string) =>
    [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title!
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const prose = readFileSync(join(ROOT, document), 'utf8').replace(/```[^]*?```/g, '');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(ROOT, dirname(document), file) : join(ROOT, document);
    return !existsSync(target) || (anchor !== undefined && !anchors(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README lists every page', () => {
  const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
  expect(DOCUMENTS.filter((document) => document !== 'README.md' && !readme.includes(`](${document})`))).toEqual([]);
});
