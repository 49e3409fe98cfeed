import { entryOf, featureAt, type SpecEntry, type Feature } from '../features.js';
import { FeatureRoots } from '../../../project/specs/feature-roots.js';
import type { Snapshot } from '../reading/snapshot.js';
import { overlapCoefficient } from '../../../project/words.js';
import type { OldVersions } from './old-versions.js';
import type { FileHistory } from '../../../project/history/file-history.js';

/**
 * Adds the criteria that specs once had to their features, and gives the features that are gone altogether. A test
 * that outlived its criterion is then not credited to another spec's criterion with the same id.
 */
export async function addRemovedCriteria(
  snapshot: Snapshot,
  features: readonly Feature[],
  fileHistory: FileHistory,
  oldVersions: OldVersions,
): Promise<Feature[]> {
  const paths = fileHistory.paths.filter((path) => snapshot.specs.has(path) || snapshot.isSpec(path));
  const roots = new FeatureRoots([...snapshot.specs.keys(), ...paths]);
  const byRoot = new Map(features.map((feature) => [feature.root, feature]));
  const rootOf = (path: string): string => snapshot.roots.of(path) ?? roots.of(path) ?? path;
  const isDefined = (path: string, key: string): boolean => byRoot.get(rootOf(path))?.entries.has(key) === true;

  const versions = paths.flatMap((path) =>
    fileHistory.editsOf(path).flatMap((edit) => (edit.before ? { path, blob: edit.before, edit } : [])),
  );
  const seen = new Set<string>();
  const suspects = [...(await oldVersions.openingKeys(versions))].flatMap(([version, keys]) => {
    if (keys === 'unlabelled') return version;
    const lost = keys.filter((key) => !isDefined(version.path, key) && !seen.has(`${version.path} ${key}`));
    for (const key of lost) seen.add(`${version.path} ${key}`);
    return lost.length > 0 ? version : [];
  });

  const successorOf = successorFinder(features);
  const specs = await oldVersions.specs(suspects);
  const gone = new Map<string, Feature>();
  for (const { path, blob, edit } of suspects) {
    const spec = specs.get(blob);
    if (!spec) continue;
    const root = rootOf(path);
    for (const definition of [...spec.criteria, ...spec.testCases]) {
      const feature = byRoot.get(root) ?? gone.get(root) ?? featureAt(root);
      if (definition.implied || definition.restated || feature.entries.has(definition.key)) continue;
      const entry = entryOf(definition, path, spec, feature);
      const successor = successorOf(entry);
      // It only moved to another file, where tests find it under the same id.
      if (successor?.key === entry.key && !snapshot.specs.has(path)) continue;
      const commit = edit.commit && { sha: edit.commit.sha, committedAt: edit.commit.committedAt };
      entry.removal = { commit, became: successor && { spec: successor.spec, id: successor.id } };
      feature.entries.set(entry.key, entry);
      if (!byRoot.has(root)) gone.set(root, feature);
    }
  }
  return [...gone.values()];
}

/** Finds the criterion of today that says what a removed one said. */
function successorFinder(features: readonly Feature[]): (removed: SpecEntry) => SpecEntry | undefined {
  const byWording = new Map(
    features.flatMap(({ entries }) => [...entries.values()].map((entry) => [entry.wording, entry])),
  );
  const byName = new Map(features.map((feature) => [unnumbered(feature.name), feature]));
  return ({ feature, key, wording, words }) => {
    const siblings = byName.get(unnumbered(feature.name))?.entries;
    const namesake = siblings?.get(key);
    if (namesake && !namesake.removal && overlapCoefficient(namesake.words, words) >= 0.5) return namesake;
    return wording === '' ? undefined : byWording.get(wording);
  };
}

function unnumbered(name: string): string {
  return name.replace(/^\d+-/, '');
}
