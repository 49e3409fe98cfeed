import { upperFirst } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { count, enumerate } from '../../core/wording.js';
import { isSourceFile } from '../../project/roles.js';
import { categoryName, type Category } from '../faults/categories.js';
import { templates } from '../patterns/templates.js';
import type { Regression } from '../records/regression.js';
import type { Hotspot } from './score.js';

export type Band = 'critical' | 'high' | 'medium' | 'low';

export function bandOf(score: number): Band {
  return score >= 8 ? 'critical' : score >= 6 ? 'high' : score >= 4 ? 'medium' : 'low';
}

/** Under aiwg's names. */
export function flagsOf({ complexity, activity, regressions, coverage, critical }: Hotspot): Record<string, boolean> {
  return {
    high_complexity: complexity >= 100,
    frequent_changes: activity.changes30 >= 5,
    multiple_regressions: regressions.length >= 2,
    low_test_coverage: coverage !== undefined && coverage < 0.7,
    critical_path: critical,
    many_contributors: activity.authors.size >= 5,
  };
}

/** The kinds of fault that are known with some confidence, commonest first. */
function commonFaults(regressions: readonly Regression[], minConfidence: number): [Category, Regression[]][] {
  const known = regressions.filter(({ category, confidence }) => category !== 'other' && confidence >= minConfidence);
  return [...groupBy(known, ({ category }) => category)].sort(([, a], [, b]) => b.length - a.length);
}

/** Most useful first. */
export function recommendationsFor(hotspot: Hotspot, minConfidence: number): string[] {
  const { path, regressions, activity, coverage = 0, complexity, lines } = hotspot;
  const flags = flagsOf(hotspot);
  const isCode = isSourceFile(path);
  const idsOf = (some: Regression[]): string =>
    enumerate(
      some.map(({ id }) => id),
      3,
    );
  const [category = 'other', alike = []] = commonFaults(regressions, minConfidence)[0] ?? [];
  const untested = regressions.filter(
    ({ fixed, fixCommit, caughtBy, testsChanged }) =>
      isCode && fixed && fixCommit !== undefined && caughtBy.length + testsChanged.length === 0,
  );
  const advice = [
    alike.length >= 2 &&
      `${categoryName(category)} came up ${alike.length} times (${idsOf(alike)}). ${templates[category].check}`,
    untested.length > 0 && `Add tests for ${idsOf(untested)}, fixed with no change to a test.`,
    flags.low_test_coverage && `Raise its line coverage from ${Math.round(coverage * 100)}%.`,
    flags.high_complexity &&
      `Split it up: it has ${count(complexity, 'branch', 'branches')} in ${count(lines, 'line')}.`,
    flags.many_contributors &&
      flags.multiple_regressions &&
      `Give it an owner who reviews each change: ${activity.authors.size} people changed it in a year.`,
    isCode && flags.frequent_changes && `Run its tests first: it changed ${activity.changes30} times in 30 days.`,
    flags.critical_path && 'Ask for a second reviewer: it is on a critical path.',
  ].flatMap((text) => (text ? upperFirst(text) : []));
  if (advice.length > 0) return advice;
  if (regressions.length > 0) return [`Read ${idsOf(regressions)} before changing it.`];
  return [isCode ? 'Cover each change to it with a test.' : 'Try each change to it before merging.'];
}

export function hotspotJson(hotspot: Hotspot, minConfidence: number): object {
  const { path, score, regressions, regressionsPerKloc, activity, lines, complexity, critical, coverage } = hotspot;
  return {
    path,
    score,
    regressions: regressions.map(({ id }) => id),
    regressionsPerKloc,
    changes7: activity.changes7,
    changes30: activity.changes30,
    contributors: activity.authors.size,
    lines,
    complexity,
    critical,
    coverage: coverage ?? null,
    recommendations: recommendationsFor(hotspot, minConfidence),
  };
}
