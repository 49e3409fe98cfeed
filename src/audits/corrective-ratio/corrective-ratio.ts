import { createClassifier } from '../../project/commits/classifier.js';
import type { Context } from '../../project/context.js';
import type { Report } from '../../report/report.js';
import { defineCommand } from '../audit.js';
import { assess, score } from './assessment.js';
import { findMilestones } from './find-milestones.js';
import { isPeriod } from './model.js';
import { changeDocument } from './report/change-report.js';
import { findingsOf } from './report/findings.js';
import { repositoryDocument } from './report/repository-report.js';
import { resultOf } from './report/result.js';
import { markEscapes } from './review/escapes.js';
import { gatherEvidence } from './review/evidence.js';
import { settings, type RatioSettings } from './settings.js';

const reportPath = 'docs/test-readiness/test-debt.md';

export const correctiveRatioCommand = defineCommand({
  name: 'corrective-ratio',
  description: 'Show which milestones needed too many fixes, and why.',
  settings,
  flags: ['plan', 'by', 'classifier'],
  judgesChanges: true,
  run,
});

async function run(context: Context, options: RatioSettings): Promise<Report> {
  const { thresholds } = options;
  const found = await findMilestones(context, options);
  const classify = createClassifier(options);
  const grouping = isPeriod(found.source)
    ? found
    : {
        ...found,
        milestones: found.milestones.map((each) => ({ ...each, entries: markEscapes(each.entries, classify) })),
      };
  const reviewed = isPeriod(grouping.source)
    ? []
    : grouping.milestones.filter(({ entries }) => score(entries, thresholds).flag === 'red');
  const evidence = await gatherEvidence(context, reviewed);
  const changed = context.change && new Set((await context.change.commits()).map(({ sha }) => sha));

  const assessment = assess(grouping, thresholds, evidence, changed);
  const verdicts = assessment.milestones.map(({ id, flag }) => `${id} ${flag}`);
  return {
    audit: 'corrective-ratio',
    document: changed ? changeDocument(assessment) : repositoryDocument(assessment, context.milestone),
    findings: findingsOf(assessment),
    leadsWithFindings: changed !== undefined,
    notes: [],
    result: resultOf(assessment),
    saved: grouping.isOfChange ? [] : [{ path: reportPath, document: repositoryDocument(assessment), verdicts }],
    inconclusive: !changed && assessment.milestones.every(({ flag }) => flag === 'too-few'),
  };
}
