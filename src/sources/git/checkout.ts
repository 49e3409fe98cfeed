import { resolve } from 'node:path';
import { HistoryUnavailable } from '../../core/errors.js';
import { Git, GitFailure } from './git.js';

/** A repository on this machine, and the project's place in it. */
export interface Repository {
  /** Runs at the repository's root, so paths given to it and printed by it begin with `prefix`. */
  git: Git;
  /** The project's folder in the repository: empty, or ending in a slash. */
  prefix: string;
}

export interface Checkout extends Repository {
  /** Shared by all work trees of the repository. */
  gitDirectory: string;
  shallow: boolean;
  /** Undefined before the first commit. */
  head: string | undefined;
}

/** The repository that holds `directory`, or the reason why there is none. */
export async function findCheckout(
  directory: string,
  environment: NodeJS.ProcessEnv = process.env,
): Promise<Checkout | HistoryUnavailable> {
  const question = ['--is-shallow-repository', '--git-common-dir', '--show-cdup', '--show-prefix'];
  try {
    const answer = await new Git(directory, environment).records(
      ['rev-parse', ...question, '--verify', '--quiet', 'HEAD^{commit}'],
      '\n',
      { allowedExitCodes: [1] },
    );
    const [shallow, gitDirectory = '', ...rest] = answer;
    const head = /^[0-9a-f]{40,64}$/.test(rest.at(-1) ?? '') ? rest.pop() : undefined;
    // A bare repository prints no line for the way up.
    const [wayUp = '', prefix = ''] = rest;
    return {
      git: new Git(resolve(directory, wayUp), environment),
      prefix,
      gitDirectory: resolve(directory, gitDirectory),
      shallow: shallow === 'true',
      head,
    };
  } catch (error) {
    if (error instanceof HistoryUnavailable) return error;
    if (!(error instanceof GitFailure)) throw error;
    return error.problem.includes('not a git repository')
      ? new HistoryUnavailable(
          `${directory} is not in a git repository.`,
          'Run Hindsight in a clone, or name one with --repo.',
        )
      : new HistoryUnavailable(error.problem, 'Mend what git reports, and run Hindsight again.');
  }
}

/** The full ref of the branch that is checked out, even before its first commit. Undefined on a detached HEAD. */
export async function currentBranch({ git }: Repository): Promise<string | undefined> {
  return (await git.text(['symbolic-ref', '--quiet', 'HEAD'], { allowedExitCodes: [1] })).trim() || undefined;
}
