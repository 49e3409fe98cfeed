import { memoize } from '../../core/memoize.js';
import type { Repository } from '../git/checkout.js';
import { fileChangeOptions, parseFileChanges } from '../git/file-changes.js';
import type { Git } from '../git/git.js';
import { readBlobs, resolveCommit } from '../git/objects.js';
import { isMerge, newestFirst, tidyMessage } from './commits.js';
import type { Commit, DiffOptions, FileChange, FileVersion, History, Tag, TreeEntry } from './history.js';
import { changesWithinProject, repositoryPath, withinProject } from './project-paths.js';

const commitFormat = '--format=%H %ct %at %P%n%ae%n%B';

export class GitHistory implements History {
  readonly #git: Git;
  readonly #prefix: string;
  readonly #wholeHistory = memoize((head: string) => this.#log([head]));

  constructor({ git, prefix }: Repository) {
    this.#git = git;
    this.#prefix = prefix;
  }

  resolve(revision: string): Promise<string | undefined> {
    return resolveCommit(this.#git, revision);
  }

  async mergeBase(a: string, b: string): Promise<string | undefined> {
    return (await this.#git.text(['merge-base', a, b], { allowedExitCodes: [1] })).trim() || undefined;
  }

  commits(head: string, base?: string): Promise<Commit[]> {
    return base === undefined ? this.#wholeHistory(head) : this.#log([head, `^${base}`]);
  }

  async commitsTouching(head: string, paths: readonly string[]): Promise<Commit[]> {
    if (paths.length === 0) return [];
    const commits = await this.#log([head, '--', ...paths.map((path) => repositoryPath(this.#prefix, path) || '.')]);
    return commits.filter((commit) => !isMerge(commit));
  }

  async tags(): Promise<Tag[]> {
    const lines = await this.#git.records(['show-ref', '--tags', '--dereference'], '\n', { allowedExitCodes: [1] });
    // An annotated tag is listed twice: as itself, and then as the commit it points to.
    const targets = new Map(
      lines.map((line) => [line.replace(/^\w+ refs\/tags\/|\^\{\}$/g, ''), line.split(' ', 1).join('')]),
    );
    return [...targets].map(([name, sha]) => ({ name, sha }));
  }

  async changedFiles(
    commits: readonly string[],
    { countLines = false }: DiffOptions = {},
  ): Promise<Map<string, FileChange[]>> {
    if (commits.length === 0) return new Map();
    const fields = await this.#git.records(
      ['log', '--stdin', '--no-walk=unsorted', '--format=%H', '-m', '--first-parent', ...fileChangeOptions(countLines)],
      '\0',
      { input: `${commits.join('\n')}\n` },
    );
    const changes = parseFileChanges(fields);
    return new Map(commits.map((sha) => [sha, changesWithinProject(this.#prefix, changes.get(sha) ?? [])]));
  }

  /** Without a `head`, compares `base` with the tracked files of the work tree. */
  async diff(base: string, head: string | undefined, { countLines = false }: DiffOptions = {}): Promise<FileChange[]> {
    const ends = head === undefined ? [base] : [base, head];
    const fields = await this.#git.records(['diff', ...fileChangeOptions(countLines), ...ends, '--'], '\0');
    return changesWithinProject(this.#prefix, parseFileChanges(fields).get('') ?? []);
  }

  async listFiles(commit: string): Promise<TreeEntry[]> {
    const rows = await this.#git.records(['ls-tree', '-r', '-z', commit, '--', this.#prefix || '.'], '\0');
    const entries = rows.flatMap((row) => {
      const [, blob, path] = /^100\d+ blob (\w+)\t(.+)$/s.exec(row) ?? [];
      return blob === undefined || path === undefined ? [] : { path, blob };
    });
    return withinProject(this.#prefix, entries);
  }

  readBlobs(blobs: readonly string[]): Promise<Map<string, Buffer>> {
    return readBlobs(this.#git, blobs);
  }

  async readVersions(versions: readonly FileVersion[]): Promise<(Buffer | undefined)[]> {
    const names = versions.map(({ commit, path }) => `${commit}:${repositoryPath(this.#prefix, path)}`);
    const blobs = await readBlobs(this.#git, names);
    return names.map((name) => blobs.get(name));
  }

  /** Revisions and paths go through standard input, which has no limit on length. */
  async #log(selection: readonly string[]): Promise<Commit[]> {
    const commits: Commit[] = [];
    await this.#git.eachRecord(
      ['log', '--stdin', '-z', '--no-notes', commitFormat],
      '\0',
      (record) => commits.push(parseCommit(record)),
      { input: `${selection.filter((line) => !line.includes('\n')).join('\n')}\n` },
    );
    return newestFirst(commits);
  }
}

function parseCommit(record: string): Commit {
  const firstEnd = record.indexOf('\n');
  const secondEnd = record.indexOf('\n', firstEnd + 1);
  const [sha = '', committedAt, authoredAt, ...parents] = record.slice(0, firstEnd).trimEnd().split(' ');
  return {
    sha,
    parents,
    message: tidyMessage(record.slice(secondEnd + 1)),
    author: record.slice(firstEnd + 1, secondEnd),
    authoredAt: Number(authoredAt),
    committedAt: Number(committedAt),
  };
}
