import type { AuditName } from '../config/audit-names.js';
import type { Audit } from './audit.js';

export interface CatalogEntry {
  name: AuditName;
  /** The first word of each of its commands, so that the CLI need load no other audit to run one. */
  commands: string[];
  load(): Promise<Audit>;
  /** Its section of the config file alone, which every command checks. */
  loadConfig(): Promise<Audit['config']>;
}

/** Every audit, in the order of the suite's report. */
export const catalog: CatalogEntry[] = [
  {
    name: 'corrective-ratio',
    commands: ['corrective-ratio', 'classify'],
    load: async () => (await import('./corrective-ratio/audit.js')).correctiveRatio,
    loadConfig: async () => (await import('./corrective-ratio/settings.js')).settings,
  },
  {
    name: 'drift',
    commands: ['drift', 'link'],
    load: async () => (await import('./drift/audit.js')).drift,
    loadConfig: async () => (await import('./drift/settings.js')).driftSettings,
  },
  {
    name: 'regression-prioritization',
    commands: [
      'test',
      'rank',
      'record',
      'flaky',
      'quarantine',
      'backtest',
      'regression-report',
      'regressions',
      'origin',
      'risk',
      'similar',
      'pool',
    ],
    load: async () => (await import('./regression-prioritization/audit.js')).regressionPrioritization,
    loadConfig: async () => (await import('./regression-prioritization/config.js')).config,
  },
  {
    name: 'tdd-gate',
    commands: ['tdd-gate'],
    load: async () => (await import('./tdd-gate/audit.js')).tddGate,
    loadConfig: async () => (await import('./tdd-gate/settings.js')).configSchema,
  },
  {
    name: 'test-optimizer',
    commands: ['optimize'],
    load: async () => (await import('./test-optimizer/audit.js')).testOptimizer,
    loadConfig: async () => (await import('./test-optimizer/settings.js')).config,
  },
];

/** One after another, because Jest cannot link modules that share imports at the same time. */
export async function loadAudits(entries: readonly CatalogEntry[] = catalog): Promise<Audit[]> {
  const audits: Audit[] = [];
  for (const entry of entries) audits.push(await entry.load());
  return audits;
}
