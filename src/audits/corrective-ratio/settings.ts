import { z } from 'zod';
import { commitRules } from '../../project/commits/rules.js';
import { evidenceLocation, fromBase, lowerIsStricter, strictness } from '../../project/strictness.js';

const sources = ['plan', 'milestone', 'tag', 'quarter'] as const;
export type MilestoneSource = (typeof sources)[number];

const ratio = z.number().min(0).max(1);

export const settings = z.object({
  plan: z
    .union([z.array(z.string()), z.string().transform((path) => [path])])
    .optional()
    .meta({
      description: 'The plan: a file, or a glob for several. Without one, the usual places are searched.',
      placeholder: 'FILE',
    })
    .register(strictness, evidenceLocation),
  by: z
    .enum(['auto', ...sources])
    .default('auto')
    .describe('Where milestones come from. `auto` takes the first source that exists.')
    .register(strictness, fromBase),
  ...commitRules.shape,
  tags: z
    .array(z.string())
    .optional()
    .describe('Globs for the tags that are releases. Without them, version numbers are.')
    .register(strictness, fromBase),
  thresholds: z
    .strictObject({
      watch: ratio
        .default(0.1)
        .describe('The lowest ratio that is flagged `watch`.')
        .register(strictness, lowerIsStricter),
      red: ratio.default(0.25).describe('A ratio above this is flagged `red`.').register(strictness, lowerIsStricter),
      'min-commits': z
        .int()
        .min(1)
        .default(5)
        .describe('A milestone with fewer commits is `too-few`.')
        .register(strictness, lowerIsStricter),
    })
    .refine(({ watch, red }) => watch <= red, 'Make `watch` no higher than `red`')
    .prefault({})
    .describe('Where the flags begin.'),
});

export type RatioSettings = z.output<typeof settings>;
export type Thresholds = RatioSettings['thresholds'];
