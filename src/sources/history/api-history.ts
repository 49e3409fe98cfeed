import { chunk, memoize, partition, uniq } from 'es-toolkit';
import type { Caveats } from '../../core/caveats.js';
import { compareText, lookUpAll } from '../../core/collections.js';
import { UsageError } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import { isApiFailure } from '../../github/api-failure.js';
import { readFileContents } from '../../github/blobs.js';
import type { GitHub } from '../../github/client.js';
import * as api from '../../github/history-queries.js';
import { listTree } from '../../github/trees.js';
import { followStoredLinks, linkMode, type LinkedFile, type StoredTree } from '../files/symbolic-links.js';
import { correctDates } from './commit-dates.js';
import { isMerge, newestFirst, tidyMessage } from './commits.js';
import type { Commit, DiffOptions, FileChange, FileVersion, History, Tag, TreeEntry } from './history.js';
import { changesWithinProject, repositoryPath, withinProject } from './project-paths.js';
import { compareTrees, statusOfRevision } from './revisions.js';

const parallelRequests = 4;

/** It keeps its answers, since the suite's audits ask for much the same and share one budget of requests. */
export class ApiHistory implements History {
  readonly #wholeHistory = memoize((head: string) => this.#readCommits(head));
  readonly #commitFiles = memoize((sha: string) => api.filesOfCommit(this.github, sha));
  readonly #tree = memoize(async (commit: string): Promise<StoredTree> => {
    const [links, files] = partition(await listTree(this.github, commit, this.prefix), ({ mode }) => mode === linkMode);
    return { links, files: files.map(({ path, blob }) => ({ path, blob })) };
  });
  readonly #contents = new Map<string, Buffer>();

  constructor(
    private readonly github: GitHub,
    private readonly prefix: string,
    private readonly caveats: Caveats,
    /** Where another source can give the whole answer, a failure is thrown rather than half an answer kept. */
    private readonly hasFallback: () => Promise<boolean> = () => Promise.resolve(false),
  ) {}

  resolve(revision: string): Promise<string | undefined> {
    return api.resolveCommit(this.github, revision);
  }

  async mergeBase(a: string, b: string): Promise<string | undefined> {
    return (await api.forkPoint(this.github, a, b))?.mergeBase;
  }

  commits(head: string, base?: string): Promise<Commit[]> {
    return base === undefined ? this.#wholeHistory(head) : this.#readCommits(head, base);
  }

  async #readCommits(head: string, base?: string): Promise<Commit[]> {
    const pages = base === undefined ? api.historyPages(this.github, head) : api.rangePages(this.github, base, head);
    const commits = await this.#collect(pages, (read) => `Only ${count(read, 'commit')} of the history could be read.`);
    if (commits.length === 0 && base === undefined) {
      throw new UsageError(`GitHub does not have the commit ${head}.`, 'Push it, or run `git fetch --unshallow`.');
    }
    return newestFirst(
      await correctDates(commits.map(toCommit), base === undefined ? undefined : () => this.#wholeHistory(head)),
    );
  }

  async commitsTouching(head: string, paths: readonly string[]): Promise<Commit[]> {
    const inRepository = paths.map((path) => repositoryPath(this.prefix, path));
    if (inRepository.includes('')) return (await this.#wholeHistory(head)).filter((commit) => !isMerge(commit));
    const bySha = new Map<string, Commit>();
    for (const path of inRepository) {
      const pages = api.historyPages(this.github, head, path);
      for (const commit of await this.#collect(pages, () => 'The history of some files was not read.', true)) {
        bySha.set(commit.sha, toCommit(commit));
      }
    }
    return newestFirst(await correctDates([...bySha.values()], () => this.#wholeHistory(head))).filter(
      (commit) => !isMerge(commit),
    );
  }

  async tags(): Promise<Tag[]> {
    const tags = await this.#collect(api.tagPages(this.github), () => 'Not every tag was read.', true);
    return tags.sort((a, b) => compareText(a.name, b.name));
  }

  async changedFiles(commits: readonly string[], options: DiffOptions = {}): Promise<Map<string, FileChange[]>> {
    const filesOf = this.#commitFiles;
    async function* pages(): AsyncGenerator<[string, api.ApiFile[]][]> {
      for (const batch of chunk(commits, parallelRequests)) {
        yield Promise.all(batch.map(async (sha): Promise<[string, api.ApiFile[]]> => [sha, await filesOf(sha)]));
      }
    }
    const gap = (read: number): string => `The files of ${count(commits.length - read, 'commit')} were not read.`;
    const lists = await this.#collect(pages(), gap, true);
    if (lists.some(([, files]) => files.length >= api.caps.commitFiles)) {
      this.caveats.note(
        `GitHub lists at most ${count(api.caps.commitFiles, 'file')} of a commit, and one reached that.`,
      );
    }
    return new Map(lists.map(([sha, files]) => [sha, this.#toChanges(files, options)]));
  }

  async diff(base: string, head: string, options: DiffOptions = {}): Promise<FileChange[]> {
    const files = await api.rangeFiles(this.github, base, head);
    if (files.length < api.caps.rangeFiles) return this.#toChanges(files, options);
    // The list is cut off there, but two trees give every path.
    const known = new Map(this.#toChanges(files, options).map((change) => [change.path, change]));
    const renamed = new Set([...known.values()].map(({ previousPath }) => previousPath));
    return diffTrees(await this.listFiles(base), await this.listFiles(head))
      .filter(({ path, status }) => status !== 'removed' || !renamed.has(path))
      .map((change) => known.get(change.path) ?? change);
  }

  async listFiles(commit: string): Promise<TreeEntry[]> {
    const entries = withinProject(this.prefix, (await this.#tree(commit)).files);
    return entries.toSorted((a, b) => compareText(a.path, b.path));
  }

  async listLinkedFiles(commit: string): Promise<LinkedFile[]> {
    const tree = await this.#tree(commit);
    if (!tree.links.some(({ path }) => path.startsWith(this.prefix))) return [];
    return followStoredLinks(this.prefix, tree, (blobs) => this.readBlobs(blobs));
  }

  async readVersions(versions: readonly FileVersion[]): Promise<(Buffer | undefined)[]> {
    const names = versions.map(({ commit, path }) => `${commit}:${repositoryPath(this.prefix, path)}`);
    const contents = await this.readBlobs(names);
    return names.map((name) => contents.get(name));
  }

  /** It also takes names of the form `commit:path`. */
  async readBlobs(names: readonly string[]): Promise<Map<string, Buffer>> {
    const pages = readFileContents(this.github, uniq(names.filter((name) => !this.#contents.has(name))));
    for (const [name, content] of await this.#collect(pages, () => 'The contents of some files were not read.', true))
      this.#contents.set(name, content);
    return lookUpAll(names, (name) => this.#contents.get(name));
  }

  /** When the budget or the rate limit runs out, keeps what has been read and says what is missing. */
  async #collect<Item>(
    pages: AsyncIterable<Item[]>,
    gap: (read: number) => string,
    mayBeEmpty = false,
  ): Promise<Item[]> {
    const items: Item[] = [];
    try {
      for await (const page of pages) items.push(...page);
    } catch (error) {
      if (!isApiFailure(error, 'budget', 'rate-limit') || (items.length === 0 && !mayBeEmpty)) throw error;
      if (await this.hasFallback()) throw error;
      this.caveats.leftOut(`${gap(items.length)} ${error.message}`);
    }
    return items;
  }

  #toChanges(files: readonly api.ApiFile[], { countLines }: DiffOptions): FileChange[] {
    const changes = files.map(({ filename, status, previous_filename, additions, deletions }): FileChange => ({
      path: filename,
      status: status === 'copied' ? 'added' : status === 'changed' || status === 'unchanged' ? 'modified' : status,
      ...(status === 'renamed' && { previousPath: previous_filename }),
      ...(countLines && { additions, deletions }),
    }));
    return changesWithinProject(this.prefix, changes);
  }
}

function toCommit(commit: api.ApiCommit): Commit {
  return {
    sha: commit.sha,
    parents: commit.parents,
    message: tidyMessage(commit.message),
    author: commit.author,
    authoredAt: Date.parse(commit.authoredDate) / 1000,
    committedAt: Date.parse(commit.committedDate) / 1000,
  };
}

function diffTrees(before: readonly TreeEntry[], after: readonly TreeEntry[]): FileChange[] {
  return compareTrees(before, after)
    .map((file) => ({ path: file.path, status: statusOfRevision(file) }))
    .sort((a, b) => compareText(a.path, b.path));
}
