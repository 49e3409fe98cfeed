import type { Git } from '../../sources/git/git.js';

/** For fewer commits, git's own fetches cost less than the search for what is missing. */
const leastCommits = 20;

/** In a partial clone (`filter: blob:none`), git would fetch for each commit in turn. This fetches once. */
export async function prefetchObjects(git: Git, shas: readonly string[]): Promise<void> {
  if (shas.length < leastCommits) return;
  const settings = await git.text(['config', '--get-regexp', String.raw`^remote\..*\.promisor$`], {
    allowedExitCodes: [1],
  });
  const [, remote] = /^remote\.(\w.*)\.promisor true$/m.exec(settings) ?? [];
  if (remote === undefined) return;

  const objects = await git.records(
    ['rev-list', '--objects', '--missing=print', '--quiet', '--no-walk', '--stdin'],
    '\n',
    {
      input: `${shas.join('\n')}\n`,
    },
  );
  const missing = objects.filter((line) => line.startsWith('?')).map((line) => `${line.slice(1)}\n`);
  if (missing.length === 0) return;
  const fetch = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--recurse-submodules=no', '--stdin'];
  // Told which commits are here, the server would take their files to be here too.
  await git.text(['-c', 'fetch.negotiationAlgorithm=noop', ...fetch, '--filter=blob:none', remote], {
    input: missing.join(''),
  });
}
