import type { Revision } from '../../../sources/history/revisions.js';
import type { Snapshot } from '../reading/snapshot.js';
import type { OldVersions } from './old-versions.js';
import type { Edit, Timeline } from './timeline.js';

/** The commit that added a line to a test file. */
export interface Origin {
  time: number;
  /** The one feature whose documents it changed too. */
  home: string | undefined;
}

/** When specs and tests were written. Times are in seconds since the epoch. */
export interface Chronicle {
  /** Whether a spec was first committed well after this time. */
  beganAfter(spec: string, time: number): boolean;
  /** No line of the file is newer than this. */
  lastEdited(path: string): number;
  /** For each of these test files, by the digest of a line. */
  originsIn(paths: readonly string[]): Promise<Map<string, Map<string, Origin>>>;
}

/** A spec is often committed a little after its first tests. */
const grace = 2 * 24 * 60 * 60;

export function chronicleOf(
  { homes, isSpec }: Pick<Snapshot, 'homes' | 'isSpec'>,
  timeline: Timeline,
  oldVersions: OldVersions,
): Chronicle {
  const soleHomes = new Map<Revision | undefined, string | undefined>();
  const soleHomeOf = (commit: Revision | undefined): string | undefined => {
    if (!soleHomes.has(commit)) {
      const touched = new Set(commit?.files.flatMap(({ path }) => homes.of(path) ?? []));
      soleHomes.set(commit, touched.size === 1 ? [...touched][0] : undefined);
    }
    return soleHomes.get(commit);
  };
  const specEdits = timeline.paths.filter(isSpec).map((path) => [path, timeline.editsOf(path)] as const);
  const removalAges = new Set(specEdits.flatMap(([, edits]) => edits.flatMap(({ after, age }) => (after ? [] : age))));
  const beginnings = new Map<string, number>();
  for (const [path, edits] of specEdits) {
    const first = edits.at(-1);
    // One that appeared as another went may be that one, moved and edited.
    if (first && !removalAges.has(first.age)) beginnings.set(path, timeOf(first));
  }

  return {
    beganAfter: (spec, time) => (beginnings.get(spec) ?? 0) > time + grace,
    lastEdited: (path) => timeOf(timeline.editsOf(path)[0]),
    async originsIn(paths) {
      const editsOf = (path: string): Edit[] => timeline.editsOf(path).filter(({ commit, after }) => commit && after);
      const added = await oldVersions.addedLines(paths.flatMap(editsOf));
      return new Map(
        paths.map((path) => {
          const origins = new Map<string, Origin>();
          for (const edit of editsOf(path)) {
            const home = soleHomeOf(edit.commit);
            for (const line of added.get(edit) ?? []) {
              // The same line may have been written more than once.
              const later = origins.get(line);
              origins.set(line, {
                time: later?.time ?? timeOf(edit),
                home: later && later.home !== home ? undefined : home,
              });
            }
          }
          return [path, origins];
        }),
      );
    },
  };
}

function timeOf(edit: Edit | undefined): number {
  return edit?.commit?.committedAt ?? Infinity;
}
