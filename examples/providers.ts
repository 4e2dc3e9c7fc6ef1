import { TerraformProvider, TerraformResource, type TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';

// Stand-ins for classes of @cdktf/provider-aws, -google, -postgresql and -vault, which are large downloads.
// In your own app, use those packages: the library works with any provider of the same name.

/** The arguments of the provider block, under Terraform's names. An object is a nested block. */
export interface ProviderSettings {
  readonly alias?: string;
  readonly [argument: string]: string | number | boolean | Record<string, string> | undefined;
}

abstract class PlainProvider extends TerraformProvider {
  private readonly settings: ProviderSettings;

  protected constructor(scope: Construct, id: string, source: string, version: string, settings: ProviderSettings) {
    const name = source.slice(source.indexOf('/') + 1);
    super(scope, id, {
      terraformResourceType: name,
      terraformProviderSource: source,
      terraformGeneratorMetadata: { providerName: name, providerVersionConstraint: version },
    });
    this.settings = settings;
  }

  override get alias(): string | undefined {
    return this.settings.alias;
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return { ...this.settings };
  }

  protected override synthesizeHclAttributes(): Record<string, unknown> {
    return hclAttributes(this.settings);
  }
}

function hclAttributes(settings: ProviderSettings): Record<string, unknown> {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => [
      name,
      typeof value === 'object'
        ? { value: hclAttributes(value), isBlock: true, type: 'struct', storageClassType: 'struct' }
        : { value, isBlock: false, type: 'simple', storageClassType: typeof value },
    ]),
  );
}

export class AwsProvider extends PlainProvider {
  constructor(scope: Construct, id: string, settings: ProviderSettings = {}) {
    super(scope, id, 'hashicorp/aws', '~> 6.46', settings);
  }
}

export class GoogleProvider extends PlainProvider {
  constructor(scope: Construct, id: string, settings: ProviderSettings = {}) {
    super(scope, id, 'hashicorp/google', '~> 7.33', settings);
  }
}

export class PostgresqlProvider extends PlainProvider {
  constructor(scope: Construct, id: string, settings: ProviderSettings = {}) {
    super(scope, id, 'cyrilgdn/postgresql', '~> 1.26', settings);
  }
}

export interface RoleConfig extends TerraformMetaArguments {
  readonly name: string;
  readonly login?: boolean;
}

/** A postgresql_role. */
export class Role extends TerraformResource {
  private readonly settings: ProviderSettings;

  constructor(scope: Construct, id: string, { name, login, ...meta }: RoleConfig) {
    super(scope, id, { terraformResourceType: 'postgresql_role', ...meta });
    this.settings = { name, login };
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return { ...this.settings };
  }

  protected override synthesizeHclAttributes(): Record<string, unknown> {
    return hclAttributes(this.settings);
  }
}

export class VaultProvider extends PlainProvider {
  constructor(scope: Construct, id: string, settings: ProviderSettings = {}) {
    super(scope, id, 'hashicorp/vault', '~> 5.9', settings);
  }
}
