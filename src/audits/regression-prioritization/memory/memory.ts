import { enumerate } from '../../../core/wording.js';
import type { Repository } from '../../../sources/git/checkout.js';
import type { Context } from '../../context.js';
import type { Build } from '../builds/build.js';
import { loadRules, type Rules } from './aiwg/config.js';
import { readAiwgAccounts } from './aiwg/read-accounts.js';
import { daysBetween } from './days.js';
import { loadTimeline, type Timeline } from './history/timeline.js';
import { Blame } from './origin/blame.js';
import { findPatterns, type Pattern } from './patterns/patterns.js';
import { mergePool, type PoolPattern } from './pool/shapes.js';
import { buildRecords } from './records/build-records.js';
import { applyCorrections } from './records/corrections.js';
import { episodeAccount } from './records/episodes.js';
import { assignIds } from './records/ids.js';
import { commitsOf, labelledAsBugs, pullRequestAccount } from './records/pull-requests.js';
import type { Regression } from './records/regression.js';
import type { MemorySettings } from './settings.js';
import { importedPoolFile, readFile, recordsFile, withBuilds, type StoredRecords } from './stored.js';

/** All that is known of past regressions at one commit. */
export interface Memory {
  repository: Repository;
  head: string;
  settings: MemorySettings;
  rules: Rules;
  timeline: Timeline;
  /** Of all time, false alarms excepted. Patterns and risk learn from these. */
  regressions: Regression[];
  /** Those within the retention period, newest first. */
  kept: Regression[];
  /** Within the retention period, newest first. */
  falseAlarms: Regression[];
  patterns: Pattern[];
  pool: PoolPattern[];
  /** What the state should hold from now on. */
  toStore: StoredRecords;
}

export interface MemoryOptions {
  /** By default, the head. */
  at?: string | undefined;
  /** Searched for tests that went red and then green, beyond those that the state already knows. */
  builds?: readonly Build[];
}

/** Throws HistoryUnavailable without a complete clone. */
export async function openMemory(
  context: Context,
  settings: MemorySettings,
  { at, builds = [] }: MemoryOptions = {},
): Promise<Memory> {
  const repository = await context.repository();
  const head = at ?? repository.head;
  const rules = await loadRules(context, settings);
  const snapshot = await (await context.state()).snapshot();
  const stored = (await readFile(snapshot, recordsFile, context.caveats)) ?? recordsFile.empty;
  const imported = await readAiwgAccounts(context, rules.sources);
  const pullRequests = labelledAsBugs((await context.forge?.mergedPullRequests()) ?? [], settings['bug-labels']);
  const { episodes, recordedSince } = withBuilds(stored, builds);

  const timeline = await loadTimeline(context, repository, {
    head,
    limit: settings['history-limit'],
    alsoFixes: [
      ...imported.flatMap(({ fixCommit }) => fixCommit ?? []),
      ...pullRequests.flatMap(commitsOf),
      ...episodes.map(({ green }) => green),
    ],
  });
  const accounts = [
    ...imported,
    ...episodes.flatMap((episode) => episodeAccount(episode, timeline) ?? []),
    ...pullRequests.flatMap((pullRequest) => pullRequestAccount(pullRequest, timeline) ?? []),
  ];
  const blame = new Blame(timeline, context.cache);
  const records = buildRecords({ timeline, blame, accounts, recordedSince: timeline.find(recordedSince ?? '') });
  blame.save();
  const ids = assignIds(records, stored.ids);
  const unknown = applyCorrections(records, settings.corrections);
  if (unknown.length > 0 && at === undefined)
    context.caveats.note(`\`corrections\` names ${enumerate(unknown, 5)}, and no regression has that id or fix.`);

  const regressions = records.filter(({ falseAlarm }) => !falseAlarm);
  const recent = records
    .filter(({ time, fixed }) => !fixed || daysBetween(time, timeline.now) <= rules.retentionDays)
    .reverse()
    .sort((a, b) => b.time - a.time);
  return {
    repository,
    head,
    settings,
    rules,
    timeline,
    regressions,
    kept: recent.filter(({ falseAlarm }) => !falseAlarm),
    falseAlarms: recent.filter(({ falseAlarm }) => falseAlarm),
    patterns: findPatterns(regressions, timeline.now, rules),
    pool: mergePool((await readFile(snapshot, importedPoolFile, context.caveats)) ?? []),
    toStore: { ids, episodes, recordedSince },
  };
}
