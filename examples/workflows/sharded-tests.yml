# Ranks the tests once, runs them in balanced shards with the likeliest failures first, and records the results.
# It is written for Node. For another language, change the steps that install the project.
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

  # The only job that runs the change's code. It cannot write to the repository.
  test:
    needs: rank
    runs-on: ubuntu-latest
    permissions:
      contents: read
      checks: write
      pull-requests: write
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.rank.outputs.matrix) }}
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
      - uses: actions/download-artifact@v8
        with:
          name: order
          path: ${{ runner.temp }}/order
      - id: test
        uses: hindsight-ci/hindsight/actions/regression-prioritization@v0
        with:
          mode: test
          test-command: npm test
          order-file: ${{ runner.temp }}/order/order.json
          shard: ${{ matrix.shard }}
          store: false
      - if: ${{ !cancelled() && steps.test.outputs.results-folder != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: results-${{ matrix.shard }}
          path: ${{ steps.test.outputs.results-folder }}
          overwrite: true

  record:
    needs: [rank, test]
    if: ${{ !cancelled() && needs.rank.result == 'success' }}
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
          pattern: results-*
          path: ${{ runner.temp }}/reports
      - uses: hindsight-ci/hindsight/actions/regression-prioritization@v0
        with:
          mode: record
          junit: ${{ runner.temp }}/reports
          fail-on: never # the shards have given the verdict
          comment: never
          check-run: false
