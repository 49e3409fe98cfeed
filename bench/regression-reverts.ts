import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../__tests__/support/bundles.js';
import { silentLog } from '../__tests__/support/silent-log.js';
import { regressionPrioritization as audit } from '../src/audits/regression-prioritization/audit.js';
import { riskFindings } from '../src/audits/regression-prioritization/memory/risk-findings.js';
import { groupBy } from '../src/core/collections.js';
import { openProject } from '../src/hosts/cli/open-project.js';
import type { Context } from '../src/project/context.js';
import { findHotspots } from '../src/regressions/hotspots/find-hotspots.js';
import { openMemory } from '../src/regressions/memory.js';
import { changeToRate } from '../src/regressions/risk/rated-change.js';
import { reviewRisk } from '../src/regressions/risk/review-change.js';
import { memoryConfig } from '../src/regressions/settings.js';
import { lookUp } from '../src/regressions/similar/matching.js';
import { commitTree } from '../src/sources/files/file-tree.js';
import { GitHistory } from '../src/sources/history/git-history.js';
import type { Cache } from '../src/state/cache.js';
import { cloneOf, type Benchmark, type Places } from './benchmark.js';
import { captureReverts, scratchClone, type RevertSubject } from './reverts.js';

const jest = join(projectRoot, 'node_modules/jest/bin/jest.js');
const subjects: RevertSubject[] = [
  {
    name: 'pallets/click',
    wanted: { fix: 30, feature: 28 },
    command: ['python3', '-m', 'pytest', '-p', 'no:cacheprovider'],
    env: { PYTHONPATH: 'src', PYTHONDONTWRITEBYTECODE: '1', PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' },
  },
  {
    name: 'vuejs/core',
    // Its features are old, and their tests need the dependencies of their day.
    wanted: { fix: 30, feature: 2 },
    command: [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--project=unit*'],
    needs: 'node_modules',
  },
];
/** For a second opinion on the rules, which the two above shaped. */
const otherSubjects: RevertSubject[] = [
  {
    name: 'python-poetry/tomlkit',
    wanted: { fix: 30, feature: 1 },
    // One of its reverts makes the parser hang.
    command: ['timeout', '40', 'python3', '-m', 'pytest', '-p', 'no:cacheprovider'],
    env: { PYTHONPATH: '.', PYTHONDONTWRITEBYTECODE: '1', PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' },
  },
  {
    name: 'tj/commander.js',
    wanted: { fix: 10, feature: 20 },
    command: [process.execPath, jest, '-i', '--config', '{"rootDir":".","transform":{}}', '--runTestsByPath'],
  },
];
const replayed = [
  ...subjects.map(({ name }) => name),
  '0kam/echoroo',
  'mbeacom/openleague',
  '9mak/oneco',
  'Fission-AI/OpenSpec',
];
const replayedCommits = 100;
const settings = memoryConfig.parse({});

/** Shared by the runs on one clone, as the folder in `.git` is, but without the cost of reading it again. */
function cacheInMemory(): Cache {
  const entries = new Map<string, unknown>();
  return { read: (name) => entries.get(name), write: (name, _version, data) => entries.set(name, data) };
}

async function openContext(folder: string, cache: Cache): Promise<Context> {
  return { ...(await openProject({ repo: folder }, [audit], silentLog)).context, cache };
}

/** Each case's outcome goes beside the captures, so that a miss can be looked into. */
function keepOutcomes({ captures }: Places, name: string, outcomes: readonly object[]): void {
  if (captures === undefined) return;
  mkdirSync(captures, { recursive: true });
  writeFileSync(join(captures, `${name}.jsonl`), outcomes.map((outcome) => `${JSON.stringify(outcome)}\n`).join(''));
}

export const revertedFixes = Object.entries({ reverts: subjects, 'reverts-others': otherSubjects }).map(
  ([label, chosen]): Benchmark => ({
    name: `memory-${label}`,
    async run(places) {
      const outcomes = [];
      for (const subject of chosen) outcomes.push(...(await judgeReverts(places, subject)));
      keepOutcomes(places, label, outcomes);
      const { fix: fixes = [], feature: features = [] } = Object.fromEntries(groupBy(outcomes, ({ kind }) => kind));
      const share = (name: string, among: typeof fixes, holds: (outcome: (typeof fixes)[0]) => boolean) => {
        const byRepository = chosen.map(({ name: repository }) => {
          const own = among.filter((outcome) => outcome.repository === repository);
          return `${own.filter(holds).length} of ${own.length}`;
        });
        return { name, value: byRepository.join(' + '), share: among.filter(holds).length / among.length };
      };
      const first = share(
        '`similar` puts the reverted fix first',
        fixes,
        ({ matches, commit }) => matches[0]?.commit === commit,
      );
      const offered = share('It offers a match for a reverted feature', features, ({ matches }) => matches.length > 0);
      const named = share('`risk` names the reverted fix', fixes, ({ effect }) => effect !== undefined);
      return [
        { ...first, target: '80%', met: first.share >= 0.8 },
        { ...offered, target: 'at most 10%', met: offered.share <= 0.1 },
        { ...named, target: '90%', met: named.share >= 0.9 },
        share('It says that the fix is undone', fixes, ({ effect }) => effect === 'undoes'),
        share('It says so of any fix, for a reverted feature', features, ({ undoesAny }) => undoesAny),
        share('Fixes that are on record at all', fixes, ({ isOnRecord }) => isOnRecord),
      ];
    },
  }),
);

async function judgeReverts(places: Places, subject: RevertSubject) {
  const reverts = await captureReverts(places, subject);
  const { folder, git } = await scratchClone(cloneOf(places, subject.name));
  const cache = cacheInMemory();
  const outcomes = [];
  for (const [base, own] of groupBy(reverts, (revert) => revert.base)) {
    await git.text(['reset', '--quiet', '--hard', base]);
    const clean = await openContext(folder, cache);
    const memory = await openMemory(clean, settings);
    const hotspots = await findHotspots(clean, memory);
    const lookups = await lookUp(
      cache,
      memory,
      own.map(({ log }) => ({ text: log ?? '' })),
    );
    for (const [index, { kind, commit, subject: title, patch }] of own.entries()) {
      await git.text(['apply', '--index'], { input: patch });
      const context = await openContext(folder, cache);
      const { earlierFixes } = await reviewRisk(context, memory, hotspots, await changeToRate(context));
      await git.text(['reset', '--quiet', '--hard', base]);
      const matches = (lookups[index]?.matches ?? []).map(({ regression, basis, tests }) => ({
        commit: regression.fixCommit,
        title: regression.title,
        basis,
        tests,
      }));
      outcomes.push({
        ...{ repository: subject.name, kind, commit, title, matches },
        effect: earlierFixes.find(({ regression }) => regression.fixCommit === commit)?.effect,
        undoesAny: earlierFixes.some(({ effect }) => effect === 'undoes'),
        isOnRecord: memory.regressions.some(({ fixCommit }) => fixCommit === commit),
      });
    }
  }
  return outcomes;
}

export const riskWarnings = replayed.map((name): Benchmark => ({
  name: `memory-warnings-${name.slice(name.indexOf('/') + 1)}`,
  async run(places) {
    const outcomes = await rateRecentCommits(cloneOf(places, name));
    keepOutcomes(places, `warnings-${name.replace('/', '+')}`, outcomes);
    const [warned = 0, noticed = 0] = ['warning', 'notice'].map(
      (wanted) => outcomes.filter(({ findings }) => findings.some(({ level }) => level === wanted)).length,
    );
    return [
      {
        name: 'Commits with a warning',
        value: `${warned} of ${outcomes.length}`,
        target: 'at most 5 in 100',
        met: warned <= 0.05 * outcomes.length,
      },
      { name: 'Commits with a notice', value: `${noticed} of ${outcomes.length}` },
    ];
  },
}));

/** The last commits of the branch's first-parent line, each against its parent and from what was known then. */
async function rateRecentCommits(clone: string) {
  const { folder, git } = await scratchClone(clone);
  const context = await openContext(folder, cacheInMemory());
  const history = new GitHistory({ git, prefix: '' });
  const treeAt = (commit: string) => commitTree(() => Promise.resolve(history), commit);
  const line = await git.records(['rev-list', '--first-parent', `--max-count=${replayedCommits + 1}`, 'HEAD'], '\n');
  const outcomes = [];
  for (const [index, base] of line.slice(1).entries()) {
    const commit = line[index] ?? '';
    const memory = await openMemory(context, settings, { at: base });
    const review = await reviewRisk(
      { ...context, files: treeAt(commit) },
      memory,
      await findHotspots(context, memory),
      {
        base,
        baseFiles: treeAt(base),
        files: await history.diff(base, commit, { countLines: true }),
        messages: async () => (await history.commits(commit, base)).map(({ message }) => message),
      },
    );
    outcomes.push({ commit, level: review.level, advice: review.failurePoints, findings: riskFindings(review) });
  }
  return outcomes;
}
