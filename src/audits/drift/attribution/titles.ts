/* OpenSpec has no ids: a test cites a requirement or a scenario by repeating its title. */
import { posix } from 'node:path';
import { memoize } from 'es-toolkit';
import { addTo, append, groupBy, topScoring } from '../../../core/collections.js';
import { titlePrefix } from '../../../project/specs/unlabelled.js';
import { requirementOf, type Feature, type SpecEntry } from '../features.js';
import type { TestDigest } from '../../../project/specs/test-digest.js';
import { keywordsOf, overlapCoefficient, titleKey, type Keywords } from '../../../project/words.js';
import type { Link, Meaning } from './link.js';
import type { NameIndex } from './name-index.js';
import { qualifiersIn } from './qualifiers.js';

export interface TitleIndex {
  byTitle: Map<string, SpecEntry[]>;
  /** The specs that have each word in their name. */
  byNameWord: Map<number, Feature[]>;
}

/** A title of some criteria, in the name of a test or in a comment. */
interface Match {
  title: string;
  line: number;
  test: number | undefined;
  passage: number;
  start: number;
  entries: SpecEntry[];
}

const separator = /(?<!\s)(?:\s+[—–>›|/-]\s+|\s*::?\s+|\s*[()[\]]\s*)|::?\s+|;\s+|[()[\]]\s*/g;
const mostSeparators = 16;
/** A shorter title, such as "Not found", turns up in tests by chance. */
const distinctiveLength = 3;
/** No test repeats a title of this many words by chance. */
const uniqueLength = 5;
/** Many scenarios may share a title, and each test of that title weighs them all. */
const [wordsOfTitle, lengthOfTitle] = [memoize((title: string) => keywordsOf(title)), memoize(lengthOf)];

export function indexTitles(features: readonly Feature[]): TitleIndex {
  const index: TitleIndex = { byTitle: new Map(), byNameWord: new Map() };
  for (const feature of features) {
    const titled = [...feature.entries.values()].filter(({ prefix }) => prefix === titlePrefix);
    for (const entry of titled) append(index.byTitle, titleKey(entry.id), entry);
    if (titled.length > 0) for (const word of keywordsOf(feature.name)) append(index.byNameWord, word, feature);
  }
  return index;
}

export function attributeTitles(path: string, digest: TestDigest, index: TitleIndex, names: NameIndex): Link[] {
  if (index.byTitle.size === 0) return [];
  const declared = digest.tests.map(({ name, isTitle, line }, test) => ({
    title: isTitle ? name : name.replace(/^test_?(?:scenario_?)?/i, ''),
    line,
    test,
    passage: -1,
    start: 0,
  }));
  const matches = [...declared, ...digest.titleComments].flatMap((place): Match[] =>
    titlesIn(place.title, index).map((entries) => ({ ...place, entries })),
  );
  if (matches.length === 0) return [];
  const commentsByTest = groupBy(digest.titleComments, ({ test }) => test);
  const matchesByLine = groupBy(matches, ({ line }) => line);
  const qualifiersAt = qualifiersIn(path, digest, names, matches);
  const requirementsCited = new Set(matches.flatMap(({ entries }) => entries.filter(({ parent }) => !parent)));
  const cites = (entry: SpecEntry): boolean => requirementsCited.has(requirementOf(entry) as SpecEntry);

  const chosen = matches.flatMap((match) => {
    const { entries, line, test, title, passage } = match;
    const isComment = passage !== -1;
    const qualifiers = qualifiersAt(match);
    const named = qualifiers.find(({ features }) =>
      entries.some(({ feature }) => features.includes(feature)),
    )?.features;
    const isNamed = (entry: SpecEntry): boolean => named?.includes(entry.feature) ?? false;
    const isDistinctive = ({ id, parent }: SpecEntry): boolean =>
      lengthOfTitle(id) >= (parent ? distinctiveLength : 2) || (!parent && titleKey(title) === titleKey(id));
    let candidates = entries.filter((entry) => isDistinctive(entry) || isNamed(entry) || cites(entry));

    const around = titlesAround(test, digest, commentsByTest);
    const subject = keywordsOf(`${posix.basename(path).replace(/\..*/, '')} ${around}`);
    const nameScores = scoreNames(subject, index);
    const wordsAround = keywordsOf(around);
    const closeness = (entry: SpecEntry): number =>
      overlapCoefficient(wordsOfTitle(requirementOf(entry)?.id ?? ''), wordsAround);
    const followsRequirement = (entry: SpecEntry): boolean =>
      matchesByLine
        .get(line)
        ?.some((other) => other !== match && other.entries.includes(requirementOf(entry) as SpecEntry)) ?? false;
    const preferences: ((entry: SpecEntry) => number | boolean)[] = [
      ({ removal }) => !removal,
      isNamed,
      followsRequirement,
      ({ parent }) =>
        !parent && isComment && matchesByLine.get(line)?.[1] !== undefined && matchesByLine.get(line)?.[0] === match,
      cites,
      ({ feature }) => nameScores.get(feature) ?? 0,
      closeness,
      ({ parent }) => !parent,
    ];
    for (const prefers of preferences) {
      if (candidates.length > 1) candidates = topScoring(candidates, (entry) => Number(prefers(entry)));
    }
    const [entry] = candidates;
    if (!entry) return [];

    const namesAnother = !named && qualifiers.some(({ isExplicit }) => isExplicit);
    const isOutermost = digest.tests[test ?? -1]?.kind === 'suite' && digest.tests[test ?? -1]?.parent === undefined;
    const isMeant = isComment || cites(entry) || lengthOf(entry.id) >= (isOutermost ? distinctiveLength : uniqueLength);
    const isDisowned = namesAnother && qualifiers[0]?.reach === 'line';
    const isSure = isNamed(entry) || (isMeant ? !isDisowned : !namesAnother && fitsSubject(entry, subject, nameScores));
    return { match, entry, candidates, isSure, isDisowned };
  });

  const surelyCited = new Set(
    chosen.flatMap(({ entry, candidates, isSure }) => (isSure && candidates.length === 1 ? entry.feature : [])),
  );
  return chosen.map(({ match: { line, test }, entry, candidates, isSure, isDisowned }): Link => {
    const isCredible = isSure || (!isDisowned && surelyCited.has(entry.feature));
    const meaning: Meaning =
      candidates.length === 1 && isCredible
        ? { kind: 'resolved', entry, evidence: 'same title' }
        : { kind: 'ambiguous', candidates, among: candidates.length };
    const { id, prefix } = entry;
    return { path, line, test, id, key: titleKey(id), prefix, isTentative: !isCredible, inRange: false, meaning };
  });
}

/** In words. Two characters of a script without spaces count as one. */
function lengthOf(title: string): number {
  const unspaced = title.match(/[^\0-\u2fff]/g)?.length ?? 0;
  return Math.max(title.split(/[\s-]+/).length, unspaced >= 4 ? Math.max(distinctiveLength, unspaced / 2) : 0);
}

/** How far these words name each spec. A word that many specs have in their name counts for little. */
function scoreNames(words: Keywords, { byNameWord }: TitleIndex): Map<Feature, number> {
  const scores = new Map<Feature, number>();
  for (const word of words) {
    const features = byNameWord.get(word) ?? [];
    for (const feature of features) addTo(scores, feature, 1 / features.length);
  }
  return scores;
}

/** Many commands have an "Interactive mode", so a short title counts only in tests of the same subject. */
function fitsSubject(entry: SpecEntry, subject: Keywords, nameScores: ReadonlyMap<Feature, number>): boolean {
  const own = nameScores.get(entry.feature) ?? 0;
  const title = keywordsOf(entry.id);
  if (subject.every((word) => title.includes(word))) return true;
  if ([...nameScores.values()].some((score) => score > own)) return false;
  const about = [...title, ...entry.words, ...keywordsOf(requirementOf(entry)?.id ?? '')];
  return own > 0 || subject.some((word) => about.includes(word));
}

/** The names of the suites around a test, and the requirement that a comment on it gives. */
function titlesAround(
  test: number | undefined,
  { tests }: TestDigest,
  comments: Map<number | undefined, TestDigest['titleComments']>,
): string {
  const titles: string[] = [];
  for (let index = test; index !== undefined; index = tests[index]?.parent) {
    if (index !== test) titles.push(tests[index]?.name ?? '');
    titles.push(...(comments.get(index) ?? []).map(({ title }) => title));
  }
  return titles.join(' ');
}

/** The titles that fill the text between two separators. Of those that start at one place, the longest. */
function titlesIn(text: string, index: TitleIndex): SpecEntry[][] {
  const parts = text.slice(0, 1000).split(separator, mostSeparators).map(titleKey).filter(Boolean);
  const found: SpecEntry[][] = [];
  for (let start = 0; start < parts.length; start++) {
    for (let end = parts.length; end > start; end--) {
      const entries = index.byTitle.get(parts.slice(start, end).join(''));
      if (!entries) continue;
      found.push(entries);
      start = end - 1;
      break;
    }
  }
  return found;
}
