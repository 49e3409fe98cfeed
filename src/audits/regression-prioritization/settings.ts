import { z } from 'zod';
import { listPaths } from '../../sources/files/file-tree.js';
import { weightsSchema } from '../../results/model/weighted.js';
import { runnerNames } from '../../runners/runners.js';
import {
  advisory,
  fromBase,
  longerIsStricter,
  onIsStricter,
  scope,
  strictness,
  type StrictnessContext,
} from '../../project/strictness.js';
import { isTestFile } from '../../project/roles.js';
import { globMatcher } from '../../sources/files/globs.js';
import { nameOf } from '../../sources/files/paths.js';
import { isUsualTest } from './rank/candidates.js';
import { modelNames } from './rank/order.js';

const globs = z.array(z.string().min(1)).meta({ placeholder: 'GLOB' });

/** What decides an order. `rank`, `backtest` and the report share it. */
export const orderingSettings = {
  model: z.enum(modelNames).default('learned').describe('How tests are scored.').register(strictness, fromBase),
  weights: weightsSchema.prefault({}).describe('The weights of the `weighted` model.').register(strictness, fromBase),
  'always-run': globs
    .default([])
    .meta({ placeholder: 'GLOB', description: 'Tests that no budget may defer.' })
    .register(strictness, longerIsStricter),
  'run-all-on': globs
    .default([])
    .describe('Files whose change selects every test, besides lockfiles and build and test configuration.')
    .register(strictness, longerIsStricter),
};

export type OrderingSettings = z.output<z.ZodObject<typeof orderingSettings>>;

export const testsSetting = globs
  .optional()
  .meta({ placeholder: 'GLOB', description: 'The test files. By default, those with the usual names.' })
  .register(strictness, scope(testFiles));

async function testFiles(patterns: string[] | undefined, { files }: StrictnessContext): Promise<string[]> {
  const paths = await listPaths(files);
  // Without patterns, helpers beside the tests have the usual names too. Leaving those out loses no test.
  return paths.filter(patterns ? globMatcher(patterns) : (path) => isUsualTest(path) && isTestFile(nameOf(path)));
}

export const auditName = 'regression-prioritization';

export const memorySetting = z
  .boolean()
  .default(true)
  .describe("Whether to read git's history for hot spots, the change's risk and similar failures.")
  .register(strictness, onIsStricter);

export const flakyIssuesSetting = z
  .boolean()
  .default(false)
  .describe("Whether the default branch's report keeps one issue for each flaky test. It needs `issues: write`.")
  .register(strictness, advisory);

// GitHub allows no larger matrix.
export const shardsSetting = z.int().min(1).max(256).default(1).describe('How many shards to split the tests into.');

export const shardSetting = z
  .int()
  .min(1)
  .optional()
  .describe('The shard to run, counted from 1. By default, all of them.');

export const runnerSetting = z
  .enum(runnerNames)
  .optional()
  .describe('The test runner to write the order for. The action detects it by default.');

/** Which run some results belong to, and which tests were due in it. */
export const runSettings = {
  'run-id': z.string().min(1).optional().meta({
    placeholder: 'ID',
    description:
      "The run that the results belong to. Results with one id form one build. By default, the workflow run's.",
  }),
  leg: z.string().optional().meta({
    placeholder: 'NAME',
    description: 'Tells apart parts of one run that run the same tests, such as on two systems.',
  }),
  attempt: z.int().min(1).optional().describe("Which attempt at the run this is. By default, the workflow run's."),
  'order-file': z
    .string()
    .min(1)
    .optional()
    .meta({ placeholder: 'FILE', description: 'The order that `mode: rank` saved.' }),
};
