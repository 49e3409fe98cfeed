import { stringify } from 'yaml';
import { actionAddress } from './address.js';
import type { ProjectSurvey } from './survey.js';
import type { TestJob } from './copy-test-job.js';

/** The inputs that tell an action where the project is. Absent where the default is right. */
export interface ProjectLocation {
  'working-directory'?: string;
  config?: string;
}

function yaml(value: unknown, indent = 0): string {
  return stringify(value, { lineWidth: 0, singleQuote: true, aliasDuplicateObjects: false }).replace(
    /^(?=.)/gm,
    ' '.repeat(indent),
  );
}

/** A job that may write to the repository never runs the project's code. */
export function workflowText(
  { defaultBranch, setups, testJob, changeJob }: ProjectSurvey,
  location: ProjectLocation,
): string {
  const folder = location['working-directory'];
  const stepsAfter = (job: TestJob | undefined, inputs: object): string => {
    const suite = { uses: actionAddress(), with: Object.values(inputs).some(Boolean) ? inputs : undefined };
    return yaml([checkout(job?.checkout), ...(job?.setup ?? []), { ...suite, env: job?.env }], 6);
  };
  const aboutTests = testJob && {
    comment: "${{ needs.test.outputs.comment || 'on-findings' }}",
    'test-result': '${{ needs.test.result }}',
  };
  const triggers = [
    '  pull_request:\n  merge_group:\n',
    // The filter is a pattern, in which these two signs of a branch's name would be operators.
    yaml({ push: { branches: [defaultBranch.replace(/[+!]/g, '\\$&')] } }, 2),
    ...setups
      .flatMap(({ events = {} }) => Object.entries(events))
      .map(([event, types]) => `  ${event}:\n    types: [${types.join(', ')}]\n`),
    '  workflow_dispatch:\n',
  ];
  const isChange = "github.event_name == 'pull_request' || github.event_name == 'merge_group'";
  const start = testJob
    ? `needs: [test, record] # so that the comment knows the test results\n    if: \${{ !cancelled() && (${isChange}) }}`
    : `if: ${isChange}`;
  return `${yaml({ name: folder === undefined ? 'Hindsight' : `Hindsight (${folder})` })}
on:
${triggers.join('')}
permissions: {}

jobs:
  change:
    ${start}
${yaml({ 'runs-on': 'ubuntu-latest', ...changeJob?.settings }, 4)}    permissions:
      contents: read
      checks: write # the check run and its annotations
      pull-requests: write # the one comment
    steps:
${stepsAfter(changeJob, { ...location, ...aboutTests })}
  repository:
    if: github.event_name != 'pull_request' && github.event_name != 'merge_group'
    runs-on: ubuntu-latest
    permissions:
      contents: write # the reports and the branch hindsight/state; \`read\` will do with \`commit-report: false\`
      checks: write
      pull-requests: read # the commits and milestones of merged pull requests
    steps:
${stepsAfter(undefined, location)}${testJob ? testJobsText(testJob, location) : ''}`;
}

/** It names only what the audits would not find by themselves, so that new specs and plans are picked up. */
export function configText({ setups }: ProjectSurvey): string {
  return [
    '# The lowest level of finding that fails a run: error, warning or never.\nfail-on: error\n',
    ...setups.flatMap(({ audit, settings }) => (settings ? yaml({ [audit]: settings }) : [])),
    ...setups.flatMap(({ audit, suggestion }) =>
      suggestion ? `${suggestion.advice}\n${yaml({ [audit]: suggestion.settings })}`.replace(/^(?=.)/gm, '# ') : [],
    ),
  ].join('\n');
}

function checkout(inputs?: object): object {
  return { uses: 'actions/checkout@v7', with: { ...inputs, 'fetch-depth': 0, 'persist-credentials': false } };
}

function testJobsText(job: TestJob, project: ProjectLocation): string {
  // A config is named from the working directory, so a package's leg goes by the one that it finds.
  const location = job.packages ? { 'working-directory': '${{ matrix.package }}' } : project;
  const { strategy } = job.settings;
  const name = strategy ? 'test-results-${{ strategy.job-index }}' : 'test-results';
  const results = '${{ runner.temp }}/test-results';
  const hasResults = "${{ !cancelled() && steps.hindsight.outputs.results-folder != '' }}";
  const test = {
    if: 'contains(fromJSON(\'["pull_request", "merge_group", "push", "workflow_dispatch"]\'), github.event_name)',
    ...job.settings,
    permissions: { contents: 'read', checks: 'write', 'pull-requests': 'read' },
    // The runner sends no output that is empty, so a leg that passed does not replace that of another.
    outputs: {
      comment: "${{ (steps.hindsight.outcome == 'failure' || steps.hindsight.outputs.flaky > 0) && 'always' || '' }}",
    },
    steps: [
      checkout(job.checkout),
      ...job.setup,
      { id: 'hindsight', ...testStep(job, { ...location, store: false, comment: 'never' }) },
      {
        if: hasResults,
        uses: 'actions/upload-artifact@v7',
        with: { name, path: '${{ steps.hindsight.outputs.results-folder }}', overwrite: true },
      },
    ],
  };
  const record = {
    needs: 'test',
    if: "${{ !cancelled() && needs.test.result != 'skipped' }}",
    'runs-on': 'ubuntu-latest',
    strategy,
    permissions: { contents: 'write' },
    steps: [
      checkout(),
      // A run that crashed has left no results.
      { id: 'results', uses: 'actions/download-artifact@v8', with: { name, path: results }, 'continue-on-error': true },
      {
        if: "steps.results.outcome == 'success'",
        uses: actionAddress('regression-prioritization'),
        with: { mode: 'record', junit: results, ...location, 'fail-on': 'never', comment: 'never', 'check-run': false },
      },
    ],
  };
  return `
  # This job runs the project's code, so it cannot write to the repository.
  # A failed run or a flaky test makes the job \`change\` comment.
${yaml({ test }, 2)}
  # Stores the results on the branch hindsight/state.
${yaml({ record }, 2)}`;
}

function testStep({ command, env }: TestJob, inputs: object): object {
  return {
    uses: actionAddress('regression-prioritization'),
    with: { mode: 'test', 'test-command': command, ...inputs },
    env,
  };
}

/** For a project that would rather keep its own test job. */
export function testStepsText(job: TestJob, location: ProjectLocation): string {
  const locations = job.packages?.folders.map((folder) => ({ 'working-directory': folder })) ?? [location];
  return yaml(locations.map((inputs) => testStep({ ...job, env: undefined }, inputs)));
}
