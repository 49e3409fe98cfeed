import { round } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { andMore, count, isoDay, percent } from '../../../core/wording.js';
import { categoryName } from '../../../regressions/faults/categories.js';
import { leastConfidence } from '../../../regressions/faults/diagnose.js';
import { bandOf, hotspotJson, recommendationsFor } from '../../../regressions/hotspots/advice.js';
import type { Hotspot } from '../../../regressions/hotspots/score.js';
import type { Memory } from '../../../regressions/memory.js';
import { effectivenessOf, patternJson, type Pattern } from '../../../regressions/patterns/patterns.js';
import { templates } from '../../../regressions/patterns/templates.js';
import { monthlyCounts, regressionJson, type Regression } from '../../../regressions/records/regression.js';
import type { ScorecardEntry } from '../../../regressions/scorecard.js';
import {
  abridged,
  heading,
  status,
  table,
  code,
  commitLink,
  details,
  fileLink,
  joinPhrases,
  list,
  numeric,
  paragraph,
  strong,
  type Block,
  type Inline,
  type Phrase,
} from '../../../report/document.js';
import { describeHours, tooLittleData, percentIfKnown } from '../wording.js';
import { fixLink } from './similar.js';

const shown = { hotspots: 10, advisedHotspots: 5, regressions: 50, months: 12 };
const leastShownScore = 2;
const bandTones = { critical: 'bad', high: 'bad', medium: 'caution', low: 'muted' } as const;

export function memoryJson({ kept, falseAlarms, patterns, rules }: Memory, hotspots: readonly Hotspot[]): object {
  return {
    regressions: kept.map(regressionJson),
    patterns: patterns.map(patternJson),
    hotspots: hotspots.map((hotspot) => hotspotJson(hotspot, rules.minConfidence)),
    falseAlarms: falseAlarms.map(regressionJson),
  };
}

export function memorySummary({ kept, patterns, rules }: Memory, hotspots: readonly Hotspot[]): Inline[] {
  const period = Number.isFinite(rules.retentionDays)
    ? `in the last ${count(rules.retentionDays, 'day')}`
    : 'on record';
  const hottest = hotspots.find(({ regressions }) => regressions.length > 0);
  return [
    `${kept.length === 0 ? 'No regressions' : count(kept.length, 'regression')} ${period}, and ${patterns.length === 0 ? 'no recurring pattern' : `${count(patterns.length, 'recurring pattern')} in the whole history`}.`,
    ...(hottest && hottest === hotspots[0] ? [' The hottest file is ', fileLink(hottest.path), '.'] : []),
  ];
}

/** What changes when the report is worth committing again. */
export function memoryVerdicts({ patterns }: Memory, hotspots: readonly Hotspot[]): string[] {
  return [
    ...patterns.map(({ id, trend }) => `pattern ${id} ${trend}`),
    ...hotspots
      .slice(0, shown.hotspots)
      .flatMap(({ path, score }) => (score >= 4 ? `hot spot ${path} ${bandOf(score)}` : [])),
  ];
}

export function memoryBlocks(memory: Memory, hotspots: readonly Hotspot[]): Block[] {
  return [
    ...patternBlocks(memory),
    ...hotspotBlocks(hotspots),
    ...recommendationBlocks(memory, hotspots),
    ...recordBlocks(memory),
  ];
}

function patternBlocks({ patterns, regressions, rules }: Memory): Block[] {
  if (patterns.length === 0) {
    const need = `A pattern needs ${count(rules.minOccurrences, 'regression')} of one kind, each with a confidence of ${rules.minConfidence}.`;
    return [heading('Patterns'), paragraph(`None so far. ${need}`)];
  }
  const unsure = regressions.filter(({ confidence }) => confidence < rules.minConfidence).length;
  return [
    heading('Patterns'),
    paragraph(
      `From all ${count(regressions.length, 'regression')} in the history${unsure > 0 ? `, of which ${percent(unsure / regressions.length)} show too little to tell their kind` : ''}. The time to fix runs from the commit that introduced the fault.`,
    ),
    table(
      [
        'Pattern',
        numeric('Count'),
        numeric('Share'),
        'Mean time to fix',
        numeric('Came back'),
        'Fixes that held',
        'Trend',
      ],
      patterns.map((pattern) => [
        `${pattern.id} ${categoryName(pattern.category)}`,
        String(pattern.members.length),
        percent(pattern.share),
        pattern.meanHoursToFix === undefined ? 'unknown' : describeHours(pattern.meanHoursToFix),
        String(pattern.recurred.size),
        percentIfKnown(effectivenessOf(pattern)),
        pattern.trend === 'unknown' ? tooLittleData : pattern.trend,
      ]),
    ),
    details('Fix templates, with examples from this repository', patterns.flatMap(templateBlocks)),
  ];
}

function templateBlocks({ id, category, files, examples }: Pattern): Block[] {
  const places = files.slice(0, 3).map(({ path, occurrences }) => [code(path), ` (${occurrences})`]);
  return [
    paragraph([
      strong(`${id} ${categoryName(category)}.`),
      ` ${templates[category].fix}`,
      ...(places.length > 0 ? [' Most often in ', ...joinPhrases(places), '.'] : []),
    ]),
    list(examples.map((example) => [`${example.id}, `, fixLink(example), `: ${example.title}`])),
  ];
}

function hotspotBlocks(hotspots: readonly Hotspot[]): Block[] {
  const notable = hotspots.filter(({ score, regressions }) => score >= leastShownScore || regressions.length > 0);
  if (notable.length === 0) return [];
  const top = notable.slice(0, shown.hotspots);
  return [heading('Hot spots'), abridged([hotspotTable(top)], [hotspotChart(top), hotspotTable(notable)])];
}

function hotspotChart(top: readonly Hotspot[]): Block {
  const values = top.map(({ score }) => round(score, 1));
  return {
    kind: 'chart',
    title: 'The hottest files',
    axis: 'Score',
    horizontal: true,
    labels: top.map(({ path }) => path),
    series: [{ style: 'bar', values, tone: top.map(({ score }) => bandTones[bandOf(score)]) }],
  };
}

function hotspotTable(top: readonly Hotspot[]): Block {
  const hasCoverage = top.some(({ coverage }) => coverage !== undefined);
  const figures = [
    'Score',
    'Regressions',
    'Per 1,000 lines',
    'Changes in 7 / 30 days',
    'People',
    'Branches',
    ...(hasCoverage ? ['Coverage'] : []),
  ];
  return table(
    ['File', ...figures.map(numeric)],
    top.map(({ path, score, regressions, regressionsPerKloc, activity, complexity, coverage, critical }) => [
      [fileLink(path), critical ? ' (critical path)' : ''],
      score.toFixed(1),
      String(regressions.length),
      regressionsPerKloc.toFixed(1),
      `${activity.changes7} / ${activity.changes30}`,
      String(activity.authors.size),
      String(complexity),
      ...(hasCoverage ? [coverage === undefined ? 'unknown' : percent(coverage)] : []),
    ]),
  );
}

function recommendationBlocks({ patterns, rules }: Memory, hotspots: readonly Hotspot[]): Block[] {
  const items: Phrase[] = [
    ...patterns
      .filter(({ trend }) => trend === 'rising')
      .map(({ id, category }) => `${id} ${categoryName(category)} is rising. In reviews: ${templates[category].check}`),
    ...hotspots
      .filter(({ score, regressions, critical }) => regressions.length >= (score < 4 ? 2 : critical ? 0 : 1))
      .slice(0, shown.advisedHotspots)
      .map((hotspot) => [
        fileLink(hotspot.path),
        `: ${recommendationsFor(hotspot, rules.minConfidence).slice(0, 2).join(' ')}`,
      ]),
  ];
  return items.length === 0 ? [] : [heading('Recommendations'), list(items)];
}

function recordBlocks({ kept, falseAlarms }: Memory): Block[] {
  if (kept.length === 0) return [];
  const wasWatched = kept.some(({ escaped }) => escaped !== undefined);
  const rows = kept.map((regression) => [
    regression.id,
    isoDay(regression.time),
    regression.title,
    `${categoryName(regression.category)}${regression.confidence < leastConfidence && regression.category !== 'other' ? '?' : ''}`,
    fixLink(regression),
    causeOf(regression),
    ...(wasWatched ? [detectionOf(regression)] : []),
  ]);
  const columns = ['Id', 'When', 'What', 'Kind', 'Fix', 'Introduced by', ...(wasWatched ? ['Caught by'] : [])];
  const newest = (most: number): Block =>
    details(`${kept.length > most ? `The newest ${most} of ` : ''}${count(kept.length, 'record')}`, [
      table(columns, rows.slice(0, most)),
      ...(falseAlarms.length > 0 ? [paragraph(`Left out: ${count(falseAlarms.length, 'false alarm')}.`)] : []),
    ]);
  return [heading('Regressions'), chartOf(kept), abridged([newest(shown.regressions)], [newest(Infinity)])];
}

/** A single month shows no trend, so it is split by kind. */
function chartOf(regressions: readonly Regression[]): Block {
  const months = monthlyCounts(regressions).slice(-shown.months);
  const bars =
    months.length > 1
      ? months.map(({ month, regressions: value }) => ({ label: month, value }))
      : [...groupBy(regressions, ({ category }) => categoryName(category))].map(([label, own]) => ({
          label,
          value: own.length,
        }));
  return {
    kind: 'chart',
    title: `Regressions by ${months.length > 1 ? 'month' : 'kind'}`,
    labels: bars.map(({ label }) => label),
    axis: 'Regressions',
    series: [{ style: 'bar', values: bars.map(({ value }) => value) }],
  };
}

function causeOf({ introducedBy }: Regression): Phrase {
  return introducedBy ? [commitLink(introducedBy.commit), ` (${introducedBy.basis})`] : 'unknown';
}

function detectionOf({ caughtBy, escaped }: Regression): Phrase {
  if (caughtBy.length > 0) return [...joinPhrases(caughtBy.slice(0, 2).map(code)), andMore(caughtBy.length - 2)];
  return escaped === undefined ? 'unknown' : escaped ? 'no test: it escaped' : 'a test';
}

export function scorecardBlocks(scores: readonly ScorecardEntry[]): Block[] {
  return [
    heading('Scorecard'),
    table(
      ['Measure', 'Here', 'Target', 'Basis'],
      scores.map(({ measure, value, target, met, basis }) => [
        measure,
        value === null ? tooLittleData : status(met ? 'good' : 'caution', percent(value)),
        target,
        basis,
      ]),
    ),
  ];
}
