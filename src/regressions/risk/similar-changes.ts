import { round } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { daysBetween } from '../../core/time.js';
import { shorten } from '../../core/wording.js';
import { isCodeOrSettings } from '../../project/roles.js';
import { jaccard } from '../../project/words.js';
import { subjectOf } from '../../sources/history/commits.js';
import type { FileChange } from '../../sources/history/history.js';
import type { Introduction } from '../records/regression.js';
import { sizeOf } from './change-size.js';
import type { RiskHistory } from './replay.js';

export interface SimilarChange {
  commit: string;
  title: string;
  similarity: number;
  /** How it ended: the regression that was traced back to it, if any. */
  regression: { id: string; fixCommit: string | null; basis: Introduction['basis']; hoursToFix: number | null } | null;
}

const most = 5;
const leastSimilarity = 0.25;

/** Past commits to the same files and of about the same size, closest first. */
export function similarChanges(
  { timeline, regressions }: RiskHistory,
  changed: readonly FileChange[],
): SimilarChange[] {
  const own = new Set(changed.map(({ path, previousPath = path }) => previousPath).filter(isCodeOrSettings));
  const size = 1 + sizeOf(changed);
  const caused = groupBy(regressions, ({ introducedBy }) => introducedBy?.commit);
  return timeline.commits
    .filter(({ isChange, paths }) => isChange && paths.some((path) => own.has(path)))
    .map((commit) => {
      const paths = commit.paths.filter(isCodeOrSettings);
      const otherSize = 1 + sizeOf(commit.files);
      const similarity = Math.sqrt(jaccard(paths, [...own]) * (Math.min(size, otherSize) / Math.max(size, otherSize)));
      // Of two that are alike, the one that people may still remember comes first.
      return { commit, similarity, rank: similarity * 0.9 ** (daysBetween(commit.time, timeline.now) / 365) };
    })
    .filter(({ similarity }) => similarity >= leastSimilarity)
    .sort((a, b) => b.rank - a.rank)
    .slice(0, most)
    .map(({ commit, similarity }) => {
      const [regression] = caused.get(commit.sha) ?? [];
      return {
        commit: commit.sha,
        title: shorten(subjectOf(commit.message), 100),
        similarity: round(similarity, 2),
        regression: regression?.introducedBy
          ? {
              id: regression.id,
              fixCommit: regression.fixCommit ?? null,
              basis: regression.introducedBy.basis,
              hoursToFix: regression.hoursToFix ?? null,
            }
          : null,
      };
    });
}
