import { blobFields, exactContent, type BlobNode } from '../github/blobs.js';
import type { GitHub } from '../github/client.js';
import { listTree } from '../github/trees.js';
import { stateBranch, type BranchFile } from './branch-layout.js';

export interface BranchHead {
  repositoryId: string;
  commit: string;
  tree: string;
  message: string;
  /** How many commits the branch has. */
  length: number;
  /** What lies at the branch's root. Folders end in a slash. */
  rootNames: string[];
  /** The folders under `projects/`. */
  projectNames: string[];
  /** The files in the project's folder. */
  files: BranchFile[];
}

interface TreeNode {
  oid?: string;
  entries?: { name: string; type: string; oid: string; object?: TreeNode | null }[];
}

interface HeadReply extends Record<`blob${number}`, BlobNode | null> {
  id: string;
  ref: { target: { oid: string; message: string; tree: Required<TreeNode>; history: { totalCount: number } } } | null;
  folder: TreeNode | null;
}

export const stateRef = `refs/heads/${stateBranch}`;

/**
 * The head and the project's files in one request, since every writer that loses a race asks again. `blobs` has the
 * contents of the `wanted` paths, by blob.
 */
export async function readHead(
  github: GitHub,
  folder: string,
  wanted: readonly string[] = [],
): Promise<{ head?: BranchHead; blobs: [string, Buffer][] }> {
  const names = wanted.map((_, index) => `blob${index}` as const);
  const repository = await github.repository<HeadReply>(
    `$ref: String!, $folder: String! ${names.map((name) => `$${name}: String!`).join()}`,
    `id
    ref(qualifiedName: $ref) { target { ... on Commit { oid message tree { oid ${entries(2)} } history(first: 1) { totalCount } } } }
    folder: object(expression: $folder) { oid ${entries(4)} }
    ${names.map((name) => `${name}: object(expression: $${name}) { ${blobFields} }`).join(' ')}`,
    {
      ref: stateRef,
      folder: `${stateRef}:${folder.slice(0, -1)}`,
      ...Object.fromEntries(wanted.map((path, index) => [`blob${index}`, `${stateRef}:${path}`])),
    },
  );
  if (!repository.ref) return { blobs: [] };
  const { oid: commit, message, tree, history } = repository.ref.target;
  const rootNames = tree.entries.map(({ name, type }) => (type === 'tree' ? `${name}/` : name));
  const projects = tree.entries.find(({ name }) => name === 'projects')?.object?.entries ?? [];
  const files = await filesOf(github, tree, folder, repository.folder);
  return {
    head: {
      repositoryId: repository.id,
      commit,
      tree: tree.oid,
      message,
      length: history.totalCount,
      rootNames,
      projectNames: projects.map(({ name }) => name),
      files,
    },
    blobs: names.flatMap((name): [string, Buffer][] => {
      const node = repository[name];
      const content = node && exactContent(node);
      return node?.oid && content ? [[node.oid, content]] : [];
    }),
  };
}

function entries(depth: number): string {
  return `... on Tree { entries { name type oid ${depth > 1 ? `object { ${entries(depth - 1)} }` : ''} } }`;
}

async function filesOf(github: GitHub, root: TreeNode, folder: string, listed: TreeNode | null): Promise<BranchFile[]> {
  const [outer, inner] = folder.split('/');
  const child = (tree: TreeNode | null | undefined, name = ''): NonNullable<TreeNode['entries']>[number] | undefined =>
    tree?.entries?.find((entry) => entry.name === name && entry.type === 'tree');
  const own = inner ? child(child(root, outer)?.object, inner) : child(root, outer);
  if (!own) return [];
  // The branch can move between two fields of one query.
  return (listed?.oid === own.oid ? flatten(listed, folder) : undefined) ?? listTree(github, own.oid, '', folder);
}

/** Undefined where the folders go deeper than the listing. */
function flatten(tree: TreeNode | null | undefined, folder: string): BranchFile[] | undefined {
  if (!tree?.entries) return undefined;
  const files: BranchFile[] = [];
  for (const { name, type, oid, object } of tree.entries) {
    const inner = type === 'tree' ? flatten(object, `${folder}${name}/`) : [];
    if (!inner) return undefined;
    files.push(...inner, ...(type === 'blob' ? [{ path: folder + name, blob: oid }] : []));
  }
  return files;
}
