import { count } from '../../../core/wording.js';
import type { TestEvidence } from '../../../results/model/evidence.js';
import type { Knowledge } from '../../../results/model/knowledge.js';
import { knownFlakyCases } from '../../../results/model/test-status.js';
import { failuresInLastTen, type TestHistory } from '../../../results/model/test-history.js';

export interface ReasonContext {
  /** What the code's structure says. */
  structure: readonly string[];
  hotSpot: { path: string; score: number } | undefined;
  alwaysRun: boolean;
}

/** From here on, a score of 0 to 10 is worth a mention. */
export const notableHotSpot = 5;

/** Why a test stands where it does, strongest first. There is always one. */
export function reasonsFor(
  evidence: TestEvidence,
  knowledge: Knowledge,
  { structure, hotSpot, alwaysRun }: ReasonContext,
): string[] {
  const { id, history, sharedFailures: shared } = evidence;
  const reasons = [
    knowledge.failingOnDefault.has(id) && 'fails on the default branch',
    evidence.changed && 'its own file changed',
    evidence.isNew && 'new: no result is stored for it',
    knowledge.skipped.has(id) && 'skipped in its last run',
    shared && `failed in ${shared.failures} of ${count(shared.builds, 'run')} that changed \`${shared.path}\``,
    ...structure,
    evidence.namedAfterChange && 'named after a changed file',
    evidence.inChangedPackage && 'in a package that changed',
    hotSpot && hotSpot.score >= notableHotSpot && `reaches the hot spot \`${hotSpot.path}\``,
    history && history.failures > 0 && pastFailures(history),
    history &&
      knownFlakyCases(knowledge, id).length > 0 &&
      `flaky in ${history.flakyRuns} of ${count(history.runs, 'run')}`,
    alwaysRun && 'listed in `always-run`',
  ].filter((reason) => typeof reason === 'string');
  if (reasons.length > 0) return reasons;
  return [history ? `no failure in ${count(history.runs, 'run')}` : 'no stored result, and no known tie to the change'];
}

function pastFailures(history: TestHistory): string {
  const { streak, failures, runs, runsSinceFailure } = history;
  if (streak > 1) return `failed its last ${streak} runs`;
  const recent = failuresInLastTen(history);
  if (recent > 1) return `failed ${recent} of its last ${Math.min(10, runs)} runs`;
  if (streak === 1) return 'failed its last run';
  return `failed ${failures} of ${count(runs, 'run')}, and has passed ${runsSinceFailure} since`;
}
