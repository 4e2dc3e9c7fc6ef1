const common = {
  transform: {
    '\\.ts$': [
      '@swc/jest',
      { jsc: { target: 'es2022', parser: { syntax: 'typescript' }, transform: { useDefineForClassFields: false } } },
    ],
  },
  moduleNameMapper: {
    '^cdktf-secrets$': '<rootDir>/src/index.ts',
    '^cdktf-secrets/(\\w+)$': '<rootDir>/src/$1/index.ts',
  },
  setupFilesAfterEnv: ['<rootDir>/test/support/after-each-file.ts'],
  roots: ['<rootDir>/src', '<rootDir>/test'],
};

module.exports = {
  // A limit for hangs only: the suites under test/e2e wait for real tools.
  testTimeout: 900_000,
  projects: [
    { ...common, displayName: 'unit', testMatch: ['**/test/**/*.test.ts'], testPathIgnorePatterns: ['/test/e2e/'] },
    { ...common, displayName: 'e2e', testMatch: ['**/test/e2e/**/*.test.ts'] },
  ],
};
