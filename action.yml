# Written by `npm run generate`.
name: Hindsight CI
description: Tells you what your own history says about your plans, specs and tests. Runs every audit that applies.
branding:
  icon: rewind
  color: purple
inputs:
  audits:
    description: The audits to run, of `corrective-ratio`, `drift`, `regression-prioritization`, `tdd-gate`,
      `test-optimizer`. Without this, all that apply. One on each line.
  base:
    description: Judge only the change since this branch, tag or commit, whatever the event.
  test-result:
    description:
      The `result` of the job that ran the tests. A run that crashed stores no failed test to tell of it. One of
      `success`, `failure`, `cancelled`, `skipped`.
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
  main: dist/suite/index.js
