import { getOrAdd } from '../../core/collections.js';
import { globMatcher } from '../../sources/files/globs.js';
import type { PastCommit, Timeline } from '../history/timeline.js';
import type { Memory } from '../memory.js';
import type { Regression } from '../records/regression.js';
import { calibrate, type Calibration, type ChangeOutcome } from './calibration.js';
import { ceilingOf } from './change-size.js';
import { levelsInOrder, type RiskLevel } from './levels.js';
import { scoreOf, Scorer, weigh } from './scorer.js';
import type { Contribution } from './track-record.js';

interface ScoredChange extends ChangeOutcome {
  commit: PastCommit;
  contributions: Contribution[];
}

export interface RiskReplay {
  /** Oldest first, each scored from what was known before it. */
  changes: ScoredChange[];
  /** As it stands after the last of them. */
  scorer: Scorer;
}

export interface Prediction {
  sha: string;
  probability: number;
  calibrated: boolean;
  level: RiskLevel;
}

/** Where this many of the latest fixes name their cause, only declared causes count, without suspects from blame. */
const declaredCausesNeeded = { fixes: 100, declared: 15 };

/** What risk learns from. */
export interface RiskHistory extends Pick<Memory, 'regressions' | 'settings'> {
  timeline: Pick<Timeline, 'commits' | 'now'>;
}

export function replayHistory({ timeline, regressions, settings }: RiskHistory): RiskReplay {
  const scorer = new Scorer(globMatcher(settings['critical-paths']));
  const fixes = new Map<string | undefined, Regression>(
    regressions.map((regression) => [regression.fixCommit, regression]),
  );
  const scored = new Map<string, ScoredChange>();
  const declarations: boolean[] = [];

  for (const commit of timeline.commits.filter(({ isChange }) => isChange).sort((a, b) => a.time - b.time)) {
    const { sha, files, time, declared } = commit;
    const regression = fixes.get(sha);
    const change = weigh(files);
    const score = scoreOf(scorer.terms(change, time));
    const index = scored.size;
    scored.set(sha, {
      commit,
      score,
      time,
      fixedBy: undefined,
      contributions: scorer.learn(change, time, regression !== undefined),
    });
    if (!regression) continue;

    const { introducedBy } = regression;
    declarations.push(introducedBy?.basis === 'declared');
    const trustsBlame =
      declarations.slice(-declaredCausesNeeded.fixes).filter(Boolean).length < declaredCausesNeeded.declared;
    const causes =
      introducedBy && (introducedBy.basis === 'declared' || trustsBlame) ? [introducedBy.commit, ...declared] : [];
    for (const cause of causes.flatMap((other) => scored.get(other) ?? [])) {
      if (cause.fixedBy) continue;
      cause.fixedBy = { index, time };
      scorer.blame(cause.contributions);
    }
  }
  return { changes: [...scored.values()], scorer };
}

/** The level that each change would have had when it was made. */
export function levelsOf(changes: readonly ScoredChange[]): RiskLevel[] {
  return levelsInOrder(changes.map(({ score, commit }) => ({ score, ceiling: ceilingOf(commit.files) })));
}

/** What would have been said of each of these commits when it was made. */
export function predictEach({ changes }: RiskReplay, wanted: ReadonlySet<string>): Prediction[] {
  const levels = levelsOf(changes);
  const calibrations = new Map<number, Calibration>();
  return changes.flatMap(({ commit: { sha }, score }, index) => {
    if (!wanted.has(sha)) return [];
    // The curve moves slowly, so it is fitted again only now and then.
    const known = index - (index % (index < 200 ? 5 : 100));
    const calibration = getOrAdd(calibrations, known, () => calibrate(changes, known));
    return {
      sha,
      probability: calibration.probabilityOf(score),
      calibrated: calibration.calibrated,
      level: levels[index] ?? 'low',
    };
  });
}
