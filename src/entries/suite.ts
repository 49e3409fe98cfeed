import { loadAudits } from '../audits/catalog.js';
import { runSuiteAction } from '../hosts/action/run-suite-action.js';

await runSuiteAction(await loadAudits());
