import { mapValues, round } from 'es-toolkit';
import { andMore, count, duration, percent } from '../../../core/wording.js';
import {
  details,
  heading,
  joinPhrases,
  longTable,
  numeric,
  strong,
  table,
  type Block,
  type Document,
  type Phrase,
} from '../../../report/document.js';
import { findingList, type Finding } from '../../../report/findings.js';
import { testLabel } from '../wording.js';
import { chanceOfAny, likeliestOf, totalMs } from './budget.js';
import type { RankedTest } from './order.js';
import type { Ranking } from './ranking.js';
import { notableHotSpot } from './reasons.js';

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
  return {
    tests: ranking.selected.map((test) => ({
      id: test.evidence.id,
      tier: test.tier,
      probability: round(test.probability, 6),
      durationMs: Math.round(test.evidence.durationMs),
      reasons: ranking.reasonsOf(test),
      ...(!test.evidence.history && { durationAssumed: true }),
      ...(test.factors && {
        score: round(test.priority, 2),
        factors: mapValues(test.factors, (value) => round(value, 3)),
      }),
    })),
    deferred: idsOf(ranking.deferred),
    ...selectionResult(ranking),
    shards: shards.map(idsOf),
    runs: ranking.knowledge.builds,
    changed: ranking.changed ?? null,
    timeMs: ranking.knowledge.builds > 0 ? mapValues(groupsOf(ranking), (tests) => Math.round(totalMs(tests))) : null,
    skipInFastMode: idsOf(ranking.skippable),
    unreached: ranking.unreached.map(({ path }) => path),
  };
}

/** Why tests were deferred, or why none was. */
export function selectionResult(ranking: Ranking): object {
  return {
    unaffected: idsOf(ranking.unaffected),
    deferredChance: round(chanceOfAny(overBudget(ranking)), 6),
    selectedAllBecause: ranking.doubt ?? null,
  };
}

/** A sentence or two on what was deferred. Undefined where nothing was. */
export function describeDeferred(ranking: Ranking): string | undefined {
  const { unaffected } = ranking;
  const notInBudget = overBudget(ranking);
  const sentences = [
    unaffected.length > 0 && `Left out, since they cannot reach the change: ${countAndTime(ranking, unaffected)}.`,
    notInBudget.length > 0 &&
      `Run the deferred ${countAndTime(ranking, notInBudget)} before you release: the chance of a failure there is ${chance(chanceOfAny(notInBudget))}.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

function overBudget({ deferred, unaffected }: Ranking): RankedTest[] {
  const cannotFail = new Set(unaffected);
  return deferred.filter((test) => !cannotFail.has(test));
}

export function coverageFindings({ unreached }: Ranking): Finding[] {
  return unreached.map(({ path, hotSpot }) => ({
    rule: 'unreached-change',
    level: 'notice',
    message: `No test imports this file, even indirectly${hotSpot >= notableHotSpot ? `, and it is a hot spot (${hotSpot.toFixed(1)} of 10)` : ''}. Consider adding one.`,
    path,
  }));
}

export function rankNotes({ knowledge, changed, all }: Ranking): string[] {
  const withoutResults = all.filter(({ evidence }) => evidence.isNew && !evidence.changed);
  const unmapped = all.filter(({ evidence }) => evidence.history?.unmapped);
  const [hasResults, hasChange] = [knowledge.builds > 0, Boolean(changed?.length)];
  return [
    !hasResults &&
      !hasChange &&
      'No test results are stored and no changed file is known, so the order is by name. Name the files, or give a base.',
    !hasResults &&
      hasChange &&
      'No test results are stored, so the order comes from the code alone and its chances are rough. `record` makes it learn.',
    hasResults &&
      !hasChange &&
      'No changed file is known, so the order comes from past results alone. Name the files, or give a base.',
    withoutResults.length > 0 &&
      `${count(withoutResults.length, 'unchanged test file has', 'unchanged test files have')} no stored result and will count as new, such as \`${withoutResults[0]?.evidence.id ?? ''}\`. Leave any that this run does not cover out of \`tests\`.`,
    unmapped.length > 0 &&
      `${count(unmapped.length, 'recorded test')} could not be tied to a file. \`record\` names the reporter setting that fixes this.`,
  ].filter((note) => note !== false);
}

export function rankDocument(
  ranking: Ranking,
  shards: readonly RankedTest[][],
  risk: { summary: Phrase; blocks: Block[]; findings: Finding[] } | undefined,
): Document {
  const { selected, deferred, skippable } = ranking;
  const rest = selected.slice(rowsInView);
  const gaps = coverageFindings(ranking);
  const leftOutTitle = deferred.length > 0 ? 'Deferred' : 'What a fast run can skip';
  const leftOutTests = deferred.length > 0 ? deferred : rest.length > 0 ? skippable.toReversed() : [];
  // A warning is why there is a comment, so its grounds come first.
  const warns = risk !== undefined && risk.findings.length > 0;
  // The suite points to a report by its title, which should say what is worth a look.
  const isRisky = risk?.findings.some(({ rule, level }) => rule === 'risky-change' || level !== 'notice');
  return {
    title: isRisky ? 'Risk of the change' : 'Test order',
    verdict: joinPhrases([verdictOf(ranking), ...(risk ? [risk.summary] : [])], ' '),
    nextStep: describeDeferred(ranking),
    blocks: [
      ...(warns ? [...risk.blocks, heading('Tests to run first')] : []),
      testTable(ranking, selected.slice(0, rowsInView)),
      details(`The other ${countAndTime(ranking, rest)}`, [testTable(ranking, rest)]),
      groupTable(ranking, shards),
      details(`${leftOutTitle}: ${countAndTime(ranking, leftOutTests)}`, [testTable(ranking, leftOutTests)]),
      ...(gaps.length > 0 ? [heading('Where to add coverage'), findingList(gaps.slice(0, rowsInView))] : []),
      details(count(gaps.length - rowsInView, 'more file'), [findingList(gaps.slice(rowsInView))]),
      ...(warns ? [] : (risk?.blocks ?? [])),
    ],
  };
}

function verdictOf(ranking: Ranking): Phrase {
  const { all, selected } = ranking;
  if (selected.length === 0) return `None of ${count(all.length, 'test')} can reach this change.`;
  const urgent = groupsOf({ ...ranking, all: selected }).criticalAndHigh;
  const first = urgent[0]?.factors ? urgent[0] : likeliestOf(urgent);
  if (!first) return `Nothing stands out among ${countAndTime(ranking, all)}.`;
  const label = testLabel(first.evidence.id, first.evidence.history?.unmapped);
  // Where so many stand out, their number is no guide to what to run.
  if (urgent.length > Math.max(rowsInView, all.length / 3))
    return [`This change may affect ${urgent.length} of ${count(all.length, 'test')}. Start with `, label, '.'];
  const others = andMore(urgent.length - 1);
  const time = isTimed(ranking) ? `, and ${duration(totalMs(urgent))} of ${duration(totalMs(all))}` : '';
  return ['Most likely to fail: ', label, `${others} (${urgent.length} of ${count(all.length, 'test')}${time}).`];
}

function isTimed({ knowledge }: Ranking): boolean {
  return knowledge.builds > 0;
}

function countAndTime(ranking: Ranking, tests: readonly RankedTest[]): string {
  return count(tests.length, 'test') + (isTimed(ranking) ? ` (${duration(totalMs(tests))})` : '');
}

function groupTable(ranking: Ranking, shards: readonly RankedTest[][]): Block {
  const { critical, criticalAndHigh, all } = groupsOf(ranking);
  const groups = new Map([
    ['Critical', critical],
    ['Critical and high', criticalAndHigh],
    ['All', all],
  ]);
  if (ranking.deferred.length > 0) groups.set('Deferred', ranking.deferred);
  else if (ranking.skippable.length > 0) groups.set('A fast run can skip', ranking.skippable);
  if (shards.length > 1) shards.forEach((tests, index) => groups.set(`Shard ${index + 1}`, tests));
  const timed = isTimed(ranking);
  return table(
    ['Tests', numeric('Count'), ...(timed ? [numeric('Time')] : [])],
    [...groups].map(([name, tests]) => [name, String(tests.length), ...(timed ? [duration(totalMs(tests))] : [])]),
  );
}

function testTable(ranking: Ranking, tests: readonly RankedTest[]): Block {
  const timed = isTimed(ranking);
  const rows = tests.map((test) => {
    const { id, history, durationMs } = test.evidence;
    return [
      testLabel(id, history?.unmapped),
      test.tier === 'critical' ? strong(test.tier) : test.tier,
      test.factors ? test.priority.toFixed(1) : chance(test.probability),
      ...(timed ? [history ? duration(durationMs) : 'unknown'] : []),
      ranking.reasonsOf(test).slice(0, 3).join('; '),
    ];
  });
  const measure = numeric(tests[0]?.factors ? 'Score' : 'Chance of failing');

  const columns = ['Test', 'Tier', measure, ...(timed ? [numeric('Time')] : []), 'Why'];
  return longTable(columns, rows, rowsFolded);
}

/** It stops at 90%, since no history can show that a failure is certain. */
function chance(probability: number): string {
  return probability > 0.9 ? '>90%' : percent(probability);
}
