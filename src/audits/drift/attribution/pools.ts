import { memoize } from 'es-toolkit';
import { append, getOrAdd } from '../../../core/collections.js';
import { parentKey, positionPrefix, splitAlias } from '../../../project/specs/ids.js';
import type { SpecEntry, Feature } from '../features.js';
import type { Citation } from '../../../project/specs/test-digest.js';
import { hasAlias } from './name-index.js';
import { WordIndex, Vocabulary, type WordFit } from './word-index.js';

/** Everything that one id can mean: at most one entry of each feature. */
export interface Pool {
  entries: SpecEntry[];
  /** Those of the entries that have not been removed. */
  current: SpecEntry[];
  positionOf: Map<Feature, number>;
  /** The short name for a spec that had to be taken out of the id to find any entry. */
  alias: string | undefined;
  /** The entries whose spec can have that name. */
  aliased: SpecEntry[];
  fit(citation: Citation): WordFit;
}

export class Pools {
  readonly #byKey = new Map<string, SpecEntry[]>();
  readonly #series = new Set<string>();
  readonly #pools = new Map<string, Pool>();
  readonly vocabulary: () => Vocabulary;
  /** How many specs number their criteria as Kiro does. */
  readonly specsWithPositions: number;

  constructor(features: readonly Feature[]) {
    const entries = features.flatMap((feature) => [...feature.entries.values()]);
    this.vocabulary = memoize(() => new Vocabulary(entries));
    this.specsWithPositions = new Set(
      entries.flatMap(({ prefix, feature }) => (prefix === positionPrefix ? feature : [])),
    ).size;
    for (const entry of entries) {
      append(this.#byKey, entry.key, entry);
      if (!entry.implied) this.#series.add(seriesOf(entry.key));
    }
  }

  of(citation: Citation): Pool {
    const name = `${citation.key} ${citation.scopedKey ?? ''} ${String(citation.doubtful)}`;
    return getOrAdd(this.#pools, name, () => this.#gather(citation));
  }

  #gather({ key, scopedKey, doubtful }: Citation): Pool {
    const chosen = new Map<Feature, SpecEntry>();
    const take = (wanted: string | undefined, accepts: (entry: SpecEntry) => boolean = () => true): void => {
      for (const entry of this.#byKey.get(wanted ?? '') ?? []) {
        if (!chosen.has(entry.feature) && accepts(entry)) chosen.set(entry.feature, entry);
      }
    };
    take(scopedKey);
    if (chosen.size === 0) take(key);
    // FR-3b falls back on FR-3, but not in a spec that has FR-3a: there, a missing FR-3b is simply undefined.
    const hasNoClauses = ({ feature, key: whole }: SpecEntry): boolean =>
      !feature.entries.has(`${whole}a`) && !feature.entries.has(`${whole}.1`);
    if (!doubtful) take(parentKey(key), hasNoClauses);

    const aliased = chosen.size === 0 && !doubtful && !this.#series.has(seriesOf(key)) ? splitAlias(key) : undefined;
    take(aliased?.key);
    const entries = [...chosen.values()];
    const index = memoize(() => new WordIndex(entries, this.vocabulary()));
    return {
      entries,
      current: entries.filter(({ removal }) => !removal),
      positionOf: new Map(entries.map(({ feature }, position) => [feature, position])),
      alias: aliased?.alias,
      aliased: aliased ? entries.filter(({ feature }) => hasAlias(feature, aliased.alias)) : [],
      fit: (citation) => index().fit(citation),
    };
  }
}

function seriesOf(key: string): string {
  return key.slice(0, key.lastIndexOf('-'));
}
