import { perUnit } from '../model/resource';
import { referencesIn } from '../model/text';
import { settingsOf } from './app-service';
import { appSecretsOf } from './container-app';
import { isSettingReference } from './vault-url';

/** The blocks that the Key Vault references of all apps are made from. */
export const referencedBlocks = perUnit((unit) =>
  [
    ...appSecretsOf(unit).map(({ app, url }) => ({ resource: app.resource, value: url })),
    ...settingsOf(unit).filter(({ value }) => isSettingReference(value.value)),
  ].flatMap(({ resource, value }) => referencesIn(value.value).map((target) => ({ resource, target }))),
);
