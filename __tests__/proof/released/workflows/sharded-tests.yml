# Ranks the tests once, runs them in balanced shards with the likeliest failures first, and records the results.
# It is written for Jest with jest-junit. docs/test-runners.md has the command for other runners.
# If `rank` fails, the other jobs are skipped, and a skipped job passes as a required check. So require `rank` too.
name: Test

on:
  pull_request:
  merge_group:
  push:
    branches: [main] # tells a new failure from one that was there before

permissions: {}

jobs:
  rank:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      checks: write
      pull-requests: write
    outputs:
      matrix: ${{ steps.rank.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: rank
        uses: hindsight-ci/hindsight/actions/regression-prioritization@v0
        with:
          shards: 4
      - uses: actions/upload-artifact@v7
        with:
          name: order
          path: ${{ steps.rank.outputs.order-file }}
          overwrite: true

  # The only job that runs the change's code. It can write nothing.
  test:
    needs: rank
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.rank.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v8
        with:
          name: order
          path: ${{ runner.temp }}/order
      - id: select
        uses: hindsight-ci/hindsight/actions/regression-prioritization@v0
        with:
          mode: select
          order-file: ${{ runner.temp }}/order/order.json
          shard: ${{ matrix.shard }}
          dry-run: true # a shard has nothing to publish
      - run: npx jest --testSequencer="$SEQUENCER" --passWithNoTests --reporters=default --reporters=jest-junit
        env:
          SEQUENCER: ${{ steps.select.outputs.sequencer }}
          JEST_JUNIT_ADD_FILE_ATTRIBUTE: 'true'
          JEST_JUNIT_REPORT_TEST_SUITE_ERRORS: 'true'
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: junit-${{ matrix.shard }}
          path: junit.xml
          overwrite: true

  record:
    needs: [rank, test]
    if: ${{ !cancelled() && needs.rank.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write # the branch hindsight/state
      checks: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: junit-*
          path: ${{ runner.temp }}/reports
      - uses: hindsight-ci/hindsight/actions/regression-prioritization@v0
        with:
          mode: record
          junit: ${{ runner.temp }}/reports
