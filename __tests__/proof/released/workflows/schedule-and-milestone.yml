# Audits the whole repository each Monday, and when a milestone is closed.
# The reports arrive as one pull request that is kept up to date, so the default branch may be protected.
# That needs "Allow GitHub Actions to create and approve pull requests" in the repository's settings.
name: Hindsight audit

on:
  schedule:
    - cron: '17 6 * * 1'
  milestone:
    types: [closed]
  workflow_dispatch:

permissions: {}

concurrency: hindsight-audit

jobs:
  audit:
    runs-on: ubuntu-latest
    permissions:
      contents: write # the branch hindsight/report
      checks: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      # Optional. It spares a long history from being read again, and changes no result.
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/hindsight-cache
          key: hindsight-${{ github.sha }}
          restore-keys: hindsight-
      - uses: hindsight-ci/hindsight@v0
        with:
          report-pull-request: true
          fail-on: never
