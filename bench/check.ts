import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const ROOT = join(__dirname, '..');
const CLI = join(ROOT, 'lib', 'cli', 'main.js');
const TFLINT = join(ROOT, '.tools', 'current', 'bin', 'tflint');

/** Correct code in which every block is one that the rules have to evaluate. */
const SOURCES: readonly ((n: number) => string)[] = [
  (n) => `variable "token_${n}" {
  type      = string
  sensitive = true
}

locals {
  config_${n} = { auths = { "registry${n}.example.com" = { username = "ci", password = var.token_${n} } } }
}

resource "kubernetes_secret_v1" "pull_${n}" {
  metadata {
    name      = "pull-${n}"
    namespace = "prod"
  }
  type             = "kubernetes.io/dockerconfigjson"
  data_wo          = { ".dockerconfigjson" = jsonencode(local.config_${n}) }
  data_wo_revision = 1
}
`,
  (n) => `variable "identity_${n}" {
  type = string
}

resource "azurerm_container_app" "app_${n}" {
  name          = "app-${n}"
  revision_mode = "Single"
  identity {
    type         = "UserAssigned"
    identity_ids = [var.identity_${n}]
  }
  secret {
    name                = "db-password"
    key_vault_secret_id = "https://vault${n}.vault.azure.net/secrets/db"
    identity            = var.identity_${n}
  }
  template {
    container {
      name  = "main"
      image = "registry.example.com/app:${n}"
      env {
        name        = "DB_PASSWORD"
        secret_name = "db-password"
      }
    }
  }
}
`,
  (n) => `variable "password_${n}" {
  type      = string
  ephemeral = true
}

resource "helm_release" "chart_${n}" {
  name            = "chart-${n}"
  chart           = "./chart"
  values          = [yamlencode({ replicas = 2, image = { tag = "v${n}" } })]
  set_wo          = [{ name = "auth.password", value = var.password_${n} }]
  set_wo_revision = 1
}
`,
];

const VERSIONS = `terraform {
  required_version = ">= 1.11"
  required_providers {
${['kubernetes', 'azurerm', 'helm'].map((name) => `    ${name} = { source = "hashicorp/${name}", version = ">= 2" }`).join('\n')}
  }
}
`;

/** Root modules of ten files each. */
function writeTree(folder: string, files: number): string {
  for (let n = 0; n < files; n++) {
    const module = join(folder, `stack-${Math.floor(n / 10)}`);
    mkdirSync(module, { recursive: true });
    writeFileSync(join(module, `part-${n}.tf`), n % 10 === 9 ? VERSIONS : (SOURCES[n % 3]?.(n) ?? ''));
  }
  return folder;
}

function writeState(file: string, megabytes: number): string {
  const resource = (n: number): string =>
    JSON.stringify(
      {
        mode: 'managed',
        type: n % 100 === 0 ? 'random_password' : 'aws_instance',
        name: `r${n}`,
        instances: [
          {
            attributes: {
              result: `value-of-${n}`,
              tags: Object.fromEntries(Array.from({ length: 50 }, (_, tag) => [`tag${tag}`, `value ${n} ${tag}`])),
            },
          },
        ],
      },
      null,
      2,
    );
  const count = Math.ceil((megabytes * 1e6) / resource(0).length);
  const resources = Array.from({ length: count }, (_, n) => resource(n)).join(',\n');
  writeFileSync(file, `{"version": 4, "terraform_version": "1.11.0", "resources": [${resources}]}`);
  return file;
}

type Command = readonly [program: string, ...args: string[]];

/** The median seconds of each command. They take turns, so that a busy moment slows them alike. */
function race(cwd: string, runs: number, ...commands: Command[]): number[] {
  const times = commands.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    commands.forEach(([program, ...args], index) => {
      const start = performance.now();
      const { status, error, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 1e9 });
      if (status !== 0) throw new Error(`${program} failed: ${error?.message ?? (stdout + stderr).slice(0, 500)}`);
      times[index]?.push((performance.now() - start) / 1000);
    });
  }
  return times.map((seconds) => seconds.sort((a, b) => a - b)[Math.floor(runs / 2)] ?? NaN);
}

export async function benchCheck(): Promise<{ work: string; against: string; goal: string; ratio: string }[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'cdktf-secrets-bench-'));
  const [hook, peak] = [join(scratch, 'peak.js'), join(scratch, 'peak')];
  const check = (path: string): Command => [process.execPath, CLI, 'check', path];
  const measured = (path: string): Command => [process.execPath, '--require', hook, CLI, 'check', path];
  const megabytes = (): number => Number(readFileSync(peak, 'utf8')) / 1024;
  const compared = (ours = NaN, theirs = NaN): string =>
    `${(ours / theirs).toFixed(2)}x (${ours.toFixed(2)} s, ${theirs.toFixed(2)} s)`;
  try {
    const record = `require('fs').writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS))`;
    writeFileSync(hook, `process.on('exit', () => ${record});`);
    const [one, thousand, tenThousand] = [1, 1000, 10_000].map((files) =>
      writeTree(join(scratch, String(files)), files),
    ) as [string, string, string];

    const startUp = race(scratch, 21, check(join(one, 'stack-0', 'part-0.tf')), [process.execPath, '-e', '']);
    const linting = race(thousand, 3, check('.'), [TFLINT, '--recursive']);
    const scaling = race(scratch, 3, measured(tenThousand), check(thousand));
    const memory = megabytes();
    const [state = NaN] = race(scratch, 1, measured(writeState(join(scratch, 'big.tfstate'), 200)));
    return [
      { work: 'check, one small file', against: 'start-up of a bare node', goal: '4x', ratio: compared(...startUp) },
      { work: 'check, 1,000 files', against: 'tflint --recursive', goal: '0.5x', ratio: compared(...linting) },
      { work: 'check, 10,000 files', against: 'check, 1,000 files', goal: '11x', ratio: compared(...scaling) },
      { work: 'check, 10,000 files', against: 'peak memory', goal: '500 MB', ratio: `${memory.toFixed(0)} MB` },
      {
        work: 'check, a 200 MB state',
        against: 'nothing',
        goal: 'finishes',
        ratio: `${state.toFixed(1)} s, ${megabytes().toFixed(0)} MB`,
      },
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
