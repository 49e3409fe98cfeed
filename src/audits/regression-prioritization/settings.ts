import { z } from 'zod';
import { modelNames } from './model/order.js';
import { weightsSchema } from '../../results/model/weighted.js';
import { runnerNames } from '../../runners/runners.js';

const globs = z.array(z.string().min(1)).meta({ placeholder: 'GLOB' });

/** What decides an order. `rank`, `backtest` and the report share it. */
export const orderingSettings = {
  model: z.enum(modelNames).default('learned').describe('How tests are scored.'),
  weights: weightsSchema.prefault({}).describe('The weights of the `weighted` model.'),
  'always-run': globs.default([]).meta({ placeholder: 'GLOB', description: 'Tests that no budget may defer.' }),
  'run-all-on': globs
    .default([])
    .describe('Files whose change selects every test, besides lockfiles and build and test configuration.'),
};

export type OrderingSettings = z.output<z.ZodObject<typeof orderingSettings>>;

export const testsSetting = globs
  .optional()
  .meta({ placeholder: 'GLOB', description: 'The test files. By default, those with the usual names.' });

export const auditName = 'regression-prioritization';

export const memorySetting = z
  .boolean()
  .default(true)
  .describe("Whether to read git's history for hot spots, the change's risk and similar failures.");

export const shardSetting = z
  .int()
  .min(1)
  .optional()
  .describe('The shard to run, counted from 1. By default, all of them.');

export const runnerSetting = z
  .enum(runnerNames)
  .optional()
  .describe('The test runner to write the order for. The action detects it by default.');
