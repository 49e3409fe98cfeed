import { findPlans } from '../../../project/plans/find-plans.js';
import { readPlan } from '../../../project/plans/read-plan.js';
import { mentionReader, namedIds } from '../../../project/plans/task-ids.js';
import { SnapshotReader } from '../../../audits/drift/reading/snapshot.js';
import { driftSettings, withSddPatterns } from '../../../audits/drift/settings.js';
import { detectRunner } from '../../../runners/detect.js';
import type { RunnerName } from '../../../runners/runners.js';
import { UsageError } from '../../../core/errors.js';
import { isTestFile } from '../../../project/roles.js';
import { readTexts, type FileTree } from '../../../sources/files/file-tree.js';
import type { Checkout } from '../../../sources/git/checkout.js';
import { noCache } from '../../../state/cache.js';
import { readBranches } from '../clone-facts.js';

/** What `init` learns of a project. It asks the audits' own readers, so that it promises only what they will find. */
export interface Survey {
  defaultBranch: string;
  testFiles: number;
  runner: Exclude<RunnerName, 'list'> | undefined;
  /** The files that define criteria. */
  specs: string[];
  plans: string[];
  /** The plans are in no usual place, so the config has to name them. */
  namesPlans: boolean;
  /** What could not be read. */
  notes: string[];
}

const likelyPlan = /^(?:(?:docs?|plans?|planning)\/)?[\w-]{0,60}(?:plan|roadmap|tasks)\.md$/i;
const commitsSearched = 2000;

export async function surveyProject(root: string, files: FileTree, checkout: Checkout): Promise<Survey> {
  const notes: string[] = [];
  const unlessUnreadable = (paths: Promise<string[]>): Promise<string[]> =>
    paths.catch((error: unknown) => {
      if (!(error instanceof UsageError)) throw error;
      notes.push(error.message);
      return [];
    });

  const tests = (await files.list()).map(({ path }) => path).filter(isTestFile);
  const runner = await detectRunner(files, tests);
  const usual = await unlessUnreadable(findPlans({ files, root }, undefined).then(({ texts }) => [...texts.keys()]));
  const others = usual.length > 0 ? [] : await unlessUnreadable(findCitedPlans(files, checkout));
  return {
    defaultBranch: await findDefaultBranch(checkout),
    testFiles: tests.length,
    runner: runner === 'list' ? undefined : runner,
    specs: await unlessUnreadable(findSpecs(files)),
    plans: [...usual, ...others],
    namesPlans: others.length > 0,
    notes,
  };
}

async function findDefaultBranch(checkout: Checkout): Promise<string> {
  // Before the first commit a branch has a name, but no ref.
  const ref =
    (await readBranches(checkout)).defaultBranch ??
    (await checkout.git.text(['symbolic-ref', '--quiet', 'HEAD'], { allowedExitCodes: [1] })).trim();
  return ref.replace('refs/heads/', '') || 'main';
}

async function findSpecs(files: FileTree): Promise<string[]> {
  const settings = await withSddPatterns(driftSettings.parse({}), files);
  const snapshot = await new SnapshotReader(settings, noCache).read(files);
  return [...(snapshot?.specs ?? [])].flatMap(([path, { criteria }]) => (criteria.length > 0 ? path : []));
}

/** A plan that no commit cites would only displace the release tags, which have something to say. */
async function findCitedPlans(files: FileTree, { git, head }: Checkout): Promise<string[]> {
  const candidates = (await files.list()).map(({ path }) => path).filter((path) => likelyPlan.test(path));
  if (candidates.length === 0 || head === undefined) return [];
  const subjects = await git.records(['log', `--max-count=${commitsSearched}`, '--format=%s', head, '--'], '\n');
  return [...(await readTexts(files, candidates))].flatMap(([path, text]) => {
    const { tasks } = readPlan(path, text);
    if (tasks.length === 0) return [];
    const mentionsIn = mentionReader(tasks.map(({ id }) => id.prefix));
    const mentions = subjects.flatMap((subject) => mentionsIn(subject));
    return mentions.some((mention) => namedIds(mention, tasks).length > 0) ? path : [];
  });
}
