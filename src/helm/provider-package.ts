// Turns the absence of the optional peer dependency into an error that names it.

const NAME = '@cdktf/provider-helm';

try {
  require.resolve(`${NAME}/package.json`);
} catch (cause) {
  throw new Error(`cdktf-secrets needs the package ${NAME} for Helm releases. Add it: npm install ${NAME}`, { cause });
}

export {};
