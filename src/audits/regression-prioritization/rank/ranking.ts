import { projectPath } from '../../../sources/files/containment.js';
import { globMatcher } from '../../../sources/files/globs.js';
import { NothingToAnalyse, UsageError } from '../../../core/errors.js';
import { count, duration } from '../../../core/wording.js';
import type { Context } from '../../context.js';
import { StoredHistory } from '../builds/history.js';
import { testedChange } from '../change.js';
import type { Knowledge } from '../model/knowledge.js';
import { followRenames, noKnowledge } from '../model/learn.js';
import { orderTests, type RankedTest } from '../model/order.js';
import type { OrderingSettings } from '../settings.js';
import { mustRun, selectWithin, type Selection } from './budget.js';
import { findCandidates } from './candidates.js';
import { nearnessTo } from './nearness.js';
import { reasonsFor, type Surroundings } from './reasons.js';
import { runAllMatcher } from './run-all.js';

export interface RankRequest extends OrderingSettings {
  /** Changed files that the user names. */
  changed: string[];
  tests?: string[] | undefined;
  budget?: string | undefined;
  /** Scores from 0 to 10, by path. Asked for only when something changed. */
  hotSpots(changed: readonly string[]): Promise<Map<string, number>>;
}

export interface Ranking {
  knowledge: Knowledge;
  changed: string[] | undefined;
  /** In running order. */
  all: RankedTest[];
  selected: RankedTest[];
  deferred: RankedTest[];
  /** The low tier, less the tests that must run or are tied to the change. */
  skippable: RankedTest[];
  /** Changed files that no test reaches, hottest first. */
  unreached: { path: string; hotSpot: number }[];
  reasonsOf(test: RankedTest): string[];
}

export async function rankTests(context: Context, request: RankRequest): Promise<Ranking> {
  const named = request.changed.map((path) => projectPath(context.root, path));
  // Git lists the files while the history is being read.
  const [, knowledge] = await Promise.all([context.workTree.list(), storedKnowledge(context)]);
  const { paths, renamed } = await testedChange(context, knowledge);
  const changed = named.length === 0 ? paths : [...new Set([...named, ...(context.change ? (paths ?? []) : [])])];
  followRenames(knowledge, renamed);
  const lacksEvidence = context.caveats.partial;

  const { files, unmapped } = await findCandidates(context, knowledge, request.tests);
  if (files.length + unmapped.size === 0) {
    throw new NothingToAnalyse(
      request.tests
        ? `No file matches ${request.tests.join(', ')} in ${context.root}.`
        : `No test file was found in ${context.root}.`,
      'Name the test files with `tests`, or record a JUnit report first.',
    );
  }
  const [nearness, scores] = await Promise.all([
    nearnessTo(context, changed ?? [], files),
    changed?.length ? request.hotSpots(changed) : new Map<string, number>(),
  ]);
  const hottest = new Map([...nearness.signals].map(([id, { reaches }]) => [id, hottestOf(reaches, scores)]));
  const hotSpots = new Map([...hottest].map(([id, hotSpot]) => [id, (hotSpot?.score ?? 0) / 10]));
  const question = { tests: [...files, ...unmapped], unmapped, changed, closeness: nearness.closeness, hotSpots };
  const all = orderTests(knowledge, question, request);

  const alwaysRun = request['always-run'].length > 0 ? globMatcher(request['always-run']) : () => false;
  const cause = changed?.find(runAllMatcher(request['run-all-on']));
  const isKept = (test: RankedTest): boolean => cause !== undefined || mustRun(test, knowledge, alwaysRun);
  const { selected, deferred } = applyBudget(context, request.budget, { all, knowledge, cause, isKept, lacksEvidence });
  const isInformed = knowledge.builds > 0 || nearness.closeness.size > 0;
  return {
    knowledge,
    changed,
    all,
    selected,
    deferred,
    skippable: isInformed
      ? all.filter(
          (test) => test.tier === 'low' && !nearness.signals.get(test.evidence.id)?.reaches.length && !isKept(test),
        )
      : [],
    unreached: nearness.unreached
      .filter((path) => !knowledge.files.get(path)?.failuresByTest.size)
      .map((path) => ({ path, hotSpot: scores.get(path) ?? 0 }))
      .sort((a, b) => b.hotSpot - a.hotSpot),
    reasonsOf: ({ evidence }) =>
      reasonsFor(evidence, knowledge, {
        structure: nearness.signals.get(evidence.id)?.reasons ?? [],
        hotSpot: hottest.get(evidence.id),
        alwaysRun: alwaysRun(evidence.id),
      }),
  };
}

/** A folder that is no repository has no place for state, and can be ranked all the same. */
async function storedKnowledge(context: Context): Promise<Knowledge> {
  try {
    await context.state();
  } catch (error) {
    if (!(error instanceof UsageError) || context.run.commit !== undefined) throw error;
    context.caveats.note(error.message);
    return noKnowledge();
  }
  return (await StoredHistory.open(context)).knowledge();
}

function hottestOf(paths: readonly string[], scores: ReadonlyMap<string, number>): Surroundings['hotSpot'] {
  let hottest: Surroundings['hotSpot'];
  for (const path of paths) {
    const score = scores.get(path) ?? 0;
    if (score > (hottest?.score ?? 0)) hottest = { path, score };
  }
  return hottest;
}

interface Choice {
  all: RankedTest[];
  knowledge: Knowledge;
  /** The changed file that selects everything. */
  cause: string | undefined;
  /** Part of the stored history, or of the change, could not be read. */
  lacksEvidence: boolean;
  isKept: (test: RankedTest) => boolean;
}

function applyBudget(
  { caveats }: Context,
  budget: string | undefined,
  { all, knowledge, cause, isKept, lacksEvidence }: Choice,
): Selection {
  const everything = { selected: all, deferred: [], overrunMs: 0 };
  if (budget === undefined) return everything;
  if (cause !== undefined) {
    caveats.note(`The budget was set aside: \`${cause}\` changed, and that can affect every test.`);
    return everything;
  }
  if (lacksEvidence) {
    caveats.note('The budget was set aside: with evidence missing, a test that must run could be deferred.');
    return everything;
  }
  const isTimed = knowledge.builds > 0;
  if (!isTimed && !budget.endsWith('%')) {
    caveats.note('The budget was set aside: no duration is stored yet. Record a run, or give a share such as 25%.');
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
