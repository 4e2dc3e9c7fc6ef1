import { Catalog } from '../catalog/catalog';
import { ModuleLoader } from '../hcl/module';
import { loadParser } from '../hcl/parser';
import { SourceUnit } from '../readers/source';
import type { Flow } from './flow';
import { traceFlows } from './trace';

/** The flows of the root module in a folder. `undefined` when the folder cannot be read. */
export async function flowsIn(
  folder: string,
  loader: ModuleLoader = new ModuleLoader(),
  catalog: Catalog = new Catalog(),
): Promise<{ unit: SourceUnit; flows: Flow[] } | undefined> {
  await loadParser();
  const module = loader.load(folder);
  const unit = module && new SourceUnit(module, loader, catalog);
  return unit && { unit, flows: traceFlows(unit) };
}
