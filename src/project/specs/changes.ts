/* The criteria that a change adds, edits or removes. */
import { differenceBy } from 'es-toolkit';
import { append, countWhile, groupBy } from '../../core/collections.js';
import { jaccard, keywordsOf, type Keywords } from '../words.js';
import type { SpecDefinition } from './definitions.js';
import { appliedPath } from './deltas.js';
import { isArchived } from './find-specs.js';
import type { SpecDocument } from './spec-document.js';
import type { WeakerWording } from './weakening/sign.js';
import { findWeakerWording } from './weakening/weaker-wording.js';
import { normaliseWording } from './wording.js';

export interface PlacedCriterion extends SpecDefinition {
  spec: string;
}

export type CriterionChange =
  | { kind: 'added'; after: PlacedCriterion }
  | { kind: 'edited'; before: PlacedCriterion; after: PlacedCriterion; weakening: WeakerWording | undefined }
  /** `after` is there if the spec keeps the criterion, marked as removed. */
  | { kind: 'removed'; before: PlacedCriterion; after: PlacedCriterion | undefined };

/** It says the same, but under another id, in another spec, or in a spec that is now retired. */
export interface MovedCriterion {
  kind: 'moved';
  before: PlacedCriterion;
  after: PlacedCriterion;
}

type Specs = ReadonlyMap<string, Pick<SpecDocument, 'criteria' | 'lifecycle'>>;

interface CriterionVersion {
  criterion: PlacedCriterion;
  /** The spec that it belongs to, once OpenSpec's changes are applied. */
  scope: string;
  normalised: string;
  words: Keywords;
  isInRetiredSpec: boolean;
}

/** The Jaccard similarity at which two wordings under different ids are one criterion. */
const alike = 0.5;
/** Where very many criteria could be meant, this many to each side are compared, which keeps the cost linear. */
const neighbours = 50;

/** Takes the specs by path; those that are the same on both sides may be left out. A new layout is no change. */
export function compareCriteria(before: Specs, after: Specs): (CriterionChange | MovedCriterion)[] {
  const [old, fresh] = [new Set(versionsIn(before, after)), new Set(versionsIn(after, before))];
  const pairs: [CriterionVersion, CriterionVersion][] = [];
  const pair = (was: CriterionVersion, now: CriterionVersion): void => {
    if (!old.has(was) || !fresh.has(now)) return;
    old.delete(was);
    fresh.delete(now);
    pairs.push([was, now]);
  };
  const pairBy = (
    identify: (version: CriterionVersion) => string,
    accepts?: (was: CriterionVersion, now: CriterionVersion) => boolean,
  ): void => {
    const waiting = groupBy(fresh, identify);
    waiting.delete('');
    for (const was of old) {
      const now = waiting.get(identify(was))?.shift();
      if (now && (accepts?.(was, now) ?? true)) pair(was, now);
    }
  };
  const idOf = ({ scope, criterion }: CriterionVersion): string => `${scope} ${criterion.key}`;
  const similarity = (was: CriterionVersion, now: CriterionVersion): number => jaccard(was.words, now.words);

  pairBy((version) => `${idOf(version)} ${version.normalised}`);
  pairBy(({ scope, normalised }) => normalised && `${scope} ${normalised}`);
  pairBy(({ normalised }) => normalised);
  pairBy(idOf, (was, now) => similarity(was, now) >= alike || now.criterion.retired === true);
  const findAlike = alikeFinder(fresh);
  const similar = [...old].flatMap((was, index) =>
    findAlike(was.words, index / old.size).map((one) => ({ was, ...one })),
  );
  for (const { was, item } of similar.sort((a, b) => b.score - a.score)) pair(was, item);
  // An id whose wording shares nothing with the old one has been given to another criterion.
  pairBy(idOf, (was, now) => similarity(was, now) > 0 || was.words.length < 3);

  const newWords = groupBy(
    [...fresh, ...pairs.flatMap(([was, now]) => (was.normalised === now.normalised ? [] : now))].sort(
      (a, b) => a.criterion.line - b.criterion.line,
    ),
    ({ scope }) => scope,
  );
  const changes = pairs.flatMap(([was, now]): CriterionChange | MovedCriterion | [] => {
    const sides = { before: was.criterion, after: now.criterion };
    if (!isCurrent(was)) return isCurrent(now) ? { kind: 'added', after: now.criterion } : [];
    if (now.criterion.retired) return { kind: 'removed', ...sides };
    if (now.isInRetiredSpec) return { kind: 'moved', ...sides };
    if (was.normalised === now.normalised) {
      const isInPlace = was.criterion.spec === now.criterion.spec && was.criterion.key === now.criterion.key;
      return isInPlace ? [] : { kind: 'moved', ...sides };
    }
    const inSpec = newWords.get(now.scope) ?? [];
    const place = countWhile(inSpec, ({ criterion }) => criterion.line < now.criterion.line);
    const elsewhere = around(inSpec, place).flatMap((other) => (other === now ? [] : other.words));
    return {
      kind: 'edited',
      ...sides,
      weakening: findWeakerWording(was.criterion.wording, now.criterion.wording, elsewhere),
    };
  });
  return [
    ...changes,
    ...[...old]
      .filter(isCurrent)
      .map(({ criterion }) => ({ kind: 'removed' as const, before: criterion, after: undefined })),
    ...[...fresh].filter(isCurrent).map(({ criterion }) => ({ kind: 'added' as const, after: criterion })),
  ];
}

/**
 * Finds the items that are like some words. Two alike criteria share a word from the rarer half of either, so only
 * those are looked up. `place`, from 0 to 1, says where to look among the many that have a common word.
 */
function alikeFinder<Item extends { words: Keywords }>(
  items: Iterable<Item>,
): (words: Keywords, place: number) => { item: Item; score: number }[] {
  const byWord = new Map<number, Item[]>();
  for (const item of items) for (const word of item.words) append(byWord, word, item);
  return (words, place) => {
    const rarest = words
      .map((word) => byWord.get(word) ?? [])
      .sort((a, b) => a.length - b.length)
      .slice(0, Math.floor(words.length * (1 - alike)) + 1);
    const rivals = new Set(rarest.flatMap((holders) => around(holders, Math.round(place * holders.length))));
    return Array.from(rivals, (item) => ({ item, score: jaccard(words, item.words) })).filter(
      ({ score }) => score >= alike,
    );
  };
}

function around<Item>(items: readonly Item[], place: number): Item[] {
  const start = Math.max(0, Math.min(place - neighbours, items.length - 2 * neighbours));
  return items.slice(start, start + 2 * neighbours);
}

/** Gives the words of the criterion that had one's id in an earlier version, if it was another and one of the two has moved. */
export function formerHolderFinder(
  earlier: readonly SpecDefinition[],
  current: readonly SpecDefinition[],
): (criterion: SpecDefinition) => Keywords | undefined {
  const amongChanged = (
    some: readonly SpecDefinition[],
    others: readonly SpecDefinition[],
  ): ReturnType<typeof alikeFinder> => {
    const changed = differenceBy(some, others, ({ key, wording }) => `${key} ${wording}`);
    return alikeFinder(changed.map(({ wording }) => ({ words: keywordsOf(wording) })));
  };
  const [inEarlier, inCurrent] = [amongChanged(earlier, current), amongChanged(current, earlier)];
  const places = groupBy(earlier.keys(), (index) => earlier[index]?.key);
  return ({ key, wording }) => {
    const [index = -1] = places.get(key) ?? [];
    const holder = earlier[index];
    if (!holder || holder.wording === wording) return undefined;
    const [was, now, place] = [keywordsOf(holder.wording), keywordsOf(wording), index / earlier.length];
    const least = Math.max(alike, jaccard(was, now));
    return [...inCurrent(was, place), ...inEarlier(now, place)].some(({ score }) => score > least) ? was : undefined;
  };
}

function isCurrent({ criterion, isInRetiredSpec }: CriterionVersion): boolean {
  return !criterion.retired && !isInRetiredSpec;
}

function versionsIn(specs: Specs, others: Specs): CriterionVersion[] {
  return [...specs].flatMap(([spec, document]) => {
    if (document === others.get(spec)) return [];
    const isInRetiredSpec = document.lifecycle === 'retired' || isArchived(spec);
    return document.criteria
      .filter(({ restated }) => !restated)
      .map((definition) => ({
        criterion: { ...definition, spec },
        scope: appliedPath(spec),
        normalised: normaliseWording(definition.wording),
        words: keywordsOf(definition.wording),
        isInRetiredSpec,
      }));
  });
}
