# Publishing the release v1.2.3 moves the tag v1 to it, which is what users' workflows name.
name: Release

on:
  release:
    types: [released] # not a pre-release

permissions: {}

concurrency: release

jobs:
  # The bundles are what users run, so they must be those of the released sources.
  verify:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - name: The tag names the version in package.json
        run: test "$GITHUB_REF_NAME" = "v$(node --print "require('./package.json').version")"
      - run: npm ci && npm run bundle
      - name: dist/ is current
        run: git add --all dist && git diff --cached --stat --exit-code

  move-major-tag:
    needs: verify
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - name: Move the tag, unless a later version has it
        run: |
          major=${GITHUB_REF_NAME%%.*}
          newest=$(git tag --list "$major.*" | grep -E '^v[0-9]+\.[0-9]+\.[0-9]+$' | sort --version-sort | tail -n 1)
          if [ "$newest" = "$GITHUB_REF_NAME" ]; then
            git push --force origin "HEAD:refs/tags/$major"
          else
            echo "$major stays where it is: the newest version is $newest."
          fi
