import { z } from 'zod';
import {
  command,
  evidenceLocation,
  higherIsStricter,
  longerIsStricter,
  scope,
  shorterIsStricter,
  strictness,
  type StrictnessContext,
} from '../../project/strictness.js';
import { noCache } from '../../state/cache.js';
import { readDocuments } from './documents/find-documents.js';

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
    .meta({ placeholder: 'CMD' })
    .register(strictness, command),
  'time-limit': z
    .number()
    .positive()
    .max(86_400)
    .default(600)
    .describe('The most seconds that `test-command` may take, over all its runs.')
    .meta({ placeholder: 'SECONDS' })
    .register(strictness, higherIsStricter),
  mutants: z
    .number()
    .int()
    .min(0)
    .max(1000)
    .default(0)
    .describe('The most small faults to make in the changed lines, to see whether `test-command` notices them.')
    .meta({ placeholder: 'N' })
    .register(strictness, higherIsStricter),
  junit: names('JUnit reports of the unit tests: evidence L1.', 'GLOB').register(strictness, evidenceLocation),
  'integration-junit': names('JUnit reports of the integration tests: evidence L2.', 'GLOB').register(
    strictness,
    evidenceLocation,
  ),
  checks: names('Check runs that must have succeeded before a release.', 'NAME').register(strictness, longerIsStricter),
  documents: names('Where to look for pipeline documents. A leading `!` excludes.', 'GLOB', ['**/*.md']).register(
    strictness,
    scope(featureDocuments),
  ),
  'ignore-files': names('Files that prove-red, the mutants and the rules for a change pass over.', 'GLOB').register(
    strictness,
    shorterIsStricter,
  ),
});

async function featureDocuments(globs: string[] | undefined, { files }: StrictnessContext): Promise<string[]> {
  const texts = await readDocuments({ files, cache: noCache }, globs ?? []);
  const { readFeatures } = await import('./documents/read-features.js');
  return texts ? readFeatures(texts).features.flatMap(({ paths }) => paths) : [];
}

export const settingsSchema = configSchema.extend({
  feature: names('Decide go or no-go for this feature now, whatever phase it has reached.', 'ID'),
});

export type GateSettings = z.output<typeof settingsSchema>;
