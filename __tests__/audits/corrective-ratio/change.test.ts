import { describe, expect, test } from '@jest/globals';
import { range } from 'es-toolkit';
import { correctiveRatio } from '../../../src/audits/corrective-ratio/audit.js';
import { findMilestones } from '../../../src/audits/corrective-ratio/find-milestones.js';
import { settings } from '../../../src/audits/corrective-ratio/settings.js';
import { openProject } from '../../../src/hosts/cli/open-project.js';
import { silentLog } from '../../support/silent-log.js';
import { audit, counts, repoWith } from './project.js';

const day = (days: number) => new Date(Date.UTC(2024, 0, 1 + days)).toISOString();
const plan = (n: number) => `specs/${String(n).padStart(3, '0')}-part/tasks.md`;
const lastCommit = { base: 'HEAD~1' };

/** A feature every five days, each with a T001. The fifth is kept going by a commit every 25 days. */
const features = range(1, 25).flatMap((n) => [
  { message: 'Plan', date: day(5 * n), files: { [plan(n)]: '## Phase 1\n- [ ] T001 Build\n' } },
  {
    message: 'feat: T001',
    date: day(5 * n + 1),
    files: { [plan(n)]: '## Phase 1\n- [x] T001 Build\n', [`src/part${n}.ts`]: `${n}` },
  },
  ...(n % 5 === 0 ? [{ message: 'feat(005): more', date: day(5 * n + 2), files: { 'src/app.ts': `${n}` } }] : []),
]);
const withChange = (message: string, files: Record<string, string>) =>
  repoWith(...features, { message, files, date: day(124) });

describe('a change among many features', () => {
  test.each([
    ['fix: T001', 'src/part24.ts', ['024-part/Phase 1 2/1']],
    ['fix(002): long after', 'src/app.ts', ['002-part/Phase 1 1/0', '002-part 1/1']],
    ['fix: a recent feature', 'src/part22.ts', ['022-part/Phase 1 1/0', '022-part 1/1']],
    ['fix: a long feature', 'src/part5.ts', ['005-part 6/1']],
    ['fix: a finished feature', 'src/part3.ts', []],
  ])('"%s" gets the rows of its own, as the whole project has them', async (message, path, rows) => {
    const repo = withChange(message, { [path]: 'fixed' });
    expect(await counts(repo, {}, lastCommit)).toEqual(rows);
    expect(await counts(repo)).toEqual(expect.arrayContaining(rows));
  });

  test.each([
    ['docs: explain', 'README.md', []],
    ['fix: drop a note\n\nIt was about T001.', 'specs/024-part/notes.md', ['it only ticks or edits the plan']],
  ])('"%s" reads no history', async (message, path, reasons) => {
    const repo = withChange(message, { [path]: 'text' });
    const { context } = await openProject({ repo: repo.dir, ...lastCommit }, [correctiveRatio], silentLog);
    const steps: string[] = [];
    const log = { ...silentLog, progress: (step: string) => steps.push(step) };
    const { milestones, leftOut } = await findMilestones({ ...context, log }, settings.parse({}));
    expect([steps, milestones, leftOut.map(({ reason }) => reason)]).toEqual([[], [], reasons]);
  });

  test('saves the report of the whole project, or none', async () => {
    const repo = withChange('docs: explain', { 'README.md': 'text' });
    expect((await audit(repo, {}, lastCommit)).saved).toEqual([]);
    expect(await counts(repo, {}, { ...lastCommit, write: true })).toEqual(await counts(repo));
  });
});

test('an edit that a merge discarded is no version of the plan', async () => {
  const tasks = '## Phase 1: Cart\n- [ ] T001 Add up the cart\n';
  const repo = repoWith({ message: 'Plan', files: { [plan(1)]: tasks } }, 'feat: T001');
  repo.git('checkout', '--quiet', '-b', 'other');
  repo.commit('Replan', { [plan(1)]: '## Phase 1: Mail\n- [ ] T001 Send letters\n', 'specs/notes.md': 'a' });
  repo.git('checkout', '--quiet', 'main');
  repo.git('merge', '--quiet', '--no-ff', '--no-commit', 'other');
  repo.commit('Merge the notes', { [plan(1)]: tasks });
  repo.commit('fix: T001', { 'src/cart.ts': 'a' });
  expect(await counts(repo)).toEqual(['001-part/Phase 1 2/1']);
});

describe('a change that is no pull request', () => {
  const start = { message: 'Start', files: { 'src/app.ts': 'a' } };
  const tasks = (tick: string) => ({ [plan(1)]: `## Phase 1\n- [${tick}] T001 Build\n` });
  const byPlan = { by: 'plan' };

  test('stays in the rebased branch that its base cuts in two', async () => {
    const repo = repoWith(
      start,
      { message: 'Plan', files: tasks(' ') },
      { message: 'feat: T001', files: { ...tasks('x'), 'src/part.ts': 'a' } },
      { message: 'fix: a slip', files: { 'src/app.ts': 'b' } },
    );
    // A rebase commits at the time of the newest commit, and all that are to join must be older.
    repo.commit('docs: later', { 'README.md': 'a' });
    repo.git('rebase', '--quiet', '--force-rebase', 'HEAD~4');
    repo.git('reset', '--quiet', '--hard', 'HEAD~1');
    expect(await counts(repo, byPlan, lastCommit)).toEqual(['001-part/Phase 1 2/1']);
    expect(await counts(repo, byPlan)).toEqual(['001-part/Phase 1 2/1']);
  });

  test('keeps apart the pull requests that one push brings', async () => {
    const repo = repoWith(
      start,
      { message: 'Plan', files: tasks(' ') },
      { message: 'feat: build it (#1)', files: { ...tasks('x'), 'src/part.ts': 'a' } },
      { message: 'fix: something else (#2)', files: { 'src/app.ts': 'b' } },
    );
    expect(await counts(repo, byPlan, { base: 'HEAD~2' })).toEqual(['001-part 1/0']);
    expect(await counts(repo, byPlan)).toEqual(['001-part 1/0']);
  });
});
