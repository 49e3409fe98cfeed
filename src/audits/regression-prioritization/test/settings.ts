import { z } from 'zod';
import { command, fromBase, lowerIsStricter, strictness } from '../../../project/strictness.js';
import { memoryConfig } from '../../../regressions/settings.js';
import { quarantineSettings } from '../../../results/quarantine.js';
import { retentionSettings } from '../../../results/retention.js';
import { selectionSettings } from '../rank/budget.js';
import {
  memorySetting,
  orderingSettings,
  runSettings,
  shardSetting,
  shardsSetting,
  testsSetting,
} from '../settings.js';

/** What the config file may say of the step. */
export const testConfig = {
  'test-command': z
    .string()
    .min(1)
    .optional()
    .meta({ placeholder: 'CMD', description: "The command that runs the project's tests. It is detected by default." })
    .register(strictness, command),
  retries: z
    .int()
    .min(0)
    .max(10)
    .default(2)
    .describe('How often a failed test is run again.')
    .register(strictness, lowerIsStricter),
  reach: z
    .boolean()
    .default(true)
    .describe('Whether to measure on the default branch what each test file reaches, for `select: affected`.')
    .register(strictness, fromBase),
};

export const testSettings = z.object({
  ...orderingSettings,
  ...retentionSettings,
  ...memoryConfig.shape,
  ...runSettings,
  ...quarantineSettings,
  ...testConfig,
  memory: memorySetting,
  tests: testsSetting,
  ...selectionSettings,
  shards: shardsSetting,
  shard: shardSetting,
  junit: z.array(z.string().min(1)).default([]).meta({
    placeholder: 'GLOB',
    description: 'The JUnit XML reports that the command writes, where Hindsight does not know its runner.',
  }),
  store: z.boolean().default(true).describe('Whether to store the results.'),
});

export type TestSettings = z.output<typeof testSettings>;
