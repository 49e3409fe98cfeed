import { partition } from 'es-toolkit';
import { count, duration } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import type { ImportGraph } from '../../../project/imports/import-graph.js';
import { readImportGraph } from '../../../project/imports/read-imports.js';
import { findAffected, type Affected } from '../../../reach/affected.js';
import { objectionsToSelecting } from '../../../reach/whole-suite.js';
import { selectWithin, totalMs, type SelectionSettings } from './budget.js';
import type { RankedTest } from './order.js';

export interface SelectionRequest extends SelectionSettings {
  /** Undefined where it is not known what changed. */
  changed: readonly string[] | undefined;
  /** The changed files that the user named. */
  named: readonly string[];
  base: string | undefined;
  tests: readonly string[];
  graph: ImportGraph | undefined;
  /** Part of the stored history, or of the change, could not be read. */
  lacksEvidence: boolean;
  affectsEverything: (path: string) => boolean;
}

/** What may be left out, which is known before the tests are ordered. */
export interface Limits {
  /** Undefined where none was given, or it was set aside. */
  budget?: string | undefined;
  affected?: Affected | undefined;
  /** Whether the tests that are not affected are left out. */
  onlyAffected: boolean;
  /** Why every test runs, although `select` is `affected`. */
  doubt?: string | undefined;
}

export interface RankedSelection {
  selected: RankedTest[];
  /** The unaffected tests, and those that did not fit the budget. */
  deferred: RankedTest[];
  unaffected: RankedTest[];
}

/** A note says why a budget or `select: affected` was set aside. */
export async function findLimits(context: Context, request: SelectionRequest): Promise<Limits> {
  const { select, budget, changed, named, tests, lacksEvidence, affectsEverything } = request;
  if (select !== 'affected' && budget === undefined) return { onlyAffected: false };
  const { caveats, files, cache } = context;
  // Ordering may leave distant files unread. Leaving a test out may not.
  const needsGraph = select === 'affected' && changed !== undefined && request.graph?.unread !== 0;
  const graph = needsGraph ? await readImportGraph(files, { cache, removed: changed }) : request.graph;
  const objections = await objectionsToSelecting(context, { ...request, graph, changed: changed ?? [] });
  const objection =
    objections.toAny ?? (lacksEvidence ? 'with evidence missing, a test that must run could be deferred' : undefined);
  if (budget !== undefined && objection !== undefined) caveats.note(`The budget was set aside: ${objection}.`);

  const affected =
    objection === undefined && changed && graph && context.run.commit !== undefined
      ? await findAffected(context, { changed: { paths: changed, named }, tests, graph, affectsEverything })
      : undefined;
  const doubt =
    select === 'affected'
      ? (objection ??
        objections.toAffected ??
        (affected ? affected.doubt : 'it is not known what changed. Give a base'))
      : undefined;
  if (doubt !== undefined) caveats.note(`Every test counts as affected: ${doubt}.`);
  return {
    budget: objection === undefined ? budget : undefined,
    affected,
    onlyAffected: select === 'affected' && doubt === undefined,
    doubt,
  };
}

/** `all` is in running order. `isTimed` says whether any duration is stored. */
export function applyLimits(
  { caveats }: Context,
  { budget, affected, onlyAffected }: Limits,
  all: readonly RankedTest[],
  { isKept, isTimed }: { isKept: (test: RankedTest) => boolean; isTimed: boolean },
): RankedSelection {
  // A recorded test that is tied to no file has no known reach, and so always counts as affected.
  const [candidates, unaffected] = partition(
    all,
    (test) =>
      !onlyAffected ||
      isKept(test) ||
      (test.evidence.history?.unmapped ?? false) ||
      Boolean(affected?.reasons.has(test.evidence.id)),
  );
  const unlimited = { selected: candidates, deferred: unaffected, unaffected };
  if (budget === undefined || candidates.length === 0) return unlimited;
  if (!isTimed && !budget.endsWith('%')) {
    caveats.note('The budget was set aside: no duration is stored yet. Record a run, or give a share such as 25%.');
    return unlimited;
  }
  if (!isTimed) caveats.note('No duration is stored yet, so the budget is a share of the test files.');
  const { selected, deferred, overrunMs } = selectWithin(budget, candidates, isKept, totalMs(all));
  if (overrunMs > 0) {
    const excess = isTimed ? ` by ${duration(overrunMs)}` : '';
    caveats.note(
      `The budget is exceeded${excess}, since it may not defer ${count(selected.length, 'test')}: critical, the likeliest to fail, new, changed, failing or in \`always-run\`.`,
    );
  }
  return { selected, deferred: [...deferred, ...unaffected], unaffected };
}
