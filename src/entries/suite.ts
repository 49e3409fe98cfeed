import { audits } from '../audits/catalog.js';
import { runSuiteAction } from '../hosts/action/run-suite-action.js';

await runSuiteAction(audits);
