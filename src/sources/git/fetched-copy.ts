import type { Connection } from '../../github/client.js';
import { withCredentials, withoutRepositoryVariables } from './environment.js';
import { Git } from './git.js';

/** The name that the commit at this place in the list has in a fetched copy. */
export function fetchedRef(index: number): string {
  return `refs/heads/wanted-${index}`;
}

/**
 * Fetches the whole history of some commits or branches, and the tags, into an empty folder or an earlier copy. HEAD
 * is the first of them.
 */
export async function fetchCopy(
  folder: string,
  { serverUrl, owner, repo, token }: Connection,
  commits: readonly string[],
): Promise<Git> {
  const environment = { ...withoutRepositoryVariables(process.env), GIT_DIR: folder };
  const git = new Git(folder, environment, { own: folder, common: folder });
  await git.text(['init', '--quiet', '--bare', '--template=']);

  const signedIn = new Git(folder, withCredentials(environment, { serverUrl, token }));
  const refspecs = ['+refs/tags/*:refs/tags/*', ...commits.map((sha, index) => `+${sha}:${fetchedRef(index)}`)];
  await signedIn.text([
    'fetch',
    '--quiet',
    '--no-recurse-submodules',
    `${serverUrl}/${owner}/${repo}.git`,
    ...refspecs,
  ]);
  await git.text(['symbolic-ref', 'HEAD', fetchedRef(0)]);
  return git;
}
