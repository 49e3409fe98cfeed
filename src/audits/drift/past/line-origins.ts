import type { Revision } from '../../../sources/history/revisions.js';
import type { LineOrigins } from '../attribution/attribute.js';
import type { Homes } from '../reading/homes.js';
import type { OldVersions } from './old-versions.js';
import type { Timeline } from './timeline.js';

/** Finds the lines of tests that were added by a commit that changed the documents of exactly one feature. */
export function lineOrigins(homes: Homes, timeline: Timeline, oldVersions: OldVersions): LineOrigins {
  const soleHomes = new Map<Revision, string | undefined>();
  const soleHomeOf = (commit: Revision | undefined): string | undefined => {
    if (!commit) return undefined;
    if (!soleHomes.has(commit)) {
      const touched = new Set(commit.files.flatMap(({ path }) => homes.of(path) ?? []));
      soleHomes.set(commit, touched.size === 1 ? [...touched][0] : undefined);
    }
    return soleHomes.get(commit);
  };

  return async (paths) => {
    const telling = paths.map((path) => ({
      path,
      edits: timeline
        .editsOf(path)
        .filter(({ commit, after }) => after !== undefined && soleHomeOf(commit) !== undefined),
    }));
    const added = await oldVersions.addedLines(telling.flatMap(({ edits }) => edits));
    return new Map(
      telling.flatMap(({ path, edits }) => {
        const origins = edits.flatMap((edit) =>
          (added.get(edit) ?? []).map((line) => [line, soleHomeOf(edit.commit) ?? ''] as const),
        );
        return origins.length > 0 ? [[path, new Map(origins)]] : [];
      }),
    );
  };
}
