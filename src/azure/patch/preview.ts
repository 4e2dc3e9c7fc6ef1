import { call, expr, get, object, type Expr } from '../../terraform/expression';
import { declare, each, type Declarations, type Flag, type Guard } from '../declarations';
import { DEFAULT_API_VERSION, type Target } from './target';

/** The newest version in Azure's specs. It has all that the default has. */
const PREVIEW = '2025-10-02-preview';

const CONTAINERS = 'properties.template.[containers, initContainers][]';

/** What it has besides, each with a query that is true where the setting differs from what Azure gives unasked. */
const PREVIEW_ONLY = {
  activeRevisionsMode: "properties.configuration.activeRevisionsMode == 'Labels'",
  autoConfigureDataProtection: 'properties.configuration.runtime.dotnet.autoConfigureDataProtection',
  extendedLocation: "contains(id, '/jobs/') && extendedLocation.name",
  gpu: `${CONTAINERS}.resources.gpu`,
  imageType: `${CONTAINERS} | [?imageType == 'CloudBuild']`,
  javaAgent: 'properties.configuration.runtime.java.javaAgent.enabled',
  patchingMode: "contains(['Manual', 'Disabled'], properties.patchingConfiguration.patchingMode || '')",
  revisionTransitionThreshold: 'properties.configuration.revisionTransitionThreshold',
  serviceBinds: "properties.template.serviceBinds[?customizedKeys || (clientType && clientType != 'none')]",
  smbVolumes: "properties.template.volumes[?storageType == 'Smb']",
  targetLabel: 'properties.configuration.targetLabel',
  targetPortHttpScheme: 'properties.configuration.ingress.targetPortHttpScheme',
};

/** A read and a write with a stable API version silently drop what only preview versions know. */
export function previewGuard(to: Declarations, app: Target, usesDefault: Flag): Guard {
  // Twice negated, a query gives true or false, and no setting is stored.
  const queries = Object.entries(PREVIEW_ONLY).map(([name, path]) => [name, `!!(${path})`]);
  const read = declare(to, {
    mode: 'data',
    type: 'azapi_resource',
    name: 'preview',
    comment: 'Which of the settings that only preview versions know the app has.',
    when: usesDefault,
    body: { ...app.arguments, type: app.typeAt(PREVIEW), response_export_values: object(Object.fromEntries(queries)) },
  });
  const output = get(read.value, 'output');
  const found = (): Expr => (usesDefault === true ? output : call('try', output, object({})));
  return {
    name: 'preview_settings',
    input: 'apiVersion',
    message:
      `is ${DEFAULT_API_VERSION} by default, which would drop settings of the app that only preview versions know. ` +
      `Set it to ${PREVIEW}.`,
    offenders: usesDefault === false ? expr([]) : each('name, is_set', found(), (value, filter) => ({ value, filter })),
  };
}
