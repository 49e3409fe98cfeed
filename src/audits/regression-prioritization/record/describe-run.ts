import { UsageError } from '../../../core/errors.js';
import { isLocalCheckout, type Context } from '../../../project/context.js';
import { roleOf } from '../../../project/roles.js';
import type { Part, RecordedRun, Results } from '../../../results/build.js';
import type { Knowledge } from '../../../results/model/knowledge.js';
import { testedChange } from '../change.js';
import { nearnessTo } from '../rank/nearness.js';

export interface Recorded extends Pick<Part, 'leg' | 'attempt'> {
  id: string;
  results: Results & Pick<Part, 'caseCounts'>;
  /** The paths of the reports, which the tests themselves have just written. */
  reports: readonly string[];
}

/** A longer list says little about any one file, and would weigh on the state. */
const mostChangedFilesKept = 1000;

/** The results with what they tested, as a run of one part. */
export async function describeRun(
  context: Context,
  knowledge: Knowledge,
  { id, leg, attempt, results, reports }: Recorded,
): Promise<{ run: RecordedRun; part: Part }> {
  const { startedAt, ref, commit, testedCommit, workflow = '', job } = context.run;
  const { paths, base, renamed, ...change } = await testedChange(context, knowledge);
  const edited = change.edited || (await hasEditedData(context, reports));
  const changed = paths && paths.length <= mostChangedFilesKept ? paths : undefined;
  const files = results.tests.filter((test) => !results.unmapped.has(test));
  const { closeness } = await nearnessTo(context, changed ?? [], files);
  // What `--base` judges in a work tree with edits is a change, whichever branch is checked out.
  const onDefaultBranch = context.run.onDefaultBranch && !(edited && context.change);

  // Without a change, the base is the merge base with the newest recorded commit.
  const late = onDefaultBranch && !context.change && base !== undefined && base === commit;
  // In a monorepo, a change to a neighbouring package is not among the paths.
  const onlyDocuments =
    context.prefix === '' && paths?.length && paths.every((path) => roleOf(path) === 'documentation');
  const part: Part = { workflow, job, leg, attempt, testedCommit: edited ? undefined : testedCommit, ...results };
  if (leg === context.run.leg && (await context.run.mayShareLeg?.())) {
    part.unnamed = true;
    if (attempt > 1)
      context.caveats.note(
        'In a reusable workflow, a re-run cannot show a test to be flaky, since it may be another leg. Give each call its own `key`.',
      );
  }
  const run: RecordedRun = {
    id,
    time: startedAt,
    ref,
    commit,
    edited,
    onDefaultBranch,
    ...(late && { late }),
    ...(onDefaultBranch && !edited && onlyDocuments && { sameCodeAs: base }),
    changed,
    renamed,
    closeness: new Map([...closeness].filter(([, value]) => value >= 0.01)),
    parts: [part],
  };
  return { run, part };
}

/** An edited fixture or a deleted file changes a result as much as edited code does. */
async function hasEditedData(context: Context, reports: readonly string[]): Promise<boolean> {
  if (!isLocalCheckout(context.run)) return false;
  const { commit } = context.run;
  try {
    const committed = await (await context.history()).history.listFiles(commit);
    const onDisk = new Map((await context.workTree.list()).map(({ path, blob }) => [path, blob]));
    const written = new Set(reports);
    return committed.some(
      ({ path, blob }) => onDisk.get(path) !== blob && !written.has(path) && roleOf(path) !== 'documentation',
    );
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return false;
  }
}
