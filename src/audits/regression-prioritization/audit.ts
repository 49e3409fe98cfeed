import { z } from 'zod';
import type { Audit } from '../audit.js';
import { backtestCommand } from './backtest/command.js';
import { retentionSettings } from '../../results/retention.js';
import { memoryCommands, memoryConfig } from './memory/index.js';
import { rankCommand, rankInSuite, rankMode } from './rank/command.js';
import { selectMode } from './rank/select.js';
import { recordCommand } from './record/command.js';
import { reportCommand } from './report/command.js';
import { auditName, memorySetting, orderingSettings, testsSetting } from './settings.js';

export const regressionPrioritization: Audit = {
  name: auditName,
  description: 'Which tests should run first for this change, and how risky is it?',
  config: z.object({
    tests: testsSetting,
    memory: memorySetting,
    ...orderingSettings,
    ...retentionSettings,
    ...memoryConfig.shape,
  }),
  commands: [rankCommand, recordCommand, backtestCommand, reportCommand, ...memoryCommands],
  modes: { rank: rankMode, select: selectMode, record: recordCommand, report: reportCommand },
  outputs: {
    'order-file': 'The path of the order as JSON, for `mode: select` in other jobs.',
    'tests-file': "The path of a file with the runner's arguments for the selected tests, quoted for a shell.",
    'deferred-file': 'The path of a file with the tests that the budget deferred, one on each line.',
    matrix: 'The shards as JSON, for `strategy.matrix` through `fromJSON`.',
    sequencer: 'For Jest, Vitest and pytest, the path of a module that applies the order.',
    'risk-level': "The change's risk: `low`, `medium`, `high` or `critical`. Empty where it was not judged.",
  },
  inSuite: ({ change }) => (change ? rankInSuite : reportCommand),
};
