import { TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { argument, json } from '../terraform/argument';
import { Checks } from '../terraform/checks';
import { data, object, type Expr } from '../terraform/expression';
import { NOT_A_SECRET_VALUE } from '../value/delivery';
import { bind, sourceOf } from '../value/source';
import type { AzapiProviderProps } from './azapi-provider-props';
import { AZAPI_MINIMUM } from './rules';

export const AZAPI_SOURCE = 'Azure/azapi';

const CREDENTIALS = ['clientSecret', 'clientCertificate', 'clientCertificatePassword', 'oidcToken', 'oidcRequestToken'];

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** The Azure/azapi provider, for which no prebuilt package exists. One from `cdktf get` serves as well. */
export class AzapiProvider extends TerraformProvider {
  private readonly settings: readonly (readonly [string, Expr])[];
  private name?: string;

  constructor(scope: Construct, id: string, props: AzapiProviderProps = {}) {
    const { alias, version = `>= ${AZAPI_MINIMUM}, < 3.0.0`, ...settings } = props;
    super(scope, id, {
      terraformResourceType: 'azapi',
      terraformProviderSource: AZAPI_SOURCE,
      terraformGeneratorMetadata: { providerName: 'azapi', providerVersionConstraint: version },
    });
    this.name = alias;
    this.settings = Object.entries(settings)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [snakeCase(name), this.setting(name, value)]);
  }

  override get alias(): string | undefined {
    return this.name;
  }

  override set alias(alias: string | undefined) {
    this.name = alias;
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    // As one expression, the keys of a map escape CDKTF's renaming to snake case.
    return Object.fromEntries(
      this.settings.map(([name, value]) => [name, value.kind === 'object' ? argument(value) : json(value)]),
    );
  }

  protected override synthesizeHclAttributes(): Record<string, unknown> {
    const simple = { isBlock: false, type: 'simple', storageClassType: 'string' };
    return Object.fromEntries(this.settings.map(([name, value]) => [name, { ...simple, value: argument(value) }]));
  }

  private setting(name: string, value: unknown): Expr {
    if (CREDENTIALS.includes(name)) {
      return bind(sourceOf(value) ?? new Checks(this).fail(name, NOT_A_SECRET_VALUE), this).value;
    }
    if (name !== 'endpoint') return data(value);
    const endpoints = ([value].flat() as object[]).map((endpoint) =>
      object(Object.fromEntries(Object.entries(endpoint).map(([key, url]) => [snakeCase(key), url]))),
    );
    return { kind: 'list', items: endpoints };
  }
}
