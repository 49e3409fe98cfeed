/* What a file is, told from its path alone. It depends on no other part of project/, so sources/ may use it too. */
import { memoize } from 'es-toolkit';

/**
 * - `product`: source code that ships.
 * - `support`: what builds, configures or shows the product: settings, data, scripts, examples, declarations.
 * - `derived`: what nobody here writes: lockfiles, generated and vendored code.
 */
export type FileRole = 'product' | 'support' | 'test' | 'documentation' | 'derived';

const sourceExtension =
  /\.([cm]?[jt]sx?|py|go|java|kts?|scala|groovy|swift|m|mm|php|rb|cs|fs|vb|rs|c|cc|cpp|cxx|h|hh|hpp|exs?|erl|dart|lua|pl|pm|sh|bash|vue|svelte|clj|hs|ml|zig|r|jl|sql)$/i;

const testNames = [
  /[._-](test|spec|cy|e2e|e2e-spec)\.[cm]?[jt]sx?$/,
  /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/,
  /_test\.(go|rb|rs|exs|dart|c|cc|cpp)$|_spec\.rb$|(^|\/)(test_|test\/spec_(?!helper))[^/]*\.rb$/,
  /(Tests?|TestCase|Spec|[a-z\d]IT)\.(java|kt|scala|groovy|swift|php|cs|fs)$|(^|\/)Test[A-Z]\w*\.(java|kt)$/,
  /(^|\/)tests\/([^/]+\/)*[^/]+\.rs$|(^|\/)tests\.rs$/,
  /(^|\/)spec\/.*Spec\.[cm]?[jt]sx?$/,
  /\.(feature|bats|phpt)$/,
];

// Jest and Mocha run every script in these folders, whatever its name.
const scriptInTestFolder = /(^|\/)(__tests__|test)\/.*(?<!\.d|\.config)\.[cm]?[jt]sx?$/;
const testHelperFolder = /(^|\/)(_*(fixtures?|mocks?|snapshots?)_*|testdata|test-data|support|helpers?|utils?)\//i;
const testFolder =
  /(^|\/)(_*tests?_*|testing|testdata|e2e|cypress|__mocks__|__snapshots__|[^/]+\.Tests?)\/|(^|\/)spec\/.*\.rb$|(^|\/)conftest\.py$/i;
const sampleFolder = /(^|\/)(_*(fixtures?|examples|templates?)_*|__snapshots__|testdata|test-data|syntax-tests)\//i;
const perlTestFolder = /^x?t\//;

const manual =
  /\.[1-9](?:\.(?:in|xml))?$|(?:^|\/)(?:CHANGES|changelog\.d|newsfragments|releasenotes|man|docs?|Documentation)\//;
const media = /\.(?:png|jpe?g|gif|ico|svg|webp|pdf|woff2?|ttf|mp4)$/i;
const manifest =
  /(?:^|\/)(?:package\.json|requirements[^/]*\.(?:txt|in)|requirements\/[^/]+|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|go\.mod|Cargo\.toml|Gemfile|composer\.json|pom\.xml|build\.gradle(?:\.kts)?)$/;
const settingsFile =
  /\.(?:ya?ml|toml|ini|cfg|conf|json|properties|env|mk|am|ac|m4|cmake|tf)$|\.config\.[cm]?[jt]s$|(?:^|\/)(?:\.[^/]+|Dockerfile[^/]*|Makefile|CMakeLists\.txt|MANIFEST\.in)$/;

const supportSource =
  /\.(?:d\.[cm]?ts|(?:config|conf|stories)\.\w+|sh|bash|sql)$|(?:^|\/)(?:noxfile|[gG]ulpfile|Gruntfile|\.[^/]+)\.\w+$|(?:^|\/)(?:(?:doc|tools)\.go|(?:package|module)-info\.java)$/;
const supportAtAnyDepth =
  /(?:^|\/)(?:\.[^/]+|examples|benchmarks|benches|migrations?|fixtures?|mocks?|stories|typings)\//i;
/** Below a source folder these are parts of the product, as in `src/scripts/` or `src/main/java/com/example/`. */
const supportOutsideSources =
  /(?:^|\/)(?:(?:docs?|(?:web)?site|example|samples?|demos?|bench(?:mark)?|scripts?|hack|bin|sandbox|playgrounds?|research|experiments?|notebooks?|types)\/|(?:setup|conf)\.\w+$|[^/]+-conf(?:ig)?\.[cm]?[jt]s$)/i;
const sourceFolder = /(?<=^|\/)(?:src|source|lib|app|pkg|internal)\//i;
/** Deeper down, `tools` is more often a module, as in `agent/tools/search.py`. */
const supportAtTop = /^(?:(?:packages|apps|crates|services)\/[^/]+\/)?tools\/|^(?:specs|tasks)\//i;

/** Memoized, since a long history asks about the same few paths many thousands of times. */
export const roleOf: (path: string) => FileRole = memoize((path: string): FileRole => {
  if (isLockfile(path) || isGenerated(path) || isVendored(path) || path.startsWith('.aiwg/')) return 'derived';
  if (belongsToTests(path) || perlTestFolder.test(path)) return 'test';
  if (!isSourceFile(path))
    return isDocumentation(path) || manual.test(path) || media.test(path) ? 'documentation' : 'support';
  const isSupport =
    [supportSource, supportAtAnyDepth, supportAtTop].some((pattern) => pattern.test(path)) ||
    supportOutsideSources.test(outsideSources(path));
  return isSupport ? 'support' : 'product';
});

export function isProductCode(path: string): boolean {
  return roleOf(path) === 'product';
}

/** Where a fault can be: in the product, or in what builds and configures it. */
export function isCodeOrSettings(path: string): boolean {
  const role = roleOf(path);
  return role === 'product' || role === 'support';
}

/** What a test file is named after, and the same for its source: `cart` for `tests/test_cart.py` and `src/cart.ts`. */
export function testSubjectOf(path: string): string {
  const [file = '', folder = ''] = path.split('/').reverse();
  const name = file.replace(/\..*/, '');
  return (/^(?:index|__init__|mod|main)$/.test(name) ? folder || name : name)
    .replace(/^test_|^Test(?=[A-Z])|[_-](?:tests?|spec)$|(?:Tests?|TestCase|Spec|(?<=[a-z\d])IT)$/, '')
    .replace(/[-_]/g, '')
    .toLowerCase();
}

export function isDependencyFile(path: string): boolean {
  return isLockfile(path) || manifest.test(path);
}

export function isSettingsFile(path: string): boolean {
  return settingsFile.test(path) || isCiInfrastructure(path);
}

export function isSourceFile(path: string): boolean {
  return sourceExtension.test(path);
}

/** A file that holds test cases, by the usual names of the common languages. */
export function isTestFile(path: string): boolean {
  if (isVendored(path)) return false;
  return testNames.some((name) => name.test(path)) || (scriptInTestFolder.test(path) && !testHelperFolder.test(path));
}

/** A test file, or anything that is there for tests: fixtures, helpers, snapshots. */
export function belongsToTests(path: string): boolean {
  return isTestFile(path) || testFolder.test(path);
}

/** Test data, which may hold files that are named like tests and are never run. */
export function isInFixtures(path: string): boolean {
  return /(^|\/)(_*fixtures_*|testdata)\//.test(path);
}

/**
 * Fixtures, examples and templates: their tests, specs and settings are not the project's own. `example` is also a
 * common Java package, so it counts only outside a source folder.
 */
export function isSample(path: string): boolean {
  return sampleFolder.test(path) || /(^|\/)example\//.test(outsideSources(path));
}

function outsideSources(path: string): string {
  return path.slice(0, sourceFolder.exec(path)?.index);
}

export function isVendored(path: string): boolean {
  return /(^|\/)(node_modules|vendor|third[_-]party|site-packages|\.venv)\//.test(path);
}

export function isGenerated(path: string): boolean {
  return /(^|\/)(dist|generated|__generated__)\/|[._](min|generated|gen|pb|pb2)\.\w+$|\.(map|snap)$/.test(path);
}

const generatedNotice =
  /^\W{1,8}(?:@generated|(?:code|this file (?:is|was)) (?:auto-?|automatically )?generated\b|auto-?generated\b|generated (?:automatically|by)\b|generated\b.*\bdo not edit\b)/im;

export function saysItIsGenerated(text: string): boolean {
  return generatedNotice.test(text.slice(0, 500));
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
