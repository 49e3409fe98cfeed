import { maxBy, uniq } from 'es-toolkit';
import { keepHighest } from '../../../core/collections.js';
import { projectPath } from '../../../sources/files/containment.js';
import { listPaths } from '../../../sources/files/file-tree.js';
import { globMatcher } from '../../../sources/files/globs.js';
import { NothingToAnalyse, UsageError } from '../../../core/errors.js';
import { enumerateAsCode } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import { StoredHistory } from '../../../results/history.js';
import { testedChange } from '../change.js';
import type { Knowledge } from '../../../results/model/knowledge.js';
import { copyToRenamedPaths, noKnowledge } from '../../../results/model/learn.js';
import type { OrderingSettings } from '../settings.js';
import { mustRun, type SelectionSettings } from './budget.js';
import { findCandidates } from './candidates.js';
import { nearnessTo } from './nearness.js';
import { orderTests, type RankedTest } from './order.js';
import { reasonsFor, type ReasonContext } from './reasons.js';
import { applyLimits, findLimits, type RankedSelection } from './selection.js';
import { runAllMatcher } from '../../../reach/run-all.js';

export interface RankRequest extends OrderingSettings, SelectionSettings {
  /** Changed files that the user names. */
  changed: string[];
  tests?: string[] | undefined;
  /** Scores from 0 to 10, by path. Asked for only when something changed. */
  hotSpots(changed: readonly string[]): Promise<Map<string, number>>;
}

/** A test that was seen to run the changed code is at least this close to it, whatever the names and imports say. */
const leastMeasuredCloseness = 0.25;

export interface Ranking extends RankedSelection {
  knowledge: Knowledge;
  /** Undefined in a folder that has no state. */
  stored: StoredHistory | undefined;
  changed: string[] | undefined;
  /** In running order. */
  all: RankedTest[];
  /** Why every test was selected, although `select` is `affected`. */
  doubt: string | undefined;
  /** The low tier, less the tests that must run or are tied to the change. */
  skippable: RankedTest[];
  /** Changed files that no test reaches, hottest first. */
  unreached: { path: string; hotSpot: number }[];
  reasonsOf(test: RankedTest): string[];
}

export async function rankTests(context: Context, request: RankRequest): Promise<Ranking> {
  // Git lists the files while the history is being read.
  const [, { knowledge, stored }] = await Promise.all([context.workTree.list(), storedKnowledge(context)]);
  const { paths, base, renamed } = await testedChange(context, knowledge);
  const named = await namedFiles(context, request.changed);
  const changed = named.length === 0 ? paths : uniq([...named, ...(context.change ? (paths ?? []) : [])]);
  copyToRenamedPaths(knowledge, renamed);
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
  const affectsEverything = runAllMatcher(request['run-all-on']);
  const { select, budget } = request;
  const facts = { changed, named, base, tests: files, graph: nearness.graph, lacksEvidence, affectsEverything };
  const limits = await findLimits(context, { select, budget, ...facts });
  for (const id of limits.affected?.direct ?? []) keepHighest(nearness.closeness, id, leastMeasuredCloseness);
  const input = { tests: [...files, ...unmapped], unmapped, changed, closeness: nearness.closeness, hotSpots };
  const all = orderTests(knowledge, input, request);

  const alwaysRun = request['always-run'].length > 0 ? globMatcher(request['always-run']) : () => false;
  const isKept = (test: RankedTest): boolean => mustRun(test, knowledge, context.run.ref, alwaysRun);
  const isTimed = knowledge.builds > 0;
  const maySkip = (isTimed || nearness.closeness.size > 0) && !changed?.some(affectsEverything);
  return {
    knowledge,
    stored,
    changed,
    all,
    ...applyLimits(context, limits, all, { isKept, isTimed }),
    doubt: limits.doubt,
    skippable: maySkip
      ? all.filter(
          (test) => test.tier === 'low' && !nearness.signals.get(test.evidence.id)?.reaches.length && !isKept(test),
        )
      : [],
    unreached: nearness.unreached
      .filter((path) => !knowledge.files.get(path)?.failuresByTest.size && !limits.affected?.reached.has(path))
      .map((path) => ({ path, hotSpot: scores.get(path) ?? 0 }))
      .sort((a, b) => b.hotSpot - a.hotSpot),
    reasonsOf: ({ evidence }) =>
      reasonsFor(evidence, knowledge, {
        structure: uniq(
          [limits.affected?.reasons.get(evidence.id) ?? [], nearness.signals.get(evidence.id)?.reasons ?? []].flat(),
        ),
        hotSpot: hottest.get(evidence.id),
        alwaysRun: alwaysRun(evidence.id),
      }),
  };
}

/** A folder stands for its files. A name that fits nothing may be a removed file or a slip, so it counts and is noted. */
async function namedFiles({ root, files, caveats }: Context, names: readonly string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const paths = await listPaths(files);
  const existing = new Set(paths);
  const named = names
    .map((name) => projectPath(root, name))
    .flatMap((name) => {
      const inside = existing.has(name) ? [] : paths.filter((path) => path.startsWith(name.replace(/\/?$/, '/')));
      return inside.length > 0 ? inside : name;
    });
  const missing = named.filter((path) => !existing.has(path));
  if (missing.length > 0) caveats.note(`Not in the project, and so taken as removed: ${enumerateAsCode(missing, 3)}.`);
  return named;
}

/** A folder that is no repository has no place for state, and can be ranked all the same. */
async function storedKnowledge(context: Context): Promise<Pick<Ranking, 'knowledge' | 'stored'>> {
  try {
    await context.state();
  } catch (error) {
    if (!(error instanceof UsageError) || context.run.commit !== undefined) throw error;
    context.caveats.note(error.message);
    return { knowledge: noKnowledge(), stored: undefined };
  }
  const stored = await StoredHistory.open(context);
  return { knowledge: await stored.knowledge(), stored };
}

function hottestOf(paths: readonly string[], scores: ReadonlyMap<string, number>): ReasonContext['hotSpot'] {
  const scored = paths.map((path) => ({ path, score: scores.get(path) ?? 0 })).filter(({ score }) => score > 0);
  return maxBy(scored, ({ score }) => score);
}
