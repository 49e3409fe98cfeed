import { round, uniq } from 'es-toolkit';
import { stringify } from 'yaml';
import { compareText, getOrAdd, groupBy } from '../../core/collections.js';
import type { Build } from '../../results/build.js';
import { categoryName, type Category } from '../faults/categories.js';
import { bandOf, flagsOf, recommendationsFor } from '../hotspots/advice.js';
import type { Hotspot } from '../hotspots/score.js';
import type { Memory } from '../memory.js';
import { effectivenessOf, type Pattern } from '../patterns/patterns.js';
import { templates } from '../patterns/templates.js';
import { monthlyCounts, type Regression } from '../records/regression.js';
import type { ScorecardEntry } from '../scorecard.js';

export interface ExportSources {
  memory: Memory;
  hotspots: readonly Hotspot[];
  builds: readonly Build[];
  scorecard: readonly ScorecardEntry[];
  /** By the id of the regression. */
  diffs: ReadonlyMap<string, string>;
}

const mostHotspots = 100;
/** aiwg expects these, whether or not the repository has had such faults. */
const usualTemplates: Category[] = ['null_undefined_access', 'type_mismatch', 'missing_error_handling'];

/** The files of aiwg's `.aiwg/ralph/learning/`, by their paths in it. What was not measured is null. */
export function aiwgFiles({ memory, hotspots, builds, scorecard, diffs }: ExportSources): Map<string, string> {
  const { patterns, rules, kept } = memory;
  const yaml = (data: object): string =>
    stringify(data, { aliasDuplicateObjects: false, lineWidth: 0, version: '1.1' });
  const json = (data: object): string => `${JSON.stringify(data, undefined, 2)}\n`;
  const keptSet = new Set(kept);
  return new Map([
    [
      'regression-patterns.yaml',
      yaml({ learning_records: patterns.map((pattern) => learningRecord(pattern, keptSet)) }),
    ],
    [
      'code-hotspots.yaml',
      yaml({ hotspots: hotspots.slice(0, mostHotspots).map((hotspot) => hotspotEntry(hotspot, rules.minConfidence)) }),
    ],
    ['test-effectiveness.yaml', yaml({ test_effectiveness: testEntries(builds, kept) })],
    ...uniq([...usualTemplates, ...patterns.map(({ category }) => category)]).map((category): [string, string] => [
      `fix-templates/${templates[category].name}.template`,
      templateText(category, patterns.find((pattern) => pattern.category === category)?.examples ?? [], diffs),
    ]),
    [
      'analytics/pattern-trends.json',
      json({
        patterns: patterns.map(({ id, category, trend, members }) => ({
          pattern_id: id,
          category,
          trend,
          months: monthlyCounts(members),
        })),
      }),
    ],
    [
      'analytics/effectiveness-metrics.json',
      json({
        patterns: patterns.map((pattern) => ({
          pattern_id: pattern.id,
          fixes_judged: pattern.judged,
          fixes_held: pattern.held,
          effectiveness: effectivenessOf(pattern) ?? null,
        })),
        scorecard,
      }),
    ],
  ]);
}

function learningRecord(pattern: Pattern, kept: ReadonlySet<Regression>): object {
  const { id, category, confidence, members, recurred, meanHoursToFix } = pattern;
  const effectiveness = effectivenessOf(pattern);
  return {
    pattern_id: id,
    pattern_name: categoryName(category),
    category,
    confidence,
    last_updated: new Date((members.at(-1)?.time ?? 0) * 1000).toISOString(),
    occurrences: members
      .filter((member) => kept.has(member))
      .map((member) => ({
        regression_id: member.id,
        file: member.files[0] ?? null,
        root_cause: member.error ?? member.title,
        fix: member.title,
        fix_commit: member.fixCommit ?? null,
        fix_time_hours: member.hoursToFix ?? null,
        recurred: recurred.has(member),
      })),
    statistics: {
      total_occurrences: members.length,
      avg_fix_time_hours: meanHoursToFix === undefined ? null : round(meanHoursToFix, 1),
      recurrence_rate: effectiveness === undefined ? null : round(1 - effectiveness, 3),
      detection_methods: { automated_test: members.filter(({ escaped }) => escaped === false).length },
    },
    fix_template: { pattern: templates[category].sketch, applicability_rules: [{ context: templates[category].fix }] },
  };
}

function hotspotEntry(hotspot: Hotspot, minConfidence: number): object {
  const { path, score, regressions, regressionsPerKloc, activity } = hotspot;
  return {
    file: path,
    risk_score: score,
    total_regressions: regressions.length,
    regressions_per_kloc: regressionsPerKloc,
    test_priority: bandOf(score),
    regression_history: regressions.map(({ id, category }) => ({ [id]: category })),
    recent_changes: {
      last_30_days: activity.changes30,
      last_7_days: activity.changes7,
      contributors: activity.authors.size,
    },
    risk_factors: flagsOf(hotspot),
    recommended_actions: recommendationsFor(hotspot, minConfidence),
  };
}

/** A test missed a regression if it escaped, and the fix then had to change that test. */
function testEntries(builds: readonly Build[], regressions: readonly Regression[]): object[] {
  const tallies = new Map<string, { runs: number; failures: number; flaky: number; milliseconds: number }>();
  for (const { tests, durations, failed, flaky } of builds) {
    tests.forEach((test, index) => {
      const tally = getOrAdd(tallies, test, () => ({ runs: 0, failures: 0, flaky: 0, milliseconds: 0 }));
      tally.runs++;
      tally.failures += Number(failed.has(test));
      tally.flaky += Number(flaky.has(test));
      tally.milliseconds += durations[index] ?? 0;
    });
  }
  const byTest = (testsOf: (regression: Regression) => string[]): Map<string, { id: string }[]> =>
    groupBy(
      regressions.flatMap((regression) => testsOf(regression).map((test) => ({ test, id: regression.id }))),
      ({ test }) => test,
    );
  const detections = byTest(({ caughtBy }) => caughtBy);
  const misses = byTest(({ escaped, testsChanged }) => (escaped ? testsChanged : []));
  const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : round(part / whole, 3));

  return uniq([...tallies.keys(), ...detections.keys()])
    .sort(compareText)
    .map((test) => {
      const { runs = 0, failures = 0, flaky = 0, milliseconds = 0 } = tallies.get(test) ?? {};
      const [detected = [], missed = []] = [detections.get(test), misses.get(test)];
      return {
        test_path: test,
        regression_detection_rate: ratio(detected.length, detected.length + missed.length),
        false_positive_rate: ratio(flaky, runs),
        // Each regression that it caught halves the distance to 10.
        priority_score: round(10 * (1 - 0.5 ** detected.length) * (1 - flaky / Math.max(1, runs)), 1),
        detected_regressions: detected.map(({ id }) => id),
        missed_regressions: missed.map(({ id }) => ({ [id]: 'It passed until the fix changed it.' })),
        execution_stats: {
          avg_duration_ms: ratio(milliseconds, runs),
          success_rate: ratio(runs - failures, runs),
          flakiness_score: ratio(flaky, runs),
        },
        recommendations: flaky > 0 ? [`Fix it: it was flaky in ${flaky} of ${runs} builds.`] : [],
      };
    });
}

function templateText(category: Category, examples: readonly Regression[], diffs: ReadonlyMap<string, string>): string {
  const { fix, check, sketch } = templates[category];
  const shown = examples.map(({ id, title }) => `# ${id}: ${title}\n${diffs.get(id) ?? ''}`.trimEnd());
  return `${[`# ${categoryName(category)}\n# ${fix}\n# ${check}`, sketch, ...shown].join('\n\n')}\n`;
}
