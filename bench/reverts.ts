import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { runProcess } from '../__tests__/support/bundles.js';
import { scratchFolder } from '../__tests__/support/scratch.js';
import { isProductCode, isTestFile } from '../src/project/roles.js';
import { Git } from '../src/sources/git/git.js';
import { isMerge, subjectOf } from '../src/sources/history/commits.js';
import { GitHistory } from '../src/sources/history/git-history.js';
import type { Commit } from '../src/sources/history/history.js';
import { cloneOf, inputAt, type Places } from './benchmark.js';

export interface RevertSubject {
  name: string;
  /** How many failures of each kind to collect. */
  wanted: Record<Revert['kind'], number>;
  /** The test files are added to it. */
  command: [string, ...string[]];
  env?: NodeJS.ProcessEnv;
  /** What the clone must have installed. */
  needs?: string;
}

/** A commit whose source was reverted on top of `base`, and all that its test files then printed. */
export interface Revert {
  kind: 'fix' | 'feature';
  commit: string;
  subject: string;
  base: string;
  patch: string;
  /** Null where the tests did not pass before the revert, or did not fail after it. */
  log: string | null;
}

/** A revert that no longer applies is tried again this many commits further back. */
const baseStep = 60;
const mostBases = 12;
const mostCommits = 2500;

/** A scratch clone, so that the head can be moved and the files edited. */
export async function scratchClone(clone: string): Promise<{ folder: string; git: Git }> {
  const folder = scratchFolder();
  const git = new Git(folder);
  await git.text(['clone', '--quiet', '--shared', '--no-checkout', clone, '.']);
  return { folder, git };
}

/** Told from the message by a rule of its own, so that a fix which Hindsight overlooks counts against it. */
function kindOf(message: string): Revert['kind'] | undefined {
  if (/\bfix(?:e[sd])?\b/i.test(subjectOf(message))) return 'fix';
  const isFeature = /^(?:feat|add|support|implement|introduce|deprecate)/i.test(message) && !/\bfix/i.test(message);
  return isFeature ? 'feature' : undefined;
}

/** The newest commits whose revert makes their own tests fail. With `captures`, no test is run a second time. */
export async function captureReverts(places: Places, subject: RevertSubject): Promise<Revert[]> {
  const file = join(places.captures ?? scratchFolder(), `${subject.name.replace('/', '+')}.json`);
  const reverts: Revert[] = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
  const failing = () => reverts.filter(({ log }) => log !== null);
  const lacks = (kind: Revert['kind']) =>
    failing().filter((revert) => revert.kind === kind).length < subject.wanted[kind];
  if (!lacks('fix') && !lacks('feature')) return failing();

  const clone = cloneOf(places, subject.name);
  if (subject.needs) inputAt(clone, subject.needs);
  const { folder, git } = await scratchClone(clone);
  const history = new GitHistory({ git, prefix: '' });
  const mainLine = await git.records(['rev-list', '--first-parent', 'HEAD'], '\n');
  const [program, ...args] = subject.command;
  const runTests = (tests: string[]) => runProcess(program, [...args, ...tests], { cwd: folder, env: subject.env });

  const commits = (await history.commits(mainLine[0] ?? '')).slice(0, mostCommits).filter((commit) => !isMerge(commit));
  const changes = await history.changedFiles(commits.filter(({ message }) => kindOf(message)).map(({ sha }) => sha));
  const passes = new Map<string, boolean>();
  let checkedOut: string | undefined;

  async function tryRevert({ sha, message }: Commit, base: string): Promise<void> {
    const kind = kindOf(message);
    if (!kind || !lacks(kind) || reverts.some(({ commit }) => commit === sha)) return;
    const paths = changes.get(sha)?.map(({ path }) => path) ?? [];
    const sources = paths.filter(isProductCode);
    // End-to-end tests need a browser, and tests of types a compiler.
    const ownTests = paths.filter((path) => isTestFile(path) && !/e2e|test-d\./.test(path));
    if (sources.length === 0 || ownTests.length === 0) return;
    if (checkedOut !== base) {
      await git.text(['reset', '--quiet', '--hard', (checkedOut = base)]);
      linkDependencies(clone, folder);
    }
    const tests = ownTests.filter((path) => existsSync(join(folder, path)));
    const key = [base, ...tests].join();
    if (tests.length === 0 || passes.get(key) === false) return;

    const input = await git.bytes(['diff-tree', '--patch', '-R', `${sha}^`, sha, '--', ...sources]);
    await git.text(['apply', '-C1', '--index'], { input, allowedExitCodes: [1, 128] });
    const patch = await git.text(['diff-index', '--patch', '--cached', base]);
    if (patch === '') return;
    const { exitCode, stdout, stderr } = await runTests(tests);
    await git.text(['reset', '--quiet', '--hard', base]);
    if (exitCode !== 0 && !passes.has(key)) passes.set(key, (await runTests(tests)).exitCode === 0);
    const log = exitCode !== 0 && passes.get(key) ? stdout + stderr : null;
    reverts.push({ kind, commit: sha, subject: subjectOf(message), base, patch, log });
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify(reverts, undefined, 1));
  }

  for (const base of mainLine.filter((_, index) => index % baseStep === 0).slice(0, mostBases)) {
    if (!lacks('fix')) break;
    const reached = new Set(await git.records(['rev-list', base], '\n'));
    for (const commit of commits.filter(({ sha }) => reached.has(sha))) await tryRevert(commit, base);
  }
  // Later work builds on a feature, so most can be reverted only where they were made. So can any fix still lacking.
  for (const commit of commits) await tryRevert(commit, commit.sha);
  return failing();
}

function linkDependencies(clone: string, folder: string): void {
  for (const manifest of globSync(['package.json', 'packages/*/package.json'], { cwd: folder })) {
    const modules = join(dirname(manifest), 'node_modules');
    if (existsSync(join(clone, modules)) && !existsSync(join(folder, modules)))
      symlinkSync(join(clone, modules), join(folder, modules), 'junction');
  }
}
