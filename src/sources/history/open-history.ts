import { memoize } from 'es-toolkit';
import type { Caveats } from '../../core/caveats.js';
import type { Log } from '../../core/log.js';
import { HistoryUnavailable } from '../../core/errors.js';
import type { GitHub } from '../../github/client.js';
import type { Checkout, Repository } from '../git/checkout.js';
import { fetchCopy } from '../git/fetched-copy.js';
import { GitFailure } from '../git/git.js';
import { resolveCommit } from '../git/objects.js';
import { ApiHistory } from './api-history.js';
import { AutoHistory } from './auto-history.js';
import { GitHistory } from './git-history.js';
import type { History } from './history.js';

export const historyChoices = ['auto', 'git', 'api'] as const;
type HistoryChoice = (typeof historyChoices)[number];

export interface HistoryOptions {
  choice: HistoryChoice;
  checkout: Checkout | HistoryUnavailable;
  prefix: string;
  /** The commits whose history is wanted, the head first. Empty where there is no commit. */
  wanted: readonly string[];
  github: GitHub | undefined;
  newTemporaryFolder(): string;
  caveats: Caveats;
  log: Log;
}

export interface HistorySources {
  /** Complete, or it throws HistoryUnavailable. */
  history: () => Promise<History>;
  /** For the files of a commit, and a merge base, which a shallow clone may well have. */
  snapshots: () => Promise<History>;
  /** A complete clone, or it throws HistoryUnavailable. */
  repository: () => Promise<Repository>;
}

export function openHistory(options: HistoryOptions): HistorySources {
  const { choice, prefix, github, caveats } = options;
  const checkout = options.checkout instanceof HistoryUnavailable ? undefined : options.checkout;
  const local = checkout && new GitHistory(checkout);
  const isComplete = memoize(() => holdsHistory(checkout, options.wanted));
  const repository = memoize(async () => (checkout && (await isComplete()) ? checkout : fetchRepository(options)));

  const history = memoize(async (): Promise<History> => {
    if (!github || choice === 'git' || (choice === 'auto' && (await isComplete())))
      return new GitHistory(await repository());
    if (options.wanted.length === 0) throw whyUnavailable(options);
    if (choice === 'api') return new ApiHistory(github, prefix, caveats);
    const fetch = memoize(async () => {
      try {
        return new GitHistory(await repository());
      } catch (error) {
        if (!(error instanceof HistoryUnavailable)) throw error;
        options.log.info(`${error.problem} Reading it from the API instead.`);
        return undefined;
      }
    });
    const api = new ApiHistory(github, prefix, caveats, async () => (await fetch()) !== undefined);
    return new AutoHistory({ github, api, shallow: local, fetch });
  });
  return { history, repository, snapshots: async () => (!github && local) || history() };
}

async function holdsHistory(checkout: Checkout | undefined, wanted: readonly string[]): Promise<boolean> {
  if (!checkout || checkout.shallow || wanted.length === 0) return false;
  const others = wanted.filter((sha) => sha !== checkout.head);
  return (await Promise.all(others.map((sha) => resolveCommit(checkout.git, sha)))).every(Boolean);
}

async function fetchRepository(options: HistoryOptions): Promise<Repository> {
  const { github, choice, wanted, prefix } = options;
  if (!github || wanted.length === 0) throw whyUnavailable(options);
  if (choice === 'api') {
    throw new HistoryUnavailable('This needs a complete clone, and `history` is `api`.', 'Set it to `auto`.');
  }
  options.log.progress('Fetching the history');
  try {
    return { git: await fetchCopy(options.newTemporaryFolder(), github.connection, wanted), prefix };
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    throw new HistoryUnavailable(
      `The history could not be fetched: ${error.problem}`,
      'Check out with `fetch-depth: 0`.',
    );
  }
}

function whyUnavailable({ checkout, wanted }: HistoryOptions): HistoryUnavailable {
  if (checkout instanceof HistoryUnavailable) return checkout;
  if (wanted.length === 0)
    return new HistoryUnavailable('The repository has no commits yet.', 'Commit something first.');
  return new HistoryUnavailable(
    `The clone ${checkout.shallow ? 'is shallow' : 'lacks the commits to judge'}, and there is no token to read the history from GitHub.`,
    'Run `git fetch --unshallow`, check out with `fetch-depth: 0`, or give a token (GITHUB_TOKEN) for a clone from GitHub.',
  );
}
