import { z } from 'zod';
import { NothingToAnalyse } from '../../../core/errors.js';
import { count, duration } from '../../../core/wording.js';
import type { Finding } from '../../../report/findings.js';
import { loadBuilds } from '../../../results/history.js';
import { quarantineSettings } from '../../../results/quarantine.js';
import { defineCommand } from '../../audit.js';
import { caseLabel, reportOf } from '../wording.js';
import { flakyDocument, flakyResult, quarantineFindings } from './flaky-report.js';
import { isActive, surveyFlakes, type OwnedCase } from './survey.js';

export const flakyCommand = defineCommand({
  name: 'flaky',
  description: 'List the flaky test cases by what they cost, with their owners and quarantines.',
  settings: z.object(quarantineSettings),
  flags: [],
  async run(context, { quarantine }) {
    const builds = await loadBuilds(context);
    if (builds.length + quarantine.length === 0) {
      throw new NothingToAnalyse(
        'No test results are stored.',
        'Store some with `hindsight test` or `hindsight record`.',
      );
    }
    const survey = await surveyFlakes(context, builds, quarantine);
    const findings = [...quarantineFindings(survey), ...survey.cases.filter(isActive).map(findingOf)];
    return reportOf(flakyDocument(survey), flakyResult(survey), findings);
  },
});

function findingOf(one: OwnedCase): Finding {
  return {
    rule: 'flaky-test',
    level: 'notice',
    message: `${caseLabel(one)} flaked in ${one.flakyRuns.length} of ${count(one.runs.length, 'run')}, which cost ${duration(one.lostMs)}.`,
    path: one.unmapped ? undefined : one.test,
  };
}
