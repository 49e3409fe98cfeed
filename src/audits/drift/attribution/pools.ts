import { append } from '../../../core/collections.js';
import { parentKey, splitAlias } from '../../../sources/specs/ids.js';
import type { Entry, Feature } from '../features.js';
import type { Citation } from '../reading/test-digest.js';
import { splitWords, wordsOf } from '../reading/words.js';

/** Everything that one id can mean: at most one entry of each feature. */
export interface Pool {
  entries: Entry[];
  positionOf: Map<Feature, number>;
  /** The short name for a spec that had to be taken out of the id to find any entry. */
  alias: string | undefined;
  /** How well a citation's words fit each entry. One shared word that no other criterion has is worth about 1. */
  fit(citation: Citation): Float64Array;
}

const widerWordWeight = 0.3;
const usualLength = 20;

export class Pools {
  readonly #byKey = new Map<string, Entry[]>();
  readonly #series = new Set<string>();
  readonly #pools = new Map<string, Pool>();
  readonly #frequencies = new Map<string, number>();
  readonly #featureWords = new Map<Feature, string[]>();
  #size = 0;

  constructor(features: readonly Feature[]) {
    for (const feature of features) {
      this.#featureWords.set(feature, splitWords(wordsOf(feature.name)));
      for (const entry of feature.entries.values()) {
        append(this.#byKey, entry.key, entry);
        if (!entry.implied) this.#series.add(seriesOf(entry.key));
        this.#size++;
        for (const word of splitWords(entry.words)) this.#frequencies.set(word, (this.#frequencies.get(word) ?? 0) + 1);
      }
    }
  }

  of(citation: Citation): Pool {
    const name = `${citation.key} ${citation.scopedKey ?? ''} ${String(citation.doubtful)}`;
    const pool = this.#pools.get(name) ?? this.#gather(citation);
    this.#pools.set(name, pool);
    return pool;
  }

  #gather({ key, scopedKey, doubtful }: Citation): Pool {
    const chosen = new Map<Feature, Entry>();
    const take = (wanted: string | undefined, accepts: (entry: Entry) => boolean = () => true): void => {
      for (const entry of this.#byKey.get(wanted ?? '') ?? []) {
        if (!chosen.has(entry.feature) && accepts(entry)) chosen.set(entry.feature, entry);
      }
    };
    take(scopedKey);
    if (chosen.size === 0) take(key);
    // A spec that gives its clauses ids of their own does not mean the whole by a clause that it lacks.
    const hasNoClauses = ({ feature, key: whole }: Entry): boolean =>
      !feature.entries.has(`${whole}a`) && !feature.entries.has(`${whole}.1`);
    if (!doubtful) take(parentKey(key), hasNoClauses);

    const aliased = chosen.size === 0 && !doubtful && !this.#series.has(seriesOf(key)) ? splitAlias(key) : undefined;
    take(aliased?.key);
    const entries = [...chosen.values()];
    let postings: Map<string, number[]> | undefined;
    return {
      entries,
      positionOf: new Map(entries.map(({ feature }, position) => [feature, position])),
      alias: aliased?.alias,
      fit: (citation) => this.#fit(citation, entries, (postings ??= this.#index(entries))),
    };
  }

  #index(entries: readonly Entry[]): Map<string, number[]> {
    const postings = new Map<string, number[]>();
    for (const [position, { words, feature }] of entries.entries()) {
      for (const word of new Set([...splitWords(words), ...(this.#featureWords.get(feature) ?? [])]))
        append(postings, word, position);
    }
    return postings;
  }

  #fit({ words, widerWords }: Citation, entries: readonly Entry[], postings: Map<string, number[]>): Float64Array {
    const scores = new Float64Array(entries.length);
    const near = new Set(splitWords(words));
    const credit = (word: string, weight: number): void => {
      const positions = postings.get(word);
      if (!positions) return;
      const rarity = 1 - Math.log(this.#frequencies.get(word) ?? 1) / Math.log(this.#size + 1);
      for (const position of positions) scores[position] = (scores[position] ?? 0) + weight * rarity;
    };
    for (const word of near) credit(word, 1);
    for (const word of splitWords(widerWords)) if (!near.has(word)) credit(word, widerWordWeight);
    // A long criterion shares words with any test by chance.
    return scores.map(
      (score, position) =>
        score && score / Math.sqrt(Math.max(1, (entries[position]?.words.length ?? 0) / 6.5 / usualLength)),
    );
  }
}

function seriesOf(key: string): string {
  return key.slice(0, key.lastIndexOf('-'));
}
