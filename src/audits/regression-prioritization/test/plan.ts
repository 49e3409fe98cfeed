/* Which tests this job runs, and in which order. */
import { resolve } from 'node:path';
import { messageOf, NothingToAnalyse, UsageError } from '../../../core/errors.js';
import type { Context } from '../../../project/context.js';
import { StoredHistory } from '../../../results/history.js';
import type { Selection } from '../../../runners/driver.js';
import { pytest } from '../../../runners/pytest.js';
import type { TestCommand } from '../../../runners/test-command.js';
import { globMatcher } from '../../../sources/files/globs.js';
import { assessChange } from '../memory/for-other-commands.js';
import { isUsualTest } from '../rank/candidates.js';
import { readOrder, testsOfShard } from '../rank/order-file.js';
import { idsOf } from '../rank/rank-report.js';
import { rankTests, type Ranking } from '../rank/ranking.js';
import { shardsByPath } from '../rank/shards.js';
import type { TestSettings } from './settings.js';

export interface JobPlan {
  selection: Selection;
  /** Of this job's tests. */
  deferred: string[];
  /** Absent where the order was given, or could not be made. */
  ranking?: Ranking | undefined;
}

export async function planTests(context: Context, settings: TestSettings, command: TestCommand): Promise<JobPlan> {
  const plan = await planFor(context, settings, command);
  plan.selection.keepsOrder = command.runner === pytest && (await hasOrderDependentTest(context));
  if (command.canExclude || plan.selection.leftOut.length === 0) return plan;
  const problem = `\`${command.text}\` cannot be told which tests to run`;
  if (settings.shard !== undefined) {
    throw new UsageError(`${problem}, so it cannot be sharded.`, 'Put `{files}` where it takes the test files.');
  }
  context.caveats.note(`${problem}, so none was deferred. Put \`{files}\` where it takes the test files.`);
  return { selection: { ...plan.selection, leftOut: [] }, deferred: [] };
}

async function planFor(context: Context, settings: TestSettings, command: TestCommand): Promise<JobPlan> {
  const { 'order-file': orderFile, shards, shard } = settings;
  const takesUnranked = (shard ?? 1) === 1;
  const takes = (id: string): boolean => command.runner?.takes.test(id) ?? true;
  const planOf = (own: readonly string[], all: readonly string[], deferred: readonly string[]): JobPlan => {
    const kept = new Set(own);
    const leftOut = all.filter((id) => takes(id) && !kept.has(id));
    return { selection: { tests: own.filter(takes), leftOut, takesUnranked }, deferred: deferred.filter(takes) };
  };

  if (orderFile !== undefined) {
    const order = readOrder(resolve(context.root, orderFile));
    const own = testsOfShard(order, shard, orderFile);
    return planOf(own, [...order.tests, ...order.deferred], takesUnranked ? order.deferred : []);
  }
  if (shard === undefined ? shards > 1 : shard > shards) {
    throw new UsageError(
      shard === undefined ? '`shards` is given without `shard`.' : `There is no shard ${shard} among ${shards}.`,
      'Give the number of shards as `shards`, and the one to run here as `shard`.',
    );
  }

  // Every leg must come to the same split, so it rests on the committed files alone and on nothing that is stored.
  const isTest = settings.tests ? globMatcher(settings.tests) : isUsualTest;
  const onDisk = await context.workTree.list();
  const named = onDisk.filter(({ path }) => isTest(path) && takes(path));
  const isRepository = context.run.commit !== undefined;
  const committed = named.filter(({ blob }) => blob !== undefined || !isRepository).map(({ path }) => path);
  const shardOf = shardsByPath(committed, shards);
  const isOwn = (id: string): boolean => shardOf(id) === (shard ?? 1);

  const ranking = await rank(context, settings);
  const ranked = ranking
    ? { tests: idsOf(ranking.selected), deferred: idsOf(ranking.deferred) }
    : { tests: named.map(({ path }) => path), deferred: [] };
  const existing = new Set(onDisk.map(({ path }) => path));
  const known = new Set([...ranked.tests, ...ranked.deferred]);
  // A command that takes `{files}` gets only what the ranking holds to be tests.
  const unranked = command.runner ? committed.filter((id) => !known.has(id)) : [];
  const tests = [...ranked.tests.filter((id) => existing.has(id)), ...unranked];
  const deferred = ranked.deferred.filter((id) => existing.has(id));
  return { ...planOf(tests.filter(isOwn), [...tests, ...deferred], deferred.filter(isOwn)), ranking };
}

/** A test that has just failed is ranked first, where no other could break it any more, and so would turn green. */
async function hasOrderDependentTest(context: Context): Promise<boolean> {
  try {
    const { runs } = await (await StoredHistory.open(context)).recent();
    return [...runs.values()]
      .filter(({ ref, onDefaultBranch }) => onDefaultBranch || ref === context.run.ref)
      .flatMap(({ parts }) => parts.flatMap(({ failed }) => [...failed.values()].flat()))
      .some(({ orderDependent }) => orderDependent);
  } catch {
    // Ranking has failed on the same state, and says so.
    return true;
  }
}

/** Undefined where ranking fails, which must not keep any test from running. */
async function rank(context: Context, settings: TestSettings): Promise<Ranking | undefined> {
  // Hot spots cost a reading of the history, which pays only where the order decides what runs.
  const hotSpots = async (changed: readonly string[]): Promise<Map<string, number>> =>
    settings.memory && settings.budget !== undefined
      ? (await assessChange(context, settings, changed)).hotSpots
      : new Map();
  try {
    return await rankTests(context, { ...settings, changed: [], hotSpots });
  } catch (error) {
    if (!(error instanceof NothingToAnalyse)) {
      context.caveats.note(`The tests could not be ranked, so none was deferred. ${messageOf(error)}`);
    }
    return undefined;
  }
}
