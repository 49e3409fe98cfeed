import { ApiFailure, ignoreIfGone, isApiFailure } from './api-failure.js';
import { readAllFileContents } from './blobs.js';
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
  const ref = await github.rest.git.getRef({ ...github.repo, ref: `heads/${branch}` }).catch(ignoreIfGone);
  return ref?.data.object.sha;
}

/** Git keeps branches like files in folders, so `a` and `a/b` cannot both exist. */
export class BranchNameClash extends ApiFailure {
  constructor(branch: string, other: string) {
    super(
      'rejected',
      `Git cannot create the branch ${branch} while there is a branch named ${other}`,
      undefined,
      `Rename ${other}, or delete it once it is merged.`,
    );
  }
}

export async function createBranch(github: GitHub, branch: string, commit: string): Promise<void> {
  try {
    await github.rest.git.createRef({ ...github.repo, ref: `refs/heads/${branch}`, sha: commit });
  } catch (error) {
    if (!isApiFailure(error, 'rejected')) throw error;
    // GitHub does not document its wording for a clash, so look for the other branch.
    for (const { index } of branch.matchAll(/\//g)) {
      const other = branch.slice(0, index);
      if (await branchHead(github, other)) throw new BranchNameClash(branch, other);
    }
    throw error;
  }
}

export function ensureBranch(github: GitHub, branch: string, startingAt: string): Promise<void> {
  return repeatWrite(async () => {
    if (await branchHead(github, branch)) return;
    await createBranch(github, branch, startingAt);
  }, isLostRace);
}

export async function outdatedFiles(
  github: GitHub,
  commit: string,
  { files, isCurrent }: Pick<BranchCommit, 'files' | 'isCurrent'>,
): Promise<FileWrite[]> {
  const names = files.map(({ path }) => `${commit}:${path}`);
  const existing = await readAllFileContents(github, names);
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
    await createCommit(github, { ...commit, head, write: files, remove: [] });
    return 'committed';
  }, isLostRace);
}

interface NewCommit extends Pick<BranchCommit, 'branch' | 'message'> {
  /** The commit fails, and changes nothing, if the branch has moved from here. */
  head: string;
  write: FileWrite[];
  remove: string[];
}

interface CreatedCommit {
  oid: string;
  tree: { oid: string };
}

export async function createCommit(
  github: GitHub,
  { branch, head, message, write, remove }: NewCommit,
): Promise<CreatedCommit> {
  const reply = await github.mutate<{ createCommitOnBranch: { commit: CreatedCommit } }>(
    'mutation ($input: CreateCommitOnBranchInput!) { createCommitOnBranch(input: $input) { commit { oid tree { oid } } } }',
    {
      input: {
        branch: { repositoryNameWithOwner: `${github.repo.owner}/${github.repo.repo}`, branchName: branch },
        expectedHeadOid: head,
        message,
        fileChanges: {
          additions: write.map(({ path, text }) => ({ path, contents: Buffer.from(text).toString('base64') })),
          deletions: remove.map((path) => ({ path })),
        },
      },
    },
  );
  return reply.createCommitOnBranch.commit;
}

/** Another writer created or moved the branch first. */
export function isLostRace({ type, problem }: ApiFailure): boolean {
  return type === 'STALE_DATA' || /already exists|expected branch to point|but expected/i.test(problem);
}

export function isProtection({ type, problem }: ApiFailure): boolean {
  return (
    type === 'BRANCH_PROTECTION_RULE_VIOLATION' ||
    /rule violations|protected branch|through a pull request/i.test(problem)
  );
}
