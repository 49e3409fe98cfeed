import type { GitHub } from '../github/client.js';
import { readme, stateBranch } from './branch-layout.js';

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

export async function createBranch(github: GitHub, edit: BranchEdit): Promise<void> {
  const sha = await createRootCommit(github, undefined, { ...edit, write: [readme, ...edit.write] });
  await github.rest.git.createRef({ ...github.repo, ref, sha });
}

export async function appendCommit(github: GitHub, head: BranchHead, edit: BranchEdit): Promise<void> {
  const { owner, repo } = github.repo;
  await github.mutate(
    'mutation ($input: CreateCommitOnBranchInput!) { createCommitOnBranch(input: $input) { commit { oid } } }',
    {
      input: {
        branch: { repositoryNameWithOwner: `${owner}/${repo}`, branchName: stateBranch },
        expectedHeadOid: head.commit,
        message: { headline: edit.headline, body: edit.body },
        fileChanges: {
          additions: edit.write.map(({ path, text }) => ({ path, contents: Buffer.from(text).toString('base64') })),
          deletions: edit.remove.map((path) => ({ path })),
        },
      },
    },
  );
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
