import { stripVTControlCharacters } from 'node:util';
import { uniq, uniqBy } from 'es-toolkit';
import { isSourceFile } from '../../project/roles.js';
import { forwardSlashes } from '../../sources/files/paths.js';

/** What a runner's log, or a few typed words, says has failed. */
export interface FailureLog {
  /** Each names a failing test, perhaps with its file and suites. */
  headings: string[];
  /** The files that the failures name, as written. */
  places: { path: string; line: number | undefined }[];
  /** Likeliest first, without stacks. */
  errors: string[];
}

const longestLine = 400;
const most = { headings: 200, places: 2000, errors: 20, typedLines: 3 };

export const errorStart =
  /\b(?:[A-Z]\w{0,60}(?:Error|Exception|Warning)(?::| \[)|(?:Error|ERROR|error|panic|fatal|FATAL): \S|[Ss]egmentation fault|[Aa]ssertion .{1,200} failed|[Cc]annot read propert)/;

/** What a CI service, or a tool that runs several packages, puts before each line. */
const linePrefix = new RegExp(
  [
    /^(?:[^\t]{1,100}\t[^\t]{1,100}\t)?\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]? /, // Actions, Jenkins
    /^[@\w/.-]{1,60}[: ]test(?::\w+)?: /, // Turborepo, pnpm
    /^[\w.-]{1,60}[-_]\d{1,3} +\| |^#\d{1,3} \d{1,5}\.\d{1,3} /, // Docker's compose and build
    /^\[gw\d+\] \[ *\d+%\] /, // pytest-xdist
  ]
    .map(({ source }) => source)
    .join('|'),
);

const unittestHeading = /^(?:FAIL|ERROR): (\w+) \(.*\)/;
/** The first group is the test's name. */
const headingForms = [
  /^(?:FAILED|ERROR) (\S+::.+?)(?: - .*)?$/, // pytest
  /^_+ (?:ERROR at \w+ of )?(\w.*?) _+$/,
  /^(\S+::.+) (?:FAILED|ERROR)(?: +\[ *\d+%\])?$/,
  unittestHeading,
  /^FAIL\s+(?:\|[^|]+\| +|\[ *[\d.]+s\] )?(.+)/, // Jest, Vitest, nextest
  /^(?:[●✕✖✗✘×]|\(fail\)|\d{1,4}\)|not ok \d+(?: -)?) +(?:\|[^|]+\| +)?(?!(?:Console|failing tests:|Failure:|Error:)$)(.+)/, // also Mocha, RSpec, TAP
  /^([A-Z][\w:]*#test_.+?)(?: \[.+\])?:$/, // Minitest
  /^rspec (\S+ # .+)/,
  /^(?:--- FAIL:|=== FAIL: \S+) (\S+)/, // Go, gotestsum
  /^(?:test (?=\S+ \.{3} FAILED)|---- (?=\S+ stdout))(\S+)/, // Cargo
  /^\[ERROR\] +([\w.$]+[.#]\w+)(?::\d+| .*<<<)/, // Maven
  /^(\S.* > .+) FAILED$/, // Gradle
  /^Failed (\S.*) \[.{1,20}\]$/, // .NET
  /^\[ +FAILED +\] (\S+\.\S+)/, // GoogleTest
];
const afterName = / (?:\(\d[\d.]* ?m?s\)|\[?\d[\d.]*m?s\]?|─+)$/;
/** Mocha's list of failures puts each suite on a line of its own, indented further, and the test with a colon last. */
const nestedTitles = /^( +\d{1,4}\) .+)\n((?: {7,}[^\s:].*(?<!:)\n){0,8}? {7,}\S.*):$/gm;

/** Errors that a runner marks by their place in the output, whatever they say. */
const markedError = /^(?:E {3}(?! )|\S+_test\.go:\d+: |Error: +\t|→ |Failure\/Error: |(?=Failed asserting ))(.+)/;
/** What the tools around a test say whenever anything fails. */
const banner =
  /^(?:npm (?:ERR!|error)|> \S|\$ |yarn run|info Visit|make(?:\[\d+\])?: |##\[|\[(?:INFO|WARNING)\]|RUN |Test (?:Files|Suites)|Tests?:? +\d|Snapshots:|Time:|Duration|Start at|Ran (?:all|\d)|platform |rootdir:|configfile:|plugins:|collected |\S+\.py [.sxXFE]+(?: +\[ *\d+%\])?$|[=⎯─-]{3}|exit status)|ELIFECYCLE|Command failed with exit code|Process completed with exit code|BUILD FAIL|test failed, to rerun|\d subtests? failed/;
const passed = /^(?:[✓✔√] |ok \d|ok\s+\S+\s+[\d(]|PASS\b|--- PASS)|(?:\.{3} ok| PASSED(?: +\[ *\d+%\])?)$/;
/** With `-v`, Go also prints what passing tests logged, in the form of an error. */
const passedWithOutput = /^=== RUN +(\S+)\n(?: {4}.*\n){1,200}--- PASS: \1 /gm;
/** Pytest's summary repeats each error as far as the line has room, which may be a word or two. */
const cutShort = /^(?:FAILED|ERROR) \S+::.+ - .{0,40}\.{3}$/;
const frame = /^(?:at \S|File "|Traceback |❯ )/;
/** Source code that a runner quotes may itself raise or expect an error. */
const quotedSource = /^(?:>? *\d+ ?\||>? *(?:raise|throw|except|with|def|assert) |#|\/\/)/;
/** In a test's log, an error that opens a string or a line of one is the test's own data. */
const insideString = /(?:["'`]|\\n)$/;
const place = /((?:[\w@.+-]{1,100}[/\\]){0,30}[\w@+-][\w@.+-]{0,100}\.[a-z]{1,7})\b(?:(?::|", line |:line )(\d+))?/;

export function readFailure(text: string): FailureLog {
  const lines = linesOf(text);
  const names = lines.map(testNameIn);
  // What comes before the first failure was printed by tests that may well have passed.
  const start = names.findIndex((name) => name !== undefined);
  const errorsIn = (part: string[]): string[] => part.flatMap((_, index) => errorAt(part, index, start !== -1) ?? []);
  const afterStart = errorsIn(lines.slice(Math.max(0, start)));
  const errors = afterStart.length > 0 || start <= 0 ? afterStart : errorsIn(lines.slice(0, start)).reverse();

  const plain = lines.filter(
    (line, index) => index > start && names[index] === undefined && !banner.test(line) && !frame.test(line),
  );
  const isTyped = start === -1 && plain.length <= most.typedLines;
  return {
    headings: uniq(isTyped ? plain : names.flatMap((name) => name ?? [])).slice(0, most.headings),
    places: placesIn(afterStart.length > 0 ? lines.slice(Math.max(0, start)) : lines).slice(0, most.places),
    errors: (errors.length > 0 ? uniq(errors) : [plain.slice(0, most.typedLines).join(' ')])
      .filter(Boolean)
      .slice(0, most.errors),
  };
}

/** Without colours, prefixes, indentation and the tests that passed. */
function linesOf(text: string): string[] {
  return stripVTControlCharacters(text)
    .split(/\r?\n|\r/)
    .map((line) => line.slice(0, longestLine).replace(linePrefix, ''))
    .join('\n')
    .replace(nestedTitles, (_, first: string, others: string) =>
      [first, ...others.split(/\n/)].map((title) => title.trim()).join(' > '),
    )
    .replace(passedWithOutput, '--- PASS: ')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !passed.test(line));
}

function testNameIn(line: string): string | undefined {
  for (const form of headingForms) {
    const name = form.exec(line)?.[1];
    if (name !== undefined) return name.replace(afterName, '');
  }
  return undefined;
}

function errorAt(lines: readonly string[], index: number, isTestLog: boolean): string | undefined {
  const line = lines[index] ?? '';
  if (banner.test(line) || frame.test(line) || quotedSource.test(line)) return undefined;
  if (cutShort.test(line) || unittestHeading.test(line)) return undefined;
  const start = line.search(errorStart);
  const isError = start !== -1 && !(isTestLog && insideString.test(line.slice(0, start)));
  const error = markedError.exec(line)?.[1] ?? (isError ? line.slice(start) : undefined);
  const goesOn = error?.endsWith(':') === true || (error === undefined && line.includes(' panicked at '));
  return goesOn ? `${error ?? ''} ${lines[index + 1] ?? ''}`.trim() : error;
}

function placesIn(lines: readonly string[]): FailureLog['places'] {
  const places = lines.flatMap((text) => {
    const [, path, line] =
      place.exec(frame.test(text) ? text.replace(/^at .*? ?\(|^❯ \S+ (?=\S+:\d)|^at .* in /, '') : text) ?? [];
    return path === undefined || !isSourceFile(path)
      ? []
      : { path: forwardSlashes(path), line: line ? Number(line) : undefined };
  });
  return uniqBy(places, ({ path, line = 0 }) => `${path}:${line}`);
}
