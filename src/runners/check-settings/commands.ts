/* The commands that run tests, in scripts, Makefiles and workflows. */
import { exitCodeLossFinder } from './exit-code.js';
import type { SettingLine } from './lines.js';

export interface TestCommandLine extends SettingLine {
  /** Such as `pytest` or `go test`. */
  program: string;
  /** The line that drops its exit code, if one does. */
  ignoredAt: SettingLine | undefined;
  /** The options that leave tests out, each with its value. */
  filters: string[];
  /** The files, folders and packages that it names. */
  paths: string[];
}

const anyOf = (patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join('|')})`;

const programs = [
  /(?:npm|pnpm|yarn|bun|composer|turbo|nx)(?: -r| (?:--filter|--prefix|workspace)[ =]\S+)?(?: run)? (?:test|coverage|e2e)[\w:-]*/,
  /(?:go|cargo|dotnet|deno|playwright|artisan|rails|manage\.py|mix|\$\((?:GO|CARGO)\)) test/,
  /cargo (?:nextest run|tarpaulin|llvm-cov)|coverage report(?=.*fail-under)/,
  /(?:make|just|rake|task) (?:test|check|spec|cover)[\w:-]*|exec rake(?=$| *[|;&])/,
  /(?:mvnw?|gradlew?)(?=.* (?:\S*:)?(?:test|verify|check|build|install|package)\b)/,
  /(?:node|tsx) (?:\S+ ){0,4}--test|(?<=\/)(?:run[-_])?tests?\.sh/,
  /(?:pytest|unittest|tox|nox|jest|vitest|mocha|ava|jasmine|rspec|phpunit|pest|paratest|gotestsum|ginkgo|cypress run)(?=$|[ "';])/,
];
const testCommand = new RegExp(String.raw`(?<![\w.:=$]|[\w-]-)${anyOf(programs)}`);
const notACommand =
  /\b(?:install|add|require|import|echo|uninstall|chmod)\b[^&;|]*$|^-? ?(?:name|description|id|key|if|uses|needs|deps|\.PHONY)\b|^["'[<]$/;

const filtersWithValue = [
  /--(?:ignore(?:-glob)?|deselect|testPathIgnorePatterns|exclude(?:-group|-pattern|-task|-tag)?|skip|test-skip-pattern)/,
  /--(?:test-name-pattern|testNamePattern|testPathPatterns?|grep(?:-invert)?|fgrep|filter|tag|tests|group|testsuite|example|label-filter)/,
  /-(?:skip|run|list|k|m|t|g|E|Dtest|Dgroups|DexcludedGroups)/,
];
const filtersAlone = [
  /-x (?:\S*:)?(?:\w*[tT]est\w*|check)|-D ?(?:skipTests|skipITs|maven\.test\.skip|jacoco\.skip)(?!=false)/,
  /--(?:passWithNoTests|no-run|collect-only|co(?![\w-])|dry-run|only-?[cC]hanged|changed|lf|last-failed|no-cov|invert|lib)\b/,
  /--(?:updateSnapshot|update-snapshots|ignore-snapshots|snapshot-update)\b|-u\b/,
  /-short\b|-count[= ]0\b|--shard[= ]\d+\/\d+|--coverageThreshold[= ]['"\\]*\{\}|grep -v \S+(?=\))/,
];
const filter = new RegExp(
  String.raw`(?<= )(?:${anyOf(filtersWithValue)}[= ](?:\\?"[^"]*"|'[^']*'|[^\s"]+)|${anyOf(filtersAlone)})`,
  'g',
);
const otherOption = / -{1,2}(?:c|o|r|p|config|cov\S*|junit\S*|require|reporter\S*|manifest-path|results\S*|f)[ =]\S+/g;

export function findTestRuns(path: string, content: string, lines: readonly SettingLine[]): TestCommandLine[] {
  if (/\.(?:[cm]?[jt]s|xml|rb|py|csproj|props|kts|gradle)$|Cargo\.toml$/.test(path)) return [];
  const lossAt = exitCodeLossFinder(path, content, lines);
  const end = lines.findIndex(({ text, parents }) => path.endsWith('.sh') && text === 'exit 0' && parents.length === 0);

  return lines.slice(0, end === -1 ? undefined : end).flatMap((line): TestCommandLine | [] => {
    // In JSON, what stands before the colon is a name.
    const text = path.endsWith('.json') ? line.text.replace(/^"[^"]*": */, ' ') : line.text;
    const found = testCommand.exec(text);
    if (!found || notACommand.test(text.slice(0, found.index)) || /^(?:import|from|def|const) /.test(text)) return [];
    if (line.parents.some(({ text }) => /dependencies|^deps\b|^"?require|^\[dependency|^paths/i.test(text))) return [];
    const rest = text.slice(found.index + found[0].length);
    const [own = ''] = rest.split(/&&|\|\||[;>]| \| (?!grep -v \S+\))/);
    const words = own
      .replace(filter, '')
      .replace(otherOption, '')
      .split(/[ "',\\]+/);
    return {
      ...line,
      program: found[0],
      ignoredAt: lossAt(line, rest),
      filters: (own.match(filter) ?? []).filter((one) => !/^-t \d|^-m (?:pytest|unittest)/.test(one)),
      paths: words.filter((word) => /^\$|^[\w.*][^=$]*(?:\/|\.(?:py|rb|php|[jt]s)\b)/.test(word)),
    };
  });
}

/** How many test commands a line chains. */
export function countTestCommands({ text }: SettingLine): number {
  return text.split('&&').filter((command) => testCommand.test(command)).length;
}
