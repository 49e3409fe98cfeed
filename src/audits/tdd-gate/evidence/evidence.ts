/* What the project's files, test reports and checks show, as plain data for the gates. */
import type { Place } from '../../../report/change-facts.js';
import type { CheckResult } from '../../../sources/forge/forge.js';
import type { Component, PlannedTest } from '../documents/feature.js';

/** L1 is a unit test, L2 an integration test and L3 a manual check. Only a pass is evidence. */
export const evidenceLevels = ['L1', 'L2', 'L3', 'none'] as const;
export type EvidenceLevel = (typeof evidenceLevels)[number];

/** A planned test that exists in the code. */
export interface RealTest extends Place {
  name: string;
  outcome: 'passed' | 'failed' | 'skipped' | 'not-run';
  evidence: EvidenceLevel;
}

export interface Trace {
  planned: PlannedTest;
  tests: RealTest[];
  /** What the row plans and the code lacks, each as a clause. */
  missing: string[];
  /** A test with a name much like a missing one exists. */
  mayBeRenamed?: boolean;
}

export interface ReportedRun {
  /** The paths of the reports that were read. */
  unitReports: string[];
  integrationReports: string[];
  unreadable: { path: string; message: string }[];
  /** The titles of all the tests that failed, planned or not. */
  failures: string[];
  /** The reports from before the last code change, and that change in words. */
  stale: { reports: string[]; change: string } | undefined;
}

export interface FeatureEvidence {
  traces: Trace[];
  /** The source files that exist of each component that lists any. */
  sources: Map<Component, string[]>;
  run: ReportedRun;
  /** The check runs that the settings name. One that was not found has the conclusion `missing`. */
  checks: CheckResult[];
}
