/* The last check before a reference is credited: whether the test is plainly about something else. */
import { groupBy } from '../../../core/collections.js';
import { positionPrefix } from '../../../project/specs/ids.js';
import { keywordsOf, type Keywords } from '../../../project/words.js';
import type { Entry } from '../features.js';
import type { Citation } from '../reading/test-digest.js';
import { isInferred, type Meaning } from './link.js';
import type { Pools } from './pools.js';

export interface Attribution {
  citation: Citation;
  meaning: Meaning;
  /** The test declares the spec's path, which is how a user overrules every doubt about wording. */
  isPinned: boolean;
}

/** Fewer words than this say nothing for or against a criterion. */
const fewestWords = 3;
/** On the scale of a word that only one criterion has. */
const scores = { leastSupport: 0.6, leastRival: 1.2, rivalLead: 0.3 };

/** The meanings, with each doubtful one made ambiguous, so that its test is only a candidate. */
export function withDoubts(attributions: readonly Attribution[], pools: Pools): Meaning[] {
  const byPassage = groupBy(attributions, ({ citation }) => citation.passage);
  return attributions.map((attribution) => {
    const { citation, meaning, isPinned } = attribution;
    if (meaning.kind !== 'resolved' || meaning.entry.removal) return meaning;
    const { entry } = meaning;
    const isDoubtful =
      fitsRepeat(citation, entry) ||
      (entry.prefix === positionPrefix &&
        !isPinned &&
        citation.words.length >= fewestWords &&
        isMisnumbered(citation, meaning, byPassage.get(citation.passage) ?? [], pools));
    return isDoubtful ? { kind: 'ambiguous', candidates: [entry], among: 1 } : meaning;
  });
}

/** The spec uses the id twice, and the test fits the later use better. */
function fitsRepeat({ words }: Citation, entry: Entry): boolean {
  const shared = (others: Keywords): number => words.filter((word) => others.includes(word)).length;
  return (entry.repeats ?? []).some(
    ({ wording, isRemark }) => !isRemark && shared(keywordsOf(wording)) > shared(entry.words),
  );
}

/** Inserting one item renumbers the rest, and every spec has a 2.3, so a position needs the wording's support. */
function isMisnumbered(
  citation: Citation,
  { entry, evidence }: Extract<Meaning, { kind: 'resolved' }>,
  citedWith: readonly Attribution[],
  pools: Pools,
): boolean {
  const scoreOf = (other: Entry): number => pools.vocabulary().score(citation, other);
  const best = (entries: readonly Entry[]): number =>
    entries.reduce((most, other) => Math.max(most, scoreOf(other)), 0);
  const keys = new Set(citedWith.map((other) => other.citation.key));
  const siblings = [...entry.feature.entries.values()].filter(({ removal }) => !removal);
  // The words above a list of ids need fit only one of them, unless the spec itself is inferred.
  const listed = Math.max(scoreOf(entry), best(siblings.filter(({ key }) => keys.has(key))));
  const isUnnamed = isInferred(evidence) || (evidence === 'only spec with the id' && pools.specsWithPositions > 1);
  if (isUnnamed && listed < scores.leastSupport) return true;
  const own = isInferred(evidence) ? scoreOf(entry) : listed;
  const rival = best(siblings.filter(({ key }) => !keys.has(key)));
  return rival >= scores.leastRival && rival > 2 * own + scores.rivalLead;
}
