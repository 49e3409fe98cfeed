import { append } from '../../../core/collections.js';
import type { FileRevision, Revision } from '../../../sources/history/revisions.js';

/** One change to the content of one file. */
export interface Edit extends FileRevision {
  /** Undefined for work that is not committed. */
  commit: Revision | undefined;
  /** A later edit has a lower age. */
  age: number;
}

/** The edits of each file, under the name that it has or last had. Moving a file is no edit. */
export class Timeline {
  readonly #edits = new Map<string, Edit[]>();

  /** `revisions` are newest first. */
  constructor(
    isFollowed: (path: string) => boolean,
    revisions: readonly Revision[],
    uncommitted: readonly FileRevision[] = [],
  ) {
    const followed = new Map<string, boolean>();
    const follows = ({ path }: FileRevision): boolean => {
      if (!followed.has(path)) followed.set(path, isFollowed(path));
      return followed.get(path) === true;
    };
    const laterNames = new Map<string, string>();
    const record = (files: readonly FileRevision[], commit: Revision | undefined, age: number): void => {
      const removed = new Map(
        files.flatMap((file) => (file.after === undefined ? [[file.before, file] as const] : [])),
      );
      const moved = new Set<FileRevision>();
      for (const file of files) {
        const source = file.before === undefined ? removed.get(file.after) : undefined;
        if (!source || moved.has(source)) continue;
        laterNames.set(source.path, laterNames.get(file.path) ?? file.path);
        moved.add(source).add(file);
      }
      for (const file of files) {
        if (moved.has(file) || file.before === file.after) continue;
        append(this.#edits, laterNames.get(file.path) ?? file.path, {
          path: file.path,
          before: file.before,
          after: file.after,
          commit,
          age,
        });
      }
    };
    record(uncommitted.filter(follows), undefined, -1);
    revisions.forEach((revision, age) => {
      record(revision.files.filter(follows), revision, age);
    });
  }

  get paths(): string[] {
    return [...this.#edits.keys()];
  }

  /** Newest first. */
  editsOf(path: string): Edit[] {
    return this.#edits.get(path) ?? [];
  }
}
