import { UsageError } from '../../core/errors.js';
import { isApiFailure } from '../../github/api-failure.js';
import type { GitHub } from '../../github/client.js';
import { forkPoint } from '../../github/history-queries.js';
import type { Checkout } from '../../sources/git/checkout.js';
import { fetchCopy, fetchedRef } from '../../sources/git/fetched-copy.js';
import { GitFailure, type Git } from '../../sources/git/git.js';
import { GitHistory } from '../../sources/history/git-history.js';
import type { Bases } from '../create-context.js';

export interface BaseSources {
  checkout: Checkout | undefined;
  github: GitHub | undefined;
  /** Where to fetch the history to if the API fails. Undefined where that is not allowed. */
  copyFolder: (() => string) | undefined;
}

/**
 * Where the head parts from the first of `names` that shares history with it. A base that already holds the head, as
 * after a merge, yields to a later one.
 */
export async function findBase(names: readonly string[], head: string, sources: BaseSources): Promise<Bases> {
  const { checkout, github } = sources;
  const local = checkout && !checkout.shallow ? new GitHistory(checkout) : undefined;
  const holdsHead = (await local?.resolve(head)) !== undefined;
  let found: Bases | undefined;
  for (const name of names) {
    const tip =
      local && holdsHead
        ? ((await local.resolve(`refs/remotes/origin/${name}`)) ?? (await local.resolve(name)))
        : undefined;
    found = (await (local && tip !== undefined ? fromGit(local, tip, head) : fromGitHub(name, head, sources))) ?? found;
    if (found && found.base !== head) break;
  }
  if (found) return found;
  throw new UsageError(
    `No common ancestor of ${head} and ${names.join(' or ')} was found.`,
    github
      ? 'Check that the base exists and shares history with it.'
      : 'Give the `token` input, or check out with `fetch-depth: 0`.',
  );
}

async function fromGit(history: GitHistory, baseTip: string, head: string): Promise<Bases | undefined> {
  const base = await history.mergeBase(baseTip, head);
  return base === undefined ? undefined : { base, baseTip };
}

async function fromGitHub(name: string, head: string, sources: BaseSources): Promise<Bases | undefined> {
  const { github } = sources;
  if (!github) return undefined;
  try {
    const fork = await forkPoint(github, name, head);
    return fork && { base: fork.mergeBase, baseTip: fork.tip };
  } catch (error) {
    const git = await fetchAfterApiFailure(error, [head, name], sources);
    const copy = new GitHistory({ git, prefix: '' });
    const tip = await copy.resolve(fetchedRef(1));
    return tip === undefined ? undefined : fromGit(copy, tip, head);
  }
}

/** Fetches these commits with git after an outage or a rate limit. Throws the API's error if that is not possible. */
export async function fetchAfterApiFailure(
  error: unknown,
  commits: readonly string[],
  { github, copyFolder }: BaseSources,
): Promise<Git> {
  if (!github || !copyFolder || !isApiFailure(error, 'unavailable', 'rate-limit')) throw error;
  return fetchCopy(copyFolder(), github.connection, commits).catch((failure: unknown) => {
    throw failure instanceof GitFailure ? error : failure;
  });
}
