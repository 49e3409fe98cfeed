import { chunk } from 'es-toolkit';
import type { FileTree, TreeFile } from '../../../sources/files/file-tree.js';
import { decodeText } from '../../../sources/files/text.js';
import type { Cache } from '../../../state/cache.js';

/** Raise it whenever a reader's result changes for the same input. */
const cacheVersion = 4;
const filesPerRead = 1000;

/** Remembers, from run to run, what was derived from git's blobs. */
export class BlobMemo<Value> {
  readonly #stored: Map<string, Value>;
  readonly #used = new Map<string, Value>();
  #hasGrown = false;

  /** `variant` stands for the settings that the values depend on. */
  constructor(
    private readonly cache: Cache,
    private readonly name: string,
    private readonly variant: string,
  ) {
    const stored = cache.read(name, cacheVersion) as { variant: string; values: Map<string, Value> } | undefined;
    this.#stored = stored?.variant === variant ? stored.values : new Map<string, Value>();
  }

  /** The value of each item, deriving in batches those that are not known. An item with no key is never remembered. */
  async of<Item>(
    items: readonly Item[],
    keyOf: (item: Item) => string | undefined,
    derive: (missing: Item[]) => Promise<(Value | undefined)[]>,
  ): Promise<Map<Item, Value>> {
    const values = new Map(items.map((item) => [item, this.#recall(keyOf(item))]));
    const missing = items.filter((item) => values.get(item) === undefined);
    for (const batch of chunk(missing, filesPerRead)) {
      const derived = await derive(batch);
      for (const [index, item] of batch.entries()) {
        const [key, value] = [keyOf(item), derived[index]];
        values.set(item, value);
        if (key === undefined || value === undefined) continue;
        this.#used.set(key, value);
        this.#hasGrown = true;
      }
    }
    return new Map([...values].filter((entry): entry is [Item, Value] => entry[1] !== undefined));
  }

  /** By path. A file that cannot be read is absent. */
  async ofFiles(
    tree: FileTree,
    files: readonly TreeFile[],
    derive: (path: string, text: string) => Value,
  ): Promise<Map<string, Value>> {
    const values = await this.of(files, fileKey, async (missing) => {
      const contents = await tree.read(missing.map(({ path }) => path));
      return missing.map(({ path }) => {
        const content = contents.get(path);
        return content && derive(path, decodeText(content));
      });
    });
    return new Map([...values].map(([{ path }, value]) => [path, value]));
  }

  /** Keeps only what this run used, so that the cache does not grow for ever. */
  save(): void {
    if (this.#hasGrown) this.cache.write(this.name, cacheVersion, { variant: this.variant, values: this.#used });
  }

  #recall(key: string | undefined): Value | undefined {
    if (key === undefined) return undefined;
    const value = this.#used.get(key) ?? this.#stored.get(key);
    if (value !== undefined) this.#used.set(key, value);
    return value;
  }
}

export function fileKey({ path, blob }: TreeFile): string | undefined {
  return blob && `${blob} ${path}`;
}
