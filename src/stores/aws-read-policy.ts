import type { TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { Options } from '../core/options';
import { token } from '../terraform/argument';
import { knownText, template } from '../terraform/expression';
import { StackSupport } from '../terraform/stack-support';
import { AWS_REGION, type AwsGrants } from './aws';
import { readsOf, type Read } from './read';
import { STORES } from './table';

/** Options of `AwsReadPolicy.of`. The first three complete the ARNs of secrets that were given by name. */
export interface AwsReadPolicyOptions {
  /**
   * The ID of the account, for secrets that are not named by an ARN.
   *
   * @default '*'
   */
  readonly account?: string;
  /**
   * For secrets that name no region of their own.
   *
   * @default '*'
   */
  readonly region?: string;
  /**
   * The partition, for secrets that are not named by an ARN.
   *
   * @default 'aws'
   */
  readonly partition?: string;
  /**
   * The customer managed KMS keys that encrypt the secrets.
   *
   * @default - the secrets use keys that AWS manages, which need no grant
   */
  readonly kmsKeyArns?: string[];
  /**
   * The policy is for what this provider reads. Another alias may sign in as someone else.
   *
   * @default - the stack's default aws provider
   */
  readonly provider?: TerraformProvider;
}

/** A statement as `DataAwsIamPolicyDocument` takes it. */
export interface AwsPolicyStatement {
  /** Always `Allow`. */
  readonly effect: string;
  /** The IAM actions that it allows. */
  readonly actions: string[];
  /** The ARNs that it allows them on. */
  readonly resources: string[];
}

const ACCOUNT = { pattern: /^[0-9]{12}$/, message: 'must be the 12 digits of an AWS account.' };
const PARTITION = { pattern: /^aws(-[a-z]+)*$/, message: 'must be a partition, such as aws or aws-cn.' };

/** The least that a deployer needs to read the AWS secrets of one stack. */
export class AwsReadPolicy {
  /** Call it after the stack's last construct: synth fails if the stack reads another AWS secret later. */
  static of(scope: Construct, options?: AwsReadPolicyOptions): AwsReadPolicy {
    const known = ['account', 'region', 'partition', 'kmsKeyArns', 'provider'] as const;
    const checks = new Options('AwsReadPolicy.of', options, known);
    if (!Array.isArray(options?.kmsKeyArns ?? [])) checks.fail('kmsKeyArns', 'must be a list of ARNs.');
    const alias = checks.provider({ provider: 'aws' })?.alias;
    const support = StackSupport.of(scope);
    const reads = (): Read[] =>
      readsOf(support).filter(({ entry }) => entry.store.provider === 'aws' && entry.provider?.alias === alias);
    const covered = reads();
    const late = 'AwsReadPolicy.of was called before the stack read all of its AWS secrets. Move the call to the end.';
    support.node.addValidation({ validate: () => (reads().length > covered.length ? [late] : []) });

    const partition = checks.optionalText('partition', PARTITION) ?? 'aws';
    const account = checks.optionalText('account', ACCOUNT) ?? '*';
    const fallback = checks.optionalText('region', AWS_REGION) ?? '*';
    const allow = (grants: AwsGrants, action: string, needing: readonly Read[]): AwsPolicyStatement => {
      const arns = needing.flatMap(({ entry }) => {
        if (entry.store.id !== grants.store.id) return [];
        const [name = '', region] = entry.place;
        const start = template('arn:', partition, `:${entry.store.id}:`, region ?? fallback, ':', account, ':');
        return grants.resources(name, (resource) => template(start, resource));
      });
      const resources = new Set(arns.map((arn) => knownText(arn) ?? token(arn)));
      return { effect: 'Allow', actions: [action], resources: [...resources].sort() };
    };
    const following = covered.filter(({ looksUpVersion }) => looksUpVersion);
    const statements = [
      ...STORES.flatMap(({ awsGrants }) => awsGrants ?? []).flatMap((grants) => [
        allow(grants, grants.readValue, covered),
        ...(grants.lookUpVersion ? [allow(grants, grants.lookUpVersion, following)] : []),
      ]),
      { effect: 'Allow', actions: ['kms:Decrypt'], resources: options?.kmsKeyArns ?? [] },
    ];
    return new AwsReadPolicy(statements.filter(({ resources }) => resources.length > 0));
  }

  /** Empty when the stack reads nothing from AWS. */
  readonly statements: AwsPolicyStatement[];

  private constructor(statements: AwsPolicyStatement[]) {
    this.statements = statements;
  }

  /** The policy document. Unless a name is a token it is plain text, which can be granted before the first plan. */
  get json(): string {
    const Statement = this.statements.map(({ effect, actions, resources }) => ({
      Effect: effect,
      Action: actions,
      Resource: resources,
    }));
    return JSON.stringify({ Version: '2012-10-17', Statement });
  }
}
