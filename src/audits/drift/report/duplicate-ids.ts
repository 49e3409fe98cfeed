import { uniq } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { enumerate } from '../../../core/wording.js';
import { positionPrefix } from '../../../project/specs/ids.js';
import { jaccard, keywordsOf, overlapCoefficient } from '../../../project/words.js';
import type { Analysis } from '../analysis.js';
import type { SpecEntry } from '../features.js';
import { label, type Problem } from './problems.js';

interface Reuse {
  entry: SpecEntry;
  line: number;
}

export function duplicateIdProblems({ features }: Analysis): Problem[] {
  const repeats = features
    .filter(({ lifecycle }) => lifecycle !== 'retired')
    .flatMap(({ entries }) => [...entries.values()].flatMap(repeatsOf));
  return [...groupBy(repeats, ({ entry }) => `${entry.spec} ${sectionOf(entry)}`).values()].map((own) => {
    const inOrder = own.toSorted((a, b) => a.line - b.line);
    const [{ entry, line }] = inOrder as [Reuse];
    const others = uniq(inOrder.map((repeat) => label(repeat.entry))).slice(1);
    const more = others.length > 0 ? ` So ${others.length > 1 ? 'are' : 'is'} ${enumerate(others, 5)}.` : '';
    return {
      rule: 'duplicate-id',
      level: 'warning',
      path: entry.spec,
      line,
      id: entry.id,
      key: sectionOf(entry),
      message: `${label(entry)} is used twice, here and on line ${entry.line}.${more} Only the first use can be traced, so give the other an id of its own.`,
    };
  });
}

/** One misnumbered section repeats all of its ids, and is one finding. */
function sectionOf({ key, prefix, parent, isStoryScenario }: SpecEntry): string {
  return prefix === positionPrefix || isStoryScenario ? key.replace(/[.-]\d+$/, '') : (parent ?? key);
}

/** A summary or a checklist that says the same again is no second criterion. */
function repeatsOf(entry: SpecEntry): Reuse[] {
  if (!entry.repeats || entry.retired || entry.removal || (entry.implied && !entry.isStoryScenario)) return [];
  const isPlaced = !/^[A-Z]/.test(entry.prefix) || entry.isStoryScenario === true;
  return entry.repeats
    .filter(({ wording, isRemark }) => isPlaced || !(isRemark === true || restates(keywordsOf(wording), entry)))
    .map(({ line }) => ({ entry, line }));
}

function restates(words: readonly number[], entry: SpecEntry): boolean {
  return words.length === 0 || overlapCoefficient(words, entry.words) >= 0.75 || jaccard(words, entry.words) >= 0.6;
}
