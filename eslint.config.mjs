import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createTypeScriptImportResolver } from 'eslint-import-resolver-typescript';
import { importX } from 'eslint-plugin-import-x';
import ts from 'typescript-eslint';

const destinations = ['writers', 'write-only', 'kubernetes', 'azure', 'helm', 'operators'];

/** Imports run one way: a layer may use its own folders and the layers before it. */
const layers = [
  ['terraform'],
  ['core'],
  ['stores'],
  ['secret-value', 'secret-fields', 'references'],
  destinations,
  ['modules', 'check'],
  ['cli'],
];

const importDirection = layers.map((folders, index) => {
  const later = layers.slice(index + 1).flat();
  const patterns = [
    { regex: '^@cdktf/provider-[a-z]+$', message: 'Import one resource by its path: the root takes seconds to load.' },
    ...later.map((folder) => ({
      // references.ts is a file, and stores/ has a folder of that name.
      regex: `^(\\.\\.?/)+${folder}${folder === 'references' ? '$' : '(/|$)'}`,
      message: `Imports run one way: ${layers.map((layer) => layer.join(', ')).join(' <- ')}.`,
    })),
  ];
  const paths = [{ name: 'cdktf', importNames: ['Fn'], message: 'Fn corrupts text. Use src/terraform/expression.' }];
  return {
    files: folders.flatMap((folder) => [`src/${folder}/**`, `src/${folder}.ts`]),
    // An entry point gathers its exports from several layers.
    ignores: ['src/stores/index.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns, paths }] },
  };
});

export default defineConfig(
  { ignores: ['lib', 'dist', '.tools', '**/cdktf.out'] },
  js.configs.recommended,
  ts.configs.strict,
  {
    files: ['**/*.js'],
    languageOptions: { sourceType: 'commonjs', globals: { process: 'readonly', console: 'readonly' } },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['src/**'],
    // Factories live on classes, as jsii needs them.
    rules: { '@typescript-eslint/no-extraneous-class': 'off' },
  },
  { files: ['src/**'], rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' } },
  {
    files: ['test/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  importDirection,
  {
    files: ['src/**'],
    plugins: { 'import-x': importX },
    settings: { 'import-x/extensions': ['.ts'], 'import-x/resolver-next': [createTypeScriptImportResolver()] },
    rules: { 'import-x/no-cycle': ['error', { ignoreExternal: true }] },
  },
);
