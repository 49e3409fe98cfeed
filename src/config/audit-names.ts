export const auditNames = [
  'corrective-ratio',
  'drift',
  'regression-prioritization',
  'tdd-gate',
  'test-optimizer',
] as const;

export type AuditName = (typeof auditNames)[number];
