import { App } from 'cdktf';
import { addExampleStacks } from './all-stacks';

const app = new App();
const chosen = process.argv.slice(2);
addExampleStacks(app, chosen.length > 0 ? chosen : undefined);
app.synth();
