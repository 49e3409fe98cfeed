# Every audit that applies, on each change and on the default branch.
name: Hindsight

on:
  pull_request:
  merge_group: # a merge queue waits for the required checks too
  push:
    branches: [main]

permissions: {}

jobs:
  change:
    if: github.event_name != 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      checks: write # the check run and its annotations
      pull-requests: write # the one comment
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # without it, each 100 commits of history cost an API request
          persist-credentials: false
      - uses: hindsight-ci/hindsight@v0

  repository:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write # commits the reports
      checks: write
      pull-requests: read # the commits and milestones of merged pull requests
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: hindsight-ci/hindsight@v0
