import { z } from 'zod';
import { NothingToAnalyse, UsageError } from '../../../core/errors.js';
import { fingerprint } from '../../../core/plain-data.js';
import type { Contents, NamedFolder } from '../../../sources/files/named-folder.js';
import { asJson } from './folder.js';
import {
  baselineSchema,
  benchmarkSchema,
  fileNames,
  hypothesisSchema,
  recordSchema,
  stateSchema,
  trialsSchema,
  type Baseline,
  type Benchmark,
  type Hypothesis,
  type PlanRecord,
  type Trials,
} from './formats.js';
import { check, checkEntries, parseJson } from './read-json.js';

export interface Measurements {
  /** The folder's name in messages. */
  folder: string;
  baseline: Baseline;
  hypotheses: Hypothesis[];
  benchmarks: Benchmark[];
  /** Absent where another tool did the measuring. */
  trials: Trials | undefined;
}

export function readMeasurements(folder: NamedFolder, contents: Contents): Measurements {
  const entries = <Entry extends { id: string }>(
    key: 'benchmarks' | 'hypotheses',
    schema: z.ZodType<Entry>,
  ): Entry[] => {
    const [path, bytes] = [folder.labelOf(fileNames[key]), contents.get(fileNames[key])];
    return bytes ? checkEntries(path, key, schema, parseJson(path, bytes)) : [];
  };
  const remedy = 'Run `hindsight optimize measure` (in the action, `mode: measure`), or name their folder with `dir`.';
  if (!contents.has(fileNames.benchmarks)) {
    throw new NothingToAnalyse(
      `There are no measurements: ${folder.labelOf(fileNames.benchmarks)} is missing.`,
      remedy,
    );
  }
  const benchmarks = entries('benchmarks', benchmarkSchema);
  const baseline = readFile(folder, contents, fileNames.baseline, baselineSchema);
  if (!baseline) {
    throw new UsageError(`The measurements are incomplete: ${folder.labelOf(fileNames.baseline)} is missing.`, remedy);
  }
  return {
    folder: folder.label,
    baseline,
    hypotheses: entries('hypotheses', hypothesisSchema),
    benchmarks,
    trials: readOwnFile(folder, contents, fileNames.trials, trialsSchema),
  };
}

/** Changes with anything that was measured, patches included, but not with a file's layout or line ends. */
export function fingerprintMeasurements(contents: Contents): string {
  const results: string[] = [fileNames.plan, fileNames.state, fileNames.record];
  const names = [...contents.keys()].filter((name) => !results.includes(name)).sort();
  return fingerprint(names.map((name) => [name, fingerprintFile(contents, name)]));
}

/** That of plan.json equals the plan's hash, unless someone has edited the file. */
export function fingerprintFile(contents: Contents, name: string): string | undefined {
  const bytes = contents.get(name);
  try {
    return bytes && fingerprint(parseJson(name, bytes));
  } catch {
    return fingerprint(bytes?.toString('latin1'));
  }
}

export function readRecord(folder: NamedFolder, contents: Contents): PlanRecord | undefined {
  return readOwnFile(folder, contents, fileNames.record, recordSchema);
}

export function hasReachedPlan(folder: NamedFolder, contents: Contents): boolean {
  const phase = readFile(folder, contents, fileNames.state, stateSchema)?.phase;
  return phase === 'plan' || phase === 'execute';
}

/** state.json once `phase` is done. The later phases must then run again. */
export function stateAfter(phase: 'benchmark' | 'plan', folder: NamedFolder, contents: Contents): Buffer {
  const earlier = readFile(folder, contents, fileNames.state, stateSchema);
  return asJson({
    ...earlier,
    // The workflow's own planner may have left the hash of another plan.
    plan_hash: undefined,
    phase,
    memory_dir: folder.label,
    completed: { scan: true, benchmark: true, plan: phase === 'plan', execute: false },
    last_applied_index: -1,
  });
}

function readFile<Data>(
  folder: NamedFolder,
  contents: Contents,
  name: string,
  schema: z.ZodType<Data>,
): Data | undefined {
  const bytes = contents.get(name);
  return bytes && check(folder.labelOf(name), schema, parseJson(folder.labelOf(name), bytes));
}

function readOwnFile<Data>(
  folder: NamedFolder,
  contents: Contents,
  name: string,
  schema: z.ZodType<Data>,
): Data | undefined {
  const envelope = readFile(folder, contents, name, z.looseObject({ version: z.int() }));
  if (envelope && envelope.version > 1) {
    throw new UsageError(`${folder.labelOf(name)} has the newer format ${envelope.version}.`, 'Upgrade Hindsight.');
  }
  return envelope && check(folder.labelOf(name), schema, envelope);
}
