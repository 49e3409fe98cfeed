name: Hindsight
on:
  pull_request:
  push:
    branches: [main] # your default branch
permissions:
  contents: write
  checks: write
  pull-requests: write
jobs:
  hindsight:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: hindsight-ci/hindsight@v0
