/* What ranking knows of failing and flaky tests. It is kept up build by build, and excuses no failure: see `triage`. */
import { noLongerFailing } from '../attempts.js';
import { isImported, type Build } from '../build.js';
import { flakeLifetimeSeconds } from '../flakes.js';
import type { Knowledge } from './knowledge.js';
import type { TestHistory } from './test-history.js';

/** Notes whether a test that ran in this build is now failing, and which of its cases have proved flaky. */
export function updateStatus(knowledge: Knowledge, build: Build, id: string, history: TestHistory): void {
  const revision = build.revision ?? '';
  // Most tests have never gone wrong.
  if (history.failures > 0 || build.flaky.has(id)) {
    const failing = build.failed.get(id)?.map(({ name }) => name);
    let flaky = build.flaky.get(id)?.map(({ name }) => name) ?? [];
    if (revision !== '' && revision === history.defaultRevision) {
      flaky = flaky.concat(inOnlyOne(failing, knowledge.failingOnDefault.get(id)));
    } else if (revision !== '' && revision === history.otherRevision) {
      flaky = flaky.concat(inOnlyOne(failing, knowledge.failingElsewhere.get(id)));
    }
    if (flaky.length > 0) {
      history.flakyRuns++;
      const seen = flaky.map((name): [string, number] => [name, build.time]);
      knowledge.flakyCases.set(id, new Map([...(knowledge.flakyCases.get(id) ?? []), ...seen]));
    }
    if (isOutdated(knowledge, build)) return;
    const failingNow = build.onDefaultBranch ? knowledge.failingOnDefault : knowledge.failingElsewhere;
    if (failing) failingNow.set(id, failing);
    else failingNow.delete(id);
  }
  if (!build.onDefaultBranch) history.otherRevision = revision;
  else if (!isOutdated(knowledge, build)) history.defaultRevision = revision;
}

/** Notes what a build says of the tests that it did not run. Call it before those that it ran are updated. */
export function updateAbsent(knowledge: Knowledge, build: Build): void {
  const { skipped, failingOnDefault, tests } = knowledge;
  if (isOutdated(knowledge, build)) return;
  if (skipped.size > 0) for (const id of build.tests) skipped.delete(id);
  for (const id of build.skipped) skipped.add(id);
  if (!build.onDefaultBranch) return;
  for (const id of build.skipped) failingOnDefault.delete(id);

  // Some entries exist only while they fail, such as a Go package that does not build. One is over when the tests that
  // ran beside it have run again without it.
  const suspects = [...failingOnDefault.keys()].filter((id) => tests.get(id)?.unmapped && !build.unmapped.has(id));
  if (suspects.length === 0) return;
  const superseded = new Set(build.tests.flatMap((id) => tests.get(id)?.defaultRevision || []));
  for (const id of suspects) if (superseded.has(tests.get(id)?.defaultRevision ?? '')) failingOnDefault.delete(id);
}

export function updateFailingOnRef({ failingByRef }: Knowledge, { ref, onDefaultBranch, tests, failed }: Build): void {
  if (onDefaultBranch || ref === undefined) return;
  const failing = failingByRef.get(ref) ?? new Set();
  if (failing.size > 0) for (const id of tests) failing.delete(id);
  for (const id of failed.keys()) failing.add(id);
  if (failing.size > 0) failingByRef.set(ref, failing);
  else failingByRef.delete(ref);
}

/** A run of an older commit, or an old report that is imported, does not say how the default branch is now. */
export function isOutdated({ newestOnDefault }: Knowledge, build: Build): boolean {
  return build.late === true || (isImported(build) && build.time < (newestOnDefault?.time ?? 0));
}

function inOnlyOne(first: readonly string[] = [], second: readonly string[] = []): string[] {
  return [...noLongerFailing(first, second), ...noLongerFailing(second, first)];
}

export function knownFlakyCases(knowledge: Knowledge, id: string): string[] {
  const cases = knowledge.flakyCases.get(id);
  return cases
    ? [...cases].filter(([, time]) => knowledge.time - time <= flakeLifetimeSeconds).map(([name]) => name)
    : [];
}
