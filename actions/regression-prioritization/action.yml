# Written by `npm run generate`.
name: Hindsight regression-prioritization
description: Which tests should run first for this change, and how risky is it?
branding:
  icon: rewind
  color: purple
inputs:
  mode:
    description:
      "`rank`: Order the tests so that those most likely to fail on this change run first. `select`: Prepare one
      shard of a saved order, without ranking again. `record`: Store test results, and tell new failures from known and
      flaky ones. `report`: Report on hot spots, recurring faults, and how well each test finds them. `test`: Run the
      project's tests with the likeliest failures first, retry those that fail, and store the results."
    default: rank
  select:
    description:
      '`affected` defers the tests that cannot reach the change, as measured on the default branch. One of `all`,
      `affected`. Default: `all`. In `rank`, `test`.'
  budget:
    description: Defer the tests that do not fit this time, or this share of the suite's. In `rank`, `test`.
  shards:
    description: 'How many shards to split the tests into. Default: `1`. In `rank`, `test`.'
  runner:
    description: The test runner to write the order for. The action detects it by default. One of `jest`, `vitest`,
      `pytest`, `go`, `maven`, `gradle`, `list`. In `rank`, `select`.
  model:
    description: 'How tests are scored. One of `learned`, `weighted`. Default: `learned`. In `rank`.'
  tests:
    description: The test files. By default, those with the usual names. One on each line. In `rank`, `test`.
  always-run:
    description: Tests that no budget may defer. One on each line. In `rank`, `test`.
  coverage:
    description: An LCOV file. Poor line coverage raises a hot spot. In `rank`, `report`.
  memory:
    description:
      "Whether to read git's history for hot spots, the change's risk and similar failures. Default: `true`. In
      `rank`, `record`, `test`."
  changed:
    description: Files to rank for, as if they had changed. One on each line. In `rank`.
  order-file:
    description: 'The order that `mode: rank` saved. In `select`, `record`, `test`.'
  shard:
    description: The shard to run, counted from 1. By default, all of them. In `select`, `record`, `test`.
  junit:
    description: The JUnit XML reports to record. One on each line. In `record`, `test`.
  run-id:
    description:
      The run that the results belong to. Results with one id form one build. By default, the workflow run's. In
      `record`, `test`.
  leg:
    description: Tells apart parts of one run that run the same tests, such as on two systems. In `record`, `test`.
  attempt:
    description: Which attempt at the run this is. By default, the workflow run's. In `record`, `test`.
  import:
    description: 'Store old reports as past runs: one for each file, or each folder. One of `file`, `folder`. In `record`.'
  flaky-issues:
    description: "Whether the default branch's report keeps one issue for each flaky test. It needs `issues: write`.
      Default: `false`. In `report`."
  test-command:
    description: The command that runs the project's tests. It is detected by default. In `test`.
  retries:
    description: 'How often a failed test is run again. Default: `2`. In `test`.'
  reach:
    description: 'Whether to measure on the default branch what each test file reaches, for `select: affected`. Default:
      `true`. In `test`.'
  store:
    description: 'Whether to store the results. Default: `true`. In `test`.'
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
  order-file:
    description: 'The path of the order as JSON, for `mode: select` in other jobs.'
  tests-file:
    description: The path of a file with the runner's arguments for the selected tests, quoted for a shell.
  deferred-file:
    description: The path of a file with the tests that the budget deferred, one on each line.
  matrix:
    description: The shards as JSON, for `strategy.matrix` through `fromJSON`.
  sequencer:
    description: For Jest, Vitest and pytest, the path of a module that applies the order.
  results-folder:
    description: 'After `mode: test`, a folder with the results, for `mode: record` in another job.'
  failed:
    description: How many test cases failed.
  flaky:
    description: How many test cases passed only on a retry.
  quarantined:
    description: How many test cases failed in quarantine.
  risk-level:
    description: "The change's risk: `low`, `medium`, `high` or `critical`. Empty where it was not judged."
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
  main: ../../dist/regression-prioritization/index.js
