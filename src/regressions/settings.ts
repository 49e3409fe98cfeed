import { z } from 'zod';
import { categories } from './faults/categories.js';
import {
  advisory,
  evidenceLocation,
  fromBase,
  higherIsStricter,
  location,
  longerIsStricter,
  shorterIsStricter,
  strictness,
} from '../project/strictness.js';

const globs = z.array(z.string().min(1)).default([]);

const correction = z.strictObject({
  category: z.enum(categories).optional().describe('The right category.'),
  'false-alarm': z.boolean().optional().describe('It was no regression, and counts in no score.'),
});

/** The keys without a default fall back on aiwg's regression-learning.yaml first. */
export const memoryConfig = z.object({
  'critical-paths': globs
    .describe('Patterns of the files where a fault costs most. They raise hot spots and risk.')
    .register(strictness, longerIsStricter),
  'ignore-files': globs
    .describe('Patterns of further files that are never a hot spot.')
    .register(strictness, shorterIsStricter),
  coverage: z
    .string()
    .min(1)
    .optional()
    .describe('An LCOV file. Poor line coverage raises a hot spot.')
    .meta({ placeholder: 'FILE' })
    .register(strictness, evidenceLocation),
  'bug-labels': z
    .array(z.string().min(1))
    .default(['bug', 'bugfix', 'regression', 'defect'])
    .describe('A merged pull request with one of these labels is a fix. A prefix such as "type: " is passed over.')
    .register(strictness, longerIsStricter),
  corrections: z
    .record(z.string(), correction)
    .default({})
    .describe("Corrections of regression records, by the record's id or the SHA of its fix.")
    .register(strictness, fromBase),
  'record-retention-days': z
    .int()
    .min(1)
    .optional()
    .describe('How long regression records are kept (default: 365).')
    .register(strictness, advisory),
  'min-occurrences': z
    .int()
    .min(1)
    .optional()
    .describe('How many regressions make a pattern (default: 2).')
    .register(strictness, advisory),
  'min-confidence': z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('How sure a category must be for a regression to count towards a pattern (default: 0.7).')
    .register(strictness, advisory),
  'history-limit': z
    .int()
    .min(1)
    .default(30_000)
    .describe('The most commits that regression memory reads.')
    .register(strictness, higherIsStricter),
  'pool-publish': z
    .boolean()
    .optional()
    .describe('Keep an export of the patterns in the state, for others to import.')
    .register(strictness, fromBase),
  'pool-sources': globs
    .describe('Folders of the project, or URLs of repositories, to import patterns from.')
    .register(strictness, location),
});

export type MemorySettings = z.output<typeof memoryConfig>;
