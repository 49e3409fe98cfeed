import { HistoryUnavailable } from '../../core/errors.js';
import type { Run } from '../../project/context.js';
import { RepositoryRefused, type Checkout } from '../../sources/git/checkout.js';

export interface RemoteRepository {
  owner: string;
  repo: string;
}

/** The repository on `serverUrl` that the clone came from. The token goes to no other host, whatever a remote says. */
export async function remoteRepository({ git }: Checkout, serverUrl: string): Promise<RemoteRepository | undefined> {
  const url = (await git.lookUp(['config', '--get', 'remote.origin.url'])) ?? '';
  const [, host, owner, repo] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([^/:]+)(?::\d+)?[:/]([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(url) ?? [];
  return owner && repo && host?.toLowerCase() === new URL(serverUrl).hostname ? { owner, repo } : undefined;
}

const usualDefaultBranches = ['main', 'master', 'trunk', 'develop'];

interface Branches {
  /** As a full ref, like `defaultBranch`. Undefined on a detached HEAD. */
  current?: string;
  defaultBranch?: string;
  /** The commit of each local branch and each of origin's, by full ref. */
  tips: Map<string, string>;
}

export async function readBranches(checkout: Checkout | undefined): Promise<Branches> {
  const format = '--format=%(HEAD) %(refname) %(objectname) %(symref)';
  const rows = (await checkout?.git.records(['for-each-ref', format, 'refs/heads', 'refs/remotes/origin'], '\n')) ?? [];
  const refs = rows.map((row) => row.slice(2).split(' '));
  const tips = new Map(refs.map(([name = '', commit = '']) => [name, commit]));
  const current = refs[rows.findIndex((row) => row.startsWith('*'))]?.[0];
  const defaultBranch =
    refs.find(([name]) => name === 'refs/remotes/origin/HEAD')?.[2]?.replace('remotes/origin', 'heads') ||
    usualDefaultBranches.map((name) => `refs/heads/${name}`).find((ref) => tips.has(ref) || tips.has(onOrigin(ref))) ||
    // With one branch and no remote, there is no other that it could be a change to.
    (tips.size === 1 ? current : undefined);
  return { current, defaultBranch, tips };
}

/** The run that a call of the CLI stands for. `baseTip` is the commit that `--base` names. */
export function localRun(found: Checkout | HistoryUnavailable, branches: Branches, baseTip: string | undefined): Run {
  const checkout = found instanceof HistoryUnavailable ? undefined : found;
  const head = checkout?.head;
  return {
    id: undefined,
    attempt: 1,
    job: 'cli',
    leg: '',
    ref: branches.current,
    commit: head,
    testedCommit: head,
    onDefaultBranch:
      head === undefined ? !(found instanceof RepositoryRefused) : isOnDefaultBranch(head, branches, baseTip),
    startedAt: Math.floor(Date.now() / 1000),
  };
}

function isOnDefaultBranch(head: string, { current, defaultBranch, tips }: Branches, baseTip?: string): boolean {
  if (defaultBranch === undefined) return false;
  const published = tips.get(onOrigin(defaultBranch));
  // CI services check out every commit detached, the default branch's too.
  if (current === undefined) return head === (published ?? tips.get(defaultBranch));
  // What is compared with origin's default branch is a change to it, even on a branch of the same name.
  const isProposed = baseTip !== undefined && baseTip === published && head !== published;
  return current === defaultBranch && !isProposed;
}

function onOrigin(branch: string): string {
  return branch.replace('refs/heads/', 'refs/remotes/origin/');
}
