import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformStack, Testing } from 'cdktf';
import { SecretValue } from 'cdktf-secrets';
import { AzapiProvider, ContainerAppSecretsPatch } from 'cdktf-secrets/azure';
import { REFERENCE_DIR, ROOT, suite } from '../support/tools';
import { APP_ID, GOOD } from './bad-input';
import { toProps } from './settings';

const META = ['//', 'alias', 'count', 'depends_on', 'lifecycle', 'provider'];

function synth(build: (stack: TerraformStack) => void) {
  const stack = new TerraformStack(Testing.app(), 'stack');
  build(stack);
  return JSON.parse(Testing.synth(stack));
}

function fits(value: any, type: any): boolean {
  if (type === 'dynamic' || (typeof value === 'string' && value.startsWith('${'))) return true;
  if (!Array.isArray(type)) return typeof value === (type === 'bool' ? 'boolean' : type);
  return Array.isArray(value) === (type[0] === 'list') && Object.values(value).every((item) => fits(item, type[1]));
}

/** What Terraform would refuse in a block, given the block's schema. */
function faults(body: any, { attributes = {}, block_types: blocks = {} }: any): string[] {
  const missing = Object.keys(attributes).filter((name) => attributes[name].required && !(name in body));
  const wrong = Object.entries(body).flatMap(([name, value]) => {
    if (META.includes(name)) return [];
    const { type, nested_type: nested, optional, required, deprecated } = attributes[name] ?? {};
    if (blocks[name]) return faults(value, blocks[name].block);
    if (!(optional || required) || deprecated) return [name];
    if (!nested) return fits(value, type) ? [] : [name];
    const isList = nested.nesting_mode === 'list';
    return Array.isArray(value) === isList ? [value].flat().flatMap((item) => faults(item, nested)) : [name];
  });
  return [...missing, ...wrong];
}

suite("the azapi binding against the provider's schema", ['reference'], () => {
  const schema = (): any =>
    Object.values(JSON.parse(readFileSync(join(REFERENCE_DIR!, 'schemas/azapi.json'), 'utf8')).provider_schemas)[0];

  test('AzapiProvider has every setting, each with its type', () => {
    const samples: Record<string, unknown> = {
      string: 'text',
      boolean: true,
      'string[]': ['text'],
      'Record<string, string>': { CostCenter: 'text' },
      SecretValue: SecretValue.variable('credential', { revision: 1 }),
      'AzapiEndpoint[]': [
        { activeDirectoryAuthorityHost: 'a', resourceManagerEndpoint: 'b', resourceManagerAudience: 'c' },
      ],
    };
    const source = readFileSync(join(ROOT, 'src/azure/azapi-provider-props.ts'), 'utf8').split(
      'AzapiProviderProps',
    )[1]!;
    const props = [...source.matchAll(/readonly (\w+)\?: (.+);/g)].map(([, name, type]) => [name, samples[type!]]);
    const config = synth((stack) => new AzapiProvider(stack, 'azapi', Object.fromEntries(props)));
    const [provider] = config.provider.azapi;
    const { block } = schema().provider;
    expect(faults(provider, block)).toEqual([]);
    expect(Object.keys(block.attributes).filter((name) => !(name in provider))).toEqual([
      'maximum_busy_retry_attempts',
    ]);
    expect(provider.default_tags).toContain('CostCenter');
    expect(config.terraform.required_providers.azapi.source).toBe('Azure/azapi');
  });

  test('every block of a patch fits, and values go only into write-only arguments', () => {
    const config = synth((stack) => {
      const provider = new AzapiProvider(stack, 'azapi', { alias: 'other' });
      const steps = { remove: ['old'], removeEnv: { main: ['OLD'] }, assignIdentity: true, stopDestroy: true };
      new ContainerAppSecretsPatch(stack, 'patch', toProps({ ...GOOD, appId: APP_ID, provider, ...steps }));
    });
    const kinds = {
      resource: 'resource_schemas',
      data: 'data_source_schemas',
      ephemeral: 'ephemeral_resource_schemas',
    };
    const all = schema();
    const blocks = Object.entries(kinds).flatMap(([mode, schemas]) =>
      Object.entries<any>(config[mode])
        .filter(([type]) => type.startsWith('azapi'))
        .flatMap(([type, named]) => Object.values<any>(named).map((body) => ({ body, ...all[schemas][type] }))),
    );
    expect(blocks).toHaveLength(11);
    for (const { body, block } of blocks) {
      expect(faults(body, block)).toEqual([]);
      expect(body.provider).toBe('azapi.other');
      if (body.sensitive_body) expect(block.attributes.sensitive_body.write_only).toBe(true);
      // An update in place would send every list empty, and a body that drifts causes one.
      if (body.sensitive_body_version) expect(body.body).toBeUndefined();
    }
  });
});

test('AzapiProvider takes a credential only as a SecretValue', () => {
  const make = () => synth((stack) => new AzapiProvider(stack, 'azapi', { clientSecret: 'pasted-marker' as any }));
  expect(make).toThrow('stack/azapi: clientSecret must be a SecretValue');
  expect(make).not.toThrow('pasted-marker');
});
