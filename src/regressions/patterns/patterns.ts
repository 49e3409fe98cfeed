import { round } from 'es-toolkit';
import { compareText, groupBy, highestOf, mostCommon } from '../../core/collections.js';
import { mean, median } from '../../core/statistics.js';
import { daysBetween } from '../../core/time.js';
import { isDependencyFile } from '../../project/roles.js';
import type { MemoryRules } from '../aiwg/config.js';
import { categories, categoryName, type Category } from '../faults/categories.js';
import type { Regression } from '../records/regression.js';
import { templates } from './templates.js';

type Trend = 'rising' | 'steady' | 'falling' | 'unknown';

export interface Pattern {
  id: string;
  category: Category;
  /** Oldest first. */
  members: Regression[];
  confidence: number;
  /** Of all regressions. */
  share: number;
  /** Most often hit first. */
  files: { path: string; occurrences: number }[];
  meanHoursToFix: number | undefined;
  medianHoursToFix: number | undefined;
  /** The fixes after which the fault came back. */
  recurred: Set<Regression>;
  /** The fixes that can be judged by now, and how many of them held. */
  judged: number;
  held: number;
  trend: Trend;
  /** Fixes to learn from: those that held first, then the newest. */
  examples: Regression[];
}

/** A fix has held if the fault stayed away this long. */
export const observationDays = 90;
/** A trend compares the last period with the one before, for the shortest that holds enough regressions. */
const trendDays = [90, 365];
const leastForRate = 5;
const mostExamples = 3;

/** Commonest first. */
export function findPatterns(records: readonly Regression[], now: number, rules: MemoryRules): Pattern[] {
  const counted = records.filter(({ time }) => daysBetween(time, now) <= rules.patternRetentionDays);
  const declaredFaulty = new Set(
    records.flatMap(({ introducedBy: cause }) => (cause?.basis === 'declared' ? cause.commit : [])),
  );
  const historyDays = highestOf(counted, ({ time }) => daysBetween(time, now));
  const sure = counted.filter(({ confidence }) => confidence >= rules.minConfidence).sort((a, b) => a.time - b.time);
  return [...groupBy(sure, ({ category }) => category)]
    .filter(([, members]) => members.length >= rules.minOccurrences)
    .map(([category, members]): Pattern => {
      const recurred = recurrences(members, declaredFaulty);
      const fixes = members.filter(({ fixed }) => fixed);
      const judged = fixes.filter((fix) => placesOf(fix).length > 0 && daysBetween(fix.time, now) >= observationDays);
      const hours = members.flatMap(({ hoursToFix }) => hoursToFix ?? []);
      return {
        id: `RP-${numberOf(category)}`,
        category,
        members,
        confidence: round(mean(members.map(({ confidence }) => confidence)) ?? 0, 2),
        share: round(members.length / counted.length, 3),
        files: mostCommon(members.flatMap(({ files }) => files)).map(([path, occurrences]) => ({ path, occurrences })),
        meanHoursToFix: mean(hours),
        medianHoursToFix: median(hours),
        recurred,
        judged: judged.length,
        held: judged.filter((fix) => !recurred.has(fix)).length,
        trend: trendOf(members, now, historyDays),
        examples: fixes
          .toReversed()
          .sort((a, b) => Number(recurred.has(a)) - Number(recurred.has(b)))
          .slice(0, mostExamples),
      };
    })
    .sort((a, b) => b.members.length - a.members.length || compareText(a.id, b.id));
}

function numberOf(category: Category): string {
  return String(categories.indexOf(category) + 1).padStart(3, '0');
}

/** A fault came back if its fix was reverted or named as a cause, or the same kind soon hit the same file again. */
function recurrences(members: readonly Regression[], declaredFaulty: Set<string>): Set<Regression> {
  const recurred = new Set(members.filter(({ fixCommit }) => declaredFaulty.has(fixCommit ?? '')));
  const latest = new Map<string, Regression>();
  for (const member of members) {
    for (const path of placesOf(member)) {
      const earlier = latest.get(path);
      if (earlier?.fixed && daysBetween(earlier.time, member.time) <= observationDays) recurred.add(earlier);
      latest.set(path, member);
    }
  }
  return recurred;
}

/** Where a fault could be seen to come back. Every dependency shares the manifest, so two fixes there are not one fault. */
function placesOf({ files }: Regression): string[] {
  return files.filter((path) => !isDependencyFile(path));
}

function trendOf(members: readonly Regression[], now: number, historyDays: number): Trend {
  for (const days of trendDays.filter((period) => 2 * period <= historyDays)) {
    const periods = members.map(({ time }) => Math.max(0, Math.floor(daysBetween(time, now) / days)));
    const [recent = 0, before = 0] = [0, 1].map((period) => periods.filter((own) => own === period).length);
    if (recent + before < leastForRate) continue;
    // Two counts of one steady rate differ by about the root of their sum.
    if (Math.abs(recent - before) < 1.65 * Math.sqrt(recent + before)) return 'steady';
    return recent > before ? 'rising' : 'falling';
  }
  return 'unknown';
}

/** The share of fixes that held. Undefined with too few to say. */
export function effectivenessOf({ judged, held }: Pick<Pattern, 'judged' | 'held'>): number | undefined {
  return judged < leastForRate ? undefined : round(held / judged, 3);
}

export function templateJson(category: Category, examples: readonly Regression[]): object {
  return {
    id: `FT-${numberOf(category)}`,
    ...templates[category],
    examples: examples.map(({ id, title, fixCommit }) => ({ id, title, commit: fixCommit ?? null })),
  };
}

export function patternJson(pattern: Pattern): object {
  const { id, category, members, confidence, share, files, recurred, judged, trend, examples } = pattern;
  const hours = (value: number | undefined): number | null => (value === undefined ? null : round(value, 1));
  return {
    id,
    category,
    name: categoryName(category),
    occurrences: members.length,
    confidence,
    share,
    regressions: members.map((member) => member.id),
    files: files.map(({ path }) => path),
    meanHoursToFix: hours(pattern.meanHoursToFix),
    medianHoursToFix: hours(pattern.medianHoursToFix),
    recurrences: recurred.size,
    judgedFixes: judged,
    effectiveness: effectivenessOf(pattern) ?? null,
    trend,
    template: templateJson(category, examples),
  };
}
