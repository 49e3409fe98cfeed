import type { Audit } from './audit.js';
import { correctiveRatio } from './corrective-ratio/audit.js';
import { drift } from './drift/audit.js';
import { regressionPrioritization } from './regression-prioritization/audit.js';
import { tddGate } from './tdd-gate/audit.js';
import { testOptimizer } from './test-optimizer/audit.js';

/** Every audit, in the order of the suite's report. */
export const audits: Audit[] = [correctiveRatio, drift, regressionPrioritization, tddGate, testOptimizer];
