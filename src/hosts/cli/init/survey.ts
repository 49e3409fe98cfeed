import type { Setup } from '../../../audits/audit.js';
import { loadAudits } from '../../../audits/catalog.js';
import { UsageError } from '../../../core/errors.js';
import { isTestFile } from '../../../project/roles.js';
import { detectRunner } from '../../../runners/detect.js';
import type { Runner } from '../../../runners/runner.js';
import { listPaths, readTexts, type FileTree } from '../../../sources/files/file-tree.js';
import { workTree } from '../../../sources/files/work-tree.js';
import { currentBranch, type Checkout } from '../../../sources/git/checkout.js';
import { readBranches } from '../clone-facts.js';
import type { TestJob } from './copy-test-job.js';
import { asSingleJob, findTestJob } from './test-job.js';

/** What `init` learns of a project. */
export interface ProjectSurvey {
  defaultBranch: string;
  testFiles: number;
  runner: Runner | undefined;
  /** Of Hindsight's workflow, from the repository's root. */
  workflowPath: string;
  testJob: TestJob | undefined;
  /** How the job that judges a change sets the project up, so that the gate can run its tests. */
  changeJob: TestJob | undefined;
  setups: (Setup & { audit: string })[];
  /** What could not be read. */
  notes: string[];
}

export async function surveyProject(
  root: string,
  files: FileTree,
  checkout: Checkout,
  placeAmong: (workflows: ReadonlyMap<string, string>) => string,
): Promise<ProjectSurvey> {
  const notes: string[] = [];
  const unlessUnreadable = (paths: Promise<string[]>): Promise<string[]> =>
    paths.catch((error: unknown) => {
      if (!(error instanceof UsageError)) throw error;
      notes.push(error.message);
      return [];
    });

  const tests = (await listPaths(files)).filter(isTestFile);
  const runner = await detectRunner(files, tests);
  const workflows = await readWorkflows(checkout);
  const project = { root, workTree: files, prefix: checkout.prefix };
  const testJob = tests.length === 0 ? undefined : await findTestJob(project, runner, workflows);
  const workflowPath = placeAmong(workflows);
  // A workflow that exists is kept, and may install nothing.
  const changeJob = testJob && !workflows.has(workflowPath) ? asSingleJob(testJob) : undefined;
  const facts = { root, files, checkout, runner, testCommand: changeJob?.command, unlessUnreadable };
  const setups: ProjectSurvey['setups'] = [];
  for (const audit of await loadAudits()) setups.push({ audit: audit.name, ...(await audit.setUp?.(facts)) });
  const defaultBranch = await findDefaultBranch(checkout);
  return { defaultBranch, testFiles: tests.length, runner, workflowPath, testJob, changeJob, setups, notes };
}

async function readWorkflows({ git }: Checkout): Promise<Map<string, string>> {
  const repository = workTree(git.directory, { git, prefix: '' });
  const paths = await listPaths(repository);
  return readTexts(
    repository,
    paths.filter((path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path)),
  );
}

async function findDefaultBranch(checkout: Checkout): Promise<string> {
  // Before the first commit a branch has a name, but no ref.
  const ref = (await readBranches(checkout)).defaultBranch ?? (await currentBranch(checkout));
  return ref?.replace('refs/heads/', '') ?? 'main';
}
