# Written by `npm run generate`.
name: Hindsight test-optimizer
description: Which measured, safe changes would make the test suite faster, in what order?
branding:
  icon: rewind
  color: purple
inputs:
  mode:
    description:
      '`plan`: Turn the measured speed-ups into an ordered plan of commits. `measure`: Time the suite, and try
      ways to make it faster, in scratch copies. `approve`: Approve the plan that has this hash. `restore`: Fill the
      folder with the stored measurements, plan and approval.'
    default: plan
  dir:
    description: 'The folder of the measurements and the plan. Default: `.pytest-optimizer`.'
  max-commits:
    description: The most commits in the plan. In `plan`, `approve`.
  min-score:
    description: 'The lowest score in the plan. Default: `0`. In `plan`, `approve`.'
  drop:
    description: Ids to leave out of the plan, with whatever depends on them. One on each line. In `plan`, `approve`.
  order:
    description: Ids to put first, in this order. One on each line. In `plan`, `approve`.
  force:
    description: 'Plan again, even if nothing has changed. Default: `false`. In `plan`.'
  test-command:
    description: The command that runs the tests. It is detected by default. In `measure`.
  time-limit:
    description: 'The most seconds to spend on measuring. Default: `1800`. In `measure`.'
  try-flags:
    description: Flags to try adding to the test command. Each value is one candidate. One on each line. In `measure`.
  try-patch:
    description: A patch file to try. Each is one candidate. One on each line. In `measure`.
  discover:
    description: "Whether to try the candidates that Hindsight finds, besides one's own. Default: `true`. In `measure`."
  junit:
    description: JUnit reports that the test command writes, for runners other than pytest, Jest and Vitest. One on each
      line. In `measure`.
  shuffle-flags:
    description: The flags that make such a runner shuffle its tests, with {seed} for the seed. In `measure`.
  hash:
    description: The hash of the plan to approve, as its report shows it. In `approve`.
  base:
    description: Judge only the change since this branch, tag or commit, whatever the event.
  token:
    description: The token for reading from and writing to GitHub.
    default: ${{ github.token }}
  config:
    description: The config file. Without this input, `.github/hindsight.yml` is read if it exists.
  working-directory:
    description: The project's folder in a monorepo.
    default: .
  fail-on:
    description:
      The lowest level of finding that fails the step. It is `error` unless the config file says otherwise. One
      of `error`, `warning`, `never`.
  failure-text:
    description: Whether comments, check runs, files and the state keep the values that a failure quotes, which may be
      secrets. It is `redacted` unless the config file says otherwise. One of `redacted`, `full`.
  comment:
    description: When to start a pull request comment. One that exists is always brought up to date. One of `always`,
      `on-findings`, `never`.
    default: on-findings
  check-run:
    description: Whether to publish a check run with annotations.
    default: 'true'
  commit-report:
    description: Whether to commit the report. `auto` does so outside pull requests. One of `auto`, `true`, `false`.
    default: auto
  report-path:
    description: Where to commit the report, instead of the audit's usual path.
  report-branch:
    description: The branch to commit the report to, instead of the event's.
  report-pull-request:
    description: Whether to open or update one pull request for `report-branch`, which then defaults to `hindsight/report`.
    default: 'false'
  history:
    description: Where history is read from. One of `auto`, `git`, `api`.
    default: auto
  request-budget:
    description: The most API requests to spend on reading. It is 200 unless the config file says otherwise.
  cache:
    description: Whether to keep what was read in GitHub's cache, for later runs.
    default: 'true'
  key:
    description: Keeps the comments and checks of matrix legs apart.
  matrix-leg:
    description: Tells apart the stored results of one run's matrix legs. Leave it as it is.
    default: ${{ toJSON(matrix) }}
  dry-run:
    description: Write the summary and the outputs, and nothing to GitHub.
    default: 'false'
outputs:
  plan-file:
    description: The path of plan.json.
  plan-hash:
    description: The hash that approves this plan.
  approved:
    description: 'Whether a person has approved this very plan: true or false.'
  conclusion:
    description: '`success`, `neutral` or `failure`.'
  findings:
    description: The number of findings.
  report-file:
    description: The path of the whole report, in Markdown.
  html-file:
    description: The path of the report as one HTML page, with every row.
  json-file:
    description: The path of the report as JSON.
  sarif-file:
    description: The path of the findings as SARIF.
runs:
  using: node24
  main: ../../dist/test-optimizer/index.js
