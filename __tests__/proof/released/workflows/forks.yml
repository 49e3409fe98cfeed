# A fork's pull request gets a read-only token, so its own run cannot comment. This workflow does, after that run.
# It takes effect once it is on the default branch. It reads the change as data: add no step that checks it out or runs it.
name: Hindsight for forks

on:
  workflow_run:
    workflows: [Test] # the name of a workflow that runs on pull_request, such as sharded-tests.yml
    types: [completed]

permissions: {}

jobs:
  audit:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    permissions:
      contents: read
      checks: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7 # the default branch
        with:
          persist-credentials: false
      - uses: hindsight-ci/hindsight@v0

  # Leave this job out if that workflow uploads no JUnit reports.
  failures:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.head_repository.full_name != github.repository &&
      contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    permissions:
      actions: read # the other run's artifacts
      contents: read # a stranger's results are judged, and not stored
      checks: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Outside the workspace, where an artifact can replace no file.
      - uses: actions/download-artifact@v8
        with:
          pattern: junit-*
          path: ${{ runner.temp }}/reports
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: hindsight-ci/hindsight/actions/regression-prioritization@v0
        with:
          mode: record
          junit: ${{ runner.temp }}/reports
