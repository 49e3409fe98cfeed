# Measures ways to make a pytest suite faster. Start it by hand: `measure` first, then `plan` to shape the plan, and
# `approve` with the plan's hash. It runs your tests with a token that can write, so start it only on code you trust.
name: Test speed

on:
  workflow_dispatch:
    inputs:
      mode: { type: choice, options: [measure, plan, approve] }
      drop: { description: Ids to leave out }
      order: { description: Ids to put first }
      max-commits: { description: The most commits }
      hash: { description: The plan to approve }

permissions: {}

jobs:
  speed:
    runs-on: ubuntu-latest
    permissions:
      contents: write # the report, and the branch hindsight/state
      checks: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - if: inputs.mode == 'measure'
        run: pip install -e . pytest pytest-xdist
      - uses: hindsight-ci/hindsight/actions/test-optimizer@v0
        with:
          mode: ${{ inputs.mode }}
          drop: ${{ inputs.drop }}
          order: ${{ inputs.order }}
          max-commits: ${{ inputs.max-commits }}
          hash: ${{ inputs.hash }}
      # Plans from the new measurements, and brings the saved report up to date.
      - if: inputs.mode == 'measure'
        uses: hindsight-ci/hindsight/actions/test-optimizer@v0
