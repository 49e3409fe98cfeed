import { addTo, getOrAdd } from '../../core/collections.js';
import { isImported, type Build, type Rename } from '../build.js';
import { evidenceReader, type TestEvidence } from './evidence.js';
import { featuresOf, firstWeights, weightFloors } from './features.js';
import type { Knowledge } from './knowledge.js';
import { priorOf, updatedPosterior, type Example } from './logistic.js';
import { isOutdated, updateAbsent, updateFailingOnRef, updateStatus } from './test-status.js';
import { emptyHistory, observe, observeEarlier } from './test-history.js';

/** A mass failure has one cause, so it teaches no more than this many failures do. */
const mostFailuresCounted = 10;
/** Tests with no signal are much alike, so they are sampled. */
const lowRiskTestsSampled = 500;
/** Past these sizes a build says nothing of which file goes with which test. */
const mostFilesLinked = 200;
const mostFailuresLinked = 50;

export function noKnowledge(): Knowledge {
  return {
    builds: 0,
    failingBuilds: 0,
    tests: new Map(),
    files: new Map(),
    belief: priorOf(firstWeights),
    failingOnDefault: new Map(),
    failingElsewhere: new Map(),
    failingByRef: new Map(),
    skipped: new Set(),
    flakyCases: new Map(),
    time: 0,
    newestOnDefault: undefined,
  };
}

/** Adds the next build to `knowledge`. */
export function learn(knowledge: Knowledge, build: Build): void {
  copyToRenamedPaths(knowledge, build.renamed);
  if (knowledge.builds > 0) {
    knowledge.belief = updatedPosterior(knowledge.belief, examplesOf(knowledge, build), weightFloors);
  }
  updateAbsent(knowledge, build);
  updateFailingOnRef(knowledge, build);
  // One failure among many says less about the test than a failure on its own.
  const blame = Math.min(1, Math.sqrt(2 / build.failed.size));
  const outdated = isOutdated(knowledge, build);
  build.tests.forEach((id, index) => {
    let history = knowledge.tests.get(id);
    if (!history) knowledge.tests.set(id, (history = emptyHistory()));
    if (outdated && history.runs > 0) observeEarlier(history, build.failed.has(id));
    else observe(history, knowledge.builds, build.durations[index] ?? 0, build.failed.has(id) ? blame : 0);
    history.unmapped = build.unmapped.has(id);
    updateStatus(knowledge, build, id, history);
  });
  linkFailuresToFiles(knowledge, build);

  knowledge.builds++;
  if (build.failed.size > 0) knowledge.failingBuilds++;
  // Not the latest of all times, which one wrong clock would set for good.
  knowledge.time = isImported(build) ? Math.max(knowledge.time, build.time) : build.time;
  if (build.onDefaultBranch && !outdated) {
    knowledge.newestOnDefault = { time: build.time, commit: build.commit };
  }
}

/** The old name keeps its history too, because other branches still use it. */
export function copyToRenamedPaths(knowledge: Knowledge, renames: readonly Rename[]): void {
  for (const { from, to } of renames) {
    copyEntry(knowledge.files, from, to);
    if (!knowledge.tests.has(from) || knowledge.tests.has(to)) continue;
    copyEntry(knowledge.tests, from, to);
    copyEntry(knowledge.failingOnDefault, from, to);
    copyEntry(knowledge.flakyCases, from, to);
    for (const { failuresByTest } of knowledge.files.values()) copyEntry(failuresByTest, from, to);
  }
}

function copyEntry<Value>(entries: Map<string, Value>, from: string, to: string): void {
  const value = entries.get(from);
  if (value !== undefined && !entries.has(to)) entries.set(to, structuredClone(value));
}

function examplesOf(knowledge: Knowledge, build: Build): Example[] {
  const weight = Math.min(1, mostFailuresCounted / build.failed.size);
  const stride = Math.ceil(build.tests.length / lowRiskTestsSampled);
  const examples: Example[] = [];
  const evidenceOf = evidenceReader(knowledge, build);
  build.tests.forEach((id, index) => {
    const evidence = evidenceOf(id, index);
    const failed = build.failed.has(id);
    const sampled = !failed && hasNoSignal(evidence);
    if (sampled && (index + knowledge.builds) % stride !== 0) return;
    examples.push({
      features: featuresOf(evidence, knowledge.builds),
      failed,
      weight: sampled ? weight * stride : weight,
    });
  });
  return examples;
}

function hasNoSignal({ history, changed, closeness, namedAfterChange, sharedFailures }: TestEvidence): boolean {
  return history?.lastTen === 0 && !changed && closeness < 0.5 && !namedAfterChange && !sharedFailures;
}

function linkFailuresToFiles({ files }: Knowledge, { changed = [], failed }: Build): void {
  if (changed.length > mostFilesLinked || failed.size > mostFailuresLinked) return;
  for (const path of changed) {
    const file = getOrAdd(files, path, () => ({
      builds: 0,
      failingBuilds: 0,
      failuresByTest: new Map<string, number>(),
    }));
    file.builds++;
    if (failed.size > 0) file.failingBuilds++;
    for (const id of failed.keys()) addTo(file.failuresByTest, id);
  }
}
