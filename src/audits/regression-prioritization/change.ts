import { UsageError } from '../../core/errors.js';
import { isSourceFile } from '../../project/roles.js';
import type { FileChange } from '../../sources/history/history.js';
import { isLocalCheckout, type Context } from '../../project/context.js';
import type { Rename } from '../../results/build.js';
import type { Knowledge } from '../../results/model/knowledge.js';
import { runAllMatcher } from '../../reach/run-all.js';

export interface TestedChange {
  /** Both names of a renamed file. Undefined where it is not known what changed. */
  paths: string[] | undefined;
  /** The commit that they changed from. */
  base: string | undefined;
  renamed: Rename[];
  /** Whether the code has uncommitted edits. */
  edited: boolean;
}

/** The pull request or `--base`. Without one, all that is new since the default branch's last recorded run. */
export async function testedChange(context: Context, knowledge: Knowledge): Promise<TestedChange> {
  const edits = await uncommittedEdits(context);
  const { base, files } = context.change
    ? { base: context.change.base, files: await context.change.changedFiles() }
    : await changesSinceRecorded(context, knowledge);
  const renamed = (files ?? []).flatMap(({ path, previousPath, status }) =>
    status === 'renamed' && previousPath !== undefined ? { from: previousPath, to: path } : [],
  );
  const paths = new Set([...(files ?? []).map(({ path }) => path), ...renamed.map(({ from }) => from), ...edits]);
  return { paths: files || edits.length > 0 ? [...paths].sort() : undefined, base, renamed, edited: edits.length > 0 };
}

async function changesSinceRecorded(
  context: Context,
  knowledge: Knowledge,
): Promise<{ base?: string; files?: FileChange[] }> {
  const recorded = knowledge.newestOnDefault?.commit;
  if (recorded === undefined || context.run.commit === undefined) return {};
  if (recorded === context.run.commit) return { files: [] };
  try {
    const { history, head } = await context.history();
    const base = (await history.resolve(recorded)) && (await history.mergeBase(recorded, head));
    return base ? { base, files: await history.diff(base, head) } : {};
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    context.caveats.note(`What changed since the last recorded run is not known. ${error.message}`);
    return {};
  }
}

async function uncommittedEdits({ run, workTree }: Context): Promise<string[]> {
  if (!isLocalCheckout(run)) return [];
  const isConfiguration = runAllMatcher([]);
  const uncommitted = (await workTree.list()).filter(({ blob }) => blob === undefined).map(({ path }) => path);
  return uncommitted.filter((path) => isSourceFile(path) || isConfiguration(path));
}
