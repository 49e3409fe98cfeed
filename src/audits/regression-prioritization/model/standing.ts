import { inOnlyOne } from '../builds/merge.js';
import type { Build } from '../builds/build.js';
import type { Knowledge } from './knowledge.js';
import type { TestHistory } from './test-history.js';

/** A case that has been steady for this long no longer has flakiness as an excuse. */
const flakyForSeconds = 30 * 24 * 3600;

/** Notes whether a test that ran in this build is now failing, and which of its cases have proved flaky. */
export function updateStanding(knowledge: Knowledge, build: Build, id: string, history: TestHistory): void {
  const revision = build.revision ?? '';
  // Most tests have never gone wrong.
  if (history.failures > 0 || build.flaky.has(id)) {
    const failing = build.failed.get(id)?.map(({ name }) => name);
    const flaky = build.flaky.get(id)?.map(({ name }) => name) ?? [];
    if (revision !== '' && revision === history.defaultRevision) {
      flaky.push(...inOnlyOne(failing, knowledge.failingOnDefault.get(id)));
    } else if (revision !== '' && revision === history.otherRevision) {
      flaky.push(...inOnlyOne(failing, knowledge.failingElsewhere.get(id)));
    }
    if (flaky.length > 0) {
      history.flakyRuns++;
      const seen = flaky.map((name): [string, number] => [name, build.time]);
      knowledge.flakyCases.set(id, new Map([...(knowledge.flakyCases.get(id) ?? []), ...seen]));
    }
    if (isOutdated(knowledge, build)) return;
    const standing = build.onDefaultBranch ? knowledge.failingOnDefault : knowledge.failingElsewhere;
    if (failing) standing.set(id, failing);
    else standing.delete(id);
  }
  if (!build.onDefaultBranch) history.otherRevision = revision;
  else if (!isOutdated(knowledge, build)) history.defaultRevision = revision;
}

/** An old report that is imported late does not say how the default branch stands now. */
function isOutdated({ newestOnDefault }: Knowledge, build: Build): boolean {
  return build.onDefaultBranch && build.time < (newestOnDefault?.time ?? 0);
}

export function knownFlakyCases(knowledge: Knowledge, id: string): string[] {
  const cases = knowledge.flakyCases.get(id);
  return cases ? [...cases].filter(([, time]) => knowledge.time - time <= flakyForSeconds).map(([name]) => name) : [];
}
