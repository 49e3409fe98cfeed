import { correctiveRatio } from '../../../src/audits/corrective-ratio/audit.js';
import { renderTerminal } from '../../../src/report/terminal.js';
import { runInProcess } from '../../support/in-process.js';
import { planPath, planText } from '../../support/planned-repo.js';
import { TempRepo } from '../../support/temp-repo.js';

export const audit = (repo, typed = {}, place = {}) =>
  runInProcess(correctiveRatio, { repo: repo.dir, ...place }, typed);
export const counts = async (repo, typed = {}, place = {}) =>
  (await audit(repo, typed, place)).result.milestones
    .filter(({ total }) => total > 0)
    .map(({ id, total, corrective }) => `${id} ${total}/${corrective}`);
export const textOf = async (repo: TempRepo): Promise<string> =>
  renderTerminal((await audit(repo)).document, { colour: false, width: undefined, unfold: false });
export const leftOut = async (repo) =>
  (await audit(repo)).result.leftOut.map(({ subject, reason }) => `${subject}: ${reason}`);
export const writePlan = (tasks, titles?, date?) => ({
  message: 'docs: write the plan',
  date,
  files: { [planPath]: planText(tasks, titles) },
});

export function repoWith(...commits) {
  const repo = TempRepo.create();
  repo.commitAll(commits);
  return repo;
}

export const twoMilestones = writePlan([
  ['T-001', 'M1'],
  ['T-002', 'M1', '.github/workflows/test.yml'],
  ['T-010', 'M10'],
]);
