import { getInput } from '@actions/core';
import { z } from 'zod';
import { failureTextDescription } from '../../config/config-schema.js';
import { resolveSettings, type TypedValues } from '../../config/settings.js';
import { failureTextChoices } from '../../core/failure-text.js';
import { failOnChoices } from '../../report/findings.js';
import { historyChoices } from '../../sources/history/open-history.js';

/** The inputs of every action. Those that the config file can also set have no default here, or it would always win. */
export const sharedInputs = z.object({
  token: z.string().optional().describe('The token for reading from and writing to GitHub.'),
  config: z
    .string()
    .optional()
    .describe('The config file. Without this input, `.github/hindsight.yml` is read if it exists.'),
  'working-directory': z.string().default('.').describe("The project's folder in a monorepo."),
  'fail-on': z
    .enum(failOnChoices)
    .optional()
    .describe('The lowest level of finding that fails the step. It is `error` unless the config file says otherwise.'),
  'failure-text': z
    .enum(failureTextChoices)
    .optional()
    .describe(`${failureTextDescription} It is \`redacted\` unless the config file says otherwise.`),
  comment: z
    .enum(['always', 'on-findings', 'never'])
    .default('on-findings')
    .describe('When to start a pull request comment. One that exists is always brought up to date.'),
  'check-run': z.boolean().default(true).describe('Whether to publish a check run with annotations.'),
  'commit-report': z
    .enum(['auto', 'true', 'false'])
    .default('auto')
    .describe('Whether to commit the report. `auto` does so outside pull requests.'),
  'report-path': z.string().optional().describe("Where to commit the report, instead of the audit's usual path."),
  'report-branch': z.string().optional().describe("The branch to commit the report to, instead of the event's."),
  'report-pull-request': z
    .boolean()
    .default(false)
    .describe(
      'Whether to open or update one pull request for `report-branch`, which then defaults to `hindsight/report`.',
    ),
  history: z.enum(historyChoices).default('auto').describe('Where history is read from.'),
  'request-budget': z
    .int()
    .min(1)
    .optional()
    .describe('The most API requests to spend on reading. It is 200 unless the config file says otherwise.'),
  cache: z.boolean().default(true).describe("Whether to keep what was read in GitHub's cache, for later runs."),
  key: z.string().max(100).default('').describe('Keeps the comments and checks of matrix legs apart.'),
  'matrix-leg': z
    .string()
    .default('')
    .describe("Tells apart the stored results of one run's matrix legs. Leave it as it is."),
  'dry-run': z.boolean().default(false).describe('Write the summary and the outputs, and nothing to GitHub.'),
});

export type SharedInputs = z.output<typeof sharedInputs>;

export const baseInput = z.object({
  base: z.string().optional().describe('Judge only the change since this branch, tag or commit, whatever the event.'),
});

export const testResultInput = z.object({
  'test-result': z
    .enum(['success', 'failure', 'cancelled', 'skipped'])
    .optional()
    .describe('The `result` of the job that ran the tests. A run that crashed stores no failed test to tell of it.'),
});

export function inputName(key: string): string {
  return `The input \`${key}\``;
}

/** The inputs that the workflow gave. The runner passes an unset one as the empty string. */
export function typedInputs(names: readonly string[]): TypedValues {
  return Object.fromEntries(names.map((name) => [name, getInput(name) || undefined]));
}

export function readInputs<Schema extends z.ZodObject>(schema: Schema): z.output<Schema> {
  return resolveSettings(schema, { file: {}, typed: typedInputs(Object.keys(schema.shape)), nameOf: inputName });
}
