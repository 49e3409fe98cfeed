import { UsageError } from '../../core/errors.js';
import { memoize } from '../../core/memoize.js';
import type { Repository } from '../git/checkout.js';
import { fileChangeOptions, parseFileChanges } from '../git/file-changes.js';
import type { Git } from '../git/git.js';
import { readBlobs, resolveCommit } from '../git/objects.js';
import { isMerge, newestFirst, tidyMessage } from './commits.js';
import type { Commit, DiffOptions, FileChange, FileVersion, History, Tag, TreeEntry } from './history.js';
import { changesWithinProject, repositoryPath, withinProject } from './project-paths.js';

const commitFormat = '--format=%H %P%n%ct %at %ae%n%B';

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
    await this.#git.eachBlock(
      ['log', '--stdin', '-z', '--no-notes', commitFormat],
      '\0',
      (block) => commits.push(...parseCommits(block)),
      { input: `${selection.filter((line) => !line.includes('\n')).join('\n')}\n` },
    );
    return newestFirst(commits);
  }
}

/** Each field is decoded by itself. As a slice of a larger string, a SHA is several times slower as a key. */
function parseCommits(block: Buffer): Commit[] {
  const commits: Commit[] = [];
  const [space, newline] = [32, 10];
  for (let start = 0; start < block.length;) {
    const shaLength = block.indexOf(space, start) - start;
    const shasEnd = block.indexOf(newline, start);
    const fieldsEnd = block.indexOf(newline, shasEnd + 1);
    if (shaLength <= 0 || shasEnd === -1 || fieldsEnd === -1)
      throw new UsageError('`git log` printed a commit that is cut short.', 'Check the clone with `git fsck`.');
    const separator = block.indexOf(0, fieldsEnd);
    const end = separator === -1 ? block.length : separator;

    const parents: string[] = [];
    for (let at = start + shaLength + 1; at < shasEnd; at += shaLength + 1)
      parents.push(block.toString('latin1', at, at + shaLength));
    const [committedAt, authoredAt, ...author] = block.toString('utf8', shasEnd + 1, fieldsEnd).split(' ');
    commits.push({
      sha: block.toString('latin1', start, start + shaLength),
      parents,
      message: tidyMessage(block.toString('utf8', fieldsEnd + 1, end)),
      author: author.join(' '),
      authoredAt: Number(authoredAt),
      committedAt: Number(committedAt),
    });
    start = end + 1;
  }
  return commits;
}
