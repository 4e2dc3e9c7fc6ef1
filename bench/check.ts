import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LARGE_INPUTS } from '../test/support/large-inputs';
import { scratch } from '../test/support/process';
import { ROOT, tool } from '../test/support/tools';
import { compared, node, race, type Command, type Cost, type Row } from './measure';

export const CLI = join(ROOT, 'lib', 'cli', 'main.js');

/** Correct code in which every block is one that the rules have to evaluate. */
const SOURCES: readonly ((n: number) => string)[] = [
  (n) => `variable "token_${n}" {
  type      = string
  ephemeral = true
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
  version         = "1.0.0"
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
export function writeTree(files: number): string {
  const folder = scratch();
  for (let n = 0; n < files; n++) {
    const module = join(folder, `stack-${Math.floor(n / 10)}`);
    mkdirSync(module, { recursive: true });
    writeFileSync(join(module, `part-${n}.tf`), n % 10 === 9 ? VERSIONS : (SOURCES[n % 3]?.(n) ?? ''));
  }
  return folder;
}

/** The largest time and memory that any of the large inputs takes. */
async function worstCost(): Promise<Cost> {
  const costs: Cost[] = [];
  for (const { file, text, isRefused } of Object.values(LARGE_INPUTS)) {
    const path = join(scratch(), file);
    writeFileSync(path, text());
    const command = node(CLI, 'check', path);
    costs.push(...(await race(1, [['sh', '-c', `"$@"; test $? = ${Number(isRefused)}`, 'sh', ...command]])));
    rmSync(path);
  }
  return { time: Math.max(...costs.map(({ time }) => time)), memory: Math.max(...costs.map(({ memory }) => memory)) };
}

export async function benchCheck(): Promise<Row[]> {
  const check = (path: string): Command => node(CLI, 'check', path, '--strict');
  const [one, thousand, tenThousand] = [writeTree(1), writeTree(1000), writeTree(10_000)];

  const [small, bare] = await race(41, [check(join(one, 'stack-0', 'part-0.tf')), node('-e', '')]);
  const [medium, tflint, large] = await race(
    3,
    [check('.'), [tool('tflint'), '--recursive'], check(tenThousand)],
    thousand,
  );
  const worst = await worstCost();
  return [
    ['check, one small file', 'start-up of a bare `node`', '4x', compared(small.time, bare.time, 's')],
    ['check, 1,000 files', '`tflint --recursive`', '0.2x', compared(medium.time, tflint.time, 's')],
    ['check, 10,000 files', 'check, 1,000 files', '11x', compared(large.time, medium.time, 's')],
    ['check, 10,000 files, memory', '', '500 MB', `${large.memory.toFixed(0)} MB`],
    [
      'check, the worst of seven large inputs',
      '',
      '10 s, 1 GB',
      `${worst.time.toFixed(1)} s, ${worst.memory.toFixed(0)} MB`,
    ],
  ];
}
