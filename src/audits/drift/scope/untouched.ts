/* Most changes have nothing to do with criteria. This tells so without parsing the specs or reading their history. */
import { posix } from 'node:path';
import { groupBy } from '../../../core/collections.js';
import { mayDefineSteps } from '../../../project/specs/step-definitions.js';
import { proposalOf } from '../../../project/specs/deltas.js';
import { isFeatureFile } from '../../../project/specs/gherkin.js';
import { selectFiles, type FileTree } from '../../../sources/files/file-tree.js';
import { isFeatureDocument, type Snapshot, type SnapshotReader } from '../reading/snapshot.js';

/** A snapshot with no specs, if the change touches no spec, no plan, and no test that cites anything or could. */
export async function snapshotIfUntouched(
  reader: SnapshotReader,
  trees: { base: FileTree; head: FileTree },
  touched: ReadonlySet<string>,
): Promise<Snapshot | undefined> {
  const paths = [...touched];
  if (paths.some((path) => isFeatureDocument(path) || proposalOf(path))) return undefined;
  const found = await reader.findSpecs(trees.head, paths);
  if (!found) return undefined;
  const { survey, specFiles } = found;
  const mayRunScenarios = (path: string): boolean => mayDefineSteps(path) || path.endsWith('karate-config.js');
  const isGherkin = specFiles.some(({ path }) => isFeatureFile(path));
  if (isGherkin && paths.some(mayRunScenarios)) return undefined;

  const snapshot = await reader.read(survey);
  const tests = new Set(paths.filter(snapshot.isTest));
  if (tests.size === 0) return snapshot;
  // Any test can repeat a title.
  if (isGherkin || (await reader.mayHaveTitles(trees.head, specFiles))) return undefined;

  const before = await selectFiles(trees.base, (path) => tests.has(path));
  const after = await selectFiles(trees.head, (path) => tests.has(path));
  // A plan may list a test by its name alone, which a second file of that name makes unclear.
  const names = groupBy(new Set([...snapshot.tests.keys(), ...tests]), (path) => posix.basename(path));
  const sides = groupBy([...before, ...after], ({ path }) => path);
  if ([...tests].some((path) => sides.get(path)?.length === 1 && names.get(posix.basename(path))?.length !== 1))
    return undefined;

  const digests = [await reader.digests(trees.head, after), await reader.digests(trees.base, before)];
  const cites = digests.flatMap((side) => [...side.values()]).some((one) => one.citations[0] ?? one.exemptions[0]);
  return cites ? undefined : snapshot;
}
