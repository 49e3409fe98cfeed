import { round, sum } from 'es-toolkit';
import { maskName } from '../../../core/secrets.js';
import type { Contents } from '../../../sources/files/named-folder.js';
import { asJson, patchName } from '../files/folder.js';
import { fileNames, type Benchmark, type FollowUp, type Trials } from '../files/formats.js';
import { defaultNoiseRule } from '../noise.js';
import type { MeasuredBaseline } from './baseline.js';
import type { Trial } from './trial.js';

export interface Measured {
  command: string;
  baseline: MeasuredBaseline;
  trials: Trial[];
  /** The first candidate that was begun and not decided, and what it had shown. */
  unfinished?: string;
  followUps: FollowUp[];
}

/** The files go into the state, which must stay small. */
const maxTimings = 5000;
/** The workflow's numbers for its goals. */
const goals = { fixtureScope: 5, safeSpeedUps: 6 };

export function baselineRecord({ seconds, median, mad, timings, profile }: MeasuredBaseline): object {
  return {
    python: profile?.python,
    pytest_version: profile?.pytest ?? 'none',
    plugins: Object.fromEntries(profile?.plugins.map((plugin) => [plugin.package, plugin.version]) ?? []),
    runs: seconds.map((wall) => ({ wall_seconds: round(wall, 3) })),
    noise: { median: round(median, 3), mad: round(mad, 4), ...defaultNoiseRule },
    timings: timings
      .slice(0, maxTimings)
      .map(({ nodeid, phase, seconds: taken }) => ({ nodeid: maskName(nodeid), phase, seconds: round(taken, 4) })),
  };
}

export function benchmarkRecord({ experiment, comparison, gates, validated, reason }: Trial): Benchmark {
  return {
    id: experiment.id,
    runs: comparison?.with.length,
    median_delta: comparison?.saving ?? 0,
    clears_noise: comparison?.verdict === 'faster',
    gates,
    observed_risk: Object.values(gates).includes(false) ? 'high' : experiment.risk,
    verdict: validated ? 'validated' : 'rejected',
    reason,
  };
}

/** Slowest first. */
export function fixtureRecords({ profile }: MeasuredBaseline): Trials['fixtures'] {
  return (profile?.fixtures ?? [])
    .map(({ name, scope, setups, path, line }) => ({
      name,
      scope,
      setups: setups.length,
      seconds: round(sum(setups), 4),
      path,
      line,
    }))
    .sort((a, b) => b.seconds - a.seconds)
    .slice(0, maxTimings);
}

export function measuredFiles(measured: Measured): Contents {
  const patches = measured.trials.flatMap(({ validated, experiment: { id, patch } }) =>
    validated && patch ? [[patchName(id), patch] as const] : [],
  );
  return new Map([
    ...patches,
    [fileNames.baseline, asJson(baselineRecord(measured.baseline))],
    [fileNames.hypotheses, asJson(hypothesisRecords(measured))],
    [fileNames.trials, asJson(trialRecords(measured))],
    [fileNames.benchmarks, asJson(measured.trials.map(benchmarkRecord))],
  ]);
}

function hypothesisRecords({ trials, followUps }: Measured): object[] {
  const hypothesis = (id: string, heuristic: string, status: string, evidence: string): object => ({
    id,
    heuristic,
    addresses: [heuristic === 'H10' ? goals.fixtureScope : goals.safeSpeedUps],
    status,
    evidence,
  });
  const tried = new Set(trials.map(({ experiment }) => experiment.id));
  return [
    ...trials.map(({ experiment: { id, heuristic, evidence, risk, effort }, validated }) => ({
      ...hypothesis(id, heuristic, validated ? 'validated' : 'rejected', evidence),
      est_risk: risk,
      est_effort: effort,
    })),
    ...followUps.filter(({ id }) => !tried.has(id)).map(({ id, text }) => hypothesis(id, id.slice(0, 3), 'open', text)),
  ];
}

function trialRecords({ command, baseline, trials, followUps }: Measured): Trials {
  return {
    version: 1,
    command,
    fixtures: fixtureRecords(baseline),
    trials: trials.map(
      ({ experiment: { id, action, line, patch, flags, prerequisite }, files, comparison, validated }) => ({
        id,
        action,
        files,
        line,
        patch: validated && patch ? patchName(id) : undefined,
        flags,
        prerequisite,
        timing: comparison && { without: comparison.without, with: comparison.with, threshold: comparison.threshold },
      }),
    ),
    followUps,
  };
}
