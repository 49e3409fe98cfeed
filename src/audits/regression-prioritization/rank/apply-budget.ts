import { HistoryUnavailable } from '../../../core/errors.js';
import { count, duration } from '../../../core/wording.js';
import { folderOf } from '../../../sources/files/paths.js';
import { GitFailure } from '../../../sources/git/git.js';
import type { Context } from '../../../project/context.js';
import type { RankedTest } from '../model/order.js';
import { selectWithin, type Selection } from './budget.js';

export interface Choice {
  /** In running order. */
  all: RankedTest[];
  isKept: (test: RankedTest) => boolean;
  /** Whether any duration is stored. */
  isTimed: boolean;
  /** Part of the stored history, or of the change, could not be read. */
  lacksEvidence: boolean;
  changed: readonly string[];
  base: string | undefined;
  affectsEverything: (path: string) => boolean;
}

/** Selects within the budget, unless that would be unsafe. A note says why it was set aside or exceeded. */
export async function applyBudget(context: Context, budget: string | undefined, choice: Choice): Promise<Selection> {
  const { caveats } = context;
  const { all, isKept, isTimed } = choice;
  const everything = { selected: all, deferred: [], overrunMs: 0 };
  if (budget === undefined) return everything;
  const objection = await objectionTo(context, budget, choice);
  if (objection !== undefined) {
    caveats.note(`The budget was set aside: ${objection}.`);
    return everything;
  }
  if (!isTimed) caveats.note('No duration is stored yet, so the budget is a share of the test files.');
  const selection = selectWithin(budget, all, isKept);
  if (selection.overrunMs > 0) {
    const kept = count(selection.selected.length, 'test');
    const excess = isTimed ? ` by ${duration(selection.overrunMs)}` : '';
    caveats.note(
      `The budget is exceeded${excess}, since it may not defer ${kept}: new, changed, failing or in \`always-run\`.`,
    );
  }
  return selection;
}

async function objectionTo(context: Context, budget: string, choice: Choice): Promise<string | undefined> {
  const { changed, base, affectsEverything, lacksEvidence, isTimed } = choice;
  const above = await changedAbove(context, base);
  const cause = [...changed, ...(above ?? [])].find(affectsEverything);
  if (cause !== undefined) return `\`${cause}\` changed, and that can affect every test`;
  if (lacksEvidence || !above) return 'with evidence missing, a test that must run could be deferred';
  if (!isTimed && !budget.endsWith('%')) return 'no duration is stored yet. Record a run, or give a share such as 25%';
  return undefined;
}

/** A package in a monorepo shares the lockfile and the workflows above it. Undefined where git cannot tell. */
async function changedAbove(context: Context, base: string | undefined): Promise<string[] | undefined> {
  const { prefix } = context;
  if (prefix === '' || base === undefined) return [];
  try {
    const { git, head } = await context.repository();
    const paths = await git.records(['diff-tree', '-r', '-z', '--name-only', base, head], '\0');
    return paths.filter(
      (path) => !path.startsWith(prefix) && (prefix.startsWith(folderOf(path)) || path.startsWith('.github/')),
    );
  } catch (error) {
    if (!(error instanceof HistoryUnavailable || error instanceof GitFailure)) throw error;
    context.caveats.note(`What changed above ${prefix} is not known. ${error.message}`);
    return undefined;
  }
}
