# Hindsight audits itself, with the bundles of the commit that it judges.
name: Hindsight

on:
  pull_request:
  merge_group:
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
          fetch-depth: 0
          persist-credentials: false
      - uses: ./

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
      - uses: ./
