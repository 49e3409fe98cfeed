import { groupBy } from '../../core/collections.js';
import type { Category } from '../faults/categories.js';

export type RegressionSource = 'fix-commit' | 'revert' | 'trailer' | 'pull-request' | 'test' | 'aiwg' | 'debug-memory';

export interface Introduction {
  commit: string;
  /** A person or the message said so; or it is only a suspect, from blame or from the first red build. */
  basis: 'declared' | 'suspect';
}

export interface CaseName {
  /** The file. */
  test: string;
  name: string;
}

export interface Regression {
  id: string;
  /** What identifies it from run to run. */
  key: string;
  sources: RegressionSource[];
  title: string;
  category: Category;
  confidence: number;
  evidence: string[];
  /** What the rules made of it, where a person has given the category. */
  guessedCategory: Category | undefined;
  error: string | undefined;
  /** By their present names. */
  files: string[];
  /** When it was fixed or, until then, found. Seconds since the epoch. */
  time: number;
  fixed: boolean;
  fixCommit: string | undefined;
  /** The fix as an imported record gives it. */
  recordedDiff: string | undefined;
  pullRequest: number | undefined;
  introducedBy: Introduction | undefined;
  /** From the change that introduced it or, where that is unknown, from when it was found. */
  hoursToFix: number | undefined;
  caughtBy: string[];
  failedCases: CaseName[];
  /** What pull requests and imported records say of it. */
  descriptions: string[];
  /** The test files that its fix added or changed. */
  testsChanged: string[];
  /** Undefined where no test results were recorded at the time. */
  escaped: boolean | undefined;
  falseAlarm: boolean;
}

/** What something other than a commit says of a regression. Those that share a fix make one regression. */
export interface ExternalRecord {
  source: RegressionSource;
  /** Identifies the record, unless it has a fix commit. */
  key: string;
  /** The id that it already has elsewhere. */
  id?: string | undefined;
  title?: string | undefined;
  /** Free text on the cause and the fix. */
  description?: string | undefined;
  /** Longer text, which is searched but says nothing of the category. */
  body?: string | undefined;
  error?: string | undefined;
  /** As a person gave it. */
  category?: Category | undefined;
  files?: string[] | undefined;
  fixCommit?: string | undefined;
  diff?: string | undefined;
  pullRequest?: number | undefined;
  introducedBy?: Introduction | undefined;
  introducedAt?: number | undefined;
  detectedAt?: number | undefined;
  fixedAt?: number | undefined;
  open?: boolean;
  caughtBy?: string[];
  failedCase?: CaseName;
  escaped?: boolean | undefined;
  falseAlarm?: boolean;
}

/** The record as JSON output shows it, with null for what is unknown. */
export function regressionJson(regression: Regression): object {
  const { id, sources, title, category, confidence, evidence, files, caughtBy, falseAlarm } = regression;
  const date = new Date(regression.time * 1000).toISOString();
  return {
    id,
    sources,
    title,
    category,
    confidence,
    evidence,
    error: regression.error ?? null,
    files,
    date,
    fix: regression.fixed
      ? { commit: regression.fixCommit ?? null, pullRequest: regression.pullRequest ?? null }
      : null,
    introducedBy: regression.introducedBy ?? null,
    hoursToFix: regression.hoursToFix ?? null,
    caughtBy,
    testsChanged: regression.testsChanged,
    escaped: regression.escaped ?? null,
    falseAlarm,
  };
}

/** Every month from the first regression to the last. */
export function monthlyCounts(regressions: readonly Regression[]): { month: string; regressions: number }[] {
  const byMonth = groupBy(regressions, ({ time }) => {
    const date = new Date(time * 1000);
    return date.getUTCFullYear() * 12 + date.getUTCMonth();
  });
  const first = Math.min(...byMonth.keys());
  return Array.from({ length: Math.max(...byMonth.keys()) - first + 1 }, (_, offset) => ({
    month: `${Math.floor((first + offset) / 12)}-${String(((first + offset) % 12) + 1).padStart(2, '0')}`,
    regressions: byMonth.get(first + offset)?.length ?? 0,
  }));
}
