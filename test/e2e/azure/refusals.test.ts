import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformVariable } from 'cdktf';
import { ContainerAppSecrets } from 'cdktf-secrets/azure';
import { Construct } from 'constructs';
import { SYSTEM_CYCLE } from '../../../src/azure/rules';
import * as bad from '../../azure/bad-input';
import { toArguments, toProps, type Settings } from '../../azure/settings';
import { suite } from '../../support/tools';
import type { Workspace } from '../../support/workspace';
import { native, ownApp } from './forms';
import { writeModuleWithoutAzapi } from './without-azapi';
import { world } from './world';

type Case = Pick<bad.BadInput, 'name' | 'settings' | 'message'>;

/** Only Terraform can tell that these are wrong. */
const BAD_AT_PLAN: Case[] = [
  {
    name: "another vault's ID",
    settings: { ...bad.GOOD, vaultId: `${bad.VAULT_ID}2`, access: {} },
    message: "is not the vault that the secret's URL names. Give that secret the ID of its own vault. Found: db.",
  },
  ...['missing', 'disabled'].map((name) => ({
    name: `a ${name} vault secret`,
    settings: {
      ...bad.GOOD,
      secrets: { there: `${bad.VAULT}/secrets/DB`, db: `${bad.VAULT}/secrets/${name}` },
      vaultId: bad.VAULT_ID,
      checkExistence: true,
    },
    message: 'its vault does not have, or has disabled. Create it, or correct the URL. Found: db.',
  })),
  ...[
    ['Absent--', 'matches no enabled secret of the vault. Correct its prefix or tags. Found: main[0].'],
    ['Numbers--', 'Rename it, or bind it in secrets and env. Found: Numbers--1st.'],
    ['Twins-', 'is that of another secret. Rename one of the two. Found: Twins-'],
  ].map(([prefix, message]) => ({
    name: `the prefix ${prefix}`,
    settings: { ...bad.GOOD, vaultId: bad.VAULT_ID, envFrom: { main: [{ prefix }] } },
    message: message!,
  })),
  {
    name: 'one grant twice',
    settings: {
      ...bad.GOOD,
      secrets: { a: bad.GOOD.secrets.db, b: bad.GOOD.secrets.db },
      vaultId: bad.VAULT_ID,
      access: {},
    },
    message: 'would make the same grant twice, which Azure refuses.',
  },
];

/** A construct names the entry at the start of its message, a module at the end. */
const NAMED_BY_MODULES: Case[] = (
  [
    [{ env: { main: { V6: 'db', V7: 's77' } } }, 'Add that secret, or correct the name. Found: main.V7.'],
    [{ secrets: { ...bad.GOOD.secrets, key: `${bad.VAULT}/keys/db` } }, 'a secret of the same name. Found: key.'],
    [{ secretVersions: { db: 'latest' } }, 'that end the URL of a version. Found: db.'],
    [{ registries: { 'ghcr.io': { username: ' ', passwordSecret: 'db' } } }, 'user name. Found: ghcr.io.'],
  ] as const
).map(([settings, message]) => ({ name: message, settings: { ...bad.GOOD, ...settings }, message }));

async function start() {
  const here = await world();
  here.vault.set('disabled', 'value', { attributes: { enabled: false } });
  for (const name of ['Numbers--1st', 'Twins--a', 'Twins-a']) here.vault.set(name, 'value');
  return here;
}

/** Plans all cases at once, and gives those that got no error of their own with their message. */
async function unrefused(workspace: Workspace, cases: Case[]): Promise<Case[]> {
  const { stdout } = await workspace.terraform('plan', '-json');
  const errors = stdout
    .split('\n')
    .filter((line) => line.includes('"severity":"error"'))
    .map((line) => ({ owner: /case(\d+)[./]/.exec(line)?.[1], detail: JSON.parse(line).diagnostic.detail }));
  // Terraform does not say in which instance of a module a precondition failed, or a variable was left out.
  return cases.filter(({ message }, position) => {
    const found = errors.findIndex(({ owner = position, detail }) => +owner === position && detail.includes(message));
    if (found >= 0) errors.splice(found, 1);
    return found < 0;
  });
}

/** The same for instances of a module. Errors at validate keep Terraform from planning, so what is left runs again. */
async function unrefusedByModule(source: string, cases: Case[], more: Settings): Promise<Case[]> {
  const { workspace, foreignApp } = await start();
  if (source === './patch') writeModuleWithoutAzapi(workspace, foreignApp());
  else workspace.write('provider.tf', 'provider "azurerm" {\n features {}\n}\n');
  cases.forEach(({ settings }, position) => {
    const module = { [`case${position}`]: { source, ...toArguments({ ...more, ...settings }) } };
    workspace.write(`case${position}.tf.json`, JSON.stringify({ module }));
  });
  const left = await unrefused(workspace, cases);
  return left.length === 0 || left.length === cases.length ? left : unrefusedByModule(source, left, more);
}

suite('bad input is refused at plan with the words of the constructs', ['tools'], () => {
  test('by ContainerAppSecrets, when it comes as tokens', async () => {
    const { workspace } = await start();
    const cases = [...bad.BAD_VALUES, ...BAD_AT_PLAN];
    workspace.synth((stack) => {
      new AzurermProvider(stack, 'azurerm', { features: [{}] });
      let count = 0;
      const asToken = (_: string, value: unknown) => {
        if (typeof value !== 'string') return value;
        const name = `text${count++}`;
        workspace.variables[name] = value;
        return new TerraformVariable(stack, name, { type: 'string', sensitive: value === bad.PASTED }).stringValue;
      };
      cases.forEach(({ settings }, position) => {
        const scope = new Construct(stack, `case${position}`);
        const props = toProps(JSON.parse(JSON.stringify(settings), asToken));
        new ContainerAppSecrets(scope, 'it', { app: ownApp(scope, 'app'), ...props });
      });
    });
    expect(await unrefused(workspace, cases)).toEqual([]);
    expect(workspace.leaks(bad.PASTED)).toEqual([]);
  });

  test('by container-app-secrets', async () => {
    const cases = [...bad.BAD_VALUES, ...bad.BAD_SHAPES, ...bad.BAD_FOR_NATIVE, ...BAD_AT_PLAN, ...NAMED_BY_MODULES];
    expect(await unrefusedByModule('./modules/container-app-secrets', cases, { containers: ['main'] })).toEqual([]);
  });

  test('by container-app-secrets-patch', async () => {
    const cases = [...bad.BAD_VALUES, ...bad.BAD_SHAPES, ...bad.BAD_FOR_PATCH, ...NAMED_BY_MODULES];
    expect(await unrefusedByModule('./patch', cases, { appId: bad.APP_ID })).toEqual([]);
  });

  test('System only draws a warning from container-app-secrets', async () => {
    const { workspace } = await start();
    const plan = await native(workspace, 'module', { app: { ...bad.GOOD, identity: 'system' } }).succeed('plan');
    expect(plan.replace(/\s+/g, ' ')).toContain(`identity ${SYSTEM_CYCLE}`);
    expect(plan).toMatch(/type += "SystemAssigned"/);
  });
});
