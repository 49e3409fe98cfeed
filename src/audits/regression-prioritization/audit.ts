import type { Audit } from '../audit.js';
import { backtestCommand } from './backtest/command.js';
import { config } from './config.js';
import { flakyCommand } from './flaky/command.js';
import { quarantineCommand } from './flaky/quarantine-command.js';
import { originCommand } from './memory/origin.js';
import { regressionsCommand } from './memory/overview-command.js';
import { poolExportCommand, poolImportCommand } from './memory/pool.js';
import { riskCommand } from './memory/risk-command.js';
import { similarCommand } from './memory/similar.js';
import { rankCommand, rankInSuite, rankMode } from './rank/command.js';
import { selectMode } from './rank/select.js';
import { recordCommand } from './record/command.js';
import { reportCommand, reportMode } from './report/command.js';
import { auditName } from './settings.js';
import { testCommand, testMode } from './test/command.js';

export const regressionPrioritization: Audit = {
  name: auditName,
  description: 'Which tests should run first for this change, and how risky is it?',
  config,
  commands: [
    testCommand,
    rankCommand,
    recordCommand,
    flakyCommand,
    quarantineCommand,
    backtestCommand,
    reportCommand,
    regressionsCommand,
    riskCommand,
    similarCommand,
    originCommand,
    poolExportCommand,
    poolImportCommand,
  ],
  modes: { rank: rankMode, select: selectMode, record: recordCommand, report: reportMode, test: testMode },
  outputs: {
    'order-file': 'The path of the order as JSON, for `mode: select` in other jobs.',
    'tests-file': "The path of a file with the runner's arguments for the selected tests, quoted for a shell.",
    'deferred-file': 'The path of a file with the tests that the budget deferred, one on each line.',
    matrix: 'The shards as JSON, for `strategy.matrix` through `fromJSON`.',
    sequencer: 'For Jest, Vitest and pytest, the path of a module that applies the order.',
    'results-folder': 'After `mode: test`, a folder with the results, for `mode: record` in another job.',
    failed: 'How many test cases failed.',
    flaky: 'How many test cases passed only on a retry.',
    quarantined: 'How many test cases failed in quarantine.',
    'risk-level': "The change's risk: `low`, `medium`, `high` or `critical`. Empty where it was not judged.",
  },
  inSuite: ({ change }) => (change ? rankInSuite : reportCommand),
};
