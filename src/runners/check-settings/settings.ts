/* What a settings file says about which tests run, and about what makes the run fail. */
import { findTestRuns, type TestCommandLine } from './commands.js';
import { readLines, type SettingLine } from './lines.js';

export interface Setting extends SettingLine {
  kind: 'excluded' | 'included' | 'filter' | 'threshold' | 'tolerance' | 'switch';
  /** What is set. For a threshold, with the scope that it holds for. */
  key: string;
  value: string;
}

export interface CheckSettings {
  lines: SettingLine[];
  runs: TestCommandLine[];
  settings: Setting[];
}

const excludes =
  /\b(?:(?:test|module|coverage)PathIgnorePatterns|testIgnore|grepInvert|excludeSpecPattern|norecursedirs|collect_ignore(?:_glob)?|exclude(?:Tags|TestsMatching|Categories|Groups|dGroups|Engines|_pattern)|filter_run_excluding|add_filter|TestCaseFilter|default-filter|Compile Remove|omit)\b/;
/** These words are also those of linters, bundlers and matrices, so they count only in a part about tests. */
const mayExclude = /(?:^|[\s"'<{.])(?:excludes?|ignore)\b["']?\s*[:=>("' ]/;
const aboutTests =
  /^"?(?:test|jest|mocha|ava|nyc|c8|coverage)"?:|^(?:tasks\.)?(?:test\b|withType.*Test|named.*test)|^<(?:testsuite|groups|methods)\b|TestTask/;
const testsOnlyFile = /mocharc|nycrc|c8rc|vitest|karma|phpunit|testng|codecov/;
const includes =
  /\b(?:testMatch|collectCoverageFrom|testpaths|python_files|specPattern|spec_files|roots|includeTags|includeTestsMatching|test_files)\b/;
const mayInclude = /(?:^|[\s"'{])(?:include|spec|files)["']?\s*[:=( ]|^<(?:directory|file|include|class)\b/;
const option =
  /(?<=^|[\s"'=])(?:--(?:ignore(?:-glob)?|deselect|exclude-pattern|tag)|-[km])[= ]+(?:\\?"[^"]*"|'[^']*'|[^\s"',]+)|(?<=[\s"'])--(?:co|collect-only|no-cov)(?![\w-])/g;

const filtersByName = /^["']?(?:f?grep|testNamePattern)["']?: *["']?([^"',]+)/;

const threshold =
  /(?<![\w])(?<name>(?:cov-)?fail[-_]under(?:[-_]\w+)?|minimum_coverage\w*|\w*cov\w*[-_](?:threshold|min\w*)|min\w*[-_]cov\w*|min(?:imum|Value|Bound)?|lines?|branch(?:es)?|functions|statements|target|total|threshold)["']?(?: *[:=?>(]{1,2} *| +)["']?(?:BigDecimal\(")?(?<value>\d+(?:\.\d+)?)/gi;
const tolerance = /\b(maxDiffPixel(?:s|Ratio)|failureThreshold): *([\d.]+)/g;
const aboutCoverage =
  /cover|\bcov\b|thresholds|(?<=p:|<)threshold|jacoco|kover|violationRules|\bnyc\b|\bc8\b|<limit>|<(?:whitelist|source)\b/i;

const switches =
  /\b(?:ignoreFailures|testFailureIgnore|skipTests|skipITs|maven\.test\.(?:skip|failure\.ignore)|passWithNoTests|dangerouslyIgnoreUnhandledErrors|ignoreSnapshots|ignore_outcome|informational)["']? *[:=>(] *true|\b(?:forbidOnly|xfail_strict|failOnViolation|haltOnFailure|IsTestProject|autotests|fail_on_error|check-coverage|failOn(?:Risky|Warning|EmptyTestSuite))["']? *[:=>] *"?false|\b(?:failure_exit_code|exitstatus) *= *0|\b100: *false|^\.IGNORE:|\btest\.enabled *= *false/i;
/** That counts only where the command ran the tests before, and commands are compared for it. */
const skipsInCommand = /\bmvnw? .*-D ?(?:skipTests|skipITs|maven\.test\.skip)/;
const switchesInTests = /^(?:(?:isE|e)nabled *= *false|onlyIf *\{ *false|<skip>true)/;
const switchesOfStep =
  /^(?:- )?(?:(?:continue-on-error|allow_failure|continueOnError|soft_fail|ignore_error): *(?:true|\$\{\{ *true)|if: *(?:\$\{\{ *)?false|when: *(?:manual|never))/;

export function readCheckSettings(path: string, text: string): CheckSettings {
  const lines = readLines(path, text);
  const runs = findTestRuns(path, text, lines);
  const runLines = new Set(runs.map(({ line }) => line));
  const holdsRun = new Set<SettingLine>(runs.flatMap(({ parents }) => parents));
  const isWorkflow = /\.ya?ml$/.test(path) && !testsOnlyFile.test(path);
  let plugin = '';

  const settings = lines.flatMap((line): Setting[] => {
    const { text, parents } = line;
    const set = (kind: Setting['kind'], key: string, value: string): Setting => ({ ...line, kind, key, value });
    plugin = /<artifactId>(.*?)</.exec(text)?.[1] ?? (text.includes('</plugin>') ? '' : plugin);
    const trail = [...parents.map((parent) => parent.text), text];
    const isInTests =
      testsOnlyFile.test(path) || /surefire|failsafe|jacoco/.test(plugin) || trail.some((one) => aboutTests.test(one));
    const found: Setting[] = [];

    const isCoverage = aboutCoverage.test(`${path} ${plugin} ${trail.join(' ')}`);
    for (const { groups: { name = '', value = '' } = {} } of text.matchAll(threshold)) {
      // Codecov's `threshold` is the drop that it allows.
      if (!(isCoverage || /under/.test(name)) || (name === 'threshold' && path.includes('codecov'))) continue;
      found.push(set('threshold', name.toLowerCase(), value));
    }
    for (const [, name = '', value = ''] of text.matchAll(tolerance)) found.push(set('tolerance', name, value));

    const step = text.startsWith('- ') ? line : parents.at(-1);
    const isOfRun = step !== undefined && (holdsRun.has(step) || runLines.has(step.line));
    if (
      (switches.test(text) && !skipsInCommand.test(text)) ||
      (isInTests && switchesInTests.test(text)) ||
      (isOfRun && switchesOfStep.test(text))
    )
      found.push(set('switch', 'switch', text.replace(/^- |[\s,]/g, '')));
    if (/^(?:doc)?test *= *false/.test(text) && /^\[+(?:lib|test)\]/.test(parents[0]?.text ?? ''))
      found.push(set('switch', 'switch', text));
    if (isWorkflow || runLines.has(line.line)) return found;

    if (trail.some((one) => /addopts/.test(one)) || /\.(?:rspec|opts)$/.test(path))
      found.push(...(text.match(option) ?? []).map((one) => set('excluded', 'option', one.replace(/["'\\]/g, ''))));
    const pattern = isInTests || /jest|playwright/.test(path) ? filtersByName.exec(text)?.[1] : undefined;
    if (pattern) found.push(set('filter', 'name', pattern));
    const holds = (sure: RegExp, unsure: RegExp): string | undefined =>
      trail.map((one) => sure.exec(one)?.[0] ?? (isInTests ? unsure.exec(one)?.[0] : undefined)).findLast(Boolean);
    const [excluding, including] = [holds(excludes, mayExclude), holds(includes, mayInclude)];
    const key = excluding ?? including;
    if (key === undefined) return found;
    const own = text.includes(key) ? text.slice(text.indexOf(key) + key.length - (/["']$/.test(key) ? 1 : 0)) : text;
    const scope = isCoverage || /omit|add_filter|Coverage/.test(key) ? 'coverage' : 'tests';
    // Among included globs, one that starts with `!` excludes.
    const kindOf = (value: string): Setting['kind'] => (excluding || value.startsWith('!') ? 'excluded' : 'included');
    return [...found, ...valuesIn(own).map((value) => set(kindOf(value), scope, value.replace(/^!/, '')))];
  });
  return { lines, runs, settings };
}

function valuesIn(text: string): string[] {
  const [list = ''] = text
    .replace(/^["']?\s*[:=]/, '')
    .replace(/\bsuffix="[^"]*"/, '')
    .split(/\], /);
  const element = /(?:^|>)([^<>]+)<\//.exec(list)?.[1];
  const quoted = [...list.matchAll(/"([^"]+)"|'([^']+)'|(?<=[ [])\/(\S+)\/(?=[,\]]|$)/g)].map(
    ([, double, single, pattern]) => double ?? single ?? pattern ?? '',
  );
  const bare = /[<>{}()]|(?:^|[\s[])\.\.\./.test(list) ? [] : list.split(/[\s,]+/);
  return (element?.split(',') ?? (quoted.length > 0 ? quoted : bare))
    .map((value) => value.trim())
    .filter((value) => /\w/.test(value) && !/^(?:true|false|\$\{[\w.-]+\})$/.test(value));
}
