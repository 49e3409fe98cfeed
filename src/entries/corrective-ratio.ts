import { correctiveRatio } from '../audits/corrective-ratio/audit.js';
import { runAction } from '../hosts/action/run-action.js';

await runAction(correctiveRatio);
