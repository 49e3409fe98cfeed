// Usage: npm run bench -- --clones DIR --command CMD first-day-NAME
// FIRST_DAY_SEED draws other faults. FIRST_DAY_CACHE names a folder that keeps the suite's results between runs.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { hindsightJson } from '../__tests__/support/bundles.js';
import { fingerprint } from '../src/core/plain-data.js';
import { withScratchCopy, type ScratchCopy } from '../src/sources/commands/scratch-copy.js';
import { isSourceFile } from '../src/project/roles.js';
import { folderCache, noCache } from '../src/state/cache.js';
import { cloneOf, MissingInput, type Benchmark, type Measurement } from './benchmark.js';
import { faultsIn, newlyFailing, runSuite, shuffled, type Failure, type Runner } from './first-day-faults.js';

interface Subject {
  repository: string;
  runner: Runner;
  sourceFolder: string;
}

/** The chance, for one fault, that each order has a failing test among its first tenth. */
type Trial = Record<'byDiff' | 'byFile' | 'random' | 'related', number>;

const subjects: Subject[] = [
  { repository: 'moment/luxon', runner: 'jest', sourceFolder: 'src' },
  { repository: 'Textualize/rich', runner: 'pytest', sourceFolder: 'rich' },
  { repository: 'oauthlib/oauthlib', runner: 'pytest', sourceFolder: 'oauthlib' },
];
const faultyFiles = 20;
/** A fault that no test notices says nothing about an order, so another is drawn, and in the end another file. */
const drawsPerFile = 3;
const seed = process.env.FIRST_DAY_SEED ?? '1';
const cache = process.env.FIRST_DAY_CACHE ? folderCache(process.env.FIRST_DAY_CACHE) : noCache;

export const firstDay: Benchmark[] = subjects.map((subject) => ({
  name: `first-day-${subject.repository.replace(/.*\//, '')}`,
  async run(places) {
    const root = cloneOf(places, subject.repository);
    const { command } = places;
    if (command === undefined) throw new MissingInput(`--command must run ${subject.runner} in ${root}`);
    const trials = await withScratchCopy({ root, environment: process.env }, (copy) =>
      runTrials(copy, subject, command),
    );
    return measurements(trials, subject.runner);
  },
}));

async function runTrials(copy: ScratchCopy, { runner, sourceFolder }: Subject, command: string) {
  const head = await copy.git.text(['rev-parse', 'HEAD']);
  async function remembered<Result>(key: unknown, compute: () => Promise<Result>) {
    const name = fingerprint([head, command, key]);
    const entry = (cache.read(name, 1) as { result: Result } | undefined) ?? { result: await compute() };
    cache.write(name, 1, entry);
    return entry.result;
  }

  const before: Failure[] | undefined = await remembered('no fault', () => runSuite(copy, runner, command));
  if (!before) throw new Error(`\`${command}\` does not run the suite.`);
  const sources = (await copy.git.records(['ls-files', '--', sourceFolder], '\n')).filter(isSourceFile);
  const trials: Trial[] = [];
  for (const path of shuffled(sources, seed, String)) {
    if (trials.length === faultyFiles) break;
    const original = readFileSync(join(copy.root, path), 'utf8');
    for (const fault of faultsIn(path, original, runner, seed).slice(0, drawsPerFile)) {
      writeFileSync(join(copy.root, path), fault.text);
      const failing = newlyFailing((await remembered(fault, () => runSuite(copy, runner, command))) ?? [], before);
      if (failing.length === 0) continue;
      const [byDiff, byFile] = [await ranked(copy, ['--base', 'HEAD']), await ranked(copy, [path])];
      const related = runner === 'jest' ? await remembered(path, () => relatedTests(copy, command, path)) : [];
      const tenth = Math.floor(byFile.length / 10);
      const place = (order: string[]) => order.findIndex((test) => failing.includes(test)) + 1 || Infinity;
      console.error(`${path}:${fault.line} fails ${failing.length}; first at ${place(byDiff)}, ${place(byFile)}`);
      trials.push({
        byDiff: Number(place(byDiff) <= tenth),
        byFile: Number(place(byFile) <= tenth),
        random: chanceOfFailure(byFile, failing, tenth),
        related: chanceOfFailure(related, failing, tenth),
      });
      break;
    }
    writeFileSync(join(copy.root, path), original);
  }
  return trials;
}

async function ranked({ root }: ScratchCopy, args: string[]): Promise<string[]> {
  const { result } = await hindsightJson(root, ['rank', ...args]);
  return result.tests.map(({ id }: { id: string }) => id);
}

async function relatedTests(copy: ScratchCopy, command: string, path: string) {
  // Jest follows imports only within its `roots`, which many projects narrow to the tests.
  const args = ['--listTests', '--roots', '.', '--findRelatedTests', path];
  const { output } = await copy.run(command, { timeLimitMs: 120_000, args });
  return output.split('\n').flatMap((line) => (line.startsWith(copy.root) ? relative(copy.root, line) : []));
}

/** The chance that `drawn` of these tests, taken at random, include a failing one. */
function chanceOfFailure(tests: string[], failing: string[], drawn: number) {
  const passing = tests.filter((test) => !failing.includes(test)).length;
  let allPass = 1;
  for (let taken = 0; taken < Math.min(drawn, tests.length); taken++) {
    allPass *= Math.max(0, passing - taken) / (tests.length - taken);
  }
  return 1 - allPass;
}

function measurements(trials: Trial[], runner: Runner): Measurement[] {
  const share = (order: keyof Trial) => trials.reduce((sum, trial) => sum + trial[order], 0) / trials.length;
  const percent = (order: keyof Trial) => `${Math.round(100 * share(order))}%`;
  const related = runner === 'jest' ? `jest --findRelatedTests ${percent('related')}, ` : '';
  const row = (order: keyof Trial, given: string) => ({
    name: `A failing test in the first 10% of files, given ${given} (${trials.length} faults)`,
    value: percent(order),
    baseline: `${related}random ${percent('random')}`,
    target: `80% of ${faultyFiles}`,
    met: trials.length === faultyFiles && share(order) >= 0.8,
  });
  return [row('byDiff', 'the diff'), row('byFile', "the file's name")];
}
