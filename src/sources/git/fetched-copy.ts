import type { Connection } from '../../github/client.js';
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
  // A git hook's variables would turn these commands on the user's own repository.
  const environment = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/.test(name)),
  );
  const git = new Git(folder, { ...environment, GIT_DIR: folder });
  await git.text(['init', '--quiet', '--bare', '--template=']);

  // In the environment, the token shows in no process list and stays in no file.
  const credentials = Buffer.from(`x-access-token:${token}`).toString('base64');
  const signedIn = new Git(folder, {
    ...withSetting(environment, `http.${serverUrl}/.extraHeader`, `Authorization: Basic ${credentials}`),
    GIT_DIR: folder,
  });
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

/** Adds a git setting to an environment, after any that it already has. */
export function withSetting(environment: NodeJS.ProcessEnv, key: string, value: string): NodeJS.ProcessEnv {
  const index = Number(environment.GIT_CONFIG_COUNT ?? 0) || 0;
  return {
    ...environment,
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: key,
    [`GIT_CONFIG_VALUE_${index}`]: value,
  };
}
