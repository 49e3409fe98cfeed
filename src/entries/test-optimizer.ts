import { testOptimizer } from '../audits/test-optimizer/audit.js';
import { runAction } from '../hosts/action/run-action.js';

await runAction(testOptimizer);
