import { uniq } from 'es-toolkit';
import { getOrAdd } from '../../core/collections.js';
import { UsageError } from '../../core/errors.js';
import { followStoredLinks, type LinkedFile } from '../files/symbolic-links.js';
import type { Repository } from '../git/checkout.js';
import { countHiddenLines, readCommitChanges, readFileChanges } from '../git/file-changes.js';
import type { Git } from '../git/git.js';
import { listTree, readBlobs, resolveCommit } from '../git/objects.js';
import { fetchChangedFiles, fetchRenameCandidates, fetchTrees } from '../git/partial-clone.js';
import { correctDates } from './commit-dates.js';
import { isMerge, newestFirst, tidyMessage } from './commits.js';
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
import { changesWithinProject, repositoryPath, withinProject } from './project-paths.js';

const commitFormat = '--format=%H %P%n%ct %at %ae%n%B';

/** The audits ask several times for the files of a change's commits. A whole history's are too many to hold. */
const mostCommitsKept = 100;

export class GitHistory implements History {
  readonly #git: Git;
  readonly #prefix: string;
  readonly #changes = new Map<string, FileChange[]>();
  /** Of commits whose contents the clone lacks. Finding that out takes several processes, and holds for this run only. */
  readonly #partialChanges = new Map<string, FileChange[]>();
  readonly #wholeHistories = new Map<string, Promise<Commit[]>>();

  constructor({ git, prefix }: Repository) {
    this.#git = git;
    this.#prefix = prefix;
  }

  resolve(revision: string): Promise<string | undefined> {
    return resolveCommit(this.#git, revision);
  }

  mergeBase(a: string, b: string): Promise<string | undefined> {
    return this.#git.lookUp(['merge-base', a, b]);
  }

  commits(head: string, base?: string, preview?: Preview): Promise<Commit[]> {
    if (base !== undefined) return this.#log(head, [`^${base}`], preview);
    return getOrAdd(this.#wholeHistories, head, () => this.#log(head, [], preview));
  }

  async commitsTouching(
    head: string,
    paths: readonly string[],
    { sinceCreation }: TouchOptions = {},
  ): Promise<Commit[]> {
    if (paths.length === 0) return [];
    await fetchTrees(this.#git, [head]);
    const selection = ['--', ...paths.map((path) => repositoryPath(this.#prefix, path) || '.')];
    const commits = await this.#log(head, selection, undefined, sinceCreation ? ['--remove-empty'] : []);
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
    {
      countLines = false,
      known = commits.length <= mostCommitsKept ? this.#changes : undefined,
    }: CommitDiffOptions = {},
  ): Promise<Map<string, FileChange[]>> {
    const keyOf = (sha: string): string => (countLines ? `${sha} counted` : sha);
    const changes = new Map(
      commits.map((sha) => [sha, known?.get(keyOf(sha)) ?? this.#partialChanges.get(keyOf(sha))]),
    );
    const unread = [...changes.keys()].filter((sha) => !changes.get(sha));
    await (countLines ? fetchChangedFiles : fetchRenameCandidates)(this.#git, unread);
    await readCommitChanges(this.#git, unread, countLines, (sha, files, isFinal) => {
      changes.set(sha, files);
      (isFinal ? known : this.#partialChanges)?.set(keyOf(sha), files);
    });
    return new Map([...changes].map(([sha, files = []]) => [sha, changesWithinProject(this.#prefix, files)]));
  }

  /** Without a `head`, compares `base` with the tracked files of the work tree. */
  async diff(base: string, head: string | undefined, { countLines = false }: DiffOptions = {}): Promise<FileChange[]> {
    const command = (options: string[]): string[] =>
      head === undefined ? ['diff', ...options, base, '--'] : ['diff-tree', '-r', ...options, base, head, '--'];
    const byCommit = await readFileChanges((options) => this.#git.records(command(options), '\0'), countLines);
    const changes = byCommit.get('') ?? [];
    if (head === undefined) await countHiddenLines(this.#git, base, changes);
    return changesWithinProject(this.#prefix, changes);
  }

  async listFiles(commit: string): Promise<TreeEntry[]> {
    return withinProject(this.#prefix, [...(await listTree(this.#git, commit, this.#prefix)).files]);
  }

  async listLinkedFiles(commit: string): Promise<LinkedFile[]> {
    if ((await listTree(this.#git, commit, this.#prefix)).links.length === 0) return [];
    return followStoredLinks(this.#prefix, await listTree(this.#git, commit, ''), (blobs) => this.readBlobs(blobs));
  }

  readBlobs(blobs: readonly string[]): Promise<Map<string, Buffer>> {
    return readBlobs(this.#git, blobs);
  }

  async readVersions(versions: readonly FileVersion[]): Promise<(Buffer | undefined)[]> {
    const names = versions.map(({ commit, path }) => `${commit}:${repositoryPath(this.#prefix, path)}`);
    const paths = new Set(versions.map(({ path }) => repositoryPath(this.#prefix, path)));
    await fetchChangedFiles(this.#git, uniq(versions.map(({ commit }) => commit)), (path) => paths.has(path));
    const blobs = await readBlobs(this.#git, names);
    return names.map((name) => blobs.get(name));
  }

  /** Revisions and paths go through standard input, which has no limit on length. */
  async #log(
    head: string,
    selection: readonly string[],
    preview?: Preview,
    options: readonly string[] = [],
  ): Promise<Commit[]> {
    const commits: Commit[] = [];
    await this.#git.eachBlock(
      ['log', '--stdin', '-z', '--no-notes', commitFormat, ...options],
      '\0',
      (block) => {
        const batch = parseCommits(block);
        commits.push(...batch);
        preview?.(batch);
      },
      { input: [head, ...selection].filter((line) => !line.includes('\n')) },
    );
    return newestFirst(await correctDates(commits, selection.length > 0 ? () => this.commits(head) : undefined));
  }
}

/** Each field is decoded by itself. As a slice of a larger string, a SHA is several times slower as a key. */
function parseCommits(block: Buffer): Commit[] {
  const commits: Commit[] = [];
  // In Latin-1 each byte keeps its place, and a string is much quicker to search than a buffer.
  const bytes = block.toString('latin1');
  const shaLength = bytes.indexOf(' ');
  const shaAt = (at: number): string => block.toString('latin1', at, at + shaLength);
  for (let start = 0; start < bytes.length;) {
    const shasEnd = bytes.indexOf('\n', start);
    const fieldsEnd = bytes.indexOf('\n', shasEnd + 1);
    if (shaLength <= 0 || shasEnd === -1 || fieldsEnd === -1)
      throw new UsageError('`git log` printed a commit that is cut short.', 'Check the clone with `git fsck`.');
    const separator = bytes.indexOf('\0', fieldsEnd);
    const end = separator === -1 ? bytes.length : separator;

    const firstParent = start + shaLength + 1;
    // Sized at once, since an array that grows by `push` reserves room for seventeen items.
    const parents = new Array<string>(Math.ceil((shasEnd - firstParent) / (shaLength + 1)));
    for (let index = 0; index < parents.length; index++) parents[index] = shaAt(firstParent + index * (shaLength + 1));
    const committedEnd = bytes.indexOf(' ', shasEnd);
    const authoredEnd = bytes.indexOf(' ', committedEnd + 1);
    commits.push({
      sha: shaAt(start),
      parents,
      message: tidyMessage(block.toString('utf8', fieldsEnd + 1, bytes[end - 1] === '\n' ? end - 1 : end)),
      author: block.toString('utf8', authoredEnd + 1, fieldsEnd),
      authoredAt: parseInt(bytes.slice(committedEnd + 1, authoredEnd)),
      committedAt: parseInt(bytes.slice(shasEnd + 1, committedEnd)),
    });
    start = end + 1;
  }
  return commits;
}
