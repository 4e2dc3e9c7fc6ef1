import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { output, run, scratch } from '../../support/process';
import { ROOT } from '../../support/tools';

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** The package at the version that the tests use, which is then in npm's cache. */
export const pinned = (name: string) => `${name}@${devDependencies[name]}`;

/** npm keeps the developer's registry settings and cache, but not the options of the `npm test` around it. */
export const NPM_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)),
);

export function npm(cwd: string, ...args: string[]): Promise<string> {
  return output('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd, env: NPM_ENV });
}

const JOBS = {
  kubernetes: {
    imports: {
      KubernetesProvider: '@cdktf/provider-kubernetes/lib/provider/index.js',
      ImagePullSecret: 'cdktf-secrets/kubernetes',
    },
    code: `
      new KubernetesProvider(stack, 'kubernetes');
      const password = SecretValue.variable('key', { revision: 1 });
      new ImagePullSecret(stack, 'pull', { name: 'regcred', registries: [{ server: 'ghcr.io', username: 'u', password }] });`,
  },
  azure: {
    imports: { 'AzapiProvider, ContainerAppSecretsPatch, KeyVaultReference': 'cdktf-secrets/azure' },
    code: `
      new AzapiProvider(stack, 'azapi', {});
      new ContainerAppSecretsPatch(stack, 'patch', {
        appId: '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/g/providers/Microsoft.App/containerApps/app',
        identity: 'System',
        secrets: { db: KeyVaultReference.fromUrl('https://kv1.vault.azure.net/secrets/db') },
      });`,
  },
};

/** A project outside the checkout, as a user has it. */
export class Consumer {
  readonly dir = scratch();

  constructor(manifest: object = {}) {
    this.write('package.json', JSON.stringify({ name: 'consumer', private: true, ...manifest }));
  }

  write(path: string, text: string) {
    writeFileSync(join(this.dir, path), text);
  }

  install(...packages: string[]) {
    return npm(this.dir, 'install', ...packages);
  }

  /** Writes an app that does `jobs`. A file named .cjs uses require, any other import. */
  writeApp(file: string, ...jobs: (keyof typeof JOBS)[]) {
    const imports = Object.assign(
      { 'App, TerraformStack': 'cdktf', SecretValue: 'cdktf-secrets' },
      ...jobs.map((job) => JOBS[job].imports),
    );
    const lines = Object.entries(imports).map(([names, from]) =>
      file.endsWith('.cjs') ? `const { ${names} } = require('${from}');` : `import { ${names} } from '${from}';`,
    );
    const body = jobs.map((job) => JOBS[job].code);
    this.write(
      file,
      [...lines, "const app = new App();\nconst stack = new TerraformStack(app, 'app');", ...body, 'app.synth();'].join(
        '\n',
      ),
    );
  }

  /** Runs an app and gives its output. */
  async synth(file: string, format: 'json' | 'hcl' = 'json'): Promise<string> {
    await output(process.execPath, [file], { cwd: this.dir, env: { SYNTH_HCL_OUTPUT: String(format === 'hcl') } });
    return readFileSync(join(this.dir, 'cdktf.out/stacks/app', format === 'hcl' ? 'cdk.tf' : 'cdk.tf.json'), 'utf8');
  }

  node(...args: string[]) {
    return run(process.execPath, args, { cwd: this.dir });
  }
}
