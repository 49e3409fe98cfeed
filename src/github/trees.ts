import type { GitHub } from './client.js';

export interface ApiTreeEntry {
  path: string;
  blob: string;
  mode: string;
}

/** The files and symbolic links of a commit or tree. It may leave out those that are not under `prefix`. */
export async function listTree(github: GitHub, sha: string, prefix = '', folder = ''): Promise<ApiTreeEntry[]> {
  const whole = (await github.rest.git.getTree({ ...github.repo, tree_sha: sha, recursive: '1' })).data;
  // GitHub cuts a recursive listing off at 100,000 entries. Each folder then needs a listing of its own.
  const { tree } = whole.truncated ? (await github.rest.git.getTree({ ...github.repo, tree_sha: sha })).data : whole;
  let files = tree
    .filter(({ type }) => type === 'blob')
    .map((entry) => ({ path: folder + entry.path, blob: entry.sha, mode: entry.mode }));
  for (const entry of whole.truncated ? tree : []) {
    const inner = `${folder}${entry.path}/`;
    if (entry.type === 'tree' && (inner.startsWith(prefix) || prefix.startsWith(inner))) {
      files = files.concat(await listTree(github, entry.sha, prefix, inner));
    }
  }
  return files;
}
