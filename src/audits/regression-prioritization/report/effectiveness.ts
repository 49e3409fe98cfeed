import { round, sum } from 'es-toolkit';
import { compareText } from '../../../core/collections.js';
import { count, duration, percent } from '../../../core/wording.js';
import { abridged, details, heading, numeric, paragraph, status, table, type Block } from '../../../report/document.js';
import type { Knowledge } from '../../../results/model/knowledge.js';
import { knownFlakyCases } from '../../../results/model/test-status.js';
import { budgetTable, fewestScored, timeSaved } from '../backtest/backtest-report.js';
import type { Replay } from '../backtest/replay.js';
import { testLabel } from '../wording.js';

export interface TestEffectiveness {
  id: string;
  unmapped: boolean;
  runs: number;
  failures: number;
  /** The share of all failing builds in which it failed. */
  detectionRate: number;
  /** The share of its runs in which a case both failed and passed. */
  flakiness: number;
  durationMs: number;
  status: 'failing' | 'flaky' | 'passing';
}

const rowsInView = 15;
const mostRows = 1000;

/** The recorded ones among `tests`, the failing and flaky ones first, and then the best detectors. */
export function testEffectivenessOf(knowledge: Knowledge, tests: readonly string[]): TestEffectiveness[] {
  return tests
    .flatMap((id): TestEffectiveness[] => {
      const history = knowledge.tests.get(id);
      if (!history) return [];
      const { unmapped, runs, failures, flakyRuns, durationMs } = history;
      const isFlaky = knownFlakyCases(knowledge, id).length > 0;
      return [
        {
          id,
          unmapped,
          runs,
          failures,
          detectionRate: round(failures / Math.max(1, knowledge.failingBuilds), 4),
          flakiness: round(flakyRuns / runs, 4),
          durationMs: Math.round(durationMs),
          status: knowledge.failingOnDefault.has(id) ? 'failing' : isFlaky ? 'flaky' : 'passing',
        },
      ];
    })
    .sort(
      (a, b) =>
        Number(a.status === 'passing') - Number(b.status === 'passing') ||
        b.failures - a.failures ||
        b.flakiness - a.flakiness ||
        b.durationMs - a.durationMs ||
        compareText(a.id, b.id),
    );
}

export function effectivenessBlocks(
  tests: readonly TestEffectiveness[],
  knowledge: Knowledge,
  replayed: Replay,
): Block[] {
  if (tests.length === 0) {
    return [
      heading('Test effectiveness'),
      paragraph('No test results are stored. Add a `record` step after the tests.'),
    ];
  }
  const saved = timeSaved(replayed);
  const totalTime = duration(sum(tests.map(({ durationMs }) => durationMs)));
  return [
    heading('Test effectiveness'),
    paragraph(
      `${count(tests.length, 'test')} (${totalTime} in all) over ${count(knowledge.builds, 'run')}, of which ${knowledge.failingBuilds} failed. A test's detection rate is the share of those in which it failed.`,
    ),
    abridged(
      [
        testTable(tests.slice(0, rowsInView)),
        details(`The next ${count(tests.slice(rowsInView, mostRows).length, 'test')}`, [
          testTable(tests.slice(rowsInView, mostRows)),
        ]),
      ],
      [testTable(tests)],
    ),
    heading('Time saved'),
    ...(saved === undefined
      ? [
          paragraph(
            `Not enough data: that takes ${fewestScored} failing runs to replay, and there are ${replayed.scored.length}.`,
          ),
        ]
      : [
          paragraph(
            `Over ${count(replayed.scored.length, 'failing run')}, each ranked from earlier runs alone, the first failure came ${percent(Math.abs(saved))} ${saved < 0 ? 'later' : 'sooner'} than in a random order.`,
          ),
          budgetTable(replayed.budgets),
        ]),
  ];
}

function testTable(tests: readonly TestEffectiveness[]): Block {
  const tones = { failing: 'bad', flaky: 'caution', passing: 'good' } as const;
  return table(
    ['Test', 'Status', ...['Runs', 'Detection rate', 'Flakiness', 'Duration'].map(numeric)],
    tests.map((test) => [
      testLabel(test.id, test.unmapped),
      status(tones[test.status], test.status),
      String(test.runs),
      percent(test.detectionRate),
      percent(test.flakiness),
      duration(test.durationMs),
    ]),
  );
}
