import { KeyVaultReference } from 'cdktf-secrets/azure';

/** The modules' variables in camel case: one description of a case for the constructs and the modules. */
export type Settings = Record<string, any>;

export function toProps({ secrets = {}, secretIdentities = {}, secretVaultIds = {}, ...rest }: Settings): any {
  const references = Object.entries<string>(secrets).map(([name, url]) => [
    name,
    KeyVaultReference.fromUrl(url, { identity: secretIdentities[name], vaultId: secretVaultIds[name] }),
  ]);
  return { ...rest, secrets: Object.fromEntries(references) };
}

const FIELDS = /^(passwordSecret|resourceGroupName|waitSeconds|systemPrincipal|removeAtOnce)$/;

/** Code among a module's arguments, where a string is text. */
export const reference = (code: string) => () => `\${${code}}`;

/** A module's arguments in Terraform's JSON syntax. */
export function toArguments(settings: Settings): Settings {
  const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const convert = (value: unknown, isTop = false): any => {
    if (typeof value === 'function') return value();
    if (typeof value === 'string') return value.replace(/([$%])\{/g, '$1$1{');
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => convert(item));
    const fields = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(
      fields.map(([key, item]) => [isTop || FIELDS.test(key) ? snakeCase(key) : key, convert(item)]),
    );
  };
  return convert(settings, true);
}
