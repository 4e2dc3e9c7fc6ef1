const MIB = 1024 * 1024;

function repeated(bytes: number, piece: (n: number) => string, separator = ''): string {
  return Array.from({ length: Math.floor(bytes / piece(1e6).length) }, (_, n) => piece(n)).join(separator);
}

const secret = (n: number) =>
  `---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: s${n}\ndata:\n  a: ${'QUJD'.repeat(25)}\n`;

const resource = (n: number) => {
  const tags = Object.fromEntries(Array.from({ length: 50 }, (_, tag) => [`tag${tag}`, `value ${n} ${tag}`]));
  const instances = [{ attributes: { result: `value-of-${n}`, tags } }];
  const type = n % 100 === 1 ? 'random_password' : 'aws_instance';
  return JSON.stringify({ mode: 'managed', type, name: `r${n}`, instances }, null, 2);
};

const helm = (n: number) => `resource "helm_release" "r${n}" {\n  set = [{ name = "a", value = "b${n}" }]\n}\n`;

/** Inputs below the limits on size, each with whether it takes more work than the checker allows. */
export const LARGE_INPUTS: Record<string, { file: string; text: () => string; isRefused: boolean }> = {
  '15.6 MiB of short YAML lines': {
    file: 'a.yaml',
    text: () => `kind: Secret\nitems:\n${repeated(15.6 * MIB, () => '- a\n')}`,
    isRefused: true,
  },
  '15.6 MiB of Secrets in YAML': { file: 'a.yaml', text: () => repeated(15.6 * MIB, secret), isRefused: true },
  '3 MiB of Secrets in YAML': { file: 'a.yaml', text: () => repeated(3 * MIB, secret), isRefused: false },
  '15 MiB of HCL comments': { file: 'a.tf', text: () => repeated(15 * MIB, (n) => `# ${n}\n`), isRefused: false },
  '15 MiB of HCL blocks': { file: 'a.tf', text: () => repeated(15 * MIB, helm), isRefused: true },
  '100 MiB of short JSON values': {
    file: 'a.tfstate',
    text: () => `{"version": 4, "lineage": "x", "resources": [${'{},'.repeat(33 * MIB)}{}]}`,
    isRefused: true,
  },
  'a state of 120 MiB': {
    file: 'a.tfstate',
    text: () => `{"version": 4, "terraform_version": "1.11.0", "resources": [${repeated(120 * MIB, resource, ',\n')}]}`,
    isRefused: false,
  },
};
