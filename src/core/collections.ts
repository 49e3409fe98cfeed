/**
 * Groups into a Map. es-toolkit's `groupBy` makes an object, which reorders numeric keys and mishandles keys such as
 * `__proto__`, and our keys are users' text. `Map.groupBy` needs Node 21.
 */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function append<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function addTo<Key>(totals: Map<Key, number>, key: Key, amount = 1): void {
  totals.set(key, (totals.get(key) ?? 0) + amount);
}

/** Keeps the highest of the values that a key is given. None may be negative. */
export function keepHighest<Key>(highest: Map<Key, number>, key: Key, value: number): void {
  highest.set(key, Math.max(highest.get(key) ?? 0, value));
}

/** The value under a key, which is created and added if there is none. */
export function getOrAdd<Key, Value>(entries: Map<Key, Value>, key: Key, create: () => Value): Value {
  const value = entries.get(key) ?? create();
  entries.set(key, value);
  return value;
}

/** The items that `others` lacks, or has fewer of. */
export function unmatchedItems<Item>(
  items: readonly Item[],
  others: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const unclaimed = groupBy(others, keyOf);
  return items.filter((item) => unclaimed.get(keyOf(item))?.pop() === undefined);
}

/** Each key with its value. A key that has none is left out. */
export function lookUpAll<Key, Value>(keys: Iterable<Key>, valueOf: (key: Key) => Value | undefined): Map<Key, Value> {
  const values = new Map<Key, Value>();
  for (const key of keys) {
    const value = valueOf(key);
    if (value !== undefined) values.set(key, value);
  }
  return values;
}

/** The highest value, or `least` if none is higher. Unlike `Math.max(...values)`, it takes a list of any length. */
export function highestOf<Item>(items: Iterable<Item>, valueOf: (item: Item) => number, least = 0): number {
  let highest = least;
  for (const item of items) highest = Math.max(highest, valueOf(item));
  return highest;
}

/** The items that share the highest score. */
export function topScoring<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item[] {
  const scores = items.map((item) => scoreOf(item));
  const highest = highestOf(scores, (score) => score, -Infinity);
  return items.filter((_, index) => scores[index] === highest);
}

/** Orders by code unit, so that no machine's locale changes a result. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Like {@link compareText}, but AC-2 comes before AC-10. */
export function compareNaturally(a: string, b: string): number {
  const padNumbers = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(16, '0'));
  return compareText(padNumbers(a), padNumbers(b)) || compareText(a, b);
}

/** How many items at the start satisfy `holds`, by bisection. No later item may satisfy it. */
export function countWhile<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Each text with how often it occurs, the commonest first. */
export function mostCommon(texts: Iterable<string>): [text: string, occurrences: number][] {
  const counts = new Map<string, number>();
  for (const text of texts) addTo(counts, text);
  return [...counts].sort(([a, first], [b, second]) => second - first || compareText(a, b));
}
