/* What a file is, told from its path alone. */

const sourceExtension =
  /\.([cm]?[jt]sx?|py|go|java|kts?|scala|groovy|swift|m|mm|php|rb|cs|fs|vb|rs|c|cc|cpp|cxx|h|hh|hpp|exs?|erl|dart|lua|pl|pm|sh|bash|vue|svelte|clj|hs|ml|zig|r|jl|sql)$/i;

const testNames = [
  /[._-](test|spec|cy|e2e|e2e-spec)\.[cm]?[jt]sx?$/,
  /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/,
  /_test\.(go|rb|rs|exs|dart|c|cc|cpp)$|_spec\.rb$|(^|\/)test_[^/]*\.rb$/,
  /(Tests?|TestCase|Spec|[a-z\d]IT)\.(java|kt|scala|groovy|swift|php|cs|fs)$|(^|\/)Test[A-Z]\w*\.(java|kt)$/,
  /(^|\/)tests\/([^/]+\/)*[^/]+\.rs$|(^|\/)tests\.rs$/,
  /\.(feature|bats|phpt)$/,
];

// Jest and Mocha run every script in these folders, whatever its name.
const scriptInTestFolder = /(^|\/)(__tests__|test)\/.*(?<!\.d|\.config)\.[cm]?[jt]sx?$/;
const supportFolder = /(^|\/)(_*(fixtures?|mocks?|snapshots?)_*|testdata|test-data|support|helpers?|utils?)\//i;
const testFolder =
  /(^|\/)(_*tests?_*|testing|testdata|e2e|cypress|__mocks__|__snapshots__|[^/]+\.Tests?)\/|(^|\/)spec\/.*\.rb$|(^|\/)conftest\.py$/i;

export function isSourceFile(path: string): boolean {
  return sourceExtension.test(path);
}

/** A file that holds test cases, by the usual names of the common languages. */
export function isTestFile(path: string): boolean {
  if (isVendored(path)) return false;
  return testNames.some((name) => name.test(path)) || (scriptInTestFolder.test(path) && !supportFolder.test(path));
}

/** A test file, or anything that is there for tests: fixtures, helpers, snapshots. */
export function belongsToTests(path: string): boolean {
  return isTestFile(path) || testFolder.test(path);
}

export function isVendored(path: string): boolean {
  return /(^|\/)(node_modules|vendor|third[_-]party|site-packages|\.venv)\//.test(path);
}

export function isGenerated(path: string): boolean {
  return /(^|\/)(dist|generated|__generated__)\/|[._](min|generated|gen|pb|pb2)\.\w+$|\.(map|snap)$/.test(path);
}

export function isLockfile(path: string): boolean {
  return /\.lock(b|file)?$|(^|\/)([\w.]+[-.]lock\.(json|ya?ml)|npm-shrinkwrap\.json|go\.sum|Package\.resolved)$/.test(
    path,
  );
}

function isChangelog(path: string): boolean {
  return /(^|\/)(change(log|s)|history|news|release[-_]?notes)(\.(md|rst|txt|adoc))?$|(^|\/)\.changeset\//i.test(path);
}

export function isMarkdown(path: string): boolean {
  return /\.(md|markdown|mdx)$/i.test(path);
}

export function isDocumentation(path: string): boolean {
  return (
    isMarkdown(path) || isChangelog(path) || /\.(rst|adoc)$|(^|\/)(README|LICEN[CS]E|COPYING|AUTHORS)[^/]*$/.test(path)
  );
}

/** What sets up a CI service, as opposed to the build or the tests that it runs. */
export function isCiInfrastructure(path: string): boolean {
  return /^(\.github\/(workflows|actions)|\.circleci|\.buildkite|\.gitlab|\.woodpecker|\.?ci)\/|^\.github\/dependabot\.ya?ml$|(^|\/)(\.gitlab-ci|\.travis|\.?appveyor|\.cirrus|\.drone|azure-pipelines|bitbucket-pipelines|cloudbuild|\.?codecov)\.ya?ml$|(^|\/)Jenkinsfile$/.test(
    path,
  );
}
