export const auditNames = [
  'corrective-ratio',
  'drift',
  'regression-prioritization',
  'tdd-gate',
  'test-optimizer',
] as const;

export type AuditName = (typeof auditNames)[number];

/** For an audit that has no report to take a title from. */
export const auditTitles: Record<AuditName, string> = {
  'corrective-ratio': 'Corrective ratio',
  drift: 'Drift between specs and tests',
  'regression-prioritization': 'Regressions',
  'tdd-gate': 'TDD gate',
  'test-optimizer': 'Test speed plan',
};
