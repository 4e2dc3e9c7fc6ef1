import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformVariable } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { ImagePullSecret, SshAuthSecret, TlsSecret, type TlsSecretProps } from 'cdktf-secrets/kubernetes';
import { Cluster } from '../../support/cluster';
import { output, scratch } from '../../support/process';
import { suite, tool } from '../../support/tools';
import { Workspace } from '../../support/workspace';
import { secretVariables } from '../parity/root-module';
import { diagnostics, held, oneEach } from './support';

suite('typed Secrets', ['tools'], () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await Cluster.start();
  });

  test('take what openssl makes, and refuse other content once, unseen', async () => {
    const dir = scratch();
    for (const command of [
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a -keyout key -out crt',
      'ec -in key -out sec1',
      'ec -in key -out locked -aes128 -passout pass:word',
      'pkey -in key -out locked8 -aes128 -passout pass:word',
      'pkcs12 -export -in crt -inkey key -out pfx -passout pass:',
      'pkcs12 -in pfx -out both -nodes -passin pass:',
    ]) {
      await output(tool('openssl'), command.split(' '), { cwd: dir });
    }
    const read = (name: string, encoding: BufferEncoding = 'utf8') => readFileSync(join(dir, name), encoding);
    const file = (name: string) => SecretValue.file(join(dir, name), { revision: 1 });

    const workspace = new Workspace();
    workspace.synth((stack) => {
      cluster.provider(stack);
      const text = (value: string) => held(workspace, value);
      const tls = (name: string, props: Partial<TlsSecretProps>) =>
        new TlsSecret(stack, name, { name, certificate: file('crt'), privateKey: file('key'), ...props });
      tls('plain', { certificate: read('crt'), privateKey: file('sec1'), caCertificate: file('crt') });
      tls('one-file', { certificate: file('both'), privateKey: file('both') });
      tls('windows', { certificate: text(`\uFEFF${read('crt').replaceAll('\n', '\r\n')}`).trimmed() });
      tls('chain', { certificate: text(`${read('crt')}\n# issuer\n${read('crt').trim()}`) });
      tls('decoded', { privateKey: text(read('key', 'base64')).base64Decoded() });
      new SshAuthSecret(stack, 'ssh', { name: 'ssh', privateKey: file('sec1') });

      const pfx = text(read('pfx', 'base64'));
      tls('swapped', { certificate: file('key'), privateKey: file('crt') });
      tls('pfx', { certificate: pfx, privateKey: pfx });
      tls('pfx-bytes', { certificate: pfx.base64Decoded(), privateKey: file('pfx') });
      tls('twice', { privateKey: file('crt') });
      tls('locked', { privateKey: file('locked') });
      tls('locked8', { privateKey: file('locked8') });
      tls('one-line', { privateKey: text(read('key').replaceAll('\n', '\\n')) });
      tls('cut', { certificate: text(read('crt').slice(0, 200)) });
      tls('glued', { certificate: text(read('crt').trim() + read('crt')) });
      tls('cut-chain', { certificate: text(read('crt') + read('crt').slice(0, 200)) });
      tls('marked-chain', { certificate: text(`\uFEFF${read('crt')}${read('crt')}`) });
      tls('token', { caCertificate: new TerraformVariable(stack, 'ca', { default: '' }).stringValue });
      tls('absent', { certificate: file('absent') });
      new SshAuthSecret(stack, 'public', { name: 'public', privateKey: text('ssh-ed25519 AAAA') });
    });
    const [certificate, key] = ['certificate must hold a certificate in PEM', 'privateKey must hold a private key'];
    const block = 'certificate has a PEM block that is cut off, or';
    expect(await diagnostics(workspace)).toEqual(
      oneEach({
        swapped: 'Is it swapped with the private key?',
        pfx: 'application/x-pem-file',
        'pfx-bytes': certificate,
        twice: key,
        locked: 'without a passphrase',
        locked8: 'without a passphrase',
        'one-line': key,
        cut: certificate,
        glued: block,
        'cut-chain': block,
        'marked-chain': block,
        token: 'caCertificate must hold a certificate',
        absent: 'which Terraform cannot read',
        public: 'Is it the public key?',
      }),
    );
    const markers = [read('key').slice(80), read('pfx', 'base64').slice(200)].map((text) => /\w{12}/.exec(text)![0]);
    expect(workspace.leaks(...markers)).toEqual([]);
  });

  test.each([
    ['minimum', 'hcl'],
    ['opentofu', 'json'],
  ] as const)('%s, %s output: a doubtful login or key draws a warning, and is written', async (toolset, format) => {
    const marker = 'MARKER-login-Zq8x';
    const workspace = new Workspace({ toolset });
    workspace.synth((stack) => {
      cluster.provider(stack);
      const [clean, echoed] = [held(workspace, marker), held(workspace, `${marker}\n`)];
      const aws = new TerraformVariable(stack, 'user', { default: 'AWS' }).stringValue;
      const pull = (id: string, username: string, password: SecretValue, more = {}) => {
        const registries = [{ server: 'registry.example.com', username, password }];
        new ImagePullSecret(stack, id, { name: `${id}-${format}`, registries, ...more });
      };
      pull('meant', aws, echoed, { allowTrailingNewline: true, allowExpiringToken: true });
      pull('newline', 'ci', echoed);
      pull('windows', 'ci', held(workspace, `${marker}\r\n`));
      pull('trimmed', 'ci', echoed.trimmed());
      pull('key', '_json_key', held(workspace, `{"key": "${marker}"}\n`));
      pull('ecr', aws, clean);
      const key = `-----BEGIN OPENSSH PRIVATE KEY-----\n${marker}\n-----END OPENSSH PRIVATE KEY-----\n`;
      for (const [id, text] of Object.entries({ whole: key, cut: key.trim(), crlf: key.replaceAll('\n', '\r\n') })) {
        new SshAuthSecret(stack, id, { name: `${id}-${format}`, privateKey: held(workspace, text) });
      }
    }, format);
    const newline = 'registries[0].password ends in a newline';
    expect(await diagnostics(workspace, 'warning')).toEqual(
      oneEach({
        cut: 'ssh and git cannot load it',
        crlf: 'ssh and git cannot load it',
        newline,
        windows: newline,
        ecr: 'registries[0].username goes with a token that expires',
      }),
    );
    await workspace.deploy();
    expect((await cluster.secretData(`newline-${format}`))['.dockerconfigjson']).toContain(`"${marker}\\n"`);
    expect(workspace.leaks(marker)).toEqual([]);
  });

  test.each(['minimum', 'opentofu'] as const)('%s: the module warns of the same logins', async (toolset) => {
    const workspace = new Workspace({ toolset, env: cluster.env });
    workspace.variables = { echoed: 'MARKER-login-Zq8x\n' };
    const call = (name: string, username: string, password: string, more = '') => `module "${name}" {
      source = "./modules/image-pull-secret"
      name = "${name}"
      registries = { "registry.example.com" = { username = "${username}" } }
      passwords = { "registry.example.com" = ${password} }
      revision = 1
      ${more}
    }\n`;
    const calls = [
      call('newline', 'ci', 'var.echoed'),
      call('ecr', 'AWS', 'chomp(var.echoed)'),
      call('meant', 'AWS', 'var.echoed', 'allow_trailing_newline = true\nallow_expiring_token = true'),
    ];
    workspace.write('main.tf', secretVariables('echoed') + calls.join(''));
    const { other } = await diagnostics(workspace, 'warning');
    expect(other?.map((warning) => JSON.parse(warning).detail).sort()).toEqual([
      expect.stringMatching(/^a username of registries goes with a token that expires.*allow_expiring_token/),
      expect.stringMatching(/^one of passwords ends in a newline.*allow_trailing_newline/),
    ]);
    expect(workspace.leaks('MARKER-login-Zq8x')).toEqual([]);
  });
});
