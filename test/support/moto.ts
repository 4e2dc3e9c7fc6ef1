import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Construct } from 'constructs';
import { AwsProvider } from '../../examples/providers';
import { freePort, scratch, serve } from './process';
import { tool } from './tools';

export const REGION = 'eu-west-1';
export const ACCOUNT = '123456789012';

const TARGETS = { secretsmanager: 'secretsmanager', ssm: 'AmazonSSM', kms: 'TrentService' };

/** moto on loopback, standing in for AWS Secrets Manager, SSM and STS. */
export class Moto {
  static async start(): Promise<Moto> {
    const port = await freePort();
    const moto = new Moto(`http://127.0.0.1:${port}`);
    const ready = async () => (await fetch(`${moto.endpoint}/moto-api/data.json`)).ok;
    const env = { MOTO_ENABLE_RECORDING: '1', MOTO_RECORDER_FILEPATH: moto.recording };
    await serve(tool('moto_server'), ['-H', '127.0.0.1', '-p', String(port)], ready, { env });
    return moto;
  }

  private readonly recording = join(scratch(), 'requests');

  private constructor(readonly endpoint: string) {}

  /** Points an aws provider that has no settings at this server, for every service. */
  get env(): Record<string, string> {
    return {
      AWS_ENDPOINT_URL: this.endpoint,
      AWS_REGION: REGION,
      AWS_ACCESS_KEY_ID: 'moto',
      AWS_SECRET_ACCESS_KEY: 'moto',
    };
  }

  provider(scope: Construct, alias?: string, region = REGION): AwsProvider {
    return new AwsProvider(scope, alias ?? 'aws', {
      alias,
      region,
      access_key: 'moto',
      secret_key: 'moto',
      skip_credentials_validation: true,
      skip_metadata_api_check: true,
      max_retries: 1,
      endpoints: { secretsmanager: this.endpoint, ssm: this.endpoint, sts: this.endpoint, iam: this.endpoint },
    });
  }

  /** The response's body, or undefined when what it names does not exist. */
  async api(service: keyof typeof TARGETS, action: string, input: object, region = REGION): Promise<any> {
    const headers = {
      'Content-Type': 'application/x-amz-json-1.1',
      'X-Amz-Target': `${TARGETS[service]}.${action}`,
      Authorization: `AWS4-HMAC-SHA256 Credential=moto/20250101/${region}/${service}/aws4_request, Signature=0`,
    };
    const response = await fetch(this.endpoint, { method: 'POST', headers, body: JSON.stringify(input) });
    const text = await response.text();
    if (response.ok) return JSON.parse(text);
    if (/NotFound|marked deleted/.test(text)) return undefined;
    throw new Error(`moto answered ${action} with ${response.status}: ${text}`);
  }

  /** What Terraform has asked of Secrets Manager and SSM so far, as IAM names it: `ssm:GetParameter`. */
  actionsOfTerraform(): string[] {
    const actions = this.requests()
      .map(({ headers }) => headers)
      .filter((headers) => headers['X-Amz-Target'] && headers['User-Agent'].includes('terraform-provider-aws'))
      .map((headers) => headers['X-Amz-Target'].replace(TARGETS.ssm, 'ssm').replace('.', ':'));
    return [...new Set(actions)].sort();
  }

  /** Each value that a form has been sent with, as the query APIs take them. */
  formValues(field: string): string[] {
    const forms = this.requests().map(({ body, body_encoded }) => (body_encoded ? atob(body) : body));
    return forms.flatMap((form) => new URLSearchParams(form ?? '').getAll(field));
  }

  private requests(): any[] {
    const lines = readFileSync(this.recording, 'utf8').trim().split('\n');
    return lines.map((line) => JSON.parse(line));
  }

  /** Creates the secret, or rotates it. */
  async putSecret(name: string, value: string, region = REGION): Promise<{ ARN: string; VersionId: string }> {
    const version = { SecretString: value, ClientRequestToken: randomUUID() };
    const exists = await this.api('secretsmanager', 'DescribeSecret', { SecretId: name }, region);
    return exists
      ? this.api('secretsmanager', 'PutSecretValue', { SecretId: name, ...version }, region)
      : this.api('secretsmanager', 'CreateSecret', { Name: name, ...version }, region);
  }

  async getSecret(name: string, region = REGION): Promise<string | undefined> {
    return (await this.api('secretsmanager', 'GetSecretValue', { SecretId: name }, region))?.SecretString;
  }

  /** Writes a SecureString, and gives its version. */
  async putParameter(name: string, value: string, region = REGION): Promise<number> {
    const input = { Name: name, Value: value, Type: 'SecureString', Overwrite: true };
    return (await this.api('ssm', 'PutParameter', input, region)).Version;
  }

  async getParameter(name: string, region = REGION): Promise<string | undefined> {
    return (await this.api('ssm', 'GetParameter', { Name: name, WithDecryption: true }, region))?.Parameter.Value;
  }
}
