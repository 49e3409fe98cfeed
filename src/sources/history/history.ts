import type { LinkedFile } from '../files/symbolic-links.js';

export interface Commit {
  sha: string;
  parents: string[];
  /** With LF line ends, and no trailing white space. */
  message: string;
  /** The author's e-mail address. */
  author: string;
  /** Seconds since the epoch. A date in the future is replaced by the nearest ancestor's. */
  authoredAt: number;
  committedAt: number;
  /** The impossible dates that were replaced, if any. Once one is possible, a cached copy of the commit is out of date. */
  replacedDates?: number[];
}

export interface Tag {
  name: string;
  /** The commit that it points to. */
  sha: string;
}

export interface FileChange {
  path: string;
  status: 'added' | 'modified' | 'removed' | 'renamed';
  previousPath?: string;
  /** Present where line counts were asked for and are known. */
  additions?: number;
  deletions?: number;
}

export interface TreeEntry {
  path: string;
  blob: string;
}

export interface FileVersion {
  commit: string;
  path: string;
}

export interface DiffOptions {
  countLines?: boolean;
}

export interface CommitDiffOptions extends DiffOptions {
  /** Where git's answers are looked up, and left. */
  known?: { get(key: string): FileChange[] | undefined; set(key: string, changes: FileChange[]): void };
}

export interface TouchOptions {
  /** Allows the search to end where none of the paths existed yet. Most of an old history lies before that. */
  sinceCreation?: boolean;
}

/** Is shown commits while more are still being read, so that work on them overlaps the wait. It may miss any. */
export type Preview = (commits: readonly Commit[]) => void;

/**
 * A repository's past, from git or from GitHub's API, with the same answers from both. Commits are named by full SHA.
 * Paths are relative to the project's root, and files outside it are left out. Every call is a batch: ask once for
 * all that you need.
 */
export interface History {
  resolve(revision: string): Promise<string | undefined>;
  mergeBase(a: string, b: string): Promise<string | undefined>;

  /** The commits that `head` reaches and `base` does not, merges included, newest first. Audits share the array. */
  commits(head: string, base?: string, preview?: Preview): Promise<Commit[]>;
  /** The commits that changed any of these files or folders (`.` is the project), without merges, newest first. */
  commitsTouching(head: string, paths: readonly string[], options?: TouchOptions): Promise<Commit[]>;
  tags(): Promise<Tag[]>;

  /** What each commit changed against its first parent. A commit that could not be read is absent. */
  changedFiles(commits: readonly string[], options?: CommitDiffOptions): Promise<Map<string, FileChange[]>>;
  /** What changed from `base` to `head`, which descends from it. */
  diff(base: string, head: string, options?: DiffOptions): Promise<FileChange[]>;

  /** The regular files of a commit: no symbolic link, no submodule. */
  listFiles(commit: string): Promise<TreeEntry[]>;
  /** The files that the commit's symbolic links lead to, within the repository. */
  listLinkedFiles(commit: string): Promise<LinkedFile[]>;
  readBlobs(blobs: readonly string[]): Promise<Map<string, Buffer>>;
  /** The content of each version, in order, or undefined where the commit has no such file. */
  readVersions(versions: readonly FileVersion[]): Promise<(Buffer | undefined)[]>;
}
