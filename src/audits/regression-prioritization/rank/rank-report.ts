import { round } from '../../../core/statistics.js';
import { count, duration } from '../../../core/wording.js';
import {
  details,
  heading,
  numeric,
  paragraph,
  status,
  table,
  type Block,
  type Document,
  type Phrase,
  type Tone,
} from '../../../report/document.js';
import { findingList, type Finding } from '../../../report/findings.js';
import type { RankedTest, Tier } from '../model/order.js';
import { percent, testLabel } from '../wording.js';
import { totalMs } from './budget.js';
import type { Ranking } from './ranking.js';
import { notableHotSpot } from './reasons.js';

const tones: Record<Tier, Tone> = { critical: 'bad', high: 'caution', medium: 'muted', low: 'muted' };
const rowsInView = 10;
const rowsFolded = 100;

function groupsOf({ all }: Ranking): Record<'critical' | 'criticalAndHigh' | 'all', RankedTest[]> {
  return {
    critical: all.filter(({ tier }) => tier === 'critical'),
    criticalAndHigh: all.filter(({ tier }) => tier === 'critical' || tier === 'high'),
    all,
  };
}

export function idsOf(tests: readonly RankedTest[]): string[] {
  return tests.map(({ evidence }) => evidence.id);
}

export function rankResult(ranking: Ranking, shards: readonly RankedTest[][]): object {
  const times = Object.entries(groupsOf(ranking)).map(([name, tests]): [string, number] => [
    name,
    Math.round(totalMs(tests)),
  ]);
  return {
    tests: ranking.selected.map((test) => ({
      id: test.evidence.id,
      tier: test.tier,
      probability: round(test.probability, 6),
      durationMs: Math.round(test.evidence.durationMs),
      reasons: ranking.reasonsOf(test),
      ...(!test.evidence.history && { durationAssumed: true }),
      ...(test.factors && { score: round(test.priority, 2), factors: roundAll(test.factors) }),
    })),
    deferred: idsOf(ranking.deferred),
    shards: shards.map(idsOf),
    runs: ranking.knowledge.builds,
    changed: ranking.changed ?? null,
    timeMs: ranking.knowledge.builds > 0 ? Object.fromEntries(times) : null,
    skipInFastMode: idsOf(ranking.skippable),
    unreached: ranking.unreached.map(({ path }) => path),
  };
}

function roundAll(values: Record<string, number>): Record<string, number> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, round(value, 3)]));
}

export function coverageFindings({ unreached }: Ranking): Finding[] {
  return unreached.map(({ path, hotSpot }) => ({
    rule: 'unreached-change',
    level: 'notice',
    message: `No test is known to reach this file${hotSpot >= notableHotSpot ? `, a hot spot (${hotSpot.toFixed(1)} of 10)` : ''}. Consider adding one.`,
    path,
  }));
}

export function rankNotes({ knowledge, changed, all }: Ranking): string[] {
  const unheard = knowledge.builds > 0 ? all.filter(({ evidence }) => !evidence.history && !evidence.changed) : [];
  const unmapped = all.filter(({ evidence }) => evidence.history?.unmapped);
  return [
    knowledge.builds === 0 &&
      'No test results are stored, so the order comes from the code alone and its chances are rough. `record` makes it learn.',
    !changed?.length &&
      'No changed file is known, so the order comes from past results alone. Name the files, or give a base.',
    unheard.length > 0 &&
      `${count(unheard.length, 'unchanged test file has', 'unchanged test files have')} no stored result and will count as new, such as \`${unheard[0]?.evidence.id ?? ''}\`. Leave any that this run does not cover out of \`tests\`.`,
    unmapped.length > 0 &&
      `${count(unmapped.length, 'recorded test')} could not be tied to a file. \`record\` names the reporter setting that mends that.`,
  ].filter((note) => note !== false);
}

export function rankDocument(
  ranking: Ranking,
  shards: readonly RankedTest[][],
  risk: { summary: Phrase; blocks: Block[] } | undefined,
): Document {
  const { selected, deferred, skippable, knowledge } = ranking;
  const timeOf = (tests: readonly RankedTest[]): string =>
    knowledge.builds > 0 ? duration(totalMs(tests)) : 'unknown';
  const sized = (tests: readonly RankedTest[]): string =>
    count(tests.length, 'test') + (knowledge.builds > 0 ? ` (${timeOf(tests)})` : '');
  const { critical, criticalAndHigh, all } = groupsOf(ranking);
  const urgent =
    criticalAndHigh.length > 0 ? `${criticalAndHigh.length} of them critical or high` : 'none of them critical or high';
  const later = deferred.length > 0 ? `, and ${sized(deferred)} deferred` : '';
  const gaps = coverageFindings(ranking);
  const groups: [string, readonly RankedTest[]][] = [
    ['Critical', critical],
    ['Critical and high', criticalAndHigh],
    ['All', all],
    ...(shards.length > 1 ? shards.map((tests, index): [string, RankedTest[]] => [`Shard ${index + 1}`, tests]) : []),
  ];
  return {
    title: 'Test order',
    verdict: [
      status(critical.length > 0 ? 'caution' : 'good', `${count(all.length, 'test')} ranked`),
      `, ${urgent}${later}.`,
    ],
    nextStep:
      deferred.length > 0
        ? 'Run the selected tests in this order, and the deferred ones before you release.'
        : 'Run them in this order.',
    blocks: [
      ...(risk ? [paragraph(risk.summary)] : []),
      ...testTable(ranking, selected.slice(0, rowsInView)),
      details(`The other ${sized(selected.slice(rowsInView))}`, testTable(ranking, selected.slice(rowsInView))),
      table(
        ['Tests', numeric('Count'), numeric('Time')],
        groups.map(([name, tests]) => [name, String(tests.length), timeOf(tests)]),
      ),
      deferred.length > 0
        ? details(`Deferred: ${sized(deferred)}`, testTable(ranking, deferred))
        : details(`What a fast run can skip: ${sized(skippable)}`, testTable(ranking, skippable.toReversed())),
      ...(gaps.length > 0 ? [heading('Where to add coverage'), findingList(gaps.slice(0, rowsInView))] : []),
      details(count(gaps.length - rowsInView, 'more file'), [findingList(gaps.slice(rowsInView))]),
      ...(risk?.blocks ?? []),
    ],
  };
}

function testTable(ranking: Ranking, tests: readonly RankedTest[]): Block[] {
  const rows = tests.slice(0, rowsFolded).map((test) => {
    const { id, history, durationMs } = test.evidence;
    return [
      testLabel(id, history?.unmapped),
      status(tones[test.tier], test.tier),
      test.factors ? test.priority.toFixed(1) : percent(test.probability),
      history ? duration(durationMs) : 'unknown',
      ranking.reasonsOf(test).slice(0, 3).join('; '),
    ];
  });
  const measure = tests[0]?.factors ? 'Score' : 'Chance of failing';
  const rest =
    tests.length > rowsFolded ? [paragraph(`The JSON report names the other ${tests.length - rowsFolded}.`)] : [];
  return [table(['Test', 'Tier', numeric(measure), numeric('Time'), 'Why'], rows), ...rest];
}
