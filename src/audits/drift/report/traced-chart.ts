import { groupBy } from '../../../core/collections.js';
import type { Block, Series, Tone } from '../../../report/document.js';
import type { Criterion } from '../coverage.js';
import { tally, type Tally } from './result.js';

const mostBars = 12;

const parts: [name: string, tone: Tone, amountOf: (counts: Tally) => number][] = [
  ['Covered', 'good', ({ covered }) => covered],
  ['Stale', 'caution', ({ stale }) => stale],
  ['Failing', 'bad', ({ failing }) => failing],
  ['Not traced', 'muted', ({ orphaned, ambiguous, suppressed }) => orphaned + ambiguous + suppressed],
];

/** The traced share of the project, and of the specs that have the most criteria. */
export function tracedChart(criteria: readonly Criterion[]): Block {
  const specs = [...groupBy(criteria, ({ entry }) => entry.feature.name)]
    .map(([name, own]) => ({ name, counts: tally(own) }))
    .filter(({ counts }) => counts.total > 0)
    .sort((a, b) => b.counts.total - a.counts.total);
  const shown = [
    ...(specs.length > 1 ? [{ name: 'All specs', counts: tally(criteria) }] : []),
    ...specs.slice(0, mostBars),
  ];
  const series = parts.map(([name, tone, amountOf]): Series => ({
    style: 'bar',
    name,
    tone,
    values: shown.map(({ counts }) => amountOf(counts)),
  }));
  return {
    kind: 'chart',
    title: `Traced share${specs.length > mostBars ? `, with the ${mostBars} largest specs` : ''}`,
    axis: 'Criteria',
    horizontal: true,
    labels: shown.map(({ name }) => name),
    series: series.filter(
      ({ tone, values }) => tone === 'good' || tone === 'muted' || values.some((value) => value > 0),
    ),
  };
}
