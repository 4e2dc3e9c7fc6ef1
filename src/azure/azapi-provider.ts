import { TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { Delivery } from '../core/delivery';
import { argument, json } from '../terraform/argument';
import { data, entries, expr, type Expr } from '../terraform/expression';
import type { AzapiProviderProps } from './azapi-provider-props';
import { AZAPI_PROPS, ENDPOINT_PROPS } from './prop-names';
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

  /** Adds the provider to the stack. */
  constructor(scope: Construct, id: string, props: AzapiProviderProps = {}) {
    const { alias, version = `>= ${AZAPI_MINIMUM}, < 3.0.0`, ...settings } = props;
    super(scope, id, {
      terraformResourceType: 'azapi',
      terraformProviderSource: AZAPI_SOURCE,
      terraformGeneratorMetadata: { providerName: 'azapi', providerVersionConstraint: version },
    });
    this.name = alias;
    const credentials = new Delivery(this);
    credentials.props(props, AZAPI_PROPS);
    for (const [position, endpoint] of [props.endpoint ?? []].flat().entries()) {
      credentials.props(endpoint, ENDPOINT_PROPS, `endpoint[${position}]`);
    }
    this.settings = Object.entries(settings)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [snakeCase(name), setting(credentials, name, value)]);
    // A provider has no preconditions, so a source's checks fail the plan beside it.
    credentials.guard([]);
  }

  /** The name by which resources choose this provider, if it has one. */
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
}

function setting(credentials: Delivery, name: string, value: unknown): Expr {
  if (CREDENTIALS.includes(name)) return credentials.secret(name, value).value;
  if (name !== 'endpoint') return data(value);
  const renamed = (endpoint: object): Expr =>
    entries(Object.entries(endpoint).map(([key, url]) => [snakeCase(key), data(url)]));
  return expr(([value].flat() as object[]).map(renamed));
}
