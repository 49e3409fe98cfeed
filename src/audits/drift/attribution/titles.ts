/* OpenSpec has no ids: a test cites a requirement or a scenario by repeating its title. */
import { memoize } from 'es-toolkit';
import { append, groupBy } from '../../../core/collections.js';
import { titleKey, titlePrefix } from '../../../project/specs/unlabelled.js';
import type { Entry, Feature } from '../features.js';
import type { TestDigest } from '../reading/test-digest.js';
import { overlapCoefficient, keywordsOf } from '../../../project/words.js';
import type { Link, Meaning } from './link.js';
import type { NameIndex } from './name-index.js';
import { qualifiersIn } from './qualifiers.js';

export type TitleIndex = Map<string, Entry[]>;

const separator = /(?<!\s)(?:\s+[—–>›|/-]\s+|\s*::?\s+|\s*[()[\]]\s*)|::?\s+|;\s+|[()[\]]\s*/g;
const mostSeparators = 10;
/** A shorter title, such as "Not found", turns up in tests by chance. */
const distinctiveLength = 3;

export function indexTitles(features: readonly Feature[]): TitleIndex {
  const index: TitleIndex = new Map();
  for (const { entries } of features) {
    for (const entry of entries.values()) if (entry.prefix === titlePrefix) append(index, titleKey(entry.id), entry);
  }
  return index;
}

export function attributeTitles(path: string, digest: TestDigest, index: TitleIndex, names: NameIndex): Link[] {
  if (index.size === 0) return [];
  const declared = digest.tests.map(({ name, isTitle, line }, test) => ({
    title: isTitle ? name : name.replace(/^test_?(?:scenario_?)?/i, ''),
    line,
    test,
  }));
  const matches = [...declared, ...digest.titleComments].flatMap((place) =>
    titlesIn(place.title, index).map((entries) => ({ ...place, entries })),
  );
  const commentsByTest = groupBy(digest.titleComments, ({ test }) => test);
  const qualifiersAt = qualifiersIn(path, digest, names);
  const requirementsCited = new Set(matches.flatMap(({ entries }) => entries.filter(({ parent }) => !parent)));
  const cites = ({ feature, parent }: Entry): boolean =>
    requirementsCited.has(feature.entries.get(parent ?? '') as Entry);

  return matches.flatMap(({ entries, line, test, title }): Link[] => {
    const named = qualifiersAt({ line, test, start: 0, passage: -1 }).flatMap(({ features }) => features);
    const isNamed = (entry: Entry): boolean => named.includes(entry.feature);
    const isDistinctive = ({ id, parent }: Entry): boolean =>
      id.split(/[\s-]+/).length >= (parent ? distinctiveLength : 2) ||
      /[^\0-\u2fff]{4}/.test(id) ||
      (!parent && titleKey(title) === titleKey(id));
    let candidates = entries.filter((entry) => isDistinctive(entry) || isNamed(entry) || cites(entry));
    const contextWords = memoize(() => keywordsOf(titlesAround(test, digest, commentsByTest)));
    const closeness = ({ feature, parent }: Entry): number =>
      overlapCoefficient(keywordsOf(feature.entries.get(parent ?? '')?.id ?? ''), contextWords());
    const closest = memoize(() => candidates.reduce((most, other) => Math.max(most, closeness(other)), 0));
    const isClosest = (entry: Entry): boolean => closeness(entry) === closest();
    for (const prefers of [
      ({ removal }: Entry) => !removal,
      isNamed,
      cites,
      isClosest,
      ({ parent }: Entry) => !parent,
    ]) {
      if (candidates.length > 1 && candidates.some(prefers)) candidates = candidates.filter(prefers);
    }
    const [entry] = candidates;
    if (!entry) return [];
    const meaning: Meaning =
      candidates.length === 1
        ? { kind: 'resolved', entry, evidence: 'same title' }
        : { kind: 'ambiguous', candidates, among: candidates.length };
    return [
      {
        path,
        line,
        test,
        id: entry.id,
        key: titleKey(entry.id),
        prefix: titlePrefix,
        isTentative: false,
        inRange: false,
        meaning,
      },
    ];
  });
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
function titlesIn(text: string, index: TitleIndex): Entry[][] {
  const parts = text.slice(0, 1000).split(separator, mostSeparators).map(titleKey).filter(Boolean);
  const found: Entry[][] = [];
  for (let start = 0; start < parts.length; start++) {
    for (let end = parts.length; end > start; end--) {
      const entries = index.get(parts.slice(start, end).join(''));
      if (!entries) continue;
      found.push(entries);
      start = end - 1;
      break;
    }
  }
  return found;
}
