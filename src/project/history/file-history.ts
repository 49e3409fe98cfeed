import { memoize } from 'es-toolkit';
import { append } from '../../core/collections.js';
import type { FileChange } from '../../sources/history/history.js';
import { statusOfRevision, type FileRevision, type Revision } from '../../sources/history/revisions.js';

/** One file through all its renames. */
export interface TrackedFile {
  /** The path that it has, or last had. */
  path: string;
  earlierPaths: string[];
}

/**
 * Pairs each change with the file that it was made to. `commits` are oldest first. A file added at a path that another
 * has left is a new file. An edit at that path is taken to come from a branch that lacks the rename, unless the path
 * still `exists`.
 */
export function followRenames<Change extends FileChange>(
  commits: readonly (readonly Change[])[],
  exists: (path: string) => boolean = () => false,
): [Change, TrackedFile][][] {
  const files = new Map<string, TrackedFile>();
  const fileOf = ({ path, previousPath = path, status }: Change): TrackedFile => {
    const file = files.get(previousPath);
    const isSame = file?.path === path || file?.path === previousPath;
    const isOnOlderBranch = status !== 'added' && status !== 'renamed' && !exists(path);
    return file && (isSame || isOnOlderBranch) ? file : { path, earlierPaths: [] };
  };
  return commits.map((changes) => {
    // All are looked up before any is renamed, since one may take the path that another leaves.
    const pairs = changes.map((change): [Change, TrackedFile] => [change, fileOf(change)]);
    for (const [{ path, status }, file] of pairs) {
      if (status === 'renamed' && file.path !== path) {
        file.earlierPaths.push(file.path);
        file.path = path;
      }
      files.set(path, file);
    }
    return pairs;
  });
}

/** One change to the content of one file. */
export interface HistoryEdit extends FileRevision {
  /** Undefined for work that is not committed. */
  commit: Revision | undefined;
  /** A later edit has a lower age. */
  age: number;
}

export interface FileHistoryOptions {
  includes?: (path: string) => boolean;
  /** The paths that exist now. */
  present?: ReadonlySet<string>;
  uncommitted?: readonly FileRevision[] | undefined;
}

/** The edits of each file, under the path that it has or last had. Moving a file is no edit. */
export class FileHistory {
  readonly #edits = new Map<string, HistoryEdit[]>();

  /** `revisions` are newest first. */
  constructor(revisions: readonly Revision[], { includes, present, uncommitted = [] }: FileHistoryOptions = {}) {
    const isIncluded = memoize(includes ?? (() => true));
    const changes = [uncommitted, ...revisions.map(({ files }) => files)].map((files) =>
      pairMoves(files.filter(({ path }) => isIncluded(path))),
    );
    followRenames(changes.reverse(), (path) => present?.has(path) === true)
      .reverse()
      .forEach((pairs, index) => {
        const age = index - 1;
        for (const [{ path, before, after }, file] of pairs)
          if (before !== after) append(this.#edits, file.path, { path, before, after, commit: revisions[age], age });
      });
  }

  get paths(): string[] {
    return [...this.#edits.keys()];
  }

  /** Newest first. */
  editsOf(path: string): HistoryEdit[] {
    return this.#edits.get(path) ?? [];
  }
}

/** A blob that leaves one path and appears at another is a rename. Telling an edited one would mean opening blobs. */
function pairMoves(files: readonly FileRevision[]): (FileRevision & FileChange)[] {
  const removed = new Map(files.filter(({ after }) => after === undefined).map((file) => [file.before, file]));
  const moved = new Set<string>();
  const changes = files.map((file): FileRevision & FileChange => {
    const source = file.before === undefined ? removed.get(file.after) : undefined;
    const { path, before, after } = file;
    if (!source || moved.has(source.path)) return { path, before, after, status: statusOfRevision(file) };
    moved.add(source.path);
    return { path, before: after, after, previousPath: source.path, status: 'renamed' };
  });
  return moved.size > 0 ? changes.filter(({ path }) => !moved.has(path)) : changes;
}
