import { minBy } from 'es-toolkit';
import { getOrAdd } from '../../../core/collections.js';
import { unstoredBlob } from '../../../sources/history/revisions.js';
import { normaliseWording } from '../../../project/specs/wording.js';
import type { SpecEntry } from '../features.js';
import type { Snapshot, Spec } from '../reading/snapshot.js';
import type { OldVersions } from './old-versions.js';
import type { HistoryEdit, FileHistory } from '../../../project/history/file-history.js';

export interface Staleness {
  /** The edit of the spec that the tests have not followed. */
  edit: HistoryEdit;
  /** The wording when a test last changed. Absent where whole files are compared. */
  was?: string;
}

/** `rewording` also counts a wording that was changed and later restored. */
export type StalenessRule = 'wording' | 'file' | 'rewording';

/** The newest edit of any of these test files. */
export function lastEditOf(paths: readonly string[], fileHistory: FileHistory): HistoryEdit | undefined {
  const latest = paths.flatMap((path) => fileHistory.editsOf(path)[0] ?? []);
  return minBy(latest, ({ age }) => age);
}

/** Which of these criteria, each given with the last edit of its tests, changed after that. */
export async function findStale(
  tested: ReadonlyMap<SpecEntry, HistoryEdit>,
  by: StalenessRule,
  { specs, fileHistory, oldVersions }: { specs: Snapshot['specs']; fileHistory: FileHistory; oldVersions: OldVersions },
): Promise<Map<SpecEntry, Staleness>> {
  const laterEdits = [...tested].map(([entry, { age }]) => ({
    entry,
    edits: fileHistory.editsOf(entry.spec).filter((edit) => edit.age < age),
  }));
  if (by === 'file')
    return new Map(laterEdits.flatMap(({ entry, edits: [edit] }) => (edit ? [[entry, { edit }]] : [])));

  const versions = await oldVersions.specs(
    laterEdits.flatMap(({ entry, edits }) =>
      edits
        .flatMap(({ before, after }) => (before && after ? [before, after] : []))
        .filter((blob) => blob !== unstoredBlob)
        .map((blob) => ({ path: entry.spec, blob })),
    ),
  );
  const wordings = new Map<Spec | undefined, Map<string, string>>();
  const wordingAt = (blob: string | undefined, entry: SpecEntry): string | undefined => {
    const spec = blob === unstoredBlob ? specs.get(entry.spec) : versions.get(blob ?? '');
    const byKey = getOrAdd(wordings, spec, () => new Map(spec?.criteria.map(({ key, wording }) => [key, wording])));
    return byKey.get(entry.key);
  };
  const differ = (a: string | undefined, b: string | undefined): boolean =>
    a !== undefined && b !== undefined && a !== b && normaliseWording(a) !== normaliseWording(b);

  const stale = new Map<SpecEntry, Staleness>();
  for (const { entry, edits } of laterEdits) {
    // A first appearance is no change, but an id that returns with other words is.
    const touching = edits.filter(({ before, after }) => {
      const [was, became] = [wordingAt(before, entry), wordingAt(after, entry)];
      return was !== undefined && (became === undefined || differ(was, became));
    });
    const was = wordingAt(touching.at(-1)?.before, entry);
    if (touching[0] && (by === 'rewording' || differ(was, entry.wording))) stale.set(entry, { edit: touching[0], was });
  }
  return stale;
}
