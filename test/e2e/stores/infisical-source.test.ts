import { TerraformVariable, type TerraformStack } from 'cdktf';
import { SecretValue, type InfisicalOptions } from 'cdktf-secrets';
import { INFISICAL_PROJECT, InfisicalStandIn } from '../../support/infisical';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace } from '../../support/workspace';
import { apply, deliver } from './helpers';

const MARKER = 'infisical-marker-3c9d';

const secret = (name: string, more?: Partial<InfisicalOptions>) =>
  SecretValue.infisical({ name, ...INFISICAL_PROJECT, ...more });

suite('Infisical as a source, with the real provider and a stand-in', ['tools', 'infisical'], () => {
  let vault: VaultServer;
  let infisical: InfisicalStandIn;

  beforeAll(async () => {
    [vault, infisical] = await Promise.all([VaultServer.start(), InfisicalStandIn.start()]);
  });
  afterAll(() => infisical.stop());

  function configure(workspace: Workspace, build: (stack: TerraformStack) => void) {
    return workspace.synth((stack) => {
      vault.provider(stack);
      infisical.provider(stack);
      build(stack);
    });
  }

  test('delivers exactly, reads a secret once, and follows rotations', async () => {
    const odd = `${MARKER} "a,b" \\n \${ x } $y %{z} <é>\r\nend\n`;
    infisical.put('/api/DB', `{"user":"app","password":"${MARKER}-1"}`);
    infisical.put('/DB', 'the root folder');
    infisical.put('/an odd+name&é', odd);
    infisical.put('/TEMPLATE', 'Hello ${NAME}');
    const { projectId, environment } = INFISICAL_PROJECT;
    const workspace = new Workspace();
    const withRevision = (revision?: number) =>
      configure(workspace, (stack) =>
        deliver(stack, 'out', {
          user: SecretValue.parse(
            `ref+infisical://DB?project_id=${projectId}&environment=${environment}&path=api#/user`,
          ),
          password: secret('DB', { folder: '/api' }).jsonField('password'),
          root: secret('DB', { revision }),
          odd: secret('an odd+name&é'),
          template: secret('TEMPLATE', { keepReferences: true }),
        }),
      );
    const delivered = async () => (await vault.get('secret/out'))!;

    await withRevision().plan();
    expect(infisical.valueReads.filter((path) => path === '/api/DB')).toHaveLength(1);
    await workspace.deploy();
    const others = { user: 'app', root: 'the root folder', odd, template: 'Hello ${NAME}' };
    expect(await delivered()).toEqual({ ...others, password: `${MARKER}-1` });

    infisical.put('/api/DB', `{"user":"app","password":"${MARKER}-2"}`);
    await workspace.plan();
    infisical.put('/api/DB', `{"user":"app","password":"${MARKER}-3"}`);
    const stale = await workspace.terraform('apply', 'tfplan');
    expect(stale.output.replace(/\s+/g, ' ')).toContain('DB in prod:/api, which has changed since the plan');
    expect((await delivered()).password).toBe(`${MARKER}-1`);
    await apply(workspace);
    expect((await delivered()).password).toBe(`${MARKER}-3`);

    // Made again, a secret counts from 1. That shows unless it was at 1 before, which takes a revision.
    for (const path of ['/api/DB', '/DB']) infisical.delete(path);
    infisical.put('/api/DB', '{"user":"app","password":"made again"}');
    infisical.put('/DB', 'the root folder');
    await apply(workspace);
    expect((await delivered()).password).toBe('made again');
    infisical.delete('/DB');
    infisical.put('/DB', 'made again too');
    await apply(withRevision(1));
    expect((await delivered()).root).toBe('made again too');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('refuses an unexpanded reference, a name that would read another secret, and what is missing', async () => {
    const references = { LOCAL: '${PASSWORD}', FAR: '${@shop.prod.db.my key}' };
    for (const [name, reference] of Object.entries(references)) infisical.put(`/${name}`, `${MARKER}:${reference}`);
    infisical.put('/API', MARKER);
    const workspace = configure(new Workspace(), (stack) => {
      for (const name of [...Object.keys(references), 'ABSENT']) deliver(stack, name, { value: secret(name) });
      const name = new TerraformVariable(stack, 'name', { default: 'API#2' }).stringValue;
      deliver(stack, 'token', { value: secret(name) });
    });
    const output = await workspace.refused();
    for (const name of Object.keys(references)) {
      expect(output).toContain(`the Infisical secret ${name} in prod:/, whose value has a \${reference}`);
    }
    expect(output).toMatch(/with data\S+infisical-ABSENT/);
    expect(output).toContain("The name of the Infisical secret API#2 in prod:/ must be a secret's name, without");
    expect(infisical.valueReads).not.toContain('/API');
    expect(workspace.leaks(MARKER)).toEqual([]);
  });
});
