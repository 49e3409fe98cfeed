import { deserialize, serialize } from 'node:v8';
import type { Cache } from './cache.js';

/** A cache's whole content, the most recently used first. */
export type CacheEntries = Map<string, Buffer>;

/** A cache that no other process can write to, and that is carried between runs as a whole. */
export class MemoryCache implements Cache {
  readonly #used = new Set<string>();
  #isChanged = false;

  constructor(private readonly entries: CacheEntries = new Map()) {}

  /** Whether it holds anything that it did not start with. */
  get isChanged(): boolean {
    return this.#isChanged;
  }

  read(name: string, version: number): unknown {
    const bytes = this.entries.get(this.#use(name, version));
    return bytes && (deserialize(bytes) as unknown);
  }

  write(name: string, version: number, data: unknown): void {
    const [key, bytes] = [this.#use(name, version), serialize(data)];
    if (this.entries.get(key)?.equals(bytes)) return;
    this.entries.set(key, bytes);
    this.#isChanged = true;
  }

  /** As many entries as fit. Those that have gone unused for longest are left out first. */
  entriesWithin(mostBytes: number): CacheEntries {
    const kept: CacheEntries = new Map();
    let room = mostBytes;
    // Sorted, so that the same work gives the same content in whichever order it was done.
    for (const key of new Set([...[...this.#used].sort(), ...this.entries.keys()])) {
      const bytes = this.entries.get(key);
      if (!bytes || bytes.length > room) continue;
      kept.set(key, bytes);
      room -= bytes.length;
    }
    return kept;
  }

  #use(name: string, version: number): string {
    const key = `${name}.v${version}`;
    this.#used.add(key);
    return key;
  }
}
