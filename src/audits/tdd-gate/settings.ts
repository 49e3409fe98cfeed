import { z } from 'zod';

const names = (
  description: string,
  placeholder: string,
  fallback: string[] = [],
): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(z.string().min(1)).default(fallback).describe(description).meta({ placeholder });

const unitReports = 'JUnit reports of the unit tests: evidence L1.';
const integrationReports = 'JUnit reports of the integration tests: evidence L2.';
/** The repository's own config may not lead out of it. A flag or an input may. */
const inProject = z
  .string()
  .min(1)
  .refine((glob) => !/^([/\\~]|\w:)|\.\./.test(glob), 'must be a path inside the project');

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
  junit: z.array(inProject).default([]).describe(unitReports),
  'integration-junit': z.array(inProject).default([]).describe(integrationReports),
  checks: names('Check runs that must have succeeded before a release.', 'NAME'),
  documents: names('Where to look for pipeline documents. A leading `!` excludes.', 'GLOB', ['**/*.md']),
  'ignore-files': names('Files that the order and pattern rules pass over.', 'GLOB'),
});

export const settingsSchema = configSchema.extend({
  junit: names(unitReports, 'GLOB'),
  'integration-junit': names(integrationReports, 'GLOB'),
  feature: names('Decide go or no-go for this feature now, whatever phase it has reached.', 'ID'),
});

export type Settings = z.output<typeof settingsSchema>;
