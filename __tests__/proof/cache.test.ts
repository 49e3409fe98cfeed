/* The cache never changes a result, whatever state it is in. */
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { Worker } from 'node:worker_threads';
import { describe, expect, test } from '@jest/globals';
import { drift } from '../../src/audits/drift/audit.js';
import { renderJson } from '../../src/report/json.js';
import { Git } from '../../src/sources/git/git.js';
import { bundlePath, hindsightJson } from '../support/bundles.js';
import { runInProcess } from '../support/in-process.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import { paths, runCommand, sampleFiles, sampleRepo, worsen } from './sample-project.js';

const cacheOf = ({ dir }: TempRepo) => join(dir, '.git/hindsight/root/cache');
const forget = (repo: TempRepo) => rmSync(cacheOf(repo), { recursive: true, force: true });

/** Each file is emptied, cut short or has a bit changed. */
function damage(repo: TempRepo) {
  const names = readdirSync(cacheOf(repo));
  expect(names.length).toBeGreaterThan(10);
  for (const [index, name] of names.entries()) {
    const bytes = readFileSync(join(cacheOf(repo), name));
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(join(cacheOf(repo), name), bytes.subarray(0, [0, bytes.length >> 1, bytes.length][index % 3]));
  }
}

/** The default branch rewords a criterion meanwhile, and is merged in, so that old and new commits interleave. */
function mergeMain(repo: TempRepo) {
  repo.git('switch', '--quiet', 'main');
  const spec = sampleFiles()[paths.spec].replace('Tax is added to the total', 'Tax is shown beside the total');
  repo.commit('docs: reword the tax', { [paths.spec]: spec });
  repo.git('switch', '--quiet', 'topic');
  repo.git('merge', '--quiet', '--no-edit', 'main');
}

describe.each([
  ['a change', 'main'],
  ['the whole repository', undefined],
])('the suite on %s', (_, base) => {
  test('reports the same with a cache that is absent, warm, damaged, or from another commit', async () => {
    const repo = sampleRepo();
    const report = async () => {
      const whole = await runCommand({ repo: repo.dir, base }, 'audit');
      return { json: JSON.parse(renderJson(whole)), document: whole.document, saved: whole.saved };
    };
    const moves = [() => worsen(repo), () => mergeMain(repo), () => repo.git('reset', '--quiet', '--hard', 'HEAD~1')];
    let last = await report();
    for (const move of moves) {
      move();
      const fromLastCommit = await report();
      forget(repo);
      const cold = await report();
      expect(cold).not.toEqual(last);
      expect(fromLastCommit).toEqual(cold);
      last = cold;
    }
    expect(await report()).toEqual(last);
    damage(repo);
    expect(await report()).toEqual(last);
    // With a file in the folder's place, nothing can be kept.
    forget(repo);
    writeFileSync(cacheOf(repo), '');
    expect(await report()).toEqual(last);
  });
});

test('a bundle, which reads many tests on two threads, reports what one thread does', async () => {
  const numbers = Array.from({ length: 200 }, (_, index) => index + 1);
  const testOf = (n: number) =>
    `it('sums ${n} items${n % 2 ? ` (AC-${n})` : ''}', () => {});\n/* ${'.'.repeat(16_000)} */\n`;
  const folder = scratchFolder({
    'specs/001-cart/spec.md': numbers.map((n) => `- **AC-${n}**: A cart sums ${n} items\n`).join(''),
    ...Object.fromEntries(numbers.map((n) => [`tests/cart-${n}.test.js`, testOf(n)])),
  });
  const { result } = await hindsightJson(folder, ['drift']);
  expect(result.summary).toMatchObject({ covered: 100, orphaned: 100 });
  expect(result).toEqual(JSON.parse(renderJson(await runInProcess(drift, { repo: folder }))).result);
});

// The main thread makes up for a second one that fails, so the test above would not notice.
test("the second thread's program runs", async () => {
  const workerData = {
    files: [['cart.test.js', Buffer.from("it('sums (AC-1)', () => {});")]],
    settings: { of: 'citations', prefixes: ['AC'], withTitles: false },
    taken: new Int32Array(new SharedArrayBuffer(4)),
  };
  const program = join(bundlePath('assets'), '../drift-thread.js');
  const [[, digest]] = await once(new Worker(program, { workerData, execArgv: [] }), 'message');
  expect(digest.citations).toMatchObject([{ id: 'AC-1', line: 1 }]);
});

test('a bundle, which reads a long history on a second thread, reports what one thread does', async () => {
  const repo = TempRepo.create();
  repo.commitAll(
    Array.from({ length: 1100 }, (_, n) => ({
      message: n % 100 === 99 ? `fix: round the total ${n}` : `feat: add ${n}`,
      files: { [`src/part${n % 7}.js`]: `export const total = ${n};\n` },
    })),
  );
  const { result } = await hindsightJson(repo.dir, ['regressions']);
  expect(result.regressions).toHaveLength(11);
  forget(repo);
  expect(result).toEqual(JSON.parse(renderJson(await runCommand({ repo: repo.dir }, 'regressions'))).result);
});

test("the history thread's program runs", async () => {
  const repo = TempRepo.create();
  const sha = repo.commit('feat: add a cart', { 'cart.js': 'one\ntwo\n' });
  const workerData = {
    gitFields: new Git(repo.dir).fields,
    prefix: '',
    commits: [{ sha, parents: [] }],
    fixes: new Map(),
  };
  const program = join(bundlePath('assets'), '../history-thread.js');
  const [{ output }] = await once(new Worker(program, { workerData, execArgv: [] }), 'message');
  expect(output.complete.get(sha).files).toMatchObject([{ path: 'cart.js', additions: 2 }]);
});

test("drift keeps its suggested tests while only a document of no feature's is uncommitted", async () => {
  const repo = sampleRepo();
  worsen(repo);
  const keepsSuggestions = async (files: Record<string, string>) => {
    forget(repo);
    repo.write(files);
    await runInProcess(drift, { repo: repo.dir });
    return readdirSync(cacheOf(repo)).some((name) => name.startsWith('drift-candidates'));
  };
  expect(await keepsSuggestions({ 'docs/notes.md': 'To do\n' })).toBe(true);
  expect(await keepsSuggestions({ [posix.join(paths.spec, '../plan.md')]: 'See cart.test.js\n' })).toBe(false);
});
