import { z } from 'zod';

const names = (
  description: string,
  placeholder: string,
  fallback: string[] = [],
): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(z.string().min(1)).default(fallback).describe(description).meta({ placeholder });

export const configSchema = z.object({
  'test-command': z
    .string()
    .min(1)
    .optional()
    .describe("The command that runs the tests. With it, a change's new tests are proved to fail without the change.")
    .meta({ placeholder: 'CMD' }),
  'time-limit': z
    .number()
    .positive()
    .max(86_400)
    .default(600)
    .describe('The most seconds that `test-command` may take, over all its runs.')
    .meta({ placeholder: 'SECONDS' }),
  junit: names('JUnit reports of the unit tests: evidence L1.', 'GLOB'),
  'integration-junit': names('JUnit reports of the integration tests: evidence L2.', 'GLOB'),
  checks: names('Check runs that must have succeeded before a release.', 'NAME'),
  documents: names('Where to look for pipeline documents. A leading `!` excludes.', 'GLOB', ['**/*.md']),
  'ignore-files': names('Files that prove-red and the order and pattern rules pass over.', 'GLOB'),
});

export const settingsSchema = configSchema.extend({
  feature: names('Decide go or no-go for this feature now, whatever phase it has reached.', 'ID'),
});

export type Settings = z.output<typeof settingsSchema>;
