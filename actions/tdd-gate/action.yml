# Written by `npm run generate`.
name: Hindsight tdd-gate
description: Was this feature built test-first, and is there evidence enough to release it?
branding:
  icon: rewind
  color: purple
inputs:
  feature:
    description: Decide go or no-go for this feature now, whatever phase it has reached. One on each line.
  junit:
    description: 'JUnit reports of the unit tests: evidence L1. One on each line.'
  integration-junit:
    description: 'JUnit reports of the integration tests: evidence L2. One on each line.'
  checks:
    description: Check runs that must have succeeded before a release. One on each line.
  test-command:
    description: The command that runs the tests. With it, a change's new tests are proved to fail without the change.
  mutants:
    description: 'The most small faults to make in the changed lines, to see whether `test-command` notices them. Default: `0`.'
  time-limit:
    description: 'The most seconds that `test-command` may take, over all its runs. Default: `600`.'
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
  decision:
    description: 'Over all the features judged: `no-go` if any is, else `pending` if any is, else `go`. Empty if there is none.'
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
  main: ../../dist/tdd-gate/index.js
