import type { Objects } from './objects.js';

export interface TreeEntry {
  path: string;
  mode: string;
  type: string;
  sha: string;
}

/** A null `sha` deletes the path. */
export interface TreeEdit {
  path: string;
  mode: string;
  sha: string | null;
}

const folderMode = '040000';
const typeOfMode = (mode: string) => ({ [folderMode]: 'tree', '160000': 'commit' })[mode] ?? 'blob';

export function readTree(objects: Objects, sha: string) {
  const data = objects.data(sha);
  const entries: TreeEntry[] = [];
  for (let at = 0; at < data.length;) {
    const space = data.indexOf(' ', at);
    const end = data.indexOf(0, space);
    const mode = data.toString('latin1', at, space).padStart(6, '0');
    at = end + 21;
    entries.push({
      path: data.toString('utf8', space + 1, end),
      mode,
      type: typeOfMode(mode),
      sha: data.toString('hex', end + 1, at),
    });
  }
  return entries;
}

export function walkTree(objects: Objects, sha: string, prefix = ''): TreeEntry[] {
  return readTree(objects, sha).flatMap((entry) => {
    const path = prefix + entry.path;
    return [{ ...entry, path }, ...(entry.type === 'tree' ? walkTree(objects, entry.sha, `${path}/`) : [])];
  });
}

export function findEntry(objects: Objects, tree: string, path: string) {
  let entry: TreeEntry | undefined = { path, mode: folderMode, type: 'tree', sha: tree };
  for (const name of path.split('/').filter(Boolean)) {
    if (entry?.type !== 'tree') return undefined;
    entry = readTree(objects, entry.sha).find((child) => child.path === name);
  }
  return entry && { ...entry, path };
}

export function isValidPath(path: string) {
  return path.split('/').every((name) => !['', '.', '..', '.git'].includes(name));
}

/** Writes the tree that results from the edits. With no base, it holds only what the edits add. */
export function editTree(objects: Objects, base: string | undefined, edits: TreeEdit[]): string {
  const entries = new Map((base ? readTree(objects, base) : []).map((entry) => [entry.path, entry]));
  const nested = new Map<string, TreeEdit[]>();
  for (const { path, mode, sha } of edits) {
    const [name, ...rest] = path.split('/');
    if (rest.length > 0) {
      if (!nested.has(name)) nested.set(name, []);
      nested.get(name)?.push({ path: rest.join('/'), mode, sha });
    } else if (sha) entries.set(name, { path, mode, type: typeOfMode(mode), sha });
    else entries.delete(name);
  }
  for (const [path, inner] of nested) {
    const existing = entries.get(path);
    const sha = editTree(objects, existing?.type === 'tree' ? existing.sha : undefined, inner);
    if (objects.data(sha).length === 0) entries.delete(path);
    else entries.set(path, { path, mode: folderMode, type: 'tree', sha });
  }
  const sortKey = ({ path, type }: TreeEntry) => Buffer.from(type === 'tree' ? `${path}/` : path);
  const parts = [...entries.values()]
    .sort((a, b) => Buffer.compare(sortKey(a), sortKey(b)))
    .flatMap(({ path, mode, sha }) => [Buffer.from(`${mode.replace(/^0/, '')} ${path}\0`), Buffer.from(sha, 'hex')]);
  return objects.write('tree', Buffer.concat(parts));
}
