import { count, enumerateAsCode } from '../../../core/wording.js';
import { code, heading, list, paragraph, status, type Block, type Phrase } from '../../../report/document.js';
import type { Report } from '../../../report/report.js';
import { pageAddress } from './address.js';
import type { ProjectSurvey } from './survey.js';

export interface Written {
  files: string[];
  /** Files that were there already, and are unchanged. */
  kept: string[];
}

export function setUpReport(written: Written, survey: ProjectSurvey, testSteps: string | undefined): Report {
  const { defaultBranch, testFiles, runner, testJob, setups, notes } = survey;
  const facts = [
    ['Default branch: ', code(defaultBranch)],
    `Tests: ${testFiles === 0 ? 'none' : `${count(testFiles, 'file')}${runner ? `, run by ${runner.name}` : ''}`}`,
    ...setups.flatMap(({ summary }) => summary ?? []),
  ];
  const blocks = [
    heading('What was found'),
    list(facts),
    heading('What the workflow does'),
    list([
      'It comments on a pull request only if there is a warning or an error, such as a failed or flaky test.',
      [
        'It commits its reports to `docs/test-readiness/` on ',
        code(defaultBranch),
        ' when a verdict changes. If that branch is protected, give the `repository` job `commit-report: false`.',
      ],
      'It keeps records of regressions on a small branch of its own, `hindsight/state`.',
    ]),
    ...(testFiles === 0 ? [] : [heading('The tests'), ...testAdvice(survey, written, testSteps)]),
  ];
  const report = reportOn(written, 'Run `hindsight` to see what it will say, then commit and push.', blocks);
  const ofAudits = Object.fromEntries(setups.flatMap(({ result = {} }) => Object.entries(result)));
  const found = {
    defaultBranch,
    runner: runner?.name ?? null,
    ...ofAudits,
    testCommand: testJob?.command ?? null,
    testSteps: testSteps ?? null,
  };
  return { ...report, notes, result: { ...written, ...found } };
}

function testAdvice({ testJob: job, workflowPath }: ProjectSurvey, { files }: Written, testSteps?: string): Block[] {
  const manual = code(pageAddress('docs/running-tests.md'));
  if (!job || testSteps === undefined) {
    return [paragraph(['No command was found that Hindsight can run the tests with. To give one, see ', manual])];
  }
  if (!files.some((path) => path.includes('.github/workflows/'))) {
    return [
      paragraph(['This can replace the step that runs your tests. See ', manual]),
      { kind: 'listing', language: 'yaml', text: testSteps.trimEnd() },
      paragraph(`Or delete \`${workflowPath}\` and run \`hindsight init\` again, to get a workflow that runs them.`),
    ];
  }
  const leftOut = job.packages?.leftOut ?? [];
  const source =
    job.origin === undefined
      ? ['. None of your workflows runs them in a way that can be copied, so check the steps that install the project.']
      : [
          ', set up as in ',
          code(job.origin),
          leftOut.length > 0 ? '.' : '. Remove the test step there once this job passes.',
        ];
  return [
    paragraph([`The job \`test\` runs \`${job.command}\``, job.packages ? ' in each package' : '', ...source]),
    ...(leftOut.length > 0
      ? [
          paragraph([
            `Keep running the tests of ${enumerateAsCode(leftOut, 10)} as you do: Hindsight knows no runner at the end of the \`test\` script there. See `,
            manual,
          ]),
        ]
      : []),
  ];
}

export function featureReport(written: Written): Report {
  return reportOn(written, 'Fill in the requirements first. `hindsight tdd-gate` then says what is missing.', []);
}

function reportOn({ files, kept }: Written, nextStep: Phrase, blocks: Block[]): Report {
  return {
    audit: 'init',
    document: {
      title: 'Hindsight init',
      verdict: files.length > 0 ? [status('good', `Wrote ${count(files.length, 'file')}`), '.'] : 'Nothing to write.',
      nextStep: files.length > 0 ? nextStep : undefined,
      blocks: [
        list([
          ...files.map((path) => ['Wrote ', code(path)]),
          ...kept.map((path) => ['Kept ', code(path), ', which exists already']),
        ]),
        ...blocks,
      ],
    },
    findings: [],
    notes: [],
    result: { files, kept },
  };
}
