import { partition, round } from 'es-toolkit';
import { count, duration, isoDay, percent } from '../../../core/wording.js';
import {
  abridged,
  code,
  details,
  heading,
  joinPhrases,
  numeric,
  paragraph,
  status,
  table,
  type Block,
  type Document,
  type Inline,
  type Phrase,
} from '../../../report/document.js';
import type { Finding } from '../../../report/findings.js';
import { timeLost, type TrendPoint } from '../../../results/flake-costs.js';
import { caseLabel, testLabel } from '../wording.js';
import { isActive, type FlakeSurvey, type OwnedCase, type Quarantine } from './survey.js';

const rowsInView = 15;
const mostRows = 1000;

export function flakyDocument(survey: FlakeSurvey): Document {
  const active = survey.cases.filter(isActive);
  const canQuarantine = active.some(({ quarantine }) => !quarantine);
  return {
    title: 'Flaky tests',
    verdict: verdictOn(survey),
    nextStep: canQuarantine
      ? 'Fix the costliest first. Until then, `hindsight quarantine` keeps a case from failing runs.'
      : undefined,
    blocks: flakyBlocks(survey),
  };
}

/** For the report on regressions. */
export function flakySection(survey: FlakeSurvey): Block[] {
  if (survey.cases.length + survey.quarantines.length === 0) return [];
  return [heading('Flaky tests'), paragraph(verdictOn(survey)), ...flakyBlocks(survey)];
}

function verdictOn({ cases, runs }: FlakeSurvey): Inline[] {
  if (runs === 0) return [status('muted', 'No test results are stored'), '.'];
  const active = cases.filter(isActive);
  const scope = count(runs, 'stored run');
  if (active.length === 0)
    return [status('good', cases.length > 0 ? 'No case is flaky any more' : 'No case has flaked'), ` in ${scope}.`];
  const lost = duration(timeLost(active.flatMap(({ flakes }) => flakes)));
  return [status('caution', count(active.length, 'flaky case')), ` cost ${lost} of CI time in ${scope}.`];
}

function flakyBlocks({ cases, quarantines, trend }: FlakeSurvey): Block[] {
  const [active, former] = partition(cases, isActive);
  const chart = cases.length > 0 ? [trendChart(trend)] : [];
  const more = active.slice(rowsInView, mostRows);
  return [
    abridged(
      [caseTable(active.slice(0, rowsInView)), details(count(more.length, 'more case'), [caseTable(more)]), ...chart],
      [...chart, caseTable(active)],
    ),
    details(`No longer flaky: ${count(former.length, 'case')}`, [
      abridged([caseTable(former.slice(0, mostRows))], [caseTable(former)]),
    ]),
    ...(quarantines.length > 0 ? [heading('Quarantine')] : []),
    table(
      ['Test', 'Case', 'Reason', 'Until', 'State'],
      quarantines.map((one) => [
        code(one.test),
        one.name === undefined ? 'All' : code(one.name),
        one.reason,
        one.until,
        stateOf(one),
      ]),
    ),
  ];
}

function caseTable(cases: readonly OwnedCase[]): Block {
  const hasTrend = cases.some(({ trend }) => trend.length > 1);
  return table(
    ['Case', 'Test', numeric('Rate'), ...(hasTrend ? ['Trend'] : []), numeric('Time lost'), 'Last flake', 'Owners'],
    cases.map((one): Phrase[] => [
      [code(one.name), one.quarantine ? ' (quarantined)' : '', one.status === 'failing' ? ' (now failing)' : ''],
      testLabel(one.test, one.unmapped),
      rateOf(one),
      ...(hasTrend ? [sparkline(one.trend)] : []),
      duration(one.lostMs),
      isoDay(one.lastFlake),
      joinPhrases(one.owners.map(code)),
    ]),
  );
}

/** A chart that a terminal can show too. The lowest bar is kept for a period without a flake. */
function sparkline(trend: readonly TrendPoint[]): string {
  const rates = trend.map(({ runs, flakes }) => flakes / runs);
  const highest = Math.max(...rates) || 1;
  return rates.map((rate) => '▁▂▃▄▅▆▇█'.charAt(Math.ceil(7 * (rate / highest)))).join('');
}

export function rateOf({ runs, flakyRuns }: OwnedCase): string {
  return `${percent(flakyRuns.length / runs.length)} (${flakyRuns.length} of ${runs.length})`;
}

export function trendChart(trend: readonly TrendPoint[]): Block {
  return {
    kind: 'chart',
    title: 'Runs with a flake',
    labels: trend.map(({ from }) => from.slice(5)),
    axis: '% of runs',
    series: [
      { style: 'bar', tone: 'caution', values: trend.map(({ runs, flakes }) => round((100 * flakes) / runs, 1)) },
    ],
  };
}

function stateOf({ status: state, passes, passesNeeded, isFailing }: Quarantine): Inline {
  if (state === 'ended') return status('caution', 'Ended: it counts again');
  if (state === 'unknown-test') return status('muted', 'No such test');
  if (state === 'releasable') return status('good', `Ready for release: ${count(passes, 'pass', 'passes')} in a row`);
  return isFailing ? status('bad', 'Failing') : `${passes} of ${passesNeeded} passes for release`;
}

export function quarantineFindings({ quarantines }: FlakeSurvey): Finding[] {
  return quarantines.flatMap((one): Finding | [] => {
    const which = caseLabel(one);
    switch (one.status) {
      case 'active':
        return [];
      case 'ended': {
        const message = `The quarantine of ${which} ended on ${one.until}, so its failures count again. Remove the entry, or renew it.`;
        return { rule: 'quarantine-ended', level: 'warning', message };
      }
      case 'releasable': {
        const message = `${which} has passed ${one.passes} runs in a row, and is ready for release. Remove its entry from \`quarantine\`.`;
        return { rule: 'quarantine-releasable', level: 'notice', message };
      }
      case 'unknown-test': {
        const message = `${which} is quarantined, but there is no such test. Correct the entry, or remove it.`;
        return { rule: 'quarantine-unused', level: 'notice', message };
      }
    }
  });
}

export function flakyResult({ runs, cases, quarantines, trend }: FlakeSurvey): object {
  return {
    runs,
    lostMs: timeLost(cases.flatMap(({ flakes }) => flakes)),
    trend,
    tests: cases.map((one) => ({
      id: one.test,
      name: one.name,
      runs: one.runs.length,
      flakes: one.flakyRuns.length,
      rate: round(one.flakyRuns.length / one.runs.length, 4),
      lostMs: one.lostMs,
      owners: one.owners,
      quarantined: one.quarantine !== undefined,
      status: one.status,
      lastFlake: isoDay(one.lastFlake),
      trend: one.trend,
    })),
    quarantine: quarantines.map(({ test, name, reason, until, status, passes, passesNeeded }) => ({
      test,
      name: name ?? null,
      reason,
      until,
      status,
      passes,
      passesNeeded,
    })),
  };
}
