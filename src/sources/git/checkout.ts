import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { HistoryUnavailable } from '../../core/errors.js';
import { fingerprint } from '../../core/plain-data.js';
import { environmentFor, withCredentials, type Credentials } from './environment.js';
import { Git, GitFailure } from './git.js';
import { promisorRemote } from './partial-clone.js';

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
  /** There is no work tree, as in a mirror. */
  bare: boolean;
  /** Undefined before the first commit. */
  head: string | undefined;
}

/** There is a repository, but git will not open it, as when another user owns it. */
export class RepositoryRefused extends HistoryUnavailable {}

/** The repository that holds `directory`, or the reason why there is none. */
export async function findCheckout(
  directory: string,
  environment: NodeJS.ProcessEnv = process.env,
): Promise<Checkout | HistoryUnavailable> {
  const ownEnvironment = environmentFor(directory, environment);
  const options = ['--is-shallow-repository', '--is-inside-work-tree', '--absolute-git-dir', '--git-common-dir'];
  try {
    const answer = await new Git(directory, ownEnvironment).records(
      ['rev-parse', ...options, '--show-cdup', '--show-prefix', '--verify', '--quiet', 'HEAD^{commit}'],
      '\n',
      { allowedExitCodes: [1] },
    );
    const [shallow, inWorkTree, own = '', common = '', ...rest] = answer;
    const head = /^[0-9a-f]{40,64}$/.test(rest.at(-1) ?? '') ? rest.pop() : undefined;
    const bare = inWorkTree === 'false';
    const [wayUp = '', prefix = ''] = bare ? [] : rest;
    const gitDirectory = resolve(directory, common);
    const git = new Git(resolve(directory, wayUp), ownEnvironment, { own, common: gitDirectory });
    return { git, prefix, gitDirectory, shallow: shallow === 'true', bare, head };
  } catch (error) {
    if (error instanceof HistoryUnavailable) return error;
    if (!(error instanceof GitFailure)) throw error;
    return error.problem.includes('not a git repository')
      ? new HistoryUnavailable(
          `${directory} is not in a git repository.`,
          'Run Hindsight in a clone, or name one with --repo.',
        )
      : new RepositoryRefused(error.problem, error.remedy);
  }
}

/** Before the first commit, the work tree is compared with an empty commit, to which no ref points. */
export async function withEmptyHead(checkout: Checkout): Promise<Checkout> {
  const write = async (type: string, input: string): Promise<string> =>
    (await checkout.git.text(['hash-object', '-w', '-t', type, '--stdin'], { input })).trim();
  const signature = 'Hindsight <> 1000000000 +0000';
  const commit = `tree ${await write('tree', '')}\nauthor ${signature}\ncommitter ${signature}\n\nNothing yet\n`;
  return { ...checkout, head: await write('commit', commit) };
}

/** Lets a partial clone fetch the files that it lacks, although it was left without credentials. */
export async function signIn(checkout: Checkout, credentials: Credentials): Promise<Checkout> {
  const { git } = checkout;
  if ((await promisorRemote(git)) === undefined) return checkout;
  const headers = await git.lookUp(['config', '--get-urlmatch', 'http.extraHeader', `${credentials.serverUrl}/`]);
  // GitHub refuses a request with two such headers.
  if (/^authorization:/im.test(headers ?? '')) return checkout;
  return { ...checkout, git: git.withEnvironment((environment) => withCredentials(environment, credentials)) };
}

/**
 * Replace refs and grafts change what git says of a commit, and leave its SHA as it is. So
 * each state of theirs has a cache of its own. Gives the steps to add to the cache's path: usually none.
 */
export async function cacheSubfolder(checkout: Checkout | undefined): Promise<string[]> {
  if (!checkout) return [];
  const { git, gitDirectory } = checkout;
  const replaced = await git.text(['for-each-ref', '--format=%(refname) %(objectname)', 'refs/replace']);
  // The setting and the variable that turn replacements off show in what git gives for a replaced object.
  const input = replaced.replace(/^refs\/replace\/| .*/gm, '');
  const inEffect = replaced && (await git.text(['cat-file', '--batch'], { input }));
  const grafts = join(gitDirectory, 'info/grafts');
  const overrides = [replaced, inEffect, existsSync(grafts) ? readFileSync(grafts, 'utf8') : ''];
  return overrides.some(Boolean) ? [fingerprint(overrides)] : [];
}

/** The full ref of the branch that is checked out, even before its first commit. Undefined on a detached HEAD. */
export function currentBranch({ git }: Repository): Promise<string | undefined> {
  return git.lookUp(['symbolic-ref', '--quiet', 'HEAD']);
}
