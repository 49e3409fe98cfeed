import { posix } from 'node:path';
import { maxBy } from 'es-toolkit';
import { append, groupBy } from '../../core/collections.js';
import type { TestCase } from '../../sources/junit/test-case.js';
import { titleKey } from '../words.js';
import type { TestDeclaration } from './model.js';

const goPackageFailure = /^TestMain$|\[(?:build|setup) failed\]/;

export type Declared = Pick<
  TestDeclaration,
  'kind' | 'name' | 'isTitle' | 'line' | 'firstLine' | 'lastLine' | 'parent'
>;

interface KnownTest {
  path: string;
  test: Declared;
}

const placeholder = /%[sdifjop#]|\$\{|\$\w|#\{|<\w+>|\{\w*\}/;

/**
 * The cases that each declared test ran as. A case without a file counts only if its name fits one test in all the
 * files, so that no test is blamed for another's failure. Where a file failed as a whole, as when it does not load,
 * each of its tests has that failure.
 */
export function matchCases(
  testsByPath: ReadonlyMap<string, readonly Declared[]>,
  cases: Iterable<TestCase>,
): Map<Declared, TestCase[]> {
  const byFullName = new Map<string, KnownTest[]>();
  const byOwnName = new Map<string, KnownTest[]>();
  const templates = new Map<string, { test: Declared; parts: string[] }[]>();
  for (const [path, tests] of testsByPath) {
    const fullNames: string[] = [];
    for (const test of tests) {
      const around = fullNames[test.parent ?? -1] ?? '';
      fullNames.push(around + titleKey(test.name));
      if (test.kind !== 'test') continue;
      append(byFullName, around + titleKey(test.name), { path, test });
      append(byOwnName, titleKey(test.name), { path, test });
      if (test.isTitle && placeholder.test(test.name))
        append(templates, path, { test, parts: literalParts(test.name) });
    }
  }

  const matched = new Map<Declared, TestCase[]>();
  const unmatched: TestCase[] = [];
  for (const testCase of cases) {
    const { name, classname, file, line } = testCase;
    const bare = name.replace(/\[.*|\(.*\)$| with data set .*/, '');
    const owner = classname.split(/[.$\\]|::/).at(-1) ?? '';
    const lookups = [
      ...[classname + name, owner + bare, name, bare].map((text) => byFullName.get(titleKey(text))),
      ...[name, bare, `test${bare}`, name.split(/ [>›] |::/).at(-1) ?? '', name.split('/', 1).join('')].map((text) =>
        byOwnName.get(titleKey(text)),
      ),
    ];
    const inFile = lookups.map((known = []) =>
      bySigns(
        known.filter(({ path }) => file === undefined || path === file),
        name,
      ),
    );
    const test =
      inFile.find((known) => known.length === 1)?.[0]?.test ??
      templates
        .get(file ?? '')
        ?.find(({ parts }) => parts.length > 0 && parts.every((part) => titleKey(name).includes(part)))?.test ??
      testsByPath
        .get(file ?? '')
        ?.findLast(
          (declared) =>
            declared.kind === 'test' && line !== undefined && declared.firstLine <= line && line <= declared.line,
        );
    if (test && !namesFile(testCase, file ?? '')) append(matched, test, testCase);
    else if (testCase.outcome !== 'skipped') unmatched.push(testCase);
  }
  addFileFailures(testsByPath, matched, unmatched);
  return matched;
}

/** Jest, Vitest, pytest and node:test report a file that does not load as a case with the file's or module's name. */
export function namesFile({ name }: Pick<TestCase, 'name'>, path: string): boolean {
  const isPath = name === path || name.replaceAll('\\', '/').endsWith(`/${path}`);
  return path !== '' && (isPath || (path.endsWith('.py') && name === path.slice(0, -3).replaceAll('/', '.')));
}

/** Whether a failed case stands for a whole file or package, and is no test of it. */
export function isLoadFailure(testCase: Pick<TestCase, 'name' | 'file' | 'group' | 'suite'>): boolean {
  const { name, file, group, suite } = testCase;
  if (goPackageFailure.test(name) || name.includes('Test suite failed to run')) return true;
  return file === undefined ? suite === '' && name === group : namesFile(testCase, file);
}

/** A file failed as a whole if none of its tests ran, and the report has only failures that are no test's for it. */
function addFileFailures(
  testsByPath: ReadonlyMap<string, readonly Declared[]>,
  matched: Map<Declared, TestCase[]>,
  unmatched: readonly TestCase[],
): void {
  const byFile = groupBy(unmatched, ({ file }) => file);
  const unplaced = unmatched.filter(
    ({ file, fileFromStack, outcome }) => outcome === 'failed' && (file === undefined || fileFromStack),
  );
  const goFolders = [...testsByPath.keys()].filter((path) => path.endsWith('.go')).map((path) => posix.dirname(path));
  const goFailures = groupBy(
    unplaced.filter(({ name }) => goPackageFailure.test(name)),
    // The suite is the package's import path, which ends in its folder unless that is the module's root.
    ({ suite }) =>
      maxBy(
        goFolders.filter((folder) => suite.endsWith(`/${folder}`)),
        ({ length }) => length,
      ) ?? '.',
  );
  for (const [path, declared] of testsByPath) {
    const own = byFile.get(path) ?? [];
    const tests = declared.filter(({ kind }) => kind === 'test');
    const ran = [
      ...own.filter(({ outcome }) => outcome !== 'failed'),
      ...tests.flatMap((test) => matched.get(test) ?? []),
    ];
    if (ran.some(({ outcome }) => outcome !== 'skipped')) continue;
    const failure =
      own[0] ??
      (path.endsWith('.go') ? goFailures.get(posix.dirname(path))?.[0] : undefined) ??
      unplaced.find((testCase) => namesFile(testCase, path) || namesPythonFolder(testCase, path));
    if (failure) for (const test of tests) append(matched, test, failure);
  }
}

/** pytest names the folder whose conftest.py does not load. */
function namesPythonFolder({ classname, name }: TestCase, path: string): boolean {
  return classname === '' && path.endsWith('.py') && path.startsWith(`${name.replaceAll('.', '/')}/`);
}

/** Titles such as "is > 0" and "is < 0" have the same letters, so then the exact name decides. */
function bySigns(known: KnownTest[], name: string): KnownTest[] {
  const exact = known.length > 1 ? known.filter(({ test }) => name.endsWith(test.name)) : known;
  const longest = Math.max(0, ...exact.map(({ test }) => test.name.length));
  return exact.filter(({ test }) => test.name.length === longest);
}

function literalParts(title: string): string[] {
  return title
    .split(/%[sdifjop#]|[$#]?\{[^{}]*\}|\$[\w.]+|<\w+>/)
    .map(titleKey)
    .filter(Boolean);
}
