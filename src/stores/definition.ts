import type { AwsGrants } from './aws';
import type { StoreModule } from './module';
import type { CloudFormationSyntax, ValsSyntax } from './references/reference';

/** What the rest of the package looks up about a store. Each store's folder has one in its `index.ts`. */
export interface StoreDefinition {
  readonly vals: ValsSyntax;
  readonly cloudFormation?: CloudFormationSyntax;
  readonly awsGrants?: AwsGrants;
  /** For a store that can be written to. */
  readonly module?: StoreModule;
}
