import type { Run } from '../../project/context.js';
import type { Checkout } from '../../sources/git/checkout.js';

export interface RemoteRepository {
  owner: string;
  repo: string;
}

/** The repository on `serverUrl` that the clone came from. The token goes to no other host, whatever a remote says. */
export async function remoteRepository({ git }: Checkout, serverUrl: string): Promise<RemoteRepository | undefined> {
  const url = (await git.text(['config', '--get', 'remote.origin.url'], { allowedExitCodes: [1] })).trim();
  const [, host, owner, repo] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([^/:]+)(?::\d+)?[:/]([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(url) ?? [];
  return owner && repo && host?.toLowerCase() === new URL(serverUrl).hostname ? { owner, repo } : undefined;
}

/** As full refs. */
export async function readBranches(
  checkout: Checkout | undefined,
): Promise<{ current?: string; defaultBranch?: string }> {
  const format = '--format=%(HEAD) %(refname) %(symref)';
  const rows =
    (await checkout?.git.records(['for-each-ref', format, 'refs/heads', 'refs/remotes/origin/HEAD'], '\n')) ?? [];
  const refs = rows.map((row) => row.slice(2).split(' '));
  const current = refs[rows.findIndex((row) => row.startsWith('*'))]?.[0];
  const defaultBranch =
    refs.find(([name]) => name === 'refs/remotes/origin/HEAD')?.[1]?.replace('remotes/origin', 'heads') ??
    ['refs/heads/main', 'refs/heads/master', 'refs/heads/trunk'].find((usual) => refs.some(([name]) => name === usual));
  return { current, defaultBranch };
}

export async function localRun(checkout: Checkout | undefined): Promise<Run> {
  const { current, defaultBranch } = await readBranches(checkout);
  return {
    id: undefined,
    attempt: 1,
    job: 'cli',
    leg: '',
    ref: current,
    commit: checkout?.head,
    onDefaultBranch: defaultBranch === undefined || current === defaultBranch,
    startedAt: Math.floor(Date.now() / 1000),
  };
}
