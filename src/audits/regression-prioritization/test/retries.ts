/*
 * A retry must not turn a real failure green. So a case is run again with the rest of its file, and is called flaky
 * only if it also passes after the files that may have broken it. It runs alone only to explain a failure.
 */
import { uniq } from 'es-toolkit';
import { addTo } from '../../../core/collections.js';
import { count, enumerateAsCode } from '../../../core/wording.js';
import type { Retry, RunCase, RunResults } from '../../../runners/driver.js';
import type { TestRun } from '../../../runners/run-tests.js';

export interface RetryRequest {
  first: RunResults;
  retries: number;
  changedFiles: ReadonlySet<string>;
  /** `purpose` is a sentence for the log. */
  run(retry: Retry, purpose: string): Promise<TestRun>;
}

export interface Retried {
  /** Those of the first run, with their final outcomes. */
  cases: RunCase[];
  /** The runs that were made. */
  runs: TestRun[];
  /** Why there were none, where that needs saying. */
  note?: string;
}

const mostFailuresRetried = { cases: 10, share: 0.01 };
/** Files in sandboxes of their own can affect each other only from outside, so only the nearest are run again. */
const nearbyMs = 10_000;

export async function retryFailures(request: RetryRequest): Promise<Retried> {
  const { cases } = request.first;
  const failures = cases.filter(({ outcome }) => outcome === 'failed');
  const unchanged: Retried = { cases, runs: [] };
  if (failures.length > Math.max(mostFailuresRetried.cases, mostFailuresRetried.share * cases.length)) {
    return { ...unchanged, note: `${count(failures.length, 'test case')} failed, which is too many to retry.` };
  }
  const broken = new Set(failures.filter(({ titles }) => titles.length === 0).map(({ unit }) => unit));
  const failed = failures.filter(({ unit }) => !broken.has(unit));
  if (failed.length === 0) return unchanged;

  const reruns = new Reruns(request);
  const inOwnUnit = await reruns.repeat(failed, (pending) => ownUnits(cases, pending), 'with the rest of its file');
  const context = (pending: readonly RunCase[]): RunCase[] => withPredecessors(request, pending);
  const toConfirm = inOwnUnit.passed.filter((one) => context([one]).length > ownUnits(cases, [one]).length);
  const inContext = await reruns.repeat(toConfirm, context, 'after the tests that came before it');
  const alone = await reruns.alone(inOwnUnit.failed.filter((one) => followsAnother(cases, one)));

  const flaky = new Set([...inOwnUnit.passed.filter((one) => !toConfirm.includes(one)), ...inContext.passed]);
  const dependent = new Set([...inContext.failed, ...alone]);
  const repeated = new Set([...inOwnUnit.failed, ...inContext.failed]);
  const final = cases.map((one): RunCase => {
    if (flaky.has(one)) return { ...one, outcome: 'flaky', failedAgain: false };
    return repeated.has(one) ? { ...one, failedAgain: true, orderDependent: dependent.has(one) } : one;
  });
  return { cases: final, runs: reruns.runs };
}

class Reruns {
  readonly runs: TestRun[] = [];
  readonly #keys: Map<RunCase, string>;
  readonly #ranFirst: Set<string>;

  constructor(private readonly request: RetryRequest) {
    this.#keys = keysOf(request.first.cases);
    this.#ranFirst = new Set([...this.#keys].flatMap(([{ outcome }, key]) => (outcome === 'skipped' ? [] : key)));
  }

  /** A case of which a retry says nothing is in neither list. */
  async repeat(
    failed: readonly RunCase[],
    scopeOf: (pending: readonly RunCase[]) => RunCase[],
    how: string,
  ): Promise<{ passed: RunCase[]; failed: RunCase[] }> {
    const { retries } = this.request;
    const passed: RunCase[] = [];
    let pending = [...failed];
    for (let attempt = 1; attempt <= retries && pending.length > 0; attempt++) {
      const purpose = `Retrying ${count(pending.length, 'test case')}, each ${how} (${attempt} of ${retries}).`;
      const outcomeOf = await this.#run(scopeOf(pending), false, purpose);
      passed.push(...pending.filter((one) => outcomeOf(one) === 'passed'));
      pending = pending.filter((one) => outcomeOf(one) === 'failed');
    }
    return { passed, failed: pending };
  }

  /** Those that pass. */
  async alone(failed: RunCase[]): Promise<RunCase[]> {
    if (failed.length === 0) return [];
    const purpose = `Running ${count(failed.length, 'failed test case')} alone, to see whether another test is the cause.`;
    const outcomeOf = await this.#run(failed, true, purpose);
    return failed.filter((one) => outcomeOf(one) === 'passed');
  }

  async #run(cases: RunCase[], alone: boolean, purpose: string): Promise<(one: RunCase) => string | undefined> {
    if (this.runs.some(({ interruptedBy }) => interruptedBy)) return () => undefined;
    const run = await this.request.run({ cases, alone, seed: this.request.first.seed }, purpose);
    const again = [...keysOf(run.results?.cases ?? [])];
    // The first failure may have hidden these, such as a later subtest or a check after the package's tests.
    const hidden = again.flatMap(([{ outcome, name }, key]) =>
      outcome === 'failed' && !this.#ranFirst.has(key) ? name : [],
    );
    if (hidden.length > 0) run.results?.problems.push(`${enumerateAsCode(hidden, 3)} failed, and had not run before.`);
    // A run that only explains a failure has no say in the verdict.
    if (!alone || run.interruptedBy) this.runs.push(run);
    const outcomes = new Map(again.map(([{ outcome }, key]) => [key, outcome === 'flaky' ? 'passed' : outcome]));
    return (one) => outcomes.get(this.#keys.get(one) ?? '');
  }
}

/** Cases may share a name, and one's pass must not count for another. */
function keysOf(cases: readonly RunCase[]): Map<RunCase, string> {
  const seen = new Map<string, number>();
  return new Map(
    cases.map((one) => {
      const name = JSON.stringify([one.unit, one.id, one.titles]);
      addTo(seen, name);
      return [one, `${seen.get(name) ?? 0} ${name}`];
    }),
  );
}

function ownUnits(all: readonly RunCase[], failed: readonly RunCase[]): RunCase[] {
  return all.filter((one) => failed.some(({ unit, process }) => unit === one.unit && process === one.process));
}

function followsAnother(all: readonly RunCase[], failed: RunCase): boolean {
  return all.slice(0, all.indexOf(failed)).some(({ unit, outcome }) => unit === failed.unit && outcome !== 'skipped');
}

/** The cases' own units, and whatever ran before them and may have left something behind. */
function withPredecessors({ first, changedFiles }: RetryRequest, failed: readonly RunCase[]): RunCase[] {
  const { cases, setupMs } = first;
  const wanted = new Set(ownUnits(cases, failed));
  const unitMs = new Map(setupMs);
  for (const { unit, durationMs = 0 } of cases) addTo(unitMs, unit, durationMs);

  for (const one of failed) {
    const earlier = cases.slice(0, cases.indexOf(one)).filter(({ process }) => process === one.process);
    const units = new Set(earlier.filter(({ file = '' }) => changedFiles.has(file)).map(({ unit }) => unit));
    let leftMs = one.process === undefined ? nearbyMs : Infinity;
    for (const unit of uniq(earlier.map(({ unit }) => unit).reverse())) {
      if (unit === one.unit || leftMs <= 0) continue;
      units.add(unit);
      leftMs -= unitMs.get(unit) ?? 0;
    }
    for (const other of earlier) if (units.has(other.unit)) wanted.add(other);
  }
  return cases.filter((one) => wanted.has(one));
}
