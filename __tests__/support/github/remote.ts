import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, type Files } from '../scratch.js';
import { diffTrees, type ChangedFile } from './diff.js';
import { lines, Objects, runGit, timestamp, type Signature } from './objects.js';
import { editTree, findEntry, walkTree } from './trees.js';

export interface LogFilter {
  /** Leaves out what this commit already holds. */
  not?: string;
  path?: string | null;
  since?: string | null;
  until?: string | null;
}

/**
 * The bare repository behind the stand-in. Its refs live in memory and nothing here is asynchronous,
 * so a request's check and update of a ref cannot be interleaved with another's.
 */
export class Remote {
  readonly dir = scratchFolder();
  readonly objects = new Objects(this.dir);
  readonly refs = new Map<string, string>();
  #answers = new Map<string, string[]>();
  #diffs = new Map<string, ChangedFile[]>();

  constructor(readonly defaultBranch: string) {
    runGit(this.dir, ['init', '--quiet', '--bare', '--template=', `--initial-branch=${defaultBranch}`]);
  }

  /** Shows git the refs as they are now, and returns the folder to fetch from. */
  publish() {
    const draft = join(this.dir, 'packed-refs.draft');
    writeFileSync(draft, [...this.refs].map(([name, sha]) => `${sha} ${name}\n`).join(''));
    renameSync(draft, join(this.dir, 'packed-refs'));
    return this.dir;
  }

  /** Copies these objects, and all that they reach, from another repository. */
  receive(source: string, shas: string[]) {
    if (shas.length === 0) return;
    const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--keep', '--stdin'];
    runGit(this.publish(), ['fetch', ...options, source], `${[...new Set(shas)].join('\n')}\n`);
    this.objects.rescan();
  }

  head(branch = this.defaultBranch) {
    return this.refs.get(`refs/heads/${branch}`);
  }

  qualify(name: string) {
    if (name === 'HEAD') return `refs/heads/${this.defaultBranch}`;
    return ['', 'refs/', 'refs/tags/', 'refs/heads/'].map((prefix) => prefix + name).find((ref) => this.refs.has(ref));
  }

  /** The object that a revision, or `revision:path`, names. */
  resolve(expression: string): string | undefined {
    const colon = expression.indexOf(':');
    if (colon >= 0) {
      const tree = this.resolveTree(expression.slice(0, colon));
      return tree && findEntry(this.objects, tree, expression.slice(colon + 1))?.sha;
    }
    const ref = this.qualify(expression);
    if (ref) return this.refs.get(ref);
    if (/^[0-9a-f]{40}$/.test(expression)) return this.objects.read(expression) && expression;
    if (!/^[0-9a-f]{4,}$|[~^]/.test(expression)) return undefined;
    const answer = runGit(this.publish(), ['cat-file', '--batch-check=%(objectname)'], `${expression}\n`);
    return /^[0-9a-f]{40}(?=\n)/.exec(answer.toString())?.[0];
  }

  resolveCommit(revision: string) {
    const sha = this.objects.peel(this.resolve(revision) ?? '');
    return this.objects.type(sha) === 'commit' ? sha : undefined;
  }

  resolveTree(revision: string) {
    const sha = this.objects.peel(this.resolve(revision) ?? '');
    if (this.objects.type(sha) === 'commit') return this.objects.commit(sha).tree;
    return this.objects.type(sha) === 'tree' ? sha : undefined;
  }

  /** SHAs in the order of `git log`. */
  revisions(head: string, { not, path, since, until }: LogFilter = {}) {
    const all = this.#ask([
      'rev-list',
      head,
      ...(not ? [`^${not}`] : []),
      '--',
      ...(path ? [`:(literal)${path}`] : []),
    ]);
    if (!since && !until) return all;
    const [first, last] = [since ? Date.parse(since) : -Infinity, until ? Date.parse(until) : Infinity];
    return all.filter((sha) => {
      const time = Date.parse(this.objects.commit(sha).committer.date);
      return time >= first && time <= last;
    });
  }

  isAncestor(ancestor: string, descendant: string) {
    const reached = new Set([descendant]);
    for (const sha of reached) {
      if (sha === ancestor) return true;
      for (const parent of this.objects.commit(sha).parents) reached.add(parent);
    }
    return false;
  }

  mergeBase(a: string, b: string): string | undefined {
    return this.#ask(['merge-base', a, b])[0];
  }

  /** The merged tree, or nothing if the two commits conflict. */
  mergeTrees(ours: string, theirs: string): string | undefined {
    if (this.isAncestor(ours, theirs)) return this.objects.commit(theirs).tree;
    const [tree] = this.#ask(['merge-tree', '--write-tree', '--allow-unrelated-histories', ours, theirs]);
    this.objects.rescan();
    return tree;
  }

  /** With no `from`, every file is added. */
  diff(from: string | undefined, to: string) {
    const key = `${from} ${to}`;
    const files = this.#diffs.get(key) ?? diffTrees(this.dir, from ?? editTree(this.objects, undefined, []), to);
    this.#diffs.set(key, files);
    return files;
  }

  /** The commits of a branch or other revision, newest first. */
  log(revision = this.defaultBranch) {
    return this.revisions(this.#require(revision)).map((sha) => this.objects.commit(sha));
  }

  file(path: string, revision = this.defaultBranch) {
    const sha = this.resolve(`${revision}:${path}`);
    return sha && this.objects.data(sha).toString();
  }

  /** Every file's text, by path. */
  files(revision = this.defaultBranch) {
    const blobs = walkTree(this.objects, this.objects.commit(this.#require(revision)).tree).filter(
      ({ type }) => type === 'blob',
    );
    return Object.fromEntries(blobs.map(({ path, sha }) => [path, this.objects.data(sha).toString()]));
  }

  /** Someone else's commit, straight onto a branch. A branch that does not exist starts as an orphan. */
  commit(branch: string, message: string, files: Files = {}, author?: Signature) {
    const parent = this.head(branch);
    const edits = Object.entries(files).map(([path, content]) => ({
      path,
      mode: '100644',
      sha: content === null ? null : this.objects.write('blob', Buffer.from(content)),
    }));
    const tree = editTree(this.objects, parent && this.objects.commit(parent).tree, edits);
    author ??= { name: 'teammate', email: 'teammate@example.com', date: this.minuteAfter(parent ? [parent] : []) };
    const sha = this.objects.writeCommit({ tree, parents: parent ? [parent] : [], author, committer: author, message });
    this.refs.set(`refs/heads/${branch}`, sha);
    return sha;
  }

  /** A date that follows from the history, so that SHAs repeat from run to run. */
  minuteAfter(commits: string[]) {
    const times = commits.map((sha) => Date.parse(this.objects.commit(sha).committer.date));
    return timestamp((times.length > 0 ? Math.max(...times) : Date.parse('2025-01-06T09:00:00Z')) + 60_000);
  }

  #require(revision: string) {
    const sha = this.resolveCommit(revision);
    if (!sha) throw new Error(`The remote has no commit "${revision}".`);
    return sha;
  }

  /** For questions about SHAs, whose answers never change. Exit code 1 is git's "there is none". */
  #ask(args: string[]) {
    const key = args.join('\0');
    let answer = this.#answers.get(key);
    try {
      answer ??= lines(runGit(this.dir, args));
    } catch (error) {
      if ((error as { status?: number }).status !== 1) throw error;
      answer = [];
    }
    this.#answers.set(key, answer);
    return answer;
  }
}
