import { expect, test } from '@jest/globals';
import { secondsPerDay } from '../../src/core/time.js';
import { openProject } from '../../src/hosts/cli/open-project.js';
import { planCompaction } from '../../src/results/compaction.js';
import { StoredHistory } from '../../src/results/history.js';
import { recentPath } from '../../src/results/layout.js';
import { keepAll } from '../../src/results/retention.js';
import { encodeRuns } from '../../src/results/runs-file.js';
import { readTriageInput } from '../../src/results/triage-input.js';
import { sampleRun, times, type Tests } from '../audits/regression-prioritization/sample-runs.js';
import { silentLog } from '../support/silent-log.js';
import { TempRepo } from '../support/temp-repo.js';

const start = 1_700_000_000;
const now = start + 250 * secondsPerDay;

/** A run a day, in three archives. Only the first has `rare`, which failed there. */
async function runsReadFor(tests: Tests, placeOfBase: number) {
  const repo = TempRepo.create();
  const base = repo.commit('Start', { 'a.js': '1' });
  repo.commit('Change', { 'a.js': '2' });
  const { context } = await openProject({ repo: repo.dir, base }, [], silentLog);
  const runs = times(250, (n) =>
    sampleRun(n, n === 0 ? { usual: 5, rare: [5, 'adds'] } : { usual: 5 }, {
      time: start + n * secondsPerDay,
      ...(n === placeOfBase && { commit: base }),
    }),
  );
  const state = await context.state();
  const write = new Map(runs.map((run, n) => [recentPath(n, run.id), encodeRuns([run])]));
  await state.update(() => Promise.resolve({ summary: 'Record', write }));
  await state.update(async () => (await planCompaction(await StoredHistory.open(context), keepAll, now)).change);

  const history = await StoredHistory.open(context);
  const run = sampleRun('red', tests, { time: now, onDefaultBranch: false });
  return (await readTriageInput(context, history, await history.knowledge(), run, run.parts[0]!)).others.length;
}

test.each<[string, Tests, number, number]>([
  ['the newest archive, for a test that ran at a recent base', { usual: [5, 'adds'] }, 249, 50],
  ['the newest archive, for a new test', { added: [5, 'adds'] }, 249, 50],
  ['all archives, for an old base', { usual: [5, 'adds'] }, 10, 250],
  ['all archives, for a test that failed when it last ran', { rare: [5, 'adds'] }, 249, 250],
])('a red run reads %s', async (_, tests, placeOfBase, runs) => {
  expect(await runsReadFor(tests, placeOfBase)).toBe(runs);
});
