/* The commands that run tests, in scripts, Makefiles and workflows. */
import type { SettingLine } from './lines.js';

export interface TestCommandLine extends SettingLine {
  /** Such as `pytest` or `go test`. */
  program: string;
  ignoresFailure: boolean;
  /** The options that leave tests out, each with its value. */
  filters: string[];
  /** The files, folders and packages that it names. */
  paths: string[];
}

const testCommand =
  /(?<![\w.:=$]|[\w-]-)(?:(?:npm|pnpm|yarn|bun|composer)(?: run| -r)? (?:test|coverage)[\w:-]*|(?:go|cargo|dotnet|deno|playwright|artisan|rails|manage\.py|mix) test|cargo (?:nextest run|tarpaulin|llvm-cov)|(?:make|just|rake|task) (?:test|check|spec|cover)[\w:-]*|(?:mvnw?|gradlew?)(?=.* (?:\S*:)?(?:test|verify|check|build|install|package)\b)|(?:node|tsx) (?:\S+ ){0,4}--test|\$\((?:GO|CARGO)\) test|(?:pytest|unittest|tox|nox|jest|vitest|mocha|ava|jasmine|rspec|phpunit|pest|paratest|gotestsum|ginkgo|cypress run)(?=$|[ "';]))/;
const notACommand =
  /\b(?:install|add|require|import|echo|uninstall)\b[^&;|]*$|^-? ?(?:name|description|id|key|if|uses|needs|deps|\.PHONY)\b|^["'[<]$/;
const filter =
  /(?<= )(?:(?:--(?:ignore(?:-glob)?|deselect|testPathIgnorePatterns|exclude(?:-group|-pattern|-task|-tag)?|skip|test-skip-pattern|test-name-pattern|testNamePattern|testPathPatterns?|grep(?:-invert)?|fgrep|filter|tag|tests|group|testsuite|example|label-filter)|-(?:skip|run|k|m|t|g|E|Dtest|Dgroups|DexcludedGroups))[= ](?:\\?"[^"]*"|'[^']*'|[^\s"]+)|-x (?:\S*:)?(?:\w*[tT]est\w*|check)|-D(?:skipTests|skipITs|maven\.test\.skip|jacoco\.skip)(?!=false)|-short\b|--(?:passWithNoTests|no-run|collect-only|co(?![\w-])|dry-run|only-?[cC]hanged|lf|last-failed|updateSnapshot|update-snapshots|snapshot-update|no-cov|invert|lib)\b|-u\b)/g;
const ignoresFailure =
  /\|\| *(?:true|:|exit 0|echo|\/bin\/true)(?![\w-])(?!.*\bexit [1$])|; *(?:true|exit 0)\b|maven\.test\.failure\.ignore(?!=false)|testFailureIgnore=true|--(?:ignore-exit-code|failure-exit-code[= ]0|ignore-run-fail|dangerouslyIgnoreUnhandledErrors)/;

/** Whether a pipe has the exit code of its last command. Other CI services, and a step that names its shell, set `pipefail`. */
export function pipesHideFailure(path: string, text: string): boolean {
  return (
    /^\.github\/workflows\/|(?:package\.json|[mM]akefile)$/.test(path) &&
    !/pipefail|PIPESTATUS|\bshell:|windows/i.test(text)
  );
}

export function testRunIn(line: SettingLine, path: string, isPipeLossy: boolean): TestCommandLine | undefined {
  // In JSON and in a Makefile, what stands before the colon is a name.
  const text = path.endsWith('.json') ? line.text.replace(/^"[^"]*": */, ' ') : line.text;
  const found = testCommand.exec(text);
  const isDependency = line.parents.some(({ text }) => /dependencies|^deps\b|^"?require|^\[dependency/i.test(text));
  if (
    !found ||
    isDependency ||
    notACommand.test(text.slice(0, found.index)) ||
    /^(?:import|from|def|const) /.test(text)
  )
    return undefined;
  const rest = text.slice(found.index + found[0].length);
  const [own = ''] = rest.split(/&&|\|\||[;>]| \| /);
  const isPrefixed = /^@?-@?[\w$.]/.test(text) || (path.endsWith('tox.ini') && /^(?:commands *= *)?- /.test(text));
  const values = own
    .replace(filter, '')
    .replace(/ -{1,2}(?:c|o|r|p|config|cov\S*|junit\S*|require|reporter\S*|manifest-path|results\S*|f)[ =]\S+/g, '');
  return {
    ...line,
    program: found[0],
    ignoresFailure: isPrefixed || ignoresFailure.test(rest) || (isPipeLossy && /\| *tee\b[^|]*$/.test(rest)),
    filters: (own.match(filter) ?? []).filter((one) => !/^-t \d|^-m (?:pytest|unittest)/.test(one)),
    paths: values.split(/[ "',\\]+/).filter((word) => /^\$|^[\w.*][^=$]*(?:\/|\.(?:py|rb|php|[jt]s)\b)/.test(word)),
  };
}
