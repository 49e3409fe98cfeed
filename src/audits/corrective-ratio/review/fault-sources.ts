import { sumBy } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { isProductCode } from '../../../project/roles.js';
import { commitTitleOf, type Milestone } from '../model.js';
import { fewestFixesToDiagnose, repairsAmong, type FixEvidence } from './evidence.js';

/** A commit of a milestone whose lines needed repeated fixes after the merge. It shows where the faults were, not why. */
export interface FaultSource {
  sha: string;
  title: string;
  /** The lines of product code that it added. */
  lines: number;
  fixes: number;
}

/** Those with the most fixes come first. */
export function faultSources({ entries }: Milestone, { changes, origins, commentFixes }: FixEvidence): FaultSource[] {
  const repairs = repairsAmong(entries).filter(({ sha }) => !commentFixes.has(sha));
  return [...groupBy(repairs, ({ sha }) => origins.get(sha))]
    .flatMap(([origin, fixes]) => {
      const { work } = entries.find((entry) => entry.work.sha === origin) ?? {};
      if (!work || fixes.length < fewestFixesToDiagnose) return [];
      const code = (changes.get(work.sha) ?? []).filter(({ path }) => isProductCode(path));
      const lines = sumBy(code, ({ additions = 0 }) => additions);
      return { sha: work.sha, title: commitTitleOf(work), lines, fixes: fixes.length };
    })
    .sort((a, b) => b.fixes - a.fixes);
}
