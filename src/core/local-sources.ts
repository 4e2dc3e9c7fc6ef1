import { resolve } from 'node:path';
import { Annotations, TerraformVariable, type TerraformStack } from 'cdktf';
import { codeOf, resolveTokens, stringIfToken } from '../terraform/argument';
import { call, expr, IDENTIFIER, knownText, op, ref, template, type Expr, type Term } from '../terraform/expression';
import { shortHash, type StackSupport } from '../terraform/stack-support';
import { describeText, numbered, printable } from './description';
import { checkedRevision } from './revision';
import type { SecretSource } from './source';
import { CHANGED_BY_TERRAFORM, survivesTerraform } from './validation';

const RESERVED_VARIABLES = ['source', 'version', 'providers', 'count', 'for_each', 'lifecycle', 'depends_on', 'locals'];

function variablesOf(stack: TerraformStack): TerraformVariable[] {
  return stack.node.findAll().filter((child) => child instanceof TerraformVariable);
}

export function variableSource(name: string, revision: unknown): SecretSource {
  if (typeof name !== 'string' || !IDENTIFIER.test(name) || RESERVED_VARIABLES.includes(name)) {
    throw new Error(
      "SecretValue.variable: name must be letters, digits, '_' and '-', start with a letter, and not be one of " +
        `${RESERVED_VARIABLES.join(', ')}. It names the variable; the value comes from TF_VAR_<name>.`,
    );
  }
  const given = checkedRevision('SecretValue.variable', revision);
  const version = ['variable', name, given];
  return {
    describe: () => ({ place: `variable ${name}`, version: numbered('revision', given) }),
    bind(support) {
      declareVariable(support, name);
      return { label: `the variable ${name}`, value: ref(`var.${name}`), version };
    },
  };
}

function declareVariable(support: StackSupport, name: string): void {
  const declared = support.once(['variables'], () => {
    const ours = new Map<string, TerraformVariable>();
    const isRival = (variable: TerraformVariable): boolean =>
      (ours.get(variable.friendlyUniqueId) ?? variable) !== variable;
    const explain = ({ node, friendlyUniqueId }: TerraformVariable): string =>
      `${node.path} declares the variable ${friendlyUniqueId}, and so does SecretValue.variable. Remove the former.`;
    support.node.addValidation({ validate: () => variablesOf(support.cdktfStack).filter(isRival).map(explain) });
    return ours;
  });
  if (declared.has(name)) return;
  const variable = new TerraformVariable(support, `variable-${name}`, {
    type: 'string',
    description: `A secret. Set it as TF_VAR_${name} for both plan and apply.`,
    sensitive: true,
    nullable: false,
  });
  variable.overrideLogicalId(name);
  variable.addOverride('ephemeral', true);
  declared.set(name, variable);
}

export function fileSource(path: string, revision: unknown): SecretSource {
  if (typeof path !== 'string' || path === '' || /[\r\n]/.test(path)) {
    throw new Error(
      'SecretValue.file: path must name a file on the machine that runs Terraform, not hold its content.',
    );
  }
  const given = checkedRevision('SecretValue.file', revision);
  // The path as it was given: the absolute one differs between checkouts.
  const version = ['file', path, given];
  const label = template('the file ', path);
  const location = locate(path);
  const content = call('file', location);
  const bytes = call('filebase64', location);
  return {
    describe: () => ({ place: template('file ', path), version: numbered('revision', given) }),
    bind: (support) => ({
      label,
      value: support.local('file', call('sensitive', call('try', content, ''))),
      base64: support.local('file_base64', call('sensitive', call('try', bytes, ''))),
      version,
      checks: [{ condition: call('can', bytes), message: template('needs ', label, ', which Terraform cannot read.') }],
      textChecks: [
        {
          condition: call('try', op(call('base64encode', content), '==', bytes), false),
          message: template(
            'takes text, but ',
            label,
            ' is not UTF-8 in Unicode normal form C. Save it as such, or give it whole as one key of a KubernetesSecret, which takes any bytes.',
          ),
        },
      ],
    }),
  };
}

/** Terraform runs in the output folder, so a relative path is resolved against the folder where the app runs. */
export function locate(path: string): Expr {
  if (knownText(path) === undefined && !/^[\w.]/.test(path)) return expr(path);
  return expr(path.startsWith('~') ? path : resolve(path));
}

/** CDKTF's way to refer to a block that it has no class for, such as `${ephemeral.random_password.db.result}`. */
const WRITTEN_REFERENCE = /^\$\{([A-Za-z_][\w-]*(?:\.[\w-]+)(?:\.[\w-]+|\[\d+\]|\["[\w.-]+"\])*)\}$/;

export function tokenSource(source: string, revision: unknown): SecretSource {
  const text = stringIfToken(source) as string;
  const written = WRITTEN_REFERENCE.exec(typeof text === 'string' ? text : '')?.[1];
  const token: Term = written ? { kind: 'name', name: written } : text;
  if (typeof text !== 'string' || knownText(token) !== undefined) {
    throw new Error(
      'SecretValue.fromToken: the argument is not a token, so it would be written to the synth output. ' +
        'Use SecretValue.variable, SecretValue.file or a store, or SecretValue.unsafePlainText if that is meant.',
    );
  }
  const given = revision === undefined ? undefined : checkedRevision('SecretValue.fromToken', revision);
  return {
    describe: (support) => ({
      place: support ? describeToken(support, token) : `token ${printable(token)}`,
      version: given && numbered('revision', given),
    }),
    bind(support) {
      // Terraform's errors show the values that an expression refers to. Behind this local, that is a sensitive one.
      const value = support.local('token', call('sensitive', call('tostring', token)));
      if (given) checkEphemeralResource(support, codeOf(support, token));
      else support.node.addValidation({ validate: () => refuseEphemeral(support, token) });
      return {
        label: 'the token',
        value,
        version: given ? ['token', codeOf(support, token), given] : ['token', call('try', call('sha256', value), '')],
        checks: [{ condition: op(value, '!=', null), message: 'is null. Give a token that has a value.' }],
      };
    },
  };
}

/** A token that is more than a reference may hold plain text, so only a digest of its code is shown. */
function describeToken(support: StackSupport, token: Term): string {
  const reference = /^[\w.[\]-]+(?= \/\*|$)/.exec(codeOf(support, token))?.[0];
  return `token ${reference ?? shortHash(codeOf(support, token))}`;
}

function checkEphemeralResource(support: StackSupport, code: string): void {
  const [, reference, otherStack] = /^(ephemeral\.[\w.[\]-]+)(?: \/\* (.*) \*\/)?$/.exec(code) ?? [];
  if (otherStack) {
    throw new Error(
      `SecretValue.fromToken: ${reference} cannot leave the stack ${otherStack}. Declare it in each stack.`,
    );
  }
  if (reference && /^ephemeral\.(random_\w+|tls_private_key|aws_secretsmanager_random_password)\./.test(reference)) {
    const warning =
      `SecretValue.fromToken: ${reference} gives a new value in every run, so a destination that is written again, ` +
      'for any reason, gets another than the rest. To make a value once, use GeneratedSecret.';
    support.once(['regenerated', reference], () => Annotations.of(support).addWarning(warning));
  }
}

function refuseEphemeral(support: StackSupport, token: Term): string[] {
  const code = codeOf(support, token);
  const isEphemeral = (name: string): boolean =>
    variablesOf(support.cdktfStack).some(
      (variable) =>
        variable.friendlyUniqueId === name && resolveTokens(support, variable.toTerraform()).variable[name].ephemeral,
    );
  for (const [reference, variable] of code.matchAll(/(?<![\w.-])(?:ephemeral\.[\w-]+\.[\w-]+|var\.([\w-]+))/g)) {
    if (variable === undefined || isEphemeral(variable)) {
      return [`SecretValue.fromToken: ${reference} is ephemeral, so its changes cannot be seen. Add { revision: 1 }.`];
    }
  }
  return [];
}

/** Text that is no secret, or that the user has chosen to expose. `place` names the call for the error. */
export function textSource(place: string, text: string): SecretSource {
  if (typeof text !== 'string') throw new Error(`${place} must be a string or a SecretValue.`);
  if (!survivesTerraform(text)) throw new Error(`${place} ${CHANGED_BY_TERRAFORM}`);
  const value = expr(text);
  return {
    describe: (support) => describeText(value, support !== undefined),
    bind: () => ({ label: 'the text', value, version: ['text', value] }),
  };
}
