import { stringify } from 'yaml';
import type { Recipe } from '../../../runners/runner.js';
import { actionAddress } from './address.js';
import type { Survey } from './survey.js';

/** The inputs that tell an action where the project is. Absent where the default is right. */
export interface ProjectLocation {
  'working-directory'?: string;
  config?: string;
}

function yaml(value: unknown, indent = 0): string {
  return stringify(value, { lineWidth: 0, singleQuote: true }).replace(/^(?=.)/gm, ' '.repeat(indent));
}

/** Two jobs, so that only the one that never sees a proposed change may write to the repository. */
export function workflowText({ defaultBranch, setups }: Survey, location: ProjectLocation): string {
  const folder = location['working-directory'];
  const steps = yaml(
    [
      { uses: 'actions/checkout@v7', with: { 'fetch-depth': 0, 'persist-credentials': false } },
      { uses: actionAddress(), with: Object.values(location).some(Boolean) ? location : undefined },
    ],
    6,
  );
  const triggers = [
    '  pull_request:\n  merge_group:\n',
    // The filter is a pattern, in which these two signs of a branch's name would be operators.
    yaml({ push: { branches: [defaultBranch.replace(/[+!]/g, '\\$&')] } }, 2),
    ...setups
      .flatMap(({ events = {} }) => Object.entries(events))
      .map(([event, types]) => `  ${event}:\n    types: [${types.join(', ')}]\n`),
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
export function configText({ setups }: Survey): string {
  return [
    '# The lowest level of finding that fails a run: error, warning or never.\nfail-on: error\n',
    ...setups.flatMap(({ audit, settings }) => (settings ? yaml({ [audit]: settings }) : [])),
    ...setups.flatMap(({ audit, suggestion }) =>
      suggestion ? `${suggestion.advice}\n${yaml({ [audit]: suggestion.settings })}`.replace(/^(?=.)/gm, '# ') : [],
    ),
  ].join('\n');
}

/** For the job that already runs the tests: only that job knows how to install the project. */
export function testStepsText({ output, run, env, junit }: Recipe, location: ProjectLocation): string {
  const uses = actionAddress('regression-prioritization');
  return yaml([
    { id: 'rank', uses, with: Object.values(location).some(Boolean) ? location : undefined },
    {
      run,
      'working-directory': location['working-directory'],
      env: { ORDER: `\${{ steps.rank.outputs.${output} }}`, ...env },
    },
    { if: '${{ !cancelled() }}', uses, with: { mode: 'record', junit, ...location } },
  ]);
}
