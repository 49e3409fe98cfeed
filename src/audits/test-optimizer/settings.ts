import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { defaultFolder } from './files/folder.js';
import type { Choices } from './files/formats.js';
import { advisory, command, fromBase, location, strictness } from '../../project/strictness.js';

const text = z.string().min(1);

function texts(description: string, placeholder: string): z.ZodDefault<z.ZodArray<z.ZodString>> {
  return z.array(text).default([]).meta({ description, placeholder });
}

const givenCandidate = z
  .strictObject({
    name: text.optional().describe("What it does, as the rest of a commit's subject."),
    flags: text.optional().describe('Flags to add to the test command.'),
    patch: text.optional().describe('A patch file to apply.'),
    changes: z.enum(['order', 'scope', 'parallelism']).optional().describe('Makes it pass in random orders too.'),
  })
  .refine(({ flags, patch }) => flags !== undefined || patch !== undefined, 'Give it `flags` or a `patch`');
export type GivenCandidate = z.output<typeof givenCandidate>;

const measuring = {
  'test-command': text
    .optional()
    .meta({
      description: 'The command that runs the tests. It is detected by default.',
      placeholder: 'CMD',
    })
    .register(strictness, command),
  'time-limit': z
    .number()
    .positive()
    .default(1800)
    .meta({
      description: 'The most seconds to spend on measuring.',
      placeholder: 'SECONDS',
    })
    .register(strictness, advisory),
  discover: z
    .boolean()
    .default(true)
    .describe("Whether to try the candidates that Hindsight finds, besides one's own.")
    .register(strictness, advisory),
  junit: texts(
    'JUnit reports that the test command writes, for runners other than pytest, Jest and Vitest.',
    'GLOB',
  ).register(strictness, location),
  'shuffle-flags': text
    .optional()
    .meta({
      description: 'The flags that make such a runner shuffle its tests, with {seed} for the seed.',
      placeholder: 'FLAGS',
    })
    .register(strictness, command),
  candidates: z
    .array(givenCandidate)
    .default([])
    .describe('Changes of your own to try.')
    .register(strictness, fromBase),
};

const planning = {
  'max-commits': z.int().min(0).optional().describe('The most commits in the plan.').register(strictness, advisory),
  'min-score': z
    .number()
    .min(0)
    .max(1)
    .default(0)
    .meta({ description: 'The lowest score in the plan.', placeholder: 'X' })
    .register(strictness, advisory),
};

export const config = z.object({ ...measuring, ...planning });

/** Not in the config file: a path that the repository supplies must not leave it, and this one may. */
export const folderSettings = z.object({
  dir: text.default(defaultFolder).describe('The folder of the measurements and the plan.'),
});

export const measureSettings = folderSettings.extend({
  ...measuring,
  'try-flags': texts('Flags to try adding to the test command. Each value is one candidate.', 'FLAGS'),
  'try-patch': texts('A patch file to try. Each is one candidate.', 'FILE'),
});
export type MeasureSettings = z.output<typeof measureSettings>;

const shaping = {
  ...planning,
  drop: texts('Ids to leave out of the plan, with whatever depends on them.', 'ID'),
  order: texts('Ids to put first, in this order.', 'ID,…'),
};

export const planSettings = folderSettings.extend({
  ...shaping,
  force: z.boolean().default(false).describe('Plan again, even if nothing has changed.'),
});

export const approveSettings = folderSettings.extend({
  hash: text.describe('The hash of the plan to approve, as its report shows it.'),
});

/** A `workflow_dispatch` form has the same inputs for every mode, and none that is filled in may be ignored. */
export const approveFormSettings = approveSettings.extend(shaping);

export function choicesIn(settings: z.output<z.ZodObject<typeof shaping>>): Choices {
  return {
    minScore: settings['min-score'],
    maxCommits: settings['max-commits'],
    drop: uniq(idsIn(settings.drop)).sort(),
    order: idsIn(settings.order),
  };
}

function idsIn(values: readonly string[]): string[] {
  return values.flatMap((value) => value.split(',').map((id) => id.trim())).filter(Boolean);
}
