import { uniq } from 'es-toolkit';
import { createBranch, createCommit } from '../github/branches.js';
import type { GitHub } from '../github/client.js';
import { stateRef, type BranchHead } from './branch-head.js';
import { blobOf, stateBranch } from './branch-layout.js';

export interface BranchEdit {
  headline: string;
  body: string;
  write: { path: string; text: string }[];
  remove: string[];
}

/* Each of these fails, and changes nothing, if the branch is no longer as it was read. */

export async function createStateBranch(github: GitHub, edit: BranchEdit): Promise<void> {
  await createBranch(github, stateBranch, await createRootCommit(github, undefined, edit));
}

/** Gives the head that it leaves. */
export async function appendCommit(github: GitHub, head: BranchHead, edit: BranchEdit): Promise<BranchHead> {
  const { write, remove, ...message } = edit;
  const { oid, tree } = await createCommit(github, { branch: stateBranch, head: head.commit, message, write, remove });
  const replaced = new Set([...remove, ...write.map(({ path }) => path)]);
  const written = write.map(({ path, text }) => ({ path, blob: blobOf(text) }));
  return {
    ...head,
    commit: oid,
    tree: tree.oid,
    message: commitMessageOf(edit),
    length: head.length + 1,
    rootNames: uniq([...head.rootNames, ...write.map(({ path }) => path.replace(/\/.*/s, '/'))]),
    files: [...head.files.filter(({ path }) => !replaced.has(path)), ...written],
  };
}

/** The only forced update that Hindsight makes. */
export async function replaceHistory(github: GitHub, head: BranchHead, edit: BranchEdit): Promise<void> {
  const afterOid = await createRootCommit(github, head.tree, edit);
  await github.mutate('mutation ($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }', {
    input: {
      repositoryId: head.repositoryId,
      refUpdates: [{ name: stateRef, beforeOid: head.commit, afterOid, force: true }],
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
  const message = commitMessageOf(edit);
  return (await github.rest.git.createCommit({ ...github.repo, message, tree, parents: [] })).data.sha;
}

function commitMessageOf({ headline, body }: BranchEdit): string {
  return `${headline}\n\n${body}`;
}
