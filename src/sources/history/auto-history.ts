import { blobsPerRequest } from '../../github/blobs.js';
import type { GitHub } from '../../github/client.js';
import { countCommits } from '../../github/history-queries.js';
import type { Commit, DiffOptions, FileChange, FileVersion, History, Tag, TreeEntry } from './history.js';

export interface AutoSources {
  github: GitHub;
  api: History;
  /** A shallow checkout, which still has the contents of its own commit. */
  shallow: History | undefined;
  /** Fetches a complete copy with git, or gives undefined if that fails. */
  fetch(): Promise<History | undefined>;
}

/** Above this many requests for one answer about files, fetching with git is the quicker way. */
const mostFileRequests = 20;

/** Reads from the API while that is cheap, and from a fetched copy once it is not. */
export class AutoHistory implements History {
  #copy: History | undefined;

  constructor(private readonly sources: AutoSources) {}

  resolve(revision: string): Promise<string | undefined> {
    return this.sources.api.resolve(revision);
  }

  mergeBase(a: string, b: string): Promise<string | undefined> {
    return this.sources.api.mergeBase(a, b);
  }

  async commits(head: string, base?: string): Promise<Commit[]> {
    const pages = base === undefined && !this.#copy ? (await countCommits(this.sources.github, head)) / 100 : 1;
    return (await this.#sourceFor(pages, Infinity)).commits(head, base);
  }

  async commitsTouching(head: string, paths: readonly string[]): Promise<Commit[]> {
    return (await this.#sourceFor(paths.length)).commitsTouching(head, paths);
  }

  async tags(): Promise<Tag[]> {
    return (await this.#sourceFor(1)).tags();
  }

  async changedFiles(commits: readonly string[], options?: DiffOptions): Promise<Map<string, FileChange[]>> {
    return (await this.#sourceFor(commits.length)).changedFiles(commits, options);
  }

  async diff(base: string, head: string, options?: DiffOptions): Promise<FileChange[]> {
    return (await this.#sourceFor(1)).diff(base, head, options);
  }

  async listFiles(commit: string): Promise<TreeEntry[]> {
    const { shallow } = this.sources;
    return (shallow && (await shallow.resolve(commit)) ? shallow : await this.#sourceFor(1)).listFiles(commit);
  }

  async readBlobs(blobs: readonly string[]): Promise<Map<string, Buffer>> {
    const local = (await this.sources.shallow?.readBlobs(blobs)) ?? new Map<string, Buffer>();
    const missing = blobs.filter((blob) => !local.has(blob));
    const remote = await (await this.#sourceFor(missing.length / blobsPerRequest)).readBlobs(missing);
    return new Map([...local, ...remote]);
  }

  async readVersions(versions: readonly FileVersion[]): Promise<(Buffer | undefined)[]> {
    return (await this.#sourceFor(versions.length / blobsPerRequest)).readVersions(versions);
  }

  /** Half of what is left of the budget always stays for what only the API knows. */
  async #sourceFor(requests: number, most = mostFileRequests): Promise<History> {
    if (requests > Math.min(most, this.sources.github.requestsLeft / 2)) this.#copy ??= await this.sources.fetch();
    return this.#copy ?? this.sources.api;
  }
}
