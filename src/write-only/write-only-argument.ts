import { TerraformResource, TerraformStack, Token, type ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { acceptancesOf } from '../core/acceptances';
import { Delivery } from '../core/delivery';
import { checkedRevision, revisionOf } from '../core/revision';
import { bind, sourceOf, type BoundSecret, type SecretSource } from '../core/source';
import type { Names } from '../core/validator';
import { SecretValue } from '../secret-value';
import { after, call, get, op, template, type Expr, type Term } from '../terraform/expression';
import { ephemeral } from '../terraform/record';
import { StackSupport } from '../terraform/stack-support';
import { ARGUMENT_PATH, parsePath, pathText, type ArgumentPath } from './argument-path';
import { ArgumentWrite } from './argument-write';
import { BETTER_WAYS, VALUE_RULES } from './rules';

/** Props of `WriteOnlyArgument`. */
export interface WriteOnlyArgumentProps {
  /** Any resource of the same stack. Its class need not know the argument. Every instance gets the same value. */
  readonly resource: TerraformResource;
  /** As Terraform spells it, such as `password_wo`. For a nested block: `auth.password_wo` or `user[1].password_wo`. */
  readonly argument: string;
  /** The secret to set. */
  readonly value: SecretValue;
  /**
   * The argument whose change makes the provider send the value. Several arguments may share one. A name without a dot
   * is in the same block as `argument`.
   *
   * @default - `argument` followed by `_version`
   */
  readonly versionArgument?: string;
  /**
   * For an argument that has no version: replaces the resource whenever the value changes, and when this is first set.
   *
   * @default false
   */
  readonly replace?: boolean;
  /**
   * Change it to send the same value again, such as after someone changed the password by hand. It may be text.
   *
   * @default 1
   */
  readonly revision?: number | string;
}

const PROPS: Names<WriteOnlyArgumentProps> = {
  resource: true,
  argument: true,
  value: true,
  versionArgument: true,
  replace: true,
  revision: true,
};

/** Puts a secret into a write-only argument of any resource, and fails every plan after an update that was refused. */
export class WriteOnlyArgument extends Construct implements ITerraformDependable {
  /** The same secret, delivered only once the resource has accepted it. Give this one to whatever presents it. */
  readonly value: SecretValue;

  private readonly write: ArgumentWrite;

  /** Sets the argument and its version on `props.resource`. */
  constructor(scope: Construct, id: string, props: WriteOnlyArgumentProps) {
    super(scope, id);
    const delivery: Delivery = new Delivery(this);
    delivery.props(props, PROPS);
    const resource = checkedResource(delivery, props.resource);
    const path = checkedPath(delivery, 'argument', props.argument);
    const name = pathText(path);
    const rival = StackSupport.of(this).claim(['write-only', resource.node.path, name], this);
    if (rival) delivery.fail('argument', `is set by ${rival.node.path} too. Keep one.`);

    const secret = delivery.secret('value', props.value);
    delivery.filled('value', secret);
    for (const rule of VALUE_RULES[resource.terraformResourceType] ?? []) {
      delivery.ruleOf(secret, 'value', secret.value, rule);
    }
    delivery.track(checkedRevision(this.node.path, props.revision ?? 1));
    delivery.describe(name, props.value);

    this.write = ArgumentWrite.of(resource, versionPath(delivery, props, path));
    this.write.add({
      path,
      // So that Terraform refuses an argument that is not write-only, whatever the source.
      value: delivery.local('value', ephemeral(call('sensitive', secret.value))),
      revision: delivery.revision(),
      version: digestOf(secret.version),
      description: get(delivery.descriptions(), name),
      fail: (problem) => delivery.fail('argument', `is ${name}, which ${problem}`),
    });
    delivery.enforceOnEach([this.write.attempt]);
    acceptancesOf(this, props.value).push(this.write.written.get('id'));
    this.value = SecretValue._of(this.accepted(sourceOf(props.value) as SecretSource, secret, path));
  }

  /** For `dependsOn`: what names this construct is applied once the resource has accepted the value. */
  get fqn(): string {
    return this.write.written.fqn;
  }

  private accepted(source: SecretSource, own: BoundSecret, path: ArgumentPath): SecretSource {
    const home = StackSupport.of(this);
    const written = [this.write.written.get('id')];
    let acceptedVersion: Expr | undefined;
    return {
      describe: (support) => source.describe(support),
      bind: (support) => {
        if (support === home) {
          const wait = (hint: string, term: Term): Expr => home.local(hint, after(term, written), this);
          const base64 = own.base64 && wait('accepted_base64', own.base64);
          return { ...own, value: wait('accepted', own.value), base64, version: wait('accepted_version', own.version) };
        }
        // Another stack reads the source itself, and may see a rotation before this one is applied.
        acceptedVersion ??= home.exported(this, 'accepted', this.write.accepted(path));
        const secret = bind(source, support);
        const message = template(
          'needs ',
          secret.label,
          ` as ${this.node.path} has set it, but it has changed since. Deploy ${home.cdktfStack.node.path} first.`,
        );
        const check = { condition: op(digestOf(secret.version), '==', acceptedVersion), message };
        return { ...secret, checks: [...(secret.checks ?? []), check] };
      },
    };
  }
}

/** Equal in two stacks for one version. The code of a token from another stack ends in a comment that names it. */
function digestOf(version: Term): Expr {
  return revisionOf(call('replace', call('jsonencode', version), '/ /\\*.*?\\*//', ''));
}

function checkedResource(delivery: Delivery, resource: TerraformResource): TerraformResource {
  if (!TerraformResource.isTerraformResource(resource)) delivery.fail('resource', 'must be a Terraform resource.');
  if (resource.cdktfStack !== TerraformStack.of(delivery.scope)) {
    delivery.fail('resource', `is in the stack ${resource.cdktfStack.node.path}. Make this construct there.`);
  }
  const better = BETTER_WAYS[resource.terraformResourceType];
  return better ? delivery.fail('resource', better) : resource;
}

function checkedPath(delivery: Delivery, prop: string, given: string): ArgumentPath {
  delivery.require(prop, !Token.isUnresolved(given), 'must be known at synth, not a token.');
  delivery.text(prop, given, ARGUMENT_PATH);
  return parsePath(given);
}

function versionPath(delivery: Delivery, props: WriteOnlyArgumentProps, path: ArgumentPath): ArgumentPath | undefined {
  if (delivery.flag('replace', props.replace)) {
    delivery.require('versionArgument', props.versionArgument === undefined, 'is not used with replace. Remove one.');
    return undefined;
  }
  const { blocks, name } = checkedPath(delivery, 'versionArgument', props.versionArgument ?? `${path.name}_version`);
  return { blocks: blocks.length > 0 ? blocks : path.blocks, name };
}
