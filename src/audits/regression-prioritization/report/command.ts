import { round } from 'es-toolkit';
import { z } from 'zod';
import { NothingToAnalyse } from '../../../core/errors.js';
import { count } from '../../../core/wording.js';
import { memoryConfig } from '../../../regressions/settings.js';
import { joinPhrases, status, type Document, type Inline } from '../../../report/document.js';
import type { Finding } from '../../../report/findings.js';
import { StoredHistory } from '../../../results/history.js';
import { isQuarantined, quarantineSettings } from '../../../results/quarantine.js';
import { defineCommand, type Command } from '../../audit.js';
import { timeSaved } from '../backtest/backtest-report.js';
import { replayLatest } from '../backtest/replay.js';
import { flakyResult, flakySection, quarantineFindings } from '../flaky/flaky-report.js';
import { flakyIssues } from '../flaky/issues.js';
import { surveyFlakes } from '../flaky/survey.js';
import { memoryReport } from '../memory/for-other-commands.js';
import { findCandidates } from '../rank/candidates.js';
import { auditName, flakyIssuesSetting, orderingSettings, testsSetting } from '../settings.js';
import { effectivenessBlocks, testEffectivenessOf, type TestEffectiveness } from './effectiveness.js';

const reportPath = 'docs/test-readiness/regressions.md';

export const reportCommand = defineCommand({
  name: 'regression-report',
  description: 'Report on hot spots, recurring faults, and how well each test finds them.',
  settings: z.object({
    ...orderingSettings,
    ...memoryConfig.shape,
    ...quarantineSettings,
    tests: testsSetting,
    'flaky-issues': flakyIssuesSetting,
  }),
  flags: ['coverage'],
  async run(context, settings) {
    const history = await StoredHistory.open(context);
    const [builds, knowledge] = [await history.builds(), await history.knowledge()];
    // With a part of the results, an issue might be closed whose flakes are in the rest.
    const keepsIssues =
      settings['flaky-issues'] && context.run.onDefaultBranch && builds.length > 0 && !context.caveats.partial;
    const survey = await surveyFlakes(context, builds, settings.quarantine);
    const replayed = replayLatest(builds, settings);
    const saved = timeSaved(replayed);
    const memory = await memoryReport(context, settings, { builds, timeSaved: saved });
    if (builds.length === 0 && !memory) {
      // A note says why the history was not searched in full.
      const { notes } = context.caveats;
      throw new NothingToAnalyse(
        notes.length > 0
          ? `No test results are stored. ${notes.join(' ')}`
          : 'No test results are stored, and no past regression was found.',
        'Store results with `hindsight record`, or with `mode: record` after the tests.',
      );
    }
    const { files, unmapped } = await findCandidates(context, knowledge, settings.tests);
    const tests = testEffectivenessOf(knowledge, [...files, ...unmapped]);
    const unreliable = tests.filter(({ status }) => status !== 'passing');
    const failsInQuarantine = (test: string): boolean => {
      const lastFailing = builds.findLast(({ onDefaultBranch, failed }) => onDefaultBranch && failed.has(test));
      const isExcused = ({ name }: { name: string }): boolean =>
        isQuarantined(settings.quarantine, { test, name }, context.run.startedAt);
      return lastFailing?.failed.get(test)?.every(isExcused) ?? false;
    };
    const reported = unreliable.filter(({ id, status }) => status !== 'failing' || !failsInQuarantine(id));

    const document: Document = {
      title: 'Regressions',
      verdict: joinPhrases([...(memory ? [memory.summary] : []), summariseTests(tests)], ' '),
      nextStep: unreliable.length > 0 ? 'Fix the failing and flaky tests first: they hide new failures.' : undefined,
      blocks: [
        ...(builds.length > 0 ? effectivenessBlocks(tests, knowledge, replayed) : []),
        ...flakySection(survey),
        ...(memory?.blocks ?? []),
      ],
    };
    const verdicts = [
      ...unreliable.map(({ id, status }) => `${id}: ${status}`),
      ...survey.cases.map(({ test, name, status }) => `${test} ${name}: ${status}`).sort(),
      ...survey.quarantines.map(({ test, name = '', until, status }) => `${test} ${name} until ${until}: ${status}`),
      `results: ${builds.length === 0 ? 'none' : saved === undefined ? 'few' : 'enough'}`,
      ...(memory?.verdicts ?? []),
    ];
    return {
      audit: auditName,
      document,
      findings: [...reported.map(findingOf), ...quarantineFindings(survey)],
      notes: [],
      // Without git's history, half a report would replace a whole one.
      partial: !memory && context.run.commit !== undefined,
      result: {
        runs: builds.length,
        tests,
        flaky: flakyResult(survey),
        timeSaved: saved === undefined ? null : round(saved, 4),
        ...memory?.result,
      },
      saved: [{ path: reportPath, document, verdicts }],
      issues: keepsIssues ? flakyIssues(survey) : undefined,
    };
  },
});

/** Only the action writes to GitHub. */
export const reportMode: Command = { ...reportCommand, flags: [...reportCommand.flags, 'flaky-issues'] };

function summariseTests(tests: readonly TestEffectiveness[]): Inline[] {
  if (tests.length === 0) return [status('muted', 'No test results are stored'), '.'];
  const having = (wanted: TestEffectiveness['status']): number => tests.filter((test) => test.status === wanted).length;
  const [failing, flaky] = [having('failing'), having('flaky')];
  const tone = failing > 0 ? 'bad' : flaky > 0 ? 'caution' : 'good';
  return [status(tone, `${failing} failing and ${flaky} flaky`), ` of ${count(tests.length, 'recorded test')}.`];
}

function findingOf({ id, unmapped, status }: TestEffectiveness): Finding {
  const path = unmapped ? undefined : id;
  return status === 'failing'
    ? { rule: 'failing-test', level: 'warning', message: `\`${id}\` fails on the default branch.`, path }
    : { rule: 'flaky-test', level: 'notice', message: `\`${id}\` has both failed and passed on the same code.`, path };
}
