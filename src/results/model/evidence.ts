import { posix } from 'node:path';
import { sum } from 'es-toolkit';
import { median } from '../../core/statistics.js';
import { isTestFile, testSubjectOf } from '../../project/roles.js';
import type { Knowledge, RankingInput } from './knowledge.js';
import type { TestHistory } from './test-history.js';

/** The changed file that a test has failed with most often, relative to its usual rate. */
interface SharedFailures {
  path: string;
  failures: number;
  builds: number;
  /** How far that raises its chance of failing above its usual rate. */
  lift: number;
}

/** The signals from which one test is ranked. */
export interface TestEvidence {
  id: string;
  /** Undefined for a test that has never run. */
  history: TestHistory | undefined;
  /** It has never been reported, although other tests have. */
  isNew: boolean;
  /** Its usual duration or, failing that, the typical one. */
  durationMs: number;
  /** The same by its moving average, which the order goes by. */
  meanMs: number;
  /** The logarithm of its duration, less the mean of that over the build. */
  slowness: number;
  changed: boolean;
  closeness: number;
  hotSpot: number;
  /** For a test that is no file, and so has no closeness: what its name says. */
  namedAfterChange: boolean;
  inChangedPackage: boolean;
  sharedFailures: SharedFailures | undefined;
}

/** Stands in for every duration until one is recorded. */
const assumedDurationMs = 1000;

export function evidenceForTests(knowledge: Knowledge, input: RankingInput): TestEvidence[] {
  return input.tests.map(evidenceReader(knowledge, input));
}

/** Gives the evidence for the test at an index of `input.tests`. */
export function evidenceReader(knowledge: Knowledge, input: RankingInput): (id: string, index: number) => TestEvidence {
  const histories = input.tests.map((id) => knowledge.tests.get(id));
  const typical = (field: 'durationMs' | 'meanMs'): number =>
    histories.includes(undefined)
      ? (median(histories.flatMap((history) => history?.[field] ?? [])) ?? assumedDurationMs)
      : 0;
  const [typicalMs, typicalMeanMs] = [typical('durationMs'), typical('meanMs')];
  const logDurations = histories.map((history) => Math.log(history?.meanMs ?? typicalMeanMs));
  const meanLogDuration = sum(logDurations) / logDurations.length;
  const changed = new Set(input.changed);
  const names = changeNames(changed);
  const sharedFailures = strongestSharedFailures(knowledge, changed);

  return (id, index) => {
    const history = histories[index];
    const byName = changed.size > 0 && input.unmapped.has(id) ? matchByName(id, names) : undefined;
    const isChanged = changed.has(id) || byName?.own === true;
    return {
      id,
      history,
      isNew: !history && knowledge.builds > 0 && !knowledge.skipped.has(id),
      durationMs: history?.durationMs ?? typicalMs,
      meanMs: history?.meanMs ?? typicalMeanMs,
      slowness: (logDurations[index] ?? 0) - meanLogDuration,
      changed: isChanged,
      closeness: isChanged ? 1 : (input.closeness.get(id) ?? 0),
      hotSpot: input.hotSpots?.get(id) ?? 0,
      namedAfterChange: byName?.subject === true,
      inChangedPackage: byName?.package === true,
      sharedFailures: sharedFailures.get(id),
    };
  };
}

function strongestSharedFailures(knowledge: Knowledge, changed: ReadonlySet<string>): Map<string, SharedFailures> {
  const strongest = new Map<string, SharedFailures>();
  for (const path of changed) {
    const file = knowledge.files.get(path);
    if (!file) continue;
    for (const [id, failures] of file.failuresByTest) {
      const history = knowledge.tests.get(id);
      if (!history) continue;
      const usualRate = history.failures / history.runs;
      // Smoothing by three builds at the usual rate keeps one coincidence from counting as a rule.
      const lift = (failures + 3 * usualRate) / (file.builds + 3) - usualRate;
      if (lift > (strongest.get(id)?.lift ?? 1e-9)) strongest.set(id, { path, failures, builds: file.builds, lift });
    }
  }
  return strongest;
}

interface ChangeNames {
  stems: Set<string>;
  /** Of the changed files that are not tests. */
  subjects: Set<string>;
  /** Every ending of every changed file's folder, such as `org/shop` and `shop`. */
  packages: Set<string>;
}

function changeNames(changed: ReadonlySet<string>): ChangeNames {
  const folders = [...changed].map((path) => path.split('/').slice(0, -1));
  return {
    stems: new Set([...changed].map(nameBeforeFirstDot)),
    subjects: new Set([...changed].filter((path) => !isTestFile(path)).map(testSubjectOf)),
    packages: new Set(folders.flatMap((parts) => parts.map((_, start) => parts.slice(start).join('/')))),
  };
}

/** `id` is a path or a dotted class name. */
function matchByName(id: string, names: ChangeNames): { own: boolean; subject: boolean; package: boolean } {
  const path = id.includes('/') ? id : id.replaceAll('.', '/');
  const stem = nameBeforeFirstDot(path);
  // cart.test.ts has the same stem as cart.ts, so only a class name can be matched to the test's own file.
  const own = !id.includes('/') && names.stems.has(stem);
  return {
    own,
    subject: !own && names.subjects.has(testSubjectOf(path.replace(/\$.*/s, ''))),
    package: names.packages.has(posix.dirname(path)),
  };
}

function nameBeforeFirstDot(path: string): string {
  return posix.basename(path).replace(/(?<=.)[.$].*/s, '');
}
