/* Finds the features that a run is about, and judges them. */
import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { UsageError } from '../../core/errors.js';
import { count, enumerate, enumerateAsCode, likelyMeant } from '../../core/wording.js';
import { isVendored } from '../../project/roles.js';
import { listPaths } from '../../sources/files/file-tree.js';
import { forwardSlashes } from '../../sources/files/paths.js';
import type { Context } from '../../project/context.js';
import { pathsTouchedBy } from '../../sources/history/project-paths.js';
import type { GateFeature } from './documents/feature.js';
import { documentMatcher } from './documents/find-documents.js';
import { readFeatures } from './documents/read-features.js';
import { restoreDeletedDocuments, withDeletion } from './gates/deleted-documents.js';
import { gatherEvidence, locatorOf, testFilesOf, type Locator } from './evidence/gather.js';
import { judgeFeature, type Judgement } from './gates/decision.js';
import type { GateSettings } from './settings.js';

/** `former` holds the documents that a change took away. */
export async function judgeFeatures(
  context: Context,
  settings: GateSettings,
  { texts, former }: Record<'texts' | 'former', ReadonlyMap<string, string>>,
): Promise<Judgement[]> {
  const isNamed = settings.feature.length > 0;
  const isDocument = documentMatcher(settings.documents);
  const { features, strays } = readFeatures(texts);
  const locator = locatorOf((await listPaths(context.files)).filter((path) => !isVendored(path)));

  const chosen = isNamed
    ? uniq(settings.feature.flatMap((name) => featuresNamed(name, features)))
    : await touched(context, features, locator);
  const restored = (await restoreDeletedDocuments(context, { texts, former }, features, isDocument)).filter(
    ({ feature, deleted }) =>
      isNamed ? chosen.some(({ id }) => id === feature.id) : !isAbandoned(feature, deleted, locator),
  );
  const all = [...chosen, ...restored.map(({ feature }) => feature)];
  if (all.length === 0) return [];
  if (strays.length > 0 && !isNamed && !context.change) {
    const shown = enumerateAsCode(strays, 3);
    context.caveats.note(
      `Left out ${count(strays.length, 'document')} that no table of criteria could be found for: ${shown}.`,
    );
  }
  const evidenceOf = await gatherEvidence(context, settings, all, locator);
  const judge = (feature: GateFeature): Judgement => judgeFeature(feature, evidenceOf(feature), isNamed);
  const judgements = chosen.map(judge);
  const stillNoGo = restored
    .map(({ feature, deleted }) => withDeletion(judge(feature), deleted))
    .filter(({ decision }) => decision === 'no-go');
  return [
    ...judgements.filter(({ feature }) => !stillNoGo.some((other) => other.feature.id === feature.id)),
    ...stillNoGo,
  ];
}

/** The change removes the feature's code and tests with its documents, so there is nothing left to release. */
function isAbandoned(feature: GateFeature, deleted: readonly string[], locator: Locator): boolean {
  return (
    (feature.documents.get(1) ?? []).every((path) => deleted.includes(path)) && codeOf(feature, locator).length === 0
  );
}

function codeOf(feature: GateFeature, locator: Locator): string[] {
  return [
    ...testFilesOf(feature, locator),
    ...locator.sourcesOf(feature.components.flatMap(({ files }) => files ?? [])),
  ];
}

/** By its id, its id without the date, its folder or one of its files. */
function featuresNamed(name: string, features: readonly GateFeature[]): GateFeature[] {
  const wanted = posix.normalize(forwardSlashes(name)).replace(/\/$/, '').toLowerCase();
  const spellings: ((feature: GateFeature) => string[])[] = [
    ({ id }) => [id],
    ({ id, paths, reportPath }) => [id.replace(/^\d{6}-/, ''), posix.dirname(reportPath), ...paths],
  ];
  const found = spellings
    .map((spell) => features.filter((feature) => spell(feature).some((one) => one.toLowerCase() === wanted)))
    .find((matches) => matches.length > 0);
  if (found) return found;

  const ids = features.map(({ id }) => id);
  const meant = likelyMeant(name, ids);
  const known =
    ids.length > 0
      ? `The features are ${enumerate(ids, 20)}.`
      : 'Put its requirements in `{yymmdd-summary}/p1-requirements.md`.';
  throw new UsageError(`There is no feature "${name}".`, meant ? `Did you mean ${meant}?` : known);
}

/** A change touches a feature through its documents, its planned test files or its components' files. */
async function touched({ change }: Context, features: GateFeature[], locator: Locator): Promise<GateFeature[]> {
  if (!change || features.length === 0) return features;
  const changed = pathsTouchedBy(await change.changedFiles());
  const changedSet = new Set(changed);
  // What the change removed is no longer in the project's listing.
  const removed = locatorOf(changed.filter((path) => !locator.has(path)));
  return features.filter((feature) => {
    const folder = posix.dirname(feature.reportPath);
    const named = [locator, removed].flatMap((among) => codeOf(feature, among));
    const inFolder = (path: string): boolean =>
      folder.endsWith(feature.id) && path.startsWith(`${folder}/`) && path !== feature.reportPath;
    return [...feature.paths, ...named].some((path) => changedSet.has(path)) || changed.some(inFolder);
  });
}
