import { count } from '../../../core/wording.js';
import { code, heading, list, paragraph, status, type Block, type Phrase } from '../../../report/document.js';
import type { Report } from '../../../report/report.js';
import { pageAddress } from './address.js';
import type { Survey } from './survey.js';

export interface Written {
  files: string[];
  /** Files that were there already, and are unchanged. */
  kept: string[];
}

export function setUpReport(written: Written, survey: Survey, testSteps: string | undefined): Report {
  const { defaultBranch, testFiles, runner, setups, notes } = survey;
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
      'It comments on a pull request only if there is a warning or an error.',
      [
        'It commits its reports to `docs/test-readiness/` on ',
        code(defaultBranch),
        ' when a verdict changes. If that branch is protected, give the `repository` job `commit-report: false`.',
      ],
      'It keeps records of regressions on a small branch of its own, `hindsight/state`.',
    ]),
    ...(testFiles === 0
      ? []
      : [heading('Optional: run the likeliest failures first'), ...testAdvice(runner, testSteps)]),
  ];
  const report = reportOn(written, 'Run `hindsight` to see what it will say, then commit and push.', blocks);
  const ofAudits = Object.fromEntries(setups.flatMap(({ result = {} }) => Object.entries(result)));
  const found = { defaultBranch, runner: runner?.name ?? null, ...ofAudits, testSteps: testSteps ?? null };
  return { ...report, notes, result: { ...written, ...found } };
}

function testAdvice(runner: Survey['runner'], testSteps: string | undefined): Block[] {
  if (!runner?.recipe || testSteps === undefined)
    return [
      paragraph(['Any runner that writes JUnit reports will do. See ', code(pageAddress('docs/test-runners.md'))]),
    ];
  const { needs } = runner.recipe;
  return [
    paragraph([
      'Put these steps in your test job. ',
      `They need ${needs ? `\`${needs}\`, and ` : ''}write access to \`contents\`, \`checks\` and \`pull-requests\`.`,
    ]),
    { kind: 'listing', language: 'yaml', text: testSteps.trimEnd() },
    paragraph([
      'It is safer to record in a job of its own, so that the tests run without write access. See ',
      code(pageAddress('examples/workflows/sharded-tests.yml')),
    ]),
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
