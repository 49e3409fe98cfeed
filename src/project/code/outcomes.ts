import { append } from '../../core/collections.js';
import type { TestCase } from '../../sources/junit/test-case.js';
import type { TestDeclaration } from './declarations.js';

export type Declared = Pick<
  TestDeclaration,
  'kind' | 'name' | 'isTitle' | 'line' | 'firstLine' | 'lastLine' | 'parent'
>;

interface Known {
  path: string;
  test: Declared;
}

const placeholder = /%[sdifjop#]|\$\{|\$\w|#\{|<\w+>|\{\w*\}/;

/**
 * The cases that each declared test ran as. A case without a file counts only if its name fits one test in all the
 * files, so that no failure is laid at the wrong door.
 */
export function matchCases(
  testsByPath: ReadonlyMap<string, readonly Declared[]>,
  cases: Iterable<TestCase>,
): Map<Declared, TestCase[]> {
  const byFullName = new Map<string, Known[]>();
  const byOwnName = new Map<string, Known[]>();
  const templates = new Map<string, { test: Declared; parts: string[] }[]>();
  for (const [path, tests] of testsByPath) {
    const fullNames: string[] = [];
    for (const test of tests) {
      const around = fullNames[test.parent ?? -1] ?? '';
      fullNames.push(around + lettersOf(test.name));
      if (test.kind !== 'test') continue;
      append(byFullName, around + lettersOf(test.name), { path, test });
      append(byOwnName, lettersOf(test.name), { path, test });
      if (test.isTitle && placeholder.test(test.name))
        append(templates, path, { test, parts: literalParts(test.name) });
    }
  }

  const matched = new Map<Declared, TestCase[]>();
  for (const testCase of cases) {
    const { name, classname, file, line } = testCase;
    const bare = name.replace(/\[.*|\(.*\)$| with data set .*/, '');
    const owner = classname.split(/[.$\\]|::/).at(-1) ?? '';
    const lookups = [
      ...[classname + name, owner + bare, name, bare].map((text) => byFullName.get(lettersOf(text))),
      ...[name, bare, `test${bare}`, name.split(/ [>›] |::/).at(-1) ?? '', name.split('/', 1).join('')].map((text) =>
        byOwnName.get(lettersOf(text)),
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
        ?.find(({ parts }) => parts.length > 0 && parts.every((part) => lettersOf(name).includes(part)))?.test ??
      testsByPath
        .get(file ?? '')
        ?.findLast(
          (declared) =>
            declared.kind === 'test' && line !== undefined && declared.firstLine <= line && line <= declared.line,
        );
    if (test) append(matched, test, testCase);
  }
  return matched;
}

/** Titles such as "is > 0" and "is < 0" have the same letters, so then the exact name decides. */
function bySigns(known: Known[], name: string): Known[] {
  const exact = known.length > 1 ? known.filter(({ test }) => name.endsWith(test.name)) : known;
  const longest = Math.max(0, ...exact.map(({ test }) => test.name.length));
  return exact.filter(({ test }) => test.name.length === longest);
}

/** Runners join, space and case the parts of a name in many ways. */
function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function literalParts(title: string): string[] {
  return title
    .split(/%[sdifjop#]|[$#]?\{[^{}]*\}|\$[\w.]+|<\w+>/)
    .map(lettersOf)
    .filter(Boolean);
}
