import type { Refusal, Scenario } from '../scenario';
import * as helm from './helm';
import * as kubernetes from './kubernetes';
import * as tokenFile from './token-file';

const areas: { scenarios: Scenario[]; refusals: Refusal[] }[] = [helm, kubernetes, tokenFile];

/** PARITY_ONLY=pull runs the entries whose name holds "pull". */
const chosen = ({ name }: { name: string }) => name.includes(process.env.PARITY_ONLY ?? '');

export const SCENARIOS = areas.flatMap((area) => area.scenarios).filter(chosen);
export const REFUSALS = areas.flatMap((area) => area.refusals).filter(chosen);
