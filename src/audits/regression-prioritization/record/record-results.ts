import { randomUUID } from 'node:crypto';
import type { Context } from '../../../project/context.js';
import type { MemorySettings } from '../../../regressions/settings.js';
import type { RecordedRun } from '../../../results/build.js';
import { StoredHistory } from '../../../results/history.js';
import { mergeRuns } from '../../../results/merge.js';
import { hasEnded, quarantineOf, type QuarantineEntry } from '../../../results/quarantine.js';
import { keepAll, type Retention } from '../../../results/retention.js';
import { storeRuns, type StoreResult } from '../../../results/store-runs.js';
import { readTriageInput } from '../../../results/triage-input.js';
import { isBaselineRun, triage } from '../../../results/triage.js';
import type { ReportsRead } from '../../../sources/junit/reports.js';
import { rememberRegressions, similarFailures, type ReportPart } from '../memory/for-other-commands.js';
import { caseLabel } from '../wording.js';
import type { Collector } from './collector.js';
import { describeRun } from './describe-run.js';
import type { TriagedFailure } from './findings.js';
import { findMissingTests, type MissingTests } from './missing-tests.js';

export type RecordSettings = Retention &
  MemorySettings & {
    memory: boolean;
    'run-id'?: string;
    leg?: string;
    attempt?: number;
    store?: boolean;
    quarantine: QuarantineEntry[];
  };

export interface Recording {
  read: ReportsRead;
  /** How many tests ran, as opposed to being skipped. */
  testsRun: number;
  failures: TriagedFailure[];
  missing: MissingTests;
  storing: StoreResult;
  similar: ReportPart;
}

/** Stores what the collector holds, and judges it. `due` is the test files that were to run, where that is known. */
export async function recordResults(
  context: Context,
  settings: RecordSettings,
  { read, collector, due }: { read: ReportsRead; collector: Collector; due: readonly string[] | undefined },
): Promise<Recording> {
  const results = collector.results((test) => read.setupMs.get(test) ?? 0);
  const history = await StoredHistory.open(context);
  const { id, stored } = await findRun(history, settings['run-id'] ?? context.run.id, context.run.commit);
  const knowledge = await history.knowledge(id);
  const { run, part } = await describeRun(context, knowledge, {
    id,
    leg: settings.leg ?? context.run.leg,
    attempt: settings.attempt ?? context.run.attempt,
    results,
    reports: read.reports.map(({ path }) => path),
  });
  // Uncommitted edits are other code than the rest of the run tested.
  if (stored && stored.edited !== run.edited) run.id = `${id}@${run.edited ? 'edited' : 'committed'}`;
  const whole = stored?.id === run.id ? mergeRuns(stored, run) : run;

  // These read the state as it was, and so come before the write that may compact it.
  const missing = await findMissingTests(context, history, { run: whole, part, due });
  const input = part.failed.size > 0 ? await readTriageInput(context, history, knowledge, run, part) : undefined;
  const triaged = triage(collector.failures, input ?? { part, run, others: [], ancestors: [] });
  const failures = triaged.map((failure) => withQuarantine(context, settings.quarantine, failure));
  const fresh = failures.filter(({ status }) => status === 'new');
  if (fresh.length > 0 && context.change && !input?.others.some(isBaselineRun)) {
    context.caveats.note(
      'No run of the default branch is stored, so every failure counts as new. Record its runs too.',
    );
  }

  const testsRun = results.tests.length;
  const stores = settings.store ?? true;
  const storing = stores
    ? await store(context, testsRun > 0 ? [run] : [], run.onDefaultBranch ? settings : undefined)
    : { runs: knowledge.builds, refused: '`store` is off.' };
  // An ordinary green run closes no regression, and so reads no history.
  const fixesATest = results.tests.some((test) => knowledge.failingOnDefault.has(test) && !results.failed.has(test));
  if (stores && settings.memory && (fixesATest || (run.late && part.failed.size > 0)))
    await rememberRegressions(context);
  const lookups = settings.memory ? fresh.map(({ test, name, output }) => ({ test, name, message: output })) : [];
  return { read, testsRun, failures, missing, storing, similar: await similarFailures(context, settings, lookups) };
}

function withQuarantine(
  context: Context,
  entries: readonly QuarantineEntry[],
  failure: TriagedFailure,
): TriagedFailure {
  const entry = quarantineOf(entries, failure);
  if (!entry || failure.isLoadFailure) return failure;
  if (!hasEnded(entry, context.run.startedAt)) return { ...failure, status: 'quarantined' };
  context.caveats.note(`The quarantine of ${caseLabel(entry)} ended on ${entry.until}, so its failures count again.`);
  return failure;
}

/** `retention` is undefined off the default branch: limits that are not merged must delete nothing. */
export async function store(
  context: Context,
  runs: readonly RecordedRun[],
  retention: Retention | undefined,
): Promise<StoreResult> {
  const storing = await storeRuns(context, runs, retention ?? keepAll, context.run.startedAt);
  if (storing.refused !== undefined) context.caveats.note(`The results were not stored. ${storing.refused}`);
  return storing;
}

/** An id that is used again for another commit starts a run of its own. */
async function findRun(
  history: StoredHistory,
  id: string | undefined,
  commit: string | undefined,
): Promise<{ id: string; stored?: RecordedRun }> {
  if (id === undefined) return { id: randomUUID() };
  const stored = await history.run(id);
  return stored && stored.commit !== commit ? findRun(history, `${id}@${commit ?? ''}`, commit) : { id, stored };
}
