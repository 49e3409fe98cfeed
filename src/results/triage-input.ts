/* Reads what `triage` needs from the state and from git. */
import { UsageError } from '../core/errors.js';
import type { Context } from '../project/context.js';
import { nearestFirst } from './ancestry.js';
import { indexOfTest, isReportedIn } from './attempts.js';
import type { Part, RecordedRun } from './build.js';
import { flakeLifetimeSeconds } from './flakes.js';
import type { StoredHistory } from './history.js';
import { mergeRuns } from './merge.js';
import type { Knowledge } from './model/knowledge.js';
import { isBaselineRun, type TriageInput } from './triage.js';

/** Leads from each name that a test has had to its present one. */
type Names = ReadonlyMap<string, string>;

/** `history` is from before `run` was stored, and `part` is what `run` adds. */
export async function readTriageInput(
  context: Context,
  history: StoredHistory,
  knowledge: Knowledge,
  run: RecordedRun,
  part: Part,
): Promise<TriageInput> {
  const failing = [...part.failed.keys()];
  const newest = await history.archivesSince(run.time - flakeLifetimeSeconds);
  let read = await readRuns(history, newest, run, part);
  if (newest !== Infinity && !settlesBaselines(context, read.others, run, knowledge, failing))
    read = await readRuns(history, Infinity, run, part);
  const ancestors = await ancestorsOfBase(context, read.others.filter(isBaselineRun), failing);
  return { part, ...read, ancestors };
}

async function readRuns(
  history: StoredHistory,
  newestArchives: number,
  run: RecordedRun,
  part: Part,
): Promise<Pick<TriageInput, 'run' | 'others'>> {
  const renamed = run.renamed.filter(({ to }) => part.failed.has(to));
  const names = new Map([
    ...renamed.map(({ from, to }) => [from, to] as const),
    ...[...part.failed.keys()].map((test) => [test, test] as const),
  ]);
  let others: RecordedRun[] = [];
  let whole = run;
  for await (const stored of history.runs(newestArchives)) {
    if (stored.id === run.id) whole = mergeRuns(stored, run);
    else others.push(narrowRun(stored, names));
  }
  const namesThen = namesInRuns(others, names);
  // Whole runs are too large to keep, so they are read again in the rare case that a failing test had another name.
  if ([...namesThen.values()].some((then) => then !== names)) {
    others = [];
    for await (const stored of history.runs(newestArchives)) {
      if (stored.id !== run.id) others.push(narrowRun(stored, namesThen.get(stored.id) ?? names));
    }
  }
  return { run: whole, others };
}

/** Whether these runs reach the change's base, and say how each test stood there, so that older ones can add nothing. */
function settlesBaselines(
  { change }: Context,
  others: readonly RecordedRun[],
  run: RecordedRun,
  { failingOnDefault }: Knowledge,
  failing: readonly string[],
): boolean {
  const baseline = others.filter(isBaselineRun);
  const inTurn = baseline.filter(({ late }) => !late);
  const upToBase = change ? inTurn.slice(0, inTurn.findLastIndex(({ commit }) => commit === change.base) + 1) : inTurn;
  if (upToBase.length === 0 || (!change && (run.late || !run.onDefaultBranch))) return false;
  const isReported = (test: string, runs: readonly RecordedRun[]): boolean =>
    runs.some(({ parts }) => isReportedIn(parts, test));
  const isRenamed = (test: string): boolean =>
    [run, ...baseline].some(({ renamed }) => renamed.some(({ to }) => to === test));
  return failing.every(
    (test) =>
      isReported(test, upToBase) || !(isReported(test, baseline) || failingOnDefault.has(test) || isRenamed(test)),
  );
}

/** For each run, `names` with those that the tests had before the default branch's later runs renamed them. */
function namesInRuns(runs: readonly RecordedRun[], names: Names): Map<string, Names> {
  const byRun = new Map<string, Names>();
  let known = names;
  for (const run of runs.toReversed()) {
    byRun.set(run.id, known);
    const former = (isBaselineRun(run) ? run.renamed : []).flatMap(({ from, to }) => {
      const present = known.get(to);
      return present === undefined ? [] : [[from, present] as const];
    });
    if (former.length > 0) known = new Map([...former, ...known]);
  }
  return byRun;
}

/** Git's history is read only where it can change the answer. */
async function ancestorsOfBase(
  context: Context,
  baselineRuns: readonly RecordedRun[],
  failing: readonly string[],
): Promise<TriageInput['ancestors']> {
  if (!baselineRuns.some(({ parts }) => parts.some(({ failed }) => failed.size > 0))) return [];
  const base = await testedBase(context);
  const atBase = baselineRuns.flatMap(({ commit, parts }) => (commit === base ? parts : []));
  if (base === undefined || failing.every((test) => atBase.some((part) => indexOfTest(part, test) >= 0))) return [base];
  try {
    return nearestFirst(await (await context.history()).history.commits(base));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    context.caveats.note(`Failures were compared with the base's own run, and not its ancestors'. ${error.message}`);
    return [base];
  }
}

/** The newest commit of the base branch that the tested code contains. A pull request is tested merged with its tip. */
async function testedBase(context: Context): Promise<string | undefined> {
  const { change, run } = context;
  if (!change) return run.commit;
  if (change.base === change.baseTip || run.testedCommit === change.head) return change.base;
  if (run.testedCommit === undefined) return change.baseTip;
  try {
    return (await (await context.history()).history.mergeBase(run.testedCommit, change.baseTip)) ?? change.baseTip;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return change.baseTip;
  }
}

/** What a run says of some tests, under their present names. */
function narrowRun(run: RecordedRun, names: Names): RecordedRun {
  const narrowPart = (part: Part): Part => {
    const reported = [...names].filter(([name]) => isReportedIn([part], name));
    const nameThen = new Map(reported.map(([name, present]) => [present, name]));
    const tests = [...nameThen].flatMap(([present, name]) => (part.skipped.has(name) ? [] : present)).sort();
    const indexes = tests.map((test) => indexOfTest(part, nameThen.get(test) ?? ''));
    const renamed = (failed: Part['failed']): Part['failed'] =>
      new Map(
        tests
          .map((test) => [test, failed.get(nameThen.get(test) ?? '') ?? []] as const)
          .filter(([, cases]) => cases.length > 0),
      );
    return {
      ...part,
      tests,
      durations: indexes.map((index) => part.durations[index] ?? 0),
      caseCounts: part.caseCounts && indexes.map((index) => part.caseCounts?.[index] ?? 0),
      skipped: new Set([...nameThen].flatMap(([present, name]) => (part.skipped.has(name) ? present : []))),
      unmapped: new Set(),
      failed: renamed(part.failed),
      flaky: renamed(part.flaky),
    };
  };
  return { ...run, closeness: new Map(), parts: run.parts.map(narrowPart) };
}
