import { UsageError } from '../../core/errors.js';
import type { GitHub } from '../../github/client.js';
import { mergeBase } from '../../github/history-queries.js';
import type { Checkout } from '../../sources/git/checkout.js';
import { GitHistory } from '../../sources/history/git-history.js';

/**
 * The merge base of the head and the first of `bases` that gives one. A base that already holds the head, as after a
 * merge, yields to a later one.
 */
export async function findBase(
  bases: readonly string[],
  head: string,
  checkout: Checkout | undefined,
  github: GitHub | undefined,
): Promise<string> {
  const local = checkout && !checkout.shallow ? new GitHistory(checkout) : undefined;
  const holdsHead = (await local?.resolve(head)) !== undefined;
  let found: string | undefined;
  for (const name of bases) {
    const base =
      local && holdsHead
        ? ((await local.resolve(`refs/remotes/origin/${name}`)) ?? (await local.resolve(name)))
        : undefined;
    found =
      (base === undefined ? github && (await mergeBase(github, name, head)) : await local?.mergeBase(base, head)) ??
      found;
    if (found !== undefined && found !== head) break;
  }
  if (found !== undefined) return found;
  throw new UsageError(
    `No common ancestor of ${head} and ${bases.join(' or ')} was found.`,
    github
      ? 'Check that the base exists and shares history with it.'
      : 'Give the `token` input, or check out with `fetch-depth: 0`.',
  );
}
