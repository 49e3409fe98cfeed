import type { Cache } from '../../state/cache.js';

const version = 3;
const mostRecentEntries = 500;

/** Values by commit. New ones go to a small file of their own, so that an ordinary run does not rewrite the large one. */
export class CommitCache<Value> {
  readonly #settled: Map<string, Value>;
  readonly #recent: Map<string, Value>;
  #changed = false;

  /** What was cached under another `scope` is dropped. */
  constructor(
    private readonly cache: Cache,
    private readonly name: string,
    private readonly scope = '',
  ) {
    this.#settled = this.#read(name);
    this.#recent = this.#read(`${name}-recent`);
  }

  get(sha: string): Value | undefined {
    return this.#recent.get(sha) ?? this.#settled.get(sha);
  }

  set(sha: string, value: Value): void {
    this.#recent.set(sha, value);
    this.#changed = true;
  }

  save(): void {
    if (!this.#changed) return;
    if (this.#recent.size > mostRecentEntries) {
      for (const [sha, value] of this.#recent) this.#settled.set(sha, value);
      this.#recent.clear();
      this.cache.write(this.name, version, { scope: this.scope, entries: this.#settled });
    }
    this.cache.write(`${this.name}-recent`, version, { scope: this.scope, entries: this.#recent });
    this.#changed = false;
  }

  #read(name: string): Map<string, Value> {
    const cached = this.cache.read(name, version) as { scope: string; entries: Map<string, Value> } | undefined;
    return cached?.scope === this.scope ? cached.entries : new Map<string, Value>();
  }
}
