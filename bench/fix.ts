import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../test/support/process';
import { CLI, writeTree } from './check';
import { compared, node, race, type Command, type Row } from './measure';

/** A flow of each kind that `fix` rewrites. */
const FLOWS = `variable "password" {
  type      = string
  sensitive = true
}

data "vault_kv_secret_v2" "db" {
  mount = "secret"
  name  = "db"
}

resource "kubernetes_secret_v1" "db" {
  metadata {
    name = "db"
  }

  data = { user = "app", password = data.vault_kv_secret_v2.db.data["password"] }
}

resource "helm_release" "db" {
  name   = "db"
  chart  = "./chart"
  values = [yamlencode({ auth = { password = var.password } })]
}

resource "aws_db_instance" "db" {
  username = "app"
  password = var.password
}
`;

/** Exit code 1 is a finding, and no failure. */
const mayFind = (command: Command): Command => ['sh', '-c', '"$@" || [ $? = 1 ]', 'sh', ...command];

export async function benchFix(): Promise<Row[]> {
  const [clean, flawed] = [writeTree(1000), writeTree(1000)];
  for (let n = 0; n < 100; n++) writeFileSync(join(flawed, `stack-${n}`, 'flows.tf'), FLOWS);
  const dense = scratch();
  for (let n = 0; n < 300; n++) {
    const own = FLOWS.replace(/"(db|password)"(?= \{)|(?<=var\.)password|(?<=v2\.)db/g, (name) =>
      name.replace(/\w+/, `$&${n}`),
    );
    appendFileSync(join(dense, `part-${n % 10}.tf`), `${own}\n`);
  }
  const ratio = async (tree: string): Promise<string> => {
    const [fix, check] = await race(5, [node(CLI, 'fix', tree), mayFind(node(CLI, 'check', tree))]);
    return compared(fix.time, check.time, 's');
  };
  return [
    ['fix, 1,000 files without a flow', 'check', '2x', await ratio(clean)],
    ['fix, 1,100 files with 200 flows', 'check', '2x', await ratio(flawed)],
    ['fix, 10 files of nothing but 600 flows', 'check', '2x', await ratio(dense)],
  ];
}
