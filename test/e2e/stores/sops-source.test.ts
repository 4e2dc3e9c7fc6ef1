import { copyFileSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SecretValue, SopsFormat } from 'cdktf-secrets';
import { hardText, samples } from '../../support/arbitraries';
import { SopsFiles } from '../../support/sops';
import { suite } from '../../support/tools';
import { VaultServer } from '../../support/vault';
import { Workspace, type Format } from '../../support/workspace';
import { apply, deliver } from './helpers';

const MARKER = 'sops-marker-91be3a';
const { parse, sops } = SecretValue;

/** Text that some YAML parser takes for something else. */
const LOOKALIKES = [
  'yes',
  'n',
  '~',
  '007',
  '089',
  '1_000',
  '1:30',
  '0x1F',
  '1e3',
  '1234e5678',
  '2024-01-01',
  '=',
  '-',
  `0x${'ab'.repeat(32)}`,
  '12p3',
  '1.5e999',
];

suite('SOPS as a source', ['tools', 'sops'], () => {
  let vault: VaultServer;
  let files: SopsFiles;

  beforeAll(async () => {
    [vault, files] = await Promise.all([VaultServer.start(), SopsFiles.create()]);
  });

  function configure(workspace: Workspace, path: string, values: Record<string, SecretValue>, format?: Format) {
    return workspace.synth((stack) => {
      vault.provider(stack);
      deliver(stack, path, values);
    }, format);
  }

  test('delivers fields and whole files of every format', async () => {
    const yaml = await files.encrypted(
      'app.yaml',
      `# A comment.\npassword: ${MARKER}\nport: 12345678\nratio: 12345678.5\nexpires: 2030-01-02\n` +
        'db:\n  users:\n    # Another.\n    - name: app\n  tls: true\npem: |\n  one\n  two\n',
    );
    const json = await files.encrypted('app.json', '{"id": 12345678, "key": {"a": "<b>"}}');
    const dotenv = await files.encrypted('app.env', '# A comment.\nURL=a=b #c\nPEM=one\\ntwo\n');
    const ini = await files.encrypted('app.ini', '[db]\npassword = from ini\n');
    const binary = await files.encrypted('tls.key', `${MARKER}\r\n\n`);
    const renamed = await files.encrypted('app.yaml.enc', 'a: b\n', '--input-type=yaml', '--output-type=yaml');
    // Saved on Windows, and checked out there.
    const windows = await files.encrypted('windows.env', '\uFEFFA=b\r\nC=d\r\n');
    const checkedOut = (path: string, mark = '') =>
      files.plain(`crlf-${basename(path)}`, mark + readFileSync(path, 'utf8').replaceAll('\n', '\r\n'));
    // Each of these leaves some values in the clear, by a rule of sops.
    const manifest = 'kind: Secret\nmetadata:\n  name: db\nstringData:\n  a: b\n';
    const byRegex = await files.encrypted('manifest.yaml', manifest, '--encrypted-regex=^(data|stringData)$');
    const partly = {
      yaml: 'A: b\nempty: ["", null, {}]\ndb:\n  host_unencrypted: [db, 1]\n',
      env: 'EMPTY=\nA=b\nHOST_unencrypted=db\n',
      ini: 'A = b\nempty =\n; A comment.\n[db_unencrypted]\nhost = db\n',
    };
    const bySuffix: Record<string, [SecretValue, string]> = {};
    for (const [extension, text] of Object.entries(partly)) {
      bySuffix[`partly-${extension}`] = [sops(await files.encrypted(`partly.${extension}`, text), { field: 'A' }), 'b'];
    }
    const cases: Record<string, [SecretValue, string]> = {
      ...bySuffix,
      byRegex: [sops(byRegex, { field: 'stringData' }), '{"a":"b"}'],
      password: [sops(yaml, { field: 'password' }), MARKER],
      port: [sops(yaml, { field: 'port' }), '12345678'],
      ratio: [sops(yaml, { field: 'ratio' }), '12345678.5'],
      pem: [sops(yaml, { field: 'pem' }), 'one\ntwo\n'],
      object: [sops(yaml, { field: 'db' }), '{"tls":true,"users":[{"name":"app"}]}'],
      nested: [sops(yaml, { field: 'db' }).jsonField('users', '0', 'name'), 'app'],
      reference: [parse(`<ref+sops://${yaml}#/db/tls+>`), '<true>'],
      id: [sops(json, { field: 'id' }), '12345678'],
      deeper: [parse(`ref+sops://${json}#/key/a`), '<b>'],
      url: [sops(dotenv, { field: 'URL' }), 'a=b #c'],
      lines: [sops(dotenv, { field: 'PEM' }), 'one\ntwo'],
      windows: [sops(windows, { field: 'A' }), 'b'],
      crlf: [sops(checkedOut(dotenv), { field: 'URL' }), 'a=b #c'],
      marked: [sops(checkedOut(json, '\uFEFF'), { field: 'id' }), '12345678'],
      ini: [sops(ini, { field: 'db.password' }), 'from ini'],
      binary: [sops(binary), `${MARKER}\r\n\n`],
      whole: [sops(renamed, { format: SopsFormat.YAML }), 'a: b\n'],
      format: [parse(`ref+sops://${renamed}?format=yaml#/a`), 'b'],
    };
    const column = (index: number) => Object.fromEntries(Object.entries(cases).map(([key, row]) => [key, row[index]]));
    const workspace = new Workspace({ env: files.env });
    await configure(workspace, 'formats', column(0) as any).deploy();
    expect(await vault.get('secret/formats')).toEqual(column(1));
    expect(await configure(workspace, 'formats', column(0) as any, 'hcl').plan()).toEqual({});
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test.each([
    ['yaml', 'current'],
    ['yaml', 'minimum'],
    ['yaml', 'opentofu'],
    ['json', 'current'],
  ] as const)('gives back any text of a %s file exactly: %s', async (extension, toolset) => {
    // sops itself loses a YAML value of several lines that starts with a tab.
    const texts = [...LOOKALIKES, ...samples(hardText, 150, 14).filter((text) => !text.startsWith('\t'))];
    const fields = Object.fromEntries(texts.map((text, position) => [`key${position}`, text]));
    const escaped = JSON.stringify({ fields }).replace(
      /[\x7f\u2028\u2029\uFEFF]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    const value = sops(await files.encrypted(`any.${extension}`, escaped), { field: 'fields' });
    await apply(configure(new Workspace({ env: files.env, toolset }), `${extension}-${toolset}`, { value }));
    expect(JSON.parse((await vault.get(`secret/${extension}-${toolset}`))!.value!)).toEqual(fields);
  });

  test('follows the encrypted file, wherever it is checked out, and never applies a file that was not planned', async () => {
    const write = (round: number) => files.encrypted('rotated.yaml', `password: ${MARKER}-${round}\n`);
    const delivered = async () => (await vault.get('secret/rotated'))!.value;
    const path = await write(1);
    const workspace = new Workspace({ env: files.env });
    await apply(configure(workspace, 'rotated', { value: sops(path, { field: 'password' }) }));

    await write(2);
    await workspace.plan();
    await write(3);
    expect((await workspace.terraform('apply', 'tfplan')).code).toBe(1);
    expect(await delivered()).toBe(`${MARKER}-1`);
    await apply(workspace);
    expect(await delivered()).toBe(`${MARKER}-3`);

    const copy = join(files.folder, 'elsewhere.yaml');
    copyFileSync(path, copy);
    expect(await configure(workspace, 'rotated', { value: sops(copy, { field: 'password' }) }).plan()).toEqual({});
    expect(workspace.leaks(MARKER)).toEqual([]);
  });

  test('refuses what it cannot deliver exactly, names the file, and shows no value', async () => {
    const good = await files.encrypted('good.yaml', `password: ${MARKER}\n`);
    const tampered = readFileSync(good, 'utf8').replace('password:', 'pasword:');
    const field = { field: 'A' };
    const edited = async (name: string, text: string, edit: (saved: string) => string, ...flags: string[]) => {
      const path = files.plain(name, edit(readFileSync(await files.encrypted(name, text, ...flags), 'utf8')));
      return [sops(path), new RegExp(`/${name} has a value that is not encrypted`)] as [SecretValue, RegExp];
    };
    const cases: [SecretValue, RegExp][] = [
      await edited('added.yaml', 'A: b\nB_unencrypted: c\n', (saved) => `${saved}C:\n  - ${MARKER}\n`),
      await edited('number.yaml', 'A: b\n', (saved) => `PIN: 1234\n${saved}`),
      await edited('added.json', '{"A":"b"}', (saved) => saved.replace('{', `{"B": "${MARKER}",`)),
      await edited('added.env', 'A=b\n', (saved) => `${saved}B=${MARKER}==\n`),
      await edited('pasted.env', 'A=b\n', (saved) => `${MARKER}\n${saved}`),
      await edited('added.ini', '[db]\nA = b\n', (saved) => saved.replace('[db]', `[db]\nB = ${MARKER}`)),
      await edited(
        'secret.yaml',
        'kind: Secret\ndata:\n  A: b\n',
        (saved) => saved.replace('data:\n', `data:\n    B: ${MARKER}\n`),
        '--encrypted-regex=^data$',
      ),
      [sops(join(files.folder, 'absent.yaml')), /cannot read the SOPS file \S+absent.yaml/],
      [sops(files.plain('plain.env', `${MARKER}\n`)), /SOPS file \S+plain.env is not encrypted/],
      [sops(files.plain('tampered.yaml', tampered)), /Error reading data with ephemeral\S+tampered-yaml/],
      [sops(good, { field: 'pasword' }), /field pasword of the SOPS file \S+good.yaml, which has no such field/],
      [sops(await files.encrypted('two.yaml', `A: ${MARKER}\n---\nA: b\n`), field), /two.yaml, which has YAML/],
      [
        sops(await files.encrypted('odd.yaml', `A: "${MARKER}"\nB: |\n  C: 1e999\n`), field),
        /odd.yaml, which has YAML/,
      ],
      [sops(await files.encrypted('quoted.env', `A="${MARKER}"\n`), field), /quoted.env, which has quotes/],
      [sops(await files.encrypted('spaced.env', `A=b\nexport B=${MARKER}\n`), field), /spaced.env, which has quotes/],
      [sops(await files.encrypted('bytes.der', Buffer.from([0xff, 0]))), /bytes.der, which is not UTF-8/],
    ];
    const workspace = new Workspace({ env: files.env }).synth((stack) => {
      vault.provider(stack);
      cases.forEach(([value], position) => deliver(stack, `bad${position}`, { value }));
    });
    const output = await workspace.refused();
    for (const [, message] of cases) expect(output).toMatch(message);
    expect(workspace.leaks(MARKER)).toEqual([]);
  });
});
