import { memoize, uniq } from 'es-toolkit';
import { secondsPerDay } from '../../../core/time.js';
import { formerHolderFinder } from '../../../project/specs/changes.js';
import type { Keywords } from '../../../project/words.js';
import type { Feature, SpecEntry } from '../features.js';
import type { Revision } from '../../../sources/history/revisions.js';
import type { Snapshot } from '../reading/snapshot.js';
import type { OldVersions } from './old-versions.js';
import type { HistoryEdit, FileHistory } from '../../../project/history/file-history.js';

/** The commit that added a line to a test file. */
export interface Origin {
  time: number;
  /** That of its {@link HistoryEdit}. */
  age: number;
  /** The one feature whose documents it changed too. */
  root: string | undefined;
}

/** The words of the other item that had an entry's number at that age of the history, if one did. */
export type FormerHolders = (entry: SpecEntry, age: number) => Keywords | undefined;

/** When specs and tests were written. Times are in seconds since the epoch. */
export interface SpecHistory {
  /** When a spec was first committed, or 0 if that is unknown. */
  beginningOf(spec: string): number;
  /** Whether a spec was first committed well after this time. */
  beganAfter(spec: string, time: number): boolean;
  /** Tells of a line in any of these test files, given by its digest. */
  origins(paths: readonly string[]): Promise<(path: string, line: string) => Origin>;
  formerHolders(entries: readonly SpecEntry[]): Promise<FormerHolders>;
}

/** A spec is often committed a little after its first tests. */
const grace = 2 * secondsPerDay;

export function specHistoryOf(
  { roots, isSpec }: Pick<Snapshot, 'roots' | 'isSpec'>,
  fileHistory: FileHistory,
  oldVersions: OldVersions,
): SpecHistory {
  const soleRoots = new Map<Revision | undefined, string | undefined>();
  const soleRootOf = (commit: Revision | undefined): string | undefined => {
    if (!soleRoots.has(commit)) {
      const touched = new Set(commit?.files.flatMap(({ path }) => roots.of(path) ?? []));
      soleRoots.set(commit, touched.size === 1 ? [...touched][0] : undefined);
    }
    return soleRoots.get(commit);
  };
  const specEdits = fileHistory.paths.filter(isSpec).map((path) => [path, fileHistory.editsOf(path)] as const);
  const removalAges = new Set(specEdits.flatMap(([, edits]) => edits.flatMap(({ after, age }) => (after ? [] : age))));
  const beginnings = new Map<string, number>();
  for (const [path, edits] of specEdits) {
    const first = edits.at(-1);
    // One that appeared as another went may be that one, moved and edited.
    if (first && !removalAges.has(first.age)) beginnings.set(path, timeOf(first));
  }

  return {
    beginningOf: (spec) => beginnings.get(spec) ?? 0,
    beganAfter: (spec, time) => (beginnings.get(spec) ?? 0) > time + grace,
    async formerHolders(entries) {
      const versions = await oldVersions.specs(
        uniq(entries.map(({ spec }) => spec)).flatMap((path) =>
          fileHistory.editsOf(path).flatMap(({ before }) => (before ? { path, blob: before } : [])),
        ),
      );
      const finderFor = memoize(({ entries: own }: Feature) =>
        memoize((blob: string) => formerHolderFinder(versions.get(blob)?.criteria ?? [], [...own.values()])),
      );
      return (entry, age) => {
        const blob = fileHistory.editsOf(entry.spec).findLast((edit) => edit.age < age)?.before;
        return blob === undefined ? undefined : finderFor(entry.feature)(blob)(entry);
      };
    },
    async origins(paths) {
      const editsOf = (path: string): HistoryEdit[] =>
        fileHistory.editsOf(path).filter(({ commit, after }) => commit && after);
      const edited = paths.filter((path) => fileHistory.editsOf(path).length > 1);
      const added = await oldVersions.addedLines(edited.flatMap(editsOf));
      const originsIn = (path: string): Map<string, Origin> => {
        const origins = new Map<string, Origin>();
        for (const edit of editsOf(path)) {
          const root = soleRootOf(edit.commit);
          for (const line of added.get(edit) ?? []) {
            // The same line may have been written more than once.
            const later = origins.get(line);
            origins.set(line, {
              time: later?.time ?? timeOf(edit),
              age: later?.age ?? edit.age,
              root: later && later.root !== root ? undefined : root,
            });
          }
        }
        return origins;
      };
      const byPath = new Map(edited.map((path) => [path, originsIn(path)]));
      return (path, line) => {
        const [last] = fileHistory.editsOf(path);
        const isFirstVersion = !byPath.has(path) && last?.before === undefined;
        return (
          byPath.get(path)?.get(line) ?? {
            time: timeOf(last),
            age: last?.age ?? -Infinity,
            root: isFirstVersion ? soleRootOf(last?.commit) : undefined,
          }
        );
      };
    },
  };
}

function timeOf(edit: HistoryEdit | undefined): number {
  return edit?.commit?.committedAt ?? Infinity;
}
