import { round, uniq } from 'es-toolkit';
import { z } from 'zod';
import { NothingToAnalyse, UsageError } from '../../../core/errors.js';
import { count, shorten } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import { isTestFile } from '../../../project/roles.js';
import { findHotspots } from '../../../regressions/hotspots/find-hotspots.js';
import { openMemory, type Memory } from '../../../regressions/memory.js';
import { isAlarm } from '../../../regressions/risk/levels.js';
import { lastCommit, changeToRate } from '../../../regressions/risk/rated-change.js';
import { predictEach, replayHistory } from '../../../regressions/risk/replay.js';
import { reviewRisk } from '../../../regressions/risk/review-change.js';
import { memoryConfig, type MemorySettings } from '../../../regressions/settings.js';
import { commitLink, longTable, numeric } from '../../../report/document.js';
import type { Report } from '../../../report/report.js';
import { listPaths } from '../../../sources/files/file-tree.js';
import { isMerge, subjectOf } from '../../../sources/history/commits.js';
import { GitHistory } from '../../../sources/history/git-history.js';
import type { FileChange } from '../../../sources/history/history.js';
import { defineCommand } from '../../audit.js';
import { closeness, structuralSignals } from '../structure/signals.js';
import { percentIfKnown, reportOf } from '../wording.js';
import { riskFindings } from './risk-findings.js';
import { levelStatus, mostSuggestedTests, riskBlocks, riskJson, riskVerdict } from './risk-report.js';

const mostRows = 30;

export const riskCommand = defineCommand({
  name: 'risk',
  description: 'Rate the risk of a change: since --base, else the uncommitted edits, else the last commit.',
  settings: memoryConfig.extend({
    each: z
      .string()
      .min(1)
      .optional()
      .describe('Rate each commit of a range, from what was known before it.')
      .meta({ placeholder: 'A..B' }),
  }),
  flags: ['each', 'coverage'],
  judgesChanges: true,
  run(context, settings) {
    if (settings.each === undefined) return rateChange(context, settings);
    if (context.change) throw new UsageError('--each and --base do not go together.', 'Give one of them.');
    return rateEach(context, settings, settings.each);
  },
});

async function rateChange(context: Context, settings: MemorySettings): Promise<Report> {
  let rated = await changeToRate(context);
  if (!context.change) {
    const last = rated.files.length === 0 ? await lastCommit(context) : undefined;
    context.caveats.note(
      `This rates ${last ? 'the last commit' : 'the uncommitted edits'}. Give --base to rate a branch.`,
    );
    rated = last ?? rated;
  }
  if (rated.files.length === 0)
    throw new NothingToAnalyse(
      'There is no change to rate.',
      'Give --base the branch or commit that the change started from.',
    );
  const memory = await openMemory(context, settings, { at: rated.base });
  refuseIfOff(memory);
  const assessment = await reviewRisk(context, memory, await findHotspots(context, memory), rated);
  const tests = await suggestTests(context, rated.files, assessment.provenTests);
  const report = reportOf(
    { title: 'Risk of the change', verdict: riskVerdict(assessment), blocks: riskBlocks(assessment, tests) },
    riskJson(assessment, tests),
    riskFindings(assessment),
  );
  return { ...report, leadsWithFindings: true };
}

async function rateEach(context: Context, settings: MemorySettings, range: string): Promise<Report> {
  const [, from = '', to = ''] = /^(.*?)\.\.(?!\.)(.*)$/.exec(range) ?? [];
  if (from === '' || from.endsWith('.'))
    throw new UsageError(`--each is "${range}", which is no range.`, 'Write it as A..B, such as v1.0..HEAD.');
  const history = new GitHistory(await context.repository());
  const [start, end] = await Promise.all(
    [from, to || 'HEAD'].map(async (name) => {
      const sha = await history.resolve(name);
      if (sha === undefined)
        throw new UsageError(`"${name}" in --each is not a commit, branch or tag here.`, 'Check the name.');
      return sha;
    }),
  );
  const wanted = new Set(
    (await history.commits(end ?? '', start)).filter((commit) => !isMerge(commit)).map(({ sha }) => sha),
  );
  if (wanted.size === 0) throw new NothingToAnalyse(`${range} holds no commit to rate.`, 'Put the older end first.');
  const memory = await openMemory(context, settings, { at: end });
  refuseIfOff(memory);
  const commits = predictEach(replayHistory(memory), wanted).map((prediction) => ({
    ...prediction,
    probability: round(prediction.probability, 6),
  }));
  const unread = [...wanted].filter((sha) => !memory.timeline.find(sha)).length;
  if (unread > 0)
    context.caveats.leftOut(
      `This result is partial: \`history-limit\` left out ${count(unread, 'commit')} of the range.`,
    );

  const columns = ['Commit', 'Risk', numeric('Chance of a fix'), 'Title'];
  const rows = commits
    .toSorted((a, b) => b.probability - a.probability)
    .map(({ sha, level, probability, calibrated }) => [
      commitLink(sha),
      levelStatus(level),
      percentIfKnown(calibrated ? probability : undefined),
      shorten(subjectOf(memory.timeline.find(sha)?.message ?? ''), 80),
    ]);

  return reportOf(
    {
      title: 'Risk of each commit',
      verdict: `Of ${count(commits.length, 'commit')}, ${commits.filter(({ level }) => isAlarm(level)).length} had a high or critical risk.`,
      blocks: [longTable(columns, rows, mostRows)],
    },
    { commits },
  );
}

function refuseIfOff({ rules }: Memory): void {
  if (!rules.predictsRisk)
    throw new UsageError(
      '.aiwg/config/regression-learning.yaml turns risk prediction off.',
      'Set `enabled` and `risk_prediction.enabled` to true there.',
    );
}

/** For use without a ranking: the change's own tests, those proven on its files, then the closest by structure. */
async function suggestTests(
  context: Context,
  changed: readonly FileChange[],
  proven: readonly string[],
): Promise<string[]> {
  const paths = changed.map(({ path }) => path);
  const present = new Set(await listPaths(context.files));
  const { byTest } = await structuralSignals(context, paths, [...present].filter(isTestFile));
  const closest = [...byTest].sort(([, a], [, b]) => closeness(b) - closeness(a)).map(([test]) => test);
  const best = [...paths.filter(isTestFile), ...closest.slice(0, 2), ...proven, ...closest];
  return uniq(best.filter((test) => present.has(test))).slice(0, mostSuggestedTests);
}
