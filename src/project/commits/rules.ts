import { z } from 'zod';

const pattern = z.string().min(1).refine(isRegularExpression, 'Write a regular expression, as in JavaScript');

/** The user's say in which commits are fixes. They are keys of corrective-ratio's config, and hold for every audit. */
export const commitRules = z.object({
  classifier: z
    .enum(['auto', 'strict'])
    .default('auto')
    .describe(
      'How a commit is judged corrective: `strict` goes by a short list of prefixes and phrases, `auto` by its language too.',
    ),
  'corrective-patterns': z
    .array(pattern)
    .default([])
    .describe('Regular expressions for more messages that are corrective.'),
  'not-corrective-patterns': z
    .array(pattern)
    .default([])
    .describe('Regular expressions for messages that are never corrective.'),
});

export type CommitRules = z.output<typeof commitRules>;

function isRegularExpression(source: string): boolean {
  try {
    new RegExp(source);
    return true;
  } catch {
    return false;
  }
}
