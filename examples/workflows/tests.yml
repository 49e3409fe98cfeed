# Runs the tests with the likeliest failures first, retries those that fail, and stores the results.
# It is written for Node. For another language, change the steps that install the project.
name: Test

on:
  pull_request:
  merge_group:
  push:
    branches: [main] # tells a new failure from one that was there before

permissions: {}

jobs:
  # The only job that runs the change's code. It cannot write to the repository.
  test:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      checks: write
      pull-requests: write
    outputs:
      results: ${{ steps.test.outputs.results-folder }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - id: test
        uses: hindsight-ci/hindsight/actions/regression-prioritization@v0
        with:
          mode: test
          test-command: npm test
          store: false
      - if: ${{ !cancelled() && steps.test.outputs.results-folder != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: results
          path: ${{ steps.test.outputs.results-folder }}
          overwrite: true

  record:
    needs: test
    if: ${{ !cancelled() && needs.test.outputs.results != '' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write # the branch hindsight/state
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: results
          path: ${{ runner.temp }}/results
      - uses: hindsight-ci/hindsight/actions/regression-prioritization@v0
        with:
          mode: record
          junit: ${{ runner.temp }}/results
          fail-on: never # the test job has given the verdict
          comment: never
          check-run: false
