import { count, enumerate } from '../../../core/wording.js';
import { code, list, paragraph, status, table, type Block, type Phrase } from '../../../report/document.js';
import type { Report } from '../../../report/report.js';
import { recipes } from './runner-recipes.js';
import type { Survey } from './survey.js';

export interface Written {
  files: string[];
  /** Files that were there already, and are unchanged. */
  kept: string[];
}

export function setUpReport(written: Written, survey: Survey, testSteps: string | undefined): Report {
  const { defaultBranch, testFiles, runner, specs, plans, notes } = survey;
  const named = (paths: string[]): string =>
    enumerate(
      paths.map((path) => `\`${path}\``),
      2,
    );
  const blocks = [
    table(
      ['Looked for', 'Found'],
      [
        ['Default branch', code(defaultBranch)],
        ['Tests', testFiles === 0 ? 'None' : `${count(testFiles, 'file')}, run by ${runner ?? 'an unknown runner'}`],
        ['Specs', specs.length > 0 ? named(specs) : 'None, so drift is skipped'],
        ['Plan', plans.length > 0 ? named(plans) : "None, so GitHub's milestones, tags or quarters are used"],
      ],
    ),
  ];
  if (runner && testSteps !== undefined) {
    const { needs } = recipes[runner];
    blocks.push(
      paragraph([
        'To run the likeliest failures first and learn from the results, put these steps in your test job. ',
        `They need ${needs ? `\`${needs}\`, and ` : ''}write access to \`contents\`, \`checks\` and \`pull-requests\`.`,
      ]),
      { kind: 'listing', language: 'yaml', text: testSteps.trimEnd() },
    );
  }
  const report = reportOn(written, 'Run `hindsight` to see what it will say, then commit and push.', blocks);
  const found = { defaultBranch, runner: runner ?? null, specs, plans, testSteps: testSteps ?? null };
  return { ...report, notes, result: { ...written, ...found } };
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
