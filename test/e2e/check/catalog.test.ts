import { installedSchemas, merged } from '../../../scripts/generate-catalog';
import { SCHEMAS } from '../../../src/check/catalog/generated';
import { suite } from '../../support/tools';

suite('the catalog', ['tools'], () => {
  test('is current for the installed providers; if not, run npm run generate:catalog', () => {
    const installed = installedSchemas();
    expect(Object.keys(installed)).toEqual(
      expect.arrayContaining('aws azurerm google vault kubernetes helm random tls postgresql'.split(' ')),
    );
    expect(SCHEMAS).toEqual(merged(SCHEMAS, installed));
  });
});
