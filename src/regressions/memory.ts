import { uniq } from 'es-toolkit';
import { fingerprint } from '../core/plain-data.js';
import { daysBetween } from '../core/time.js';
import { enumerate } from '../core/wording.js';
import { squashedWorkTester } from '../project/commits/squashed-work.js';
import type { Context } from '../project/context.js';
import { inAncestryOrder } from '../results/ancestry.js';
import type { Build } from '../results/build.js';
import type { Repository } from '../sources/git/checkout.js';
import { loadRules, type MemoryRules } from './aiwg/config.js';
import { readAiwgRecords } from './aiwg/read-records.js';
import { loadTimeline, type PastCommit, type Timeline } from './history/timeline.js';
import { Blame } from './origin/blame.js';
import { findPatterns, type Pattern } from './patterns/patterns.js';
import { mergePool, type PoolPattern } from './pool/shapes.js';
import { buildRecords, applyCorrections } from './records/build-records.js';
import { episodeRecord } from './records/episodes.js';
import { assignIds, mergeIds } from './records/ids.js';
import { bugFixUpdate, pullRequestRecord, searchableBody } from './records/pull-requests.js';
import type { Regression } from './records/regression.js';
import type { MemorySettings } from './settings.js';
import { importedPoolFile, readFile, recordsFileFor, updateFrom, type RecordsUpdate } from './stored.js';

/** All that is known of past regressions at one commit. */
export interface Memory {
  repository: Repository;
  head: string;
  settings: MemorySettings;
  rules: MemoryRules;
  timeline: Timeline;
  blame: Blame;
  /** The regression that a commit fixed. */
  regressionOf: (commit: PastCommit | undefined) => Regression | undefined;
  /** Of all time, false alarms excepted. Patterns and risk learn from these. */
  regressions: Regression[];
  /** Those within the retention period, newest first. */
  kept: Regression[];
  /** Within the retention period, newest first. */
  falseAlarms: Regression[];
  patterns: Pattern[];
  /** Stands for this project in a pool. */
  project: string;
  /** What stood for it in earlier releases, and for every other project that shares its first commit. */
  formerProject: string;
  /** From the other projects. */
  pool: PoolPattern[];
  /** Adds the new ids, episodes and bug fixes to the state. */
  toStore: RecordsUpdate;
}

export interface MemoryOptions {
  /** By default, the head. */
  at?: string | undefined;
  /**
   * Searched for tests that went red and then green. With them, GitHub is asked for pull requests too. Without them,
   * only what the state has of both is used, which is quick enough for every build.
   */
  builds?: readonly Build[];
}

/** Throws HistoryUnavailable without a complete clone. */
export async function openMemory(
  context: Context,
  settings: MemorySettings,
  { at, builds }: MemoryOptions = {},
): Promise<Memory> {
  const repository = await context.repository();
  const head = at ?? repository.head;
  const rules = await loadRules(context, settings);
  const snapshot = await (await context.state()).snapshot();
  const recordsFile = recordsFileFor(context.failureText);
  const stored = (await readFile(snapshot, recordsFile, context.caveats)) ?? recordsFile.empty;
  const imported = await readAiwgRecords(context, rules.sources);
  const merged = (builds && (await context.forge?.mergedPullRequests())) ?? [];
  const [withBuilds, withMerged] = [
    updateFrom(await inAncestryOrder(context, builds ?? [])),
    bugFixUpdate(merged, settings['bug-labels']),
  ];
  const update: RecordsUpdate = (known) => ({ ...withBuilds(known), bugFixes: withMerged(known.bugFixes) });
  const { episodes, bugFixes, recordedSince } = update(stored);

  const timeline = await loadTimeline(context, repository, {
    head,
    limit: settings['history-limit'],
    alsoFixes: [
      ...imported.flatMap(({ fixCommit }) => fixCommit ?? []),
      ...bugFixes.flatMap(({ commits }) => commits),
      ...episodes.map(({ green }) => green),
    ],
  });
  const externals = [
    ...imported,
    ...episodes.flatMap((episode) => episodeRecord(episode, timeline) ?? []),
    ...bugFixes.flatMap((bugFix) => pullRequestRecord(bugFix, timeline) ?? []),
  ];
  const blame = new Blame(timeline, context.cache);
  const records = buildRecords({
    timeline,
    blame,
    externals,
    isSquashedWork: squashedWorkTester(context.commitRules),
    recordedSince: timeline.find(recordedSince ?? ''),
  });
  blame.save();
  const ids = assignIds(records, stored.ids);
  const unknown = applyCorrections(records, settings.corrections);
  if (unknown.length > 0 && at === undefined)
    context.caveats.note(`\`corrections\` names ${enumerate(unknown, 5)}, and no regression has that id or fix.`);

  const regressions = records.filter(({ falseAlarm }) => !falseAlarm);
  const byFix = new Map(regressions.map((regression) => [regression.fixCommit, regression]));
  // Pull requests with no bug label are not stored, so only a run that has asked GitHub knows their text.
  for (const { title, body = '', commits = [], mergeCommit } of merged) {
    for (const sha of [mergeCommit, ...commits.map((commit) => commit.sha)]) {
      const regression = byFix.get(sha);
      if (regression) regression.descriptions = uniq([...regression.descriptions, title, searchableBody(body)]);
    }
  }
  const recent = records
    .filter(({ time, fixed }) => !fixed || daysBetween(time, timeline.now) <= rules.retentionDays)
    .reverse()
    .sort((a, b) => b.time - a.time);
  const formerProject = fingerprint([timeline.root, repository.prefix]);
  // Projects that were started from one template share their first commit.
  const project = fingerprint([formerProject, context.repositoryUrl?.toLowerCase() ?? records[0]?.key]);
  const pool = (await readFile(snapshot, importedPoolFile, context.caveats)) ?? [];
  return {
    repository,
    head,
    settings,
    rules,
    timeline,
    blame,
    regressionOf: (commit) => commit && byFix.get(commit.sha),
    regressions,
    kept: recent.filter(({ falseAlarm }) => !falseAlarm),
    falseAlarms: recent.filter(({ falseAlarm }) => falseAlarm),
    patterns: findPatterns(regressions, timeline.now, rules),
    project,
    formerProject,
    pool: mergePool(pool.filter((entry) => entry.project !== project && entry.project !== formerProject)),
    toStore: (current) => ({ ...update(current), ids: mergeIds(current.ids, ids) }),
  };
}
