import { setImmediate } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import { contentId, type FileTree, type TreeFile } from '../sources/files/file-tree.js';
import { decodeText } from '../sources/files/text.js';
import type { Cache } from './cache.js';

interface StoredShard<Value> {
  scope: string;
  capacity: number;
  /** The least recently used comes first. */
  values: Map<string, Value>;
}

interface Shard<Value> extends StoredShard<Value> {
  used: Set<string>;
  isChanged: boolean;
}

const formatVersion = 2;
const shardCount = 32;
const leastCapacity = 64;

/**
 * Keeps derived values from run to run, by a key that stands for their whole input, such as a blob or a commit. Values
 * are plain data, and must not be changed once stored. A run reads only the shards of the keys that it asks for, and
 * writes only those that it adds to.
 */
export class KeyedCache<Value> {
  readonly #shards = new Map<number, Shard<Value>>();

  /** `scope` stands for all else that the values depend on. What was stored under another scope is dropped. */
  constructor(
    private readonly cache: Cache,
    private readonly name: string,
    private readonly scope = '',
  ) {}

  get(key: string): Value | undefined {
    const { values, used } = this.#shardOf(key);
    const value = values.get(key);
    if (value !== undefined) used.add(key);
    return value;
  }

  set(key: string, value: Value): void {
    const shard = this.#shardOf(key);
    shard.values.set(key, value);
    shard.used.add(key);
    shard.isChanged = true;
  }

  /** The value of each item, in their order, deriving in batches those not known. One with no key is never stored. */
  async of<Item>(
    items: readonly Item[],
    keyOf: (item: Item) => string | undefined,
    derive: (missing: Item[]) => Promise<(Value | undefined)[]>,
    itemsPerBatch = 500,
  ): Promise<Map<Item, Value>> {
    const values = new Map<Item, Value | undefined>();
    for (const item of items) {
      const key = keyOf(item);
      values.set(item, key === undefined ? undefined : this.get(key));
    }
    const missing = items.filter((item) => values.get(item) === undefined);
    for (const batch of chunk(missing, itemsPerBatch)) {
      const derived = await derive(batch);
      for (const [index, item] of batch.entries()) {
        const [key, value] = [keyOf(item), derived[index]];
        values.set(item, value);
        if (key !== undefined && value !== undefined) this.set(key, value);
      }
    }
    for (const item of missing) if (values.get(item) === undefined) values.delete(item);
    return values as Map<Item, Value>;
  }

  /** A value for each file, by path. Only the files not known are read. One that cannot be read is absent. */
  async ofFiles(
    tree: FileTree,
    files: readonly TreeFile[],
    derive: (path: string, text: string) => Value | undefined | Promise<Value | undefined>,
  ): Promise<Map<string, Value>> {
    const values = await this.of(files, fileKey, async (missing) => {
      const contents = await tree.read(missing.map(({ path }) => path));
      const derived: (Value | undefined)[] = [];
      for (const { path } of missing) {
        const content = contents.get(path);
        derived.push(content && (await derive(path, decodeText(content))));
        // Git stalls unless its output is taken in meanwhile.
        await setImmediate();
      }
      return derived;
    });
    return new Map([...values].map(([{ path }, value]) => [path, value]));
  }

  /** Keeps up to twice as many values as the largest run has used, so that a small run costs a large one nothing. */
  save(): void {
    for (const [index, shard] of this.#shards) {
      if (!shard.isChanged) continue;
      const { scope, values, used } = shard;
      const capacity = Math.max(shard.capacity, 2 * used.size);
      const byUse = [...values].sort(([a], [b]) => Number(used.has(a)) - Number(used.has(b)));
      const stored: StoredShard<Value> = { scope, capacity, values: new Map(byUse.slice(-capacity)) };
      this.cache.write(`${this.name}.${index}`, formatVersion, stored);
      shard.isChanged = false;
    }
  }

  #shardOf(key: string): Shard<Value> {
    let hash = 0;
    for (let at = 0; at < key.length; at++) hash = (Math.imul(hash, 31) + key.charCodeAt(at)) | 0;
    const index = (Math.imul(hash, 0x9e3779b1) >>> 16) % shardCount;
    const loaded = this.#shards.get(index);
    if (loaded) return loaded;

    const stored = this.cache.read(`${this.name}.${index}`, formatVersion) as StoredShard<Value> | undefined;
    const empty = { scope: this.scope, capacity: leastCapacity, values: new Map<string, Value>() };
    const shard = { ...(stored?.scope === this.scope ? stored : empty), used: new Set<string>(), isChanged: false };
    this.#shards.set(index, shard);
    return shard;
  }
}

/** Undefined for a file with uncommitted changes, or one that git filters. */
export function fileKey(file: TreeFile): string | undefined {
  const id = contentId(file);
  return id && `${id} ${file.path}`;
}
