import { isApiFailure, type ApiFailure } from './api-failure.js';
import { readFileContents } from './blobs.js';
import type { GitHub } from './client.js';
import { repeatWrite } from './repeat.js';

export interface FileWrite {
  /** From the repository's root. */
  path: string;
  text: string;
}

export interface BranchCommit {
  branch: string;
  message: { headline: string; body: string };
  files: FileWrite[];
  /** Whether a file that the branch holds already is good enough. */
  isCurrent: (oldText: string, newText: string, path: string) => boolean;
  /** Whether the branch, with this head, has files that were made from later work than these. */
  isOvertaken: (branchHead: string) => Promise<boolean>;
}

export async function branchHead(github: GitHub, branch: string): Promise<string | undefined> {
  try {
    return (await github.rest.git.getRef({ ...github.repo, ref: `heads/${branch}` })).data.object.sha;
  } catch (error) {
    if (isApiFailure(error, 'not-found')) return undefined;
    throw error;
  }
}

export function ensureBranch(github: GitHub, branch: string, startingAt: string): Promise<void> {
  return repeatWrite(
    async () => {
      if (await branchHead(github, branch)) return;
      await github.rest.git.createRef({ ...github.repo, ref: `refs/heads/${branch}`, sha: startingAt });
    },
    ({ problem }) => /already exists/i.test(problem),
  );
}

export async function outdatedFiles(
  github: GitHub,
  commit: string,
  { files, isCurrent }: Pick<BranchCommit, 'files' | 'isCurrent'>,
): Promise<FileWrite[]> {
  const existing = new Map<string, Buffer>();
  for await (const batch of readFileContents(
    github,
    files.map(({ path }) => `${commit}:${path}`),
  )) {
    for (const [name, content] of batch) existing.set(name, content);
  }
  return files.filter(({ path, text }) => {
    const oldText = existing.get(`${commit}:${path}`)?.toString();
    return oldText === undefined || !isCurrent(oldText, text, path);
  });
}

export type CommitOutcome = 'committed' | 'current' | 'overtaken';

/** Commits the files that are out of date, signed by GitHub and never by force. */
export function commitFiles(github: GitHub, commit: BranchCommit): Promise<CommitOutcome> {
  let tried = false;
  return repeatWrite(async (): Promise<CommitOutcome> => {
    const head = await branchHead(github, commit.branch);
    const files = head === undefined ? [] : await outdatedFiles(github, head, commit);
    if (head === undefined || files.length === 0) return tried ? 'committed' : 'current';
    if (await commit.isOvertaken(head)) return 'overtaken';
    tried = true;
    await github.mutate(
      'mutation ($input: CreateCommitOnBranchInput!) { createCommitOnBranch(input: $input) { commit { oid } } }',
      {
        input: {
          branch: { repositoryNameWithOwner: `${github.repo.owner}/${github.repo.repo}`, branchName: commit.branch },
          expectedHeadOid: head,
          message: commit.message,
          fileChanges: {
            additions: files.map(({ path, text }) => ({ path, contents: Buffer.from(text).toString('base64') })),
          },
        },
      },
    );
    return 'committed';
  }, isLostRace);
}

function isLostRace({ type, problem }: ApiFailure): boolean {
  return type === 'STALE_DATA' || /expected branch to point to|but expected/i.test(problem);
}

export function isProtection({ type, problem }: ApiFailure): boolean {
  return (
    type === 'BRANCH_PROTECTION_RULE_VIOLATION' ||
    /rule violations|protected branch|through a pull request/i.test(problem)
  );
}
