import { createBranch, createCommit } from '../github/branches.js';
import type { GitHub } from '../github/client.js';
import { stateBranch } from './branch-layout.js';

export interface BranchHead {
  repositoryId: string;
  commit: string;
  tree: string;
  message: string;
  /** How many commits the branch has. */
  length: number;
}

export interface BranchEdit {
  headline: string;
  body: string;
  write: { path: string; text: string }[];
  remove: string[];
}

interface HeadReply {
  repository: {
    id: string;
    ref: { target: { oid: string; message: string; tree: { oid: string }; history: { totalCount: number } } } | null;
  };
}

const ref = `refs/heads/${stateBranch}`;

export async function readHead(github: GitHub): Promise<BranchHead | undefined> {
  const { repository } = await github.query<HeadReply>(
    `query ($owner: String!, $repo: String!, $ref: String!) { repository(owner: $owner, name: $repo) { id
      ref(qualifiedName: $ref) { target { ... on Commit { oid message tree { oid } history(first: 1) { totalCount } } } }
    } }`,
    { ref },
  );
  if (!repository.ref) return undefined;
  const { oid, message, tree, history } = repository.ref.target;
  return { repositoryId: repository.id, commit: oid, tree: tree.oid, message, length: history.totalCount };
}

/* Each of these fails, and changes nothing, if the branch is no longer as it was read. */

export async function createStateBranch(github: GitHub, edit: BranchEdit): Promise<void> {
  await createBranch(github, stateBranch, await createRootCommit(github, undefined, edit));
}

export function appendCommit(github: GitHub, head: BranchHead, edit: BranchEdit): Promise<void> {
  const { write, remove, ...message } = edit;
  return createCommit(github, { branch: stateBranch, head: head.commit, message, write, remove });
}

/** The only forced update that Hindsight makes. */
export async function replaceHistory(github: GitHub, head: BranchHead, edit: BranchEdit): Promise<void> {
  const afterOid = await createRootCommit(github, head.tree, edit);
  await github.mutate('mutation ($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }', {
    input: {
      repositoryId: head.repositoryId,
      refUpdates: [{ name: ref, beforeOid: head.commit, afterOid, force: true }],
    },
  });
}

async function createRootCommit(github: GitHub, baseTree: string | undefined, edit: BranchEdit): Promise<string> {
  const file = { mode: '100644', type: 'blob' } as const;
  const entries = [
    ...edit.write.map(({ path, text }) => ({ ...file, path, content: text })),
    ...edit.remove.map((path) => ({ ...file, path, sha: null })),
  ];
  const tree =
    baseTree !== undefined && entries.length === 0
      ? baseTree
      : (await github.rest.git.createTree({ ...github.repo, base_tree: baseTree, tree: entries })).data.sha;
  const message = `${edit.headline}\n\n${edit.body}`;
  return (await github.rest.git.createCommit({ ...github.repo, message, tree, parents: [] })).data.sha;
}
