import { join } from 'node:path';
import { check } from '../../../src/check/check';
import { Run } from '../../../src/check/evaluate/run';
import { Scope } from '../../../src/check/evaluate/scope';
import { ModuleLoader } from '../../../src/check/hcl/module';
import { loadParser } from '../../../src/check/hcl/parser';
import { jsonOf } from '../../../src/check/model/text';
import { Cluster } from '../../support/cluster';
import { suite } from '../../support/tools';
import { Workspace } from '../../support/workspace';

const SECRET = 'zq8-s3cr3t-v4lue';

const EXPRESSIONS = String.raw`
"a\"b\\n\n\t\u00e9\U0001F600 $@{x} %%{y} # // $ %"
" @{"a"} @{1}  @{true} "
"a @{~ "b" ~} c"
"%{ if 1 > 2 }a%{ else } b %{ endif }%{ for i, x in ["p", "q"] }@{i}@{x},%{ endfor }"
false ? 1 : true ? 2 : 3
true ? 1 : false ? 2 : 3
[true ? false ? 1 : 2 : 3, -local.m.a * 2 + 7 % 4, !true || 1 <= 2 && "a" != "b", 1e3, 1 == "1"]
{ a = 1, "b" : 2, (local.k) = 3, "@{local.k}2" = null }
[for k, v in local.m : "@{k}=@{v}" if v > 1]
{ for x in ["b", "a"] : x => upper(x) }
[local.l[*].a, local.l.*.a[0], local.l.1.a, local.m[*].a, local.l[0]["a"]]
[try(local.m.z, "d"), try(local.m.a, 0), can(local.l[5]), lookup(local.m, "z", 9), coalesce(null, "", "x")]
merge([{ a = 1 }, { a = 2, b = 3 }]...)
[concat([1], [2]), flatten([[1, [2]], 3]), compact(["a", "", null]), distinct([1, 1]), keys(local.m), values(local.m)]
[length(local.l), length("abc"), contains(["a"], "b"), element([1, 2], 3), one([]), zipmap(["a"], [1])]
[format("%s-%d-%q-%%-%[1]s", "a", 1, "b\""), join(",", ["a", "b"]), split(",", "a,b"), replace("a_b_c", "_", "-")]
[trimspace(" a\n"), chomp("a \r\n\n"), trimprefix("ab", "a"), trimsuffix("ab", "b"), tostring(1), tonumber("2")]
[base64encode("é:@{local.k}"), base64decode("YTpi"), jsonencode({ b = [1], a = null }), jsondecode("{\"a\":\"@{local.k}\"}")]
[yamldecode("a: [1, x]\nb: @{local.k}"), file("@{path.module}/t"), templatefile("t", { x = ["y", "z"] })]
[module.m.o, module.each["k"].o]`
  .trim()
  .split('\n')
  .concat([
    '<<E\n  a @{local.k}\n\\n "b" # c\n  E2\nE',
    '<<-E\n    a\n\n      @{local.k}\n    b\n  E',
    '<<-E\n  %{ for x in ["a", "b"] ~}\n  - @{x}\n  %{ endfor ~}\n  end\n  E',
    '<<E\na\n%{~ if true ~}\n b\n%{~ endif }\nE',
    `<<-E\n${'    # a\n\n      # @{local.k}\n'.repeat(15)}    c\n  E`,
    '<<E\nE',
  ])
  .map((text) => text.replaceAll('@{', '${'));

suite('check, against real Terraform', ['tools'], () => {
  test('the evaluator gives the values that Terraform gives', async () => {
    const workspace = new Workspace()
      .write('t', '%{ for s in x }${s} "\\n$${a}\n%{ endfor }')
      .write(
        'm/main.tf',
        'variable "v" {\n type = list(object({ a = optional(string, "d"), b = optional(string) }))\n}\noutput "o" {\n value = var.v\n}\n',
      )
      .write(
        'main.tf',
        [
          'locals {\n k = "key"\n m = { b = 2, a = 1 }\n l = [{ a = "x" }, { a = "y" }]\n}',
          'module "m" {\n source = "./m"\n v = [{}, { a = 1 }]\n}',
          'module "each" {\n source = "./m"\n for_each = toset(["k"])\n v = [{ b = each.key }]\n}',
          ...EXPRESSIONS.map((expression, index) => `output "o${index}" {\n value = ${expression}\n}`),
        ].join('\n'),
      );
    await workspace.succeed('apply', '-auto-approve');
    await loadParser();
    const loader = new ModuleLoader();
    const module = loader.load(workspace.dir)!;
    const scope = new Scope(new Run(workspace.dir, loader), module);
    const ours = module.byType.get('output')!.map((block) => {
      const value = scope.instances(block)[0].evaluator.evaluate(block.body().attributes.get('value')!.expression());
      return JSON.parse(jsonOf(value) ?? '"unknown"');
    });
    const { outputs } = workspace.state();
    expect(ours).toEqual(EXPRESSIONS.map((_, index) => outputs[`o${index}`].value));
  });

  test('a first plan shows the secrets that its apply will store, and its log is not taken for it', async () => {
    const workspace = new Workspace().write(
      'main.tf',
      `resource "random_password" "db" { length = 20 }
      resource "random_string" "suffix" { length = 6 }
      resource "tls_private_key" "ssh" { algorithm = "ED25519" }
      resource "terraform_data" "copy" { input = random_password.db.result }
      resource "terraform_data" "name" { input = random_string.suffix.result }`,
    );
    const found = async (name: string, content: string) => {
      const { findings } = await check([join(workspace.write(name, content).dir, name)], { strict: true });
      return [
        ...new Set(findings.map(({ rule, message }) => (rule === 'secret-in-state' ? message.split(':')[0] : rule))),
      ].sort();
    };
    const STORING = ['random_password.db', 'terraform_data.copy', 'tls_private_key.ssh'];
    expect(await found('log.json', await workspace.succeed('plan', '-json', '-out=tfplan'))).toEqual([
      'unreadable-input',
    ]);
    expect(await found('plan.json', await workspace.succeed('show', '-json', 'tfplan'))).toEqual(STORING);
    await workspace.applySaved();
    expect(await found('state.json', await workspace.succeed('show', '-json'))).toEqual(STORING);
  });

  test('source, plan, both forms of state and the live Secret agree on what is broken and what is stored', async () => {
    const cluster = await Cluster.start();
    const workspace = new Workspace({ env: cluster.env });
    workspace.variables = { password: SECRET, passing: SECRET };
    const pull = (name: string, data: string) => `resource "kubernetes_secret_v1" "${name}" {
      metadata { name = "${name}" }
      type = "kubernetes.io/dockerconfigjson"
      ${data}
    }\n`;
    workspace.write('chart/Chart.yaml', 'apiVersion: v2\nname: empty\nversion: 1.0.0\n').write(
      'main.tf',
      `variable "password" { sensitive = true }
      variable "passing" { ephemeral = true }
      ${pull('broken', 'data = { ".dockerconfigjson" = jsonencode({ "a.io" = { username = "u", password = var.password } }) }')}
      ${pull('good', 'data_wo_revision = 1\ndata_wo = { ".dockerconfigjson" = jsonencode({ auths = { "a.io" = { username = "u", password = var.passing } } }) }')}
      resource "helm_release" "chart" {
        for_each      = { masked = "a.b", unmasked = "a[0].b" }
        name          = each.key
        chart         = "./chart"
        set_sensitive = [{ name = each.value, value = var.password }]
      }`,
    );
    const found = async (name: string, content?: string) => {
      if (content !== undefined) workspace.write(name, content);
      const { findings } = await check([join(workspace.dir, name)]);
      expect(JSON.stringify(findings)).not.toContain(SECRET);
      const brief = findings.map(({ rule, message }) =>
        rule === 'secret-in-state' ? message.split(' holds')[0] : `${message.split(':')[0]} ${rule}`,
      );
      return brief.sort();
    };
    await workspace.plan();
    const plan = await workspace.succeed('show', '-json', 'tfplan');
    await workspace.applySaved();
    const shown = await workspace.succeed('show', '-json');

    const broken = ['helm_release.chart["unmasked"] helm-unmasked-name', 'kubernetes_secret_v1.broken pull-no-auths'];
    const stored = ['masked', 'unmasked'].map((key) => `helm_release.chart["${key}"]: set_sensitive[0].value`);
    stored.push('kubernetes_secret_v1.broken: data');
    const applied = [...broken, ...stored, 'helm_release.chart["unmasked"]: metadata.values'].sort();
    expect(await found('main.tf')).toEqual(broken);
    expect(await found('plan.json', plan)).toEqual([...broken, ...stored, 'var.password: value'].sort());
    expect(await found('terraform.tfstate')).toEqual(applied);
    expect(await found('state.json', shown)).toEqual(applied);
    expect(await found('live.yaml', await cluster.kubectl(['get', 'secrets', '-o', 'yaml']))).toEqual([
      'Secret default/broken pull-no-auths',
    ]);
  });
});
