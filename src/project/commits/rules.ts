import { z } from 'zod';
import { fromBase, longerIsStricter, shorterIsStricter, strictness } from '../strictness.js';

const pattern = z.string().min(1).refine(isRegularExpression, 'Write a regular expression, as in JavaScript');

/** The user's say in which commits are fixes. They are keys of corrective-ratio's config, and hold for every audit. */
export const commitRules = z.object({
  classifier: z
    .enum(['auto', 'strict'])
    .default('auto')
    .describe(
      'How a commit is judged corrective: `strict` goes by a short list of prefixes and phrases, `auto` by its language too.',
    )
    .register(strictness, fromBase),
  'corrective-patterns': z
    .array(pattern)
    .default([])
    .describe('Regular expressions for more messages that are corrective.')
    .register(strictness, longerIsStricter),
  'not-corrective-patterns': z
    .array(pattern)
    .default([])
    .describe('Regular expressions for messages that are never corrective.')
    .register(strictness, shorterIsStricter),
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
