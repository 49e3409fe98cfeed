/* The last check before a reference is credited: whether the test is plainly about something else. */
import { memoize, partition, sumBy } from 'es-toolkit';
import { append, groupBy, highestOf } from '../../../core/collections.js';
import { positionPrefix } from '../../../project/specs/ids.js';
import { keywordsOf, type Keywords } from '../../../project/words.js';
import type { SpecEntry } from '../features.js';
import type { Citation, TestDigest } from '../../../project/specs/test-digest.js';
import type { ProjectSignals } from './inference.js';
import { isInferred, type Meaning } from './link.js';
import type { Pools } from './pools.js';

export interface Attribution extends Pick<ProjectSignals, 'formerHolderOf'> {
  citation: Citation;
  meaning: Meaning;
  /** The test declares the spec's path, which is how a user overrules every doubt about wording. */
  isPinned: boolean;
  /** The name that the test gives to its spec, where no spec that was read has it. */
  unreadSpec: string | undefined;
}

type Resolved = Attribution & { meaning: Extract<Meaning, { kind: 'resolved' }> };

/** Fewer words than this say nothing for or against a criterion. */
const fewestWords = 3;
/** On the scale of a word that only one criterion has. */
const scores = { leastSupport: 0.6, leastOwnSupport: 0.3, leastRival: 1.2, rivalLead: 0.3 };
/** A criterion that shares few words with the test is doubted once this many uncited ones of its spec share more. */
const mostRivals = 5;

/** The meanings, with each doubtful one made ambiguous, so that its test is only a candidate. */
export function withDoubts(attributions: readonly Attribution[], { tests }: TestDigest, pools: Pools): Meaning[] {
  const byPassage = groupBy(attributions, ({ citation }) => citation.passage);
  const byUnreadSpec = groupBy(attributions, ({ unreadSpec }) => unreadSpec);
  const inTests = new Set(attributions.flatMap(({ citation }) => (citation.test === undefined ? [] : citation.key)));
  const titleWords = memoize((holder: number | undefined): Keywords => {
    const { firstLine = 0, lastLine = Infinity } = tests[holder ?? -1] ?? {};
    return tests.flatMap(({ line, name }) => (line >= firstLine && line <= lastLine ? keywordsOf(name) : []));
  });
  const isDoubtful = (one: Resolved): boolean => {
    const { citation, meaning, isPinned } = one;
    if (fitsRepeat(citation, meaning.entry)) return true;
    if (isStray(one, byUnreadSpec.get(one.unreadSpec) ?? [])) return true;
    if (isPinned) return false;
    const isUnnamed = isInferred(meaning.evidence) || meaning.evidence === 'only spec with the id';
    if (citation.isAlsoData && isUnnamed && sharedWith(citation.words, meaning.entry.words) < fewestWords) return true;
    if (meaning.entry.prefix !== positionPrefix) return false;
    const former = one.formerHolderOf(meaning.entry);
    if (former && sharedWith(citation.widerWords, former) >= sharedWith(citation.widerWords, meaning.entry.words))
      return true;
    if (citation.words.length < fewestWords) return false;
    const keys = new Set(byPassage.get(citation.passage)?.map((other) => other.citation.key));
    const said = new Set([...citation.widerWords, ...titleWords(citation.test)]);
    const isOnlyInHeader = citation.test === undefined && !inTests.has(citation.key);
    return isMisnumbered(one, keys, pools) || isUnsupported(meaning.entry, said, keys, isOnlyInHeader, pools);
  };
  return attributions.map(({ meaning, ...rest }) =>
    meaning.kind === 'resolved' && !meaning.entry.removal && isDoubtful({ meaning, ...rest })
      ? { kind: 'ambiguous', candidates: [meaning.entry], among: 1 }
      : meaning,
  );
}

function sharedWith(words: Keywords, others: Keywords): number {
  return words.filter((word) => others.includes(word)).length;
}

/** A spec that was not read may be a renamed one, but then many ids under its name lead there. Else it was deleted. */
function isStray({ meaning, unreadSpec }: Resolved, underName: readonly Attribution[]): boolean {
  if (unreadSpec === undefined || !isInferred(meaning.evidence)) return false;
  const agreeing = underName.filter(
    ({ meaning: own }) => 'entry' in own && own.entry.feature === meaning.entry.feature,
  );
  return agreeing.length <= underName.length / 3;
}

/** The spec uses the id twice, and the test fits the later use better. */
function fitsRepeat({ words }: Citation, entry: SpecEntry): boolean {
  if (!entry.repeats) return false;
  const [byWord, toBeat] = [repeatsByWord(entry), sharedWith(words, entry.words)];
  return words.some(
    (word) => !entry.words.includes(word) && byWord.get(word)?.some((other) => sharedWith(words, other) > toBeat),
  );
}

const repeatsByWord = memoize(({ repeats = [] }: SpecEntry) => {
  const byWord = new Map<number, Keywords[]>();
  for (const words of repeats.map(({ wording, isRemark }) => (isRemark ? [] : keywordsOf(wording))))
    for (const word of words) append(byWord, word, words);
  return byWord;
});

/** A header often lists a whole requirement and tests a part, so there each item needs a word that the others lack. */
function isUnsupported(
  entry: SpecEntry,
  said: ReadonlySet<number>,
  keys: ReadonlySet<string>,
  isOnlyInHeader: boolean,
  pools: Pools,
): boolean {
  const supportOf = (words: Keywords): number =>
    sumBy(words, (word) => (said.has(word) ? pools.vocabulary().rarityOf(word) : 0));
  const siblings = [...entry.feature.entries.values()].filter((other) => other !== entry && !other.removal);
  const [listed, others] = partition(siblings, ({ key }) => keys.has(key));
  const alongside = listed.filter(({ key }) => parseInt(key) === parseInt(entry.key));
  const own = entry.words.filter((word) => !alongside.some(({ words }) => words.includes(word)));
  const support = supportOf(entry.words);
  const isWeak = support < scores.leastSupport || (isOnlyInHeader && supportOf(own) < scores.leastOwnSupport);
  return isWeak && others.filter(({ words }) => supportOf(words) > support).length >= mostRivals;
}

/** Inserting one item renumbers the rest, and every spec has a 2.3, so a position needs the wording's support. */
function isMisnumbered({ citation, meaning }: Resolved, keys: ReadonlySet<string>, pools: Pools): boolean {
  const { entry, evidence } = meaning;
  const scoreOf = (other: SpecEntry): number => pools.vocabulary().score(citation, other);
  const best = (entries: readonly SpecEntry[]): number => highestOf(entries, scoreOf);
  const siblings = [...entry.feature.entries.values()].filter(({ removal }) => !removal);
  // The words above a list of ids need fit only one of them, unless the spec itself is inferred.
  const listed = Math.max(scoreOf(entry), best(siblings.filter(({ key }) => keys.has(key))));
  const isUnnamed = isInferred(evidence) || (evidence === 'only spec with the id' && pools.specsWithPositions > 1);
  if (isUnnamed && listed < scores.leastSupport) return true;
  const own = isInferred(evidence) ? scoreOf(entry) : listed;
  const rival = best(siblings.filter(({ key }) => !keys.has(key)));
  return rival >= scores.leastRival && rival > 2 * own + scores.rivalLead;
}
