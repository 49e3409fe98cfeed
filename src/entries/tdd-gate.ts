import { tddGate } from '../audits/tdd-gate/audit.js';
import { runAction } from '../hosts/action/run-action.js';

await runAction(tddGate);
