import { stringify } from 'yaml';
import { actionAddress } from './address.js';
import { recipes, type Recipe } from './runner-recipes.js';
import type { Survey } from './survey.js';

/** The inputs that tell an action where the project is. Absent where the default is right. */
export interface Whereabouts {
  'working-directory'?: string;
  config?: string;
}

function yaml(value: unknown, indent = 0): string {
  return stringify(value, { lineWidth: 0, singleQuote: true }).replace(/^(?=.)/gm, ' '.repeat(indent));
}

/** Two jobs, so that only the one that never sees a proposed change may write to the repository. */
export function workflowText({ defaultBranch, plans }: Survey, whereabouts: Whereabouts): string {
  const folder = whereabouts['working-directory'];
  const steps = yaml(
    [
      { uses: 'actions/checkout@v7', with: { 'fetch-depth': 0, 'persist-credentials': false } },
      { uses: actionAddress(), with: Object.values(whereabouts).some(Boolean) ? whereabouts : undefined },
    ],
    6,
  );
  const triggers = [
    '  pull_request:\n  merge_group:\n',
    // The filter is a pattern, in which these two signs of a branch's name would be operators.
    yaml({ push: { branches: [defaultBranch.replace(/[+!]/g, '\\$&')] } }, 2),
    plans.length === 0 ? '  milestone:\n    types: [closed]\n' : '',
    '  workflow_dispatch:\n',
  ];
  return `${yaml({ name: folder === undefined ? 'Hindsight' : `Hindsight (${folder})` })}
on:
${triggers.join('')}
permissions: {}

jobs:
  change:
    if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      checks: write # the check run and its annotations
      pull-requests: write # the one comment
    steps:
${steps}
  repository:
    if: github.event_name != 'pull_request' && github.event_name != 'merge_group'
    runs-on: ubuntu-latest
    permissions:
      contents: write # the reports and the branch hindsight/state; \`read\` will do with \`commit-report: false\`
      checks: write
      pull-requests: read # the commits and milestones of merged pull requests
    steps:
${steps}`;
}

/** It names only what the audits would not find by themselves, so that new specs and plans are picked up. */
export function configText({ runner, specs, plans, namesPlans }: Survey): string {
  const testCommand = runner && recipes[runner].testCommand;
  const suggestion = (advice: string, settings: object): string =>
    `# ${advice}\n${yaml(settings).replace(/^(?=.)/gm, '# ')}`;
  return [
    '# The lowest level of finding that fails a run: error, warning or never.\nfail-on: error\n',
    namesPlans && yaml({ 'corrective-ratio': { plan: plans } }),
    specs.length > 0
      ? suggestion(
          'To fail when a criterion has no test. A change answers only for its own, the default branch for all.',
          { drift: { 'fail-on': 'warning' } },
        )
      : suggestion('If you keep acceptance criteria, say where:', { drift: { specs: ['docs/**/*.md'] } }),
    testCommand &&
      suggestion('To prove that new tests fail without their change. Install the project in the workflow first.', {
        'tdd-gate': { 'test-command': testCommand },
      }),
  ]
    .filter(Boolean)
    .join('\n');
}

/** For the job that already runs the tests: only that job knows how to install the project. */
export function testStepsText({ output, run, env, junit }: Recipe, whereabouts: Whereabouts): string {
  const uses = actionAddress('regression-prioritization');
  return yaml([
    { id: 'rank', uses, with: Object.values(whereabouts).some(Boolean) ? whereabouts : undefined },
    {
      run,
      'working-directory': whereabouts['working-directory'],
      env: { ORDER: `\${{ steps.rank.outputs.${output} }}`, ...env },
    },
    { if: '${{ !cancelled() }}', uses, with: { mode: 'record', junit, ...whereabouts } },
  ]);
}
