import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { UsageError } from '../../../core/errors.js';
import { likelyMeant } from '../../../core/wording.js';
import type { Measurements } from '../files/contents.js';
import { fileNames, type Benchmark, type Hypothesis, type TrialRecord } from '../files/formats.js';
import { changesOrder, describeHeuristic, uncatalogued, type Role } from '../heuristics.js';
import { medianOf, noiseThreshold } from '../noise.js';
import { findCycle } from './graph.js';

/** A validated benchmark, with all that the other files say of it. */
export interface CandidateStep {
  id: string;
  heuristic: string;
  role: Role | undefined;
  benchmark: Benchmark;
  hypothesis: Hypothesis | undefined;
  trial: TrialRecord | undefined;
  files: string[];
  /** What it cannot be committed without: what it names and, if it changes the order of tests, every gate fix. */
  needs: string[];
  /** A refactoring that it would take to make it safe. */
  prerequisite: string | undefined;
  /** Seconds: the suite without it, the least saving that counts, and its own if that is more. */
  suiteSeconds: number;
  threshold: number;
  saving: number | undefined;
}

export function candidatesOf(measurements: Measurements): CandidateStep[] {
  const { baseline, benchmarks } = measurements;
  const hypotheses = new Map(measurements.hypotheses.map((entry) => [entry.id, entry]));
  const trials = new Map(measurements.trials?.trials.map((entry) => [entry.id, entry]));
  const benchmarked = new Set(benchmarks.map(({ id }) => id));
  const testFiles = uniq(baseline.timings.map(({ nodeid }) => nodeid.split('::')[0] ?? ''));
  const isApplied = (id: string): boolean => hypotheses.get(id)?.status === 'applied';

  const candidates = benchmarks
    .filter(({ id, verdict }) => verdict === 'validated' && !isApplied(id))
    .map((benchmark): CandidateStep => {
      const { id, median_delta: delta = 0, prerequisite = '' } = benchmark;
      const [hypothesis, trial] = [hypotheses.get(id), trials.get(id)];
      const heuristic = heuristicIn(hypothesis?.heuristic) ?? heuristicIn(id) ?? uncatalogued;
      const threshold = trial?.timing?.threshold ?? noiseThreshold(baseline.noise);
      const named = [...(benchmark.depends_on ?? []), ...(benchmarked.has(prerequisite) ? [prerequisite] : [])];
      return {
        id,
        heuristic,
        role: describeHeuristic(heuristic).role,
        benchmark,
        hypothesis,
        trial,
        files: benchmark.files ?? trial?.files ?? filesMentioned(testFiles, id, hypothesis?.evidence ?? ''),
        needs: named.filter((other) => !isApplied(other)),
        prerequisite: prerequisite.trim() || trial?.prerequisite,
        suiteSeconds: trial?.timing ? medianOf(trial.timing.without) : baseline.noise.median,
        threshold,
        saving: delta > threshold && benchmark.clears_noise !== false ? delta : undefined,
      };
    });

  const gateFixes = candidates.filter(({ role }) => role === 'gate-fix').map(({ id }) => id);
  for (const candidate of candidates) {
    candidate.needs = uniq([...candidate.needs, ...(changesOrder(candidate.role) ? gateFixes : [])]).sort();
  }
  checkDependencies(measurements, candidates);
  return candidates;
}

function heuristicIn(text = ''): string | undefined {
  return /^H\d\d(?!\d)/i.exec(text)?.[0].toUpperCase();
}

function filesMentioned(testFiles: readonly string[], id: string, evidence: string): string[] {
  const words = new Set([...id.split('-'), ...evidence.split(/[^\w./-]+/)]);
  return testFiles.filter((path) => words.has(path) || words.has(posix.basename(path, '.py')));
}

function checkDependencies(
  { folder, benchmarks, hypotheses }: Measurements,
  candidates: readonly CandidateStep[],
): void {
  const path = `${folder}/${fileNames.benchmarks}`;
  const known = new Set([...benchmarks, ...hypotheses].map(({ id }) => id));
  for (const { id, needs } of candidates) {
    const unknown = needs.find((other) => !known.has(other));
    if (unknown !== undefined) throw unknownId(`${path}: ${id} depends on`, unknown, [...known]);
  }
  const cycle = findCycle(
    new Map([
      ...benchmarks.map(({ id, depends_on }) => [id, depends_on ?? []] as const),
      ...candidates.map(({ id, needs }) => [id, needs] as const),
    ]),
  );
  if (cycle) {
    throw new UsageError(
      `${path} has a dependency cycle: ${cycle.join(' -> ')}.`,
      'Remove one of these `depends_on`. Every parallel or reordering change also depends on every safety-gate fix.',
    );
  }
}

export function unknownId(subject: string, id: string, known: readonly string[]): UsageError {
  const meant = known.find((other) => likelyMeant(id, [other.toLowerCase()]) !== undefined);
  return new UsageError(
    `${subject} ${id}, which no entry has as its id.`,
    meant === undefined ? `Use an id from ${fileNames.benchmarks}.` : `Did you mean ${meant}?`,
  );
}
