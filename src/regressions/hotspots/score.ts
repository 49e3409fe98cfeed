import { round, sum } from 'es-toolkit';
import { append, compareText } from '../../core/collections.js';
import { daysBetween } from '../../core/time.js';
import { isCiInfrastructure, isCodeOrSettings, isDependencyFile } from '../../project/roles.js';
import type { Timeline } from '../history/timeline.js';
import type { Regression } from '../records/regression.js';

/** What history says of one file. The weighted figures halve each year, and count a sweeping commit for less. */
export interface Activity {
  weightedChanges: number;
  weightedAdditions: number;
  weightedRegressions: number;
  changes7: number;
  changes30: number;
  /** In the last year. */
  authors: Set<string>;
}

export interface FileFacts {
  path: string;
  activity: Activity;
  /** Those still kept, newest first. */
  regressions: Regression[];
  lines: number;
  complexity: number;
  critical: boolean;
  coverage: number | undefined;
}

export interface Hotspot extends FileFacts {
  /** From 0 to 10. */
  score: number;
  regressionsPerKloc: number;
}

const halfLifeDays = 365;
const focusedFiles = 3;
/** One fix in a file of ten lines is not a hundred per thousand lines. */
const leastLinesForDensity = 300;
/** The evidence at which a score reaches 6.3. */
const evidenceScale = 4.5;

export function activityOf(
  timeline: Timeline,
  regressions: readonly Regression[],
  wanted?: ReadonlySet<string>,
): Map<string, Activity> {
  const counts = (path: string): boolean => (wanted?.has(path) ?? true) && isCodeOrSettings(path);
  const activities = new Map<string, Activity>();
  const activityAt = (path: string): Activity => {
    const activity = activities.get(path) ?? {
      weightedChanges: 0,
      weightedAdditions: 0,
      weightedRegressions: 0,
      changes7: 0,
      changes30: 0,
      authors: new Set(),
    };
    activities.set(path, activity);
    return activity;
  };
  const ageOf = (time: number): number => Math.max(0, daysBetween(time, timeline.now));
  const recency = (time: number): number => 0.5 ** (ageOf(time) / halfLifeDays);
  const focus = (files: number): number => Math.sqrt(Math.min(1, focusedFiles / files));

  for (const { isChange, paths, files, time, author } of timeline.commits) {
    if (!isChange) continue;
    const age = ageOf(time);
    const weight = recency(time);
    paths.forEach((path, index) => {
      if (!counts(path)) return;
      const activity = activityAt(path);
      activity.weightedChanges += weight * focus(paths.length);
      activity.weightedAdditions += weight * (files[index]?.additions ?? 0);
      if (age <= 7) activity.changes7++;
      if (age <= 30) activity.changes30++;
      if (age <= 365 && !author.includes('[bot]')) activity.authors.add(author.toLowerCase());
    });
  }
  for (const { files, time } of regressions) {
    for (const path of files.filter(counts))
      activityAt(path).weightedRegressions += recency(time) * focus(files.length);
  }
  return activities;
}

/** Highest first. */
export function rankHotspots(files: readonly FileFacts[]): Hotspot[] {
  return files
    .map((facts) => ({ facts, evidence: evidenceOf(facts) }))
    .sort((a, b) => b.evidence - a.evidence || compareText(a.facts.path, b.facts.path))
    .map(({ facts, evidence }) => ({
      ...facts,
      score: round(10 * (1 - Math.exp(-evidence / evidenceScale)), 2),
      regressionsPerKloc: round((1000 * facts.regressions.length) / Math.max(1, facts.lines), 2),
    }));
}

function evidenceOf({ path, activity, lines, complexity, critical, coverage }: FileFacts): number {
  const { weightedRegressions, weightedChanges, weightedAdditions, changes7, changes30, authors } = activity;
  // Manifests and workflows change with every release and upgrade, which says little of their faults.
  const churnWeight = isDependencyFile(path) || isCiInfrastructure(path) ? 0.2 : 1;
  const past = sum([
    1.0 * Math.log1p(weightedRegressions),
    0.1 * Math.log1p((1000 * weightedRegressions) / Math.max(lines, leastLinesForDensity)),
    0.45 * churnWeight * Math.log1p(weightedChanges),
    0.45 * churnWeight * Math.log1p(weightedAdditions / 100),
    0.08 * churnWeight * Math.log1p(changes7 + changes30),
    0.12 * churnWeight * Math.log1p(Math.max(0, authors.size - 1)),
    0.35 * Math.log1p(complexity / 40),
  ]);
  // Coverage of 80% leaves a file where it would be without a report.
  return past * (coverage === undefined ? 1 : 1 + 0.3 * (0.8 - coverage)) + (critical ? 1 : 0);
}

export function regressionsByFile(regressions: readonly Regression[]): Map<string, Regression[]> {
  const byFile = new Map<string, Regression[]>();
  for (const regression of regressions) for (const path of regression.files) append(byFile, path, regression);
  return byFile;
}
