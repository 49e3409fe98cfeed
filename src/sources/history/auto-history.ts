import { ignoring } from '../../core/errors.js';
import { isApiFailure } from '../../github/api-failure.js';
import { blobsPerRequest } from '../../github/blobs.js';
import type { GitHub } from '../../github/client.js';
import { countCommits } from '../../github/history-queries.js';
import type { LinkedFile } from '../files/symbolic-links.js';
import { GitFailure } from '../git/git.js';
import type {
  Commit,
  CommitDiffOptions,
  DiffOptions,
  FileChange,
  FileVersion,
  History,
  Preview,
  Tag,
  TouchOptions,
  TreeEntry,
} from './history.js';

export interface AutoSources {
  github: GitHub;
  api: History;
  /** A shallow checkout, which still has the contents of its own commit. */
  shallow: History | undefined;
  /** Fetches a complete copy with git, or gives undefined if that fails. */
  fetch(): Promise<History | undefined>;
}

/** Above this many requests for one answer, fetching with git is quicker, and spares the repository's hourly quota. */
const mostRequests = 20;

/** Reads from the API while that is cheap and answers, and from a fetched copy once it does not. */
export class AutoHistory implements History {
  #copy: History | undefined;

  constructor(private readonly sources: AutoSources) {}

  resolve(revision: string): Promise<string | undefined> {
    return this.#lookUp((source) => source.resolve(revision));
  }

  mergeBase(a: string, b: string): Promise<string | undefined> {
    return this.#lookUp(async (source) =>
      source === this.sources.api || ((await source.resolve(a)) && (await source.resolve(b)))
        ? source.mergeBase(a, b)
        : undefined,
    );
  }

  commits(head: string, base?: string, preview?: Preview): Promise<Commit[]> {
    return this.#read(1, async (source) => {
      if (source !== this.sources.api || base !== undefined) return source.commits(head, base, preview);
      const pages = (await countCommits(this.sources.github, head)) / 100;
      return (await this.#sourceFor(pages)).commits(head, undefined, preview);
    });
  }

  commitsTouching(head: string, paths: readonly string[], options?: TouchOptions): Promise<Commit[]> {
    return this.#read(paths.length, (source) => source.commitsTouching(head, paths, options));
  }

  tags(): Promise<Tag[]> {
    return this.#read(1, (source) => source.tags());
  }

  changedFiles(commits: readonly string[], options?: CommitDiffOptions): Promise<Map<string, FileChange[]>> {
    return this.#read(commits.length, (source) => source.changedFiles(commits, options));
  }

  diff(base: string, head: string, options?: DiffOptions): Promise<FileChange[]> {
    return this.#read(1, (source) => source.diff(base, head, options));
  }

  async listFiles(commit: string): Promise<TreeEntry[]> {
    const { shallow } = this.sources;
    if (shallow && (await shallow.resolve(commit))) return shallow.listFiles(commit);
    return this.#read(1, (source) => source.listFiles(commit));
  }

  async listLinkedFiles(commit: string): Promise<LinkedFile[]> {
    const { shallow } = this.sources;
    if (shallow && (await shallow.resolve(commit))) return shallow.listLinkedFiles(commit);
    return this.#read(1, (source) => source.listLinkedFiles(commit));
  }

  async readBlobs(blobs: readonly string[]): Promise<Map<string, Buffer>> {
    // A partial clone fails where it cannot fetch. The API has the same blobs.
    const local =
      (await this.sources.shallow?.readBlobs(blobs).catch(ignoring(GitFailure))) ?? new Map<string, Buffer>();
    const missing = blobs.filter((blob) => !local.has(blob));
    const remote = await this.#read(missing.length / blobsPerRequest, (source) => source.readBlobs(missing));
    return new Map([...local, ...remote]);
  }

  readVersions(versions: readonly FileVersion[]): Promise<(Buffer | undefined)[]> {
    return this.#read(versions.length / blobsPerRequest, (source) => source.readVersions(versions));
  }

  async #read<Answer>(requests: number, ask: (source: History) => Promise<Answer>): Promise<Answer> {
    try {
      return await ask(await this.#sourceFor(requests));
    } catch (error) {
      return ask(await this.#copyAfter(error));
    }
  }

  /** The copy has no branches, so only the API can say that a name is unknown. */
  async #lookUp(ask: (source: History) => Promise<string | undefined>): Promise<string | undefined> {
    try {
      return await ask(this.sources.api);
    } catch (error) {
      const answer = await ask(await this.#copyAfter(error));
      if (answer === undefined) throw error;
      return answer;
    }
  }

  async #copyAfter(error: unknown): Promise<History> {
    if (!isApiFailure(error)) throw error;
    this.#copy ??= await this.sources.fetch();
    if (!this.#copy) throw error;
    return this.#copy;
  }

  /** Half of what is left of the budget always stays for what only the API knows. */
  async #sourceFor(requests: number): Promise<History> {
    if (requests > Math.min(mostRequests, this.sources.github.requestsLeft / 2))
      this.#copy ??= await this.sources.fetch();
    return this.#copy ?? this.sources.api;
  }
}
