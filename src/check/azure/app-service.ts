import { type Field, type Resource, perUnit } from '../model/resource';
import { quoted } from '../model/secrecy';

const TYPES = [
  ...[
    'linux_web_app',
    'windows_web_app',
    'linux_function_app',
    'windows_function_app',
    'app_service',
    'function_app',
  ].flatMap((type) => [type, `${type}_slot`]),
  'function_app_flex_consumption',
  'logic_app_standard',
].map((type) => `azurerm_${type}`);

/** An app setting or connection string of App Service or Functions. */
export interface Setting {
  readonly resource: Resource;
  readonly name: Field;
  readonly value: Field;
  readonly label: string;
}

export const settingsOf = perUnit((unit) =>
  unit.resources(...TYPES).flatMap((resource): Setting[] => {
    const { body } = resource;
    return [
      ...body
        .get('app_settings')
        .entries()
        .map(({ key, field }) => ({ name: field.with(key), value: field })),
      ...body.blocks('connection_string').map((block) => ({ name: block.get('name'), value: block.get('value') })),
    ].map((setting) => ({ ...setting, resource, label: `setting ${quoted(setting.name, '')}`.trimEnd() }));
  }),
);
