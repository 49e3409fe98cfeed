import { drift } from '../audits/drift/audit.js';
import { runAction } from '../hosts/action/run-action.js';

await runAction(drift);
