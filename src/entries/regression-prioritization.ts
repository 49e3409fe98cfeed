import { regressionPrioritization } from '../audits/regression-prioritization/audit.js';
import { runAction } from '../hosts/action/run-action.js';

await runAction(regressionPrioritization);
