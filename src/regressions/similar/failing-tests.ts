import { escapeRegExp } from 'es-toolkit';
import { groupBy, topScoring } from '../../core/collections.js';
import { tokenise } from '../../project/words.js';
import { nameOf, oneEndsWithOther } from '../../sources/files/paths.js';
import type { FailureLog } from '../faults/read-failure.js';
import type { BlamedTest } from '../records/fix-tests.js';
import type { Regression } from '../records/regression.js';

/** A failing test that ties a failure to a past fix. */
export interface TestTie {
  regression: Regression;
  /** Undefined where only its name is known. */
  path: string | undefined;
  name: string;
  /** The fix added the test, wrote the line that fails or otherwise changed it; or the test was red until that fix. */
  relation: 'added' | 'failing-line' | 'changed' | 'caught';
}

export const tieWeights: Record<TestTie['relation'], number> = { 'failing-line': 1, added: 1, caught: 1, changed: 0.4 };

/** A title of so many words is unlikely to be that of another test too. */
const distinctiveWords = 4;
const placeholder = /%[sdifjop#]|\$\{[^}]*\}|\$[\w.]+|\{\d*\}/;

/** Whether the failure names this file: by the end of its path or, as the JVM's runners do, by its class. */
export function fileMatcher({ places, headings }: FailureLog): (path: string) => boolean {
  const fileNames = new Set(places.map(({ path }) => nameOf(path)));
  const classes = new Set(headings.flatMap((heading) => heading.match(/\b[A-Z]\w+/g) ?? []));
  return (path) =>
    (fileNames.has(nameOf(path)) && places.some((place) => isSameFile(place.path, path))) ||
    classes.has(nameOf(path).replace(/\.\w+$/, ''));
}

/** A log may name a file by its absolute path, or relative to a package. */
function isSameFile(written: string, path: string): boolean {
  return oneEndsWithOther(written.replace(/^(?:\.\.?\/)+/, ''), path);
}

/** `tests` are those of the files that the failure names, and `adders` the fixes that added a test of each name. */
export function tiesOf(
  failure: FailureLog,
  tests: readonly BlamedTest[],
  adders: ReadonlyMap<string, Regression[]>,
): TestTie[] {
  const failing = new Set<BlamedTest>();
  const unplaced: string[] = [];
  for (const heading of failure.headings) {
    const byName = tests.filter((test) => headingNames(heading, test));
    const named = byName.length > 0 ? byName : tests.filter((test) => isNearlyNamed(heading, test, failure));
    if (named.length === 0) unplaced.push(heading);
    const closest = topScoring(
      named,
      ({ path, titles }) => [nameOf(path), ...titles].filter((part) => heading.includes(part)).join('').length,
    );
    for (const test of closest) failing.add(test);
  }
  // A test of that name in a file other than the one that failed is another test.
  const isElsewhere = ({ testsChanged }: Regression): boolean =>
    tests.length > 0 && !testsChanged.some(fileMatcher(failure));
  const byTitle = [...(unplaced.length > 0 ? adders : [])]
    .filter(([name]) =>
      unplaced.some((heading) => headingNames(heading, { name, titles: [name], isTitle: name.includes(' ') })),
    )
    .filter(([name]) => tokenise(name).length >= distinctiveWords)
    .flatMap(([name, regressions]) =>
      regressions
        .filter((regression) => !isElsewhere(regression))
        .map((regression): TestTie => ({ regression, path: undefined, name, relation: 'added' })),
    );
  const ties = [...failing].flatMap((test) => tiesOfTest(test, failure).map((tie) => ({ tie, test })));
  const standing = [...groupBy(ties, ({ tie }) => tie.regression)].flatMap(([regression, own]) =>
    isSuperseded(
      regression,
      own.map(({ test }) => test),
      failing,
      tests,
    )
      ? []
      : own.map(({ tie }) => tie),
  );
  return [...standing, ...byTitle];
}

/**
 * Whether later work explains the failure better than the fix does: it changed all of the fix's failing tests and
 * others that fail too. A sweep, such as a formatter's, explains nothing, since most of the tests that it changed pass.
 */
function isSuperseded(
  { time }: Regression,
  own: readonly BlamedTest[],
  failing: ReadonlySet<BlamedTest>,
  tests: readonly BlamedTest[],
): boolean {
  const later = (own[0]?.otherAuthors ?? []).filter((commit) => commit.time > time);
  return later.some((commit) => {
    const changed = tests.filter(({ otherAuthors }) => otherAuthors.includes(commit));
    const failed = changed.filter((test) => failing.has(test));
    return (
      own.every((test) => failed.includes(test)) && failed.length > own.length && failed.length * 2 >= changed.length
    );
  });
}

/** A title that is computed, or that a runner decorates, is told by its words and by a frame inside the test. */
function isNearlyNamed(heading: string, test: BlamedTest, failure: FailureLog): boolean {
  if (failingLinesOf(test, failure).length === 0) return false;
  const [words, said] = [tokenise(test.name), tokenise(heading)];
  return words.length > 0 && words.every((word) => said.includes(word));
}

/** The log may come from other code than the head's, so a line counts only if it lies in the test. */
function failingLinesOf({ path, lines }: BlamedTest, { places }: FailureLog): number[] {
  return places.flatMap(({ path: written, line = 0 }) =>
    lines.includes(line) && isSameFile(written, path) ? line : [],
  );
}

function tiesOfTest(test: BlamedTest, failure: FailureLog): TestTie[] {
  const { path, name, lines, rowLines, addedBy, writtenBy } = test;
  const failingLines = failingLinesOf(test, failure);
  const relations = new Map<Regression, TestTie['relation']>();
  const relate = (some: readonly number[], relation: TestTie['relation']): void => {
    for (const regression of some.flatMap((line) => writtenBy.get(line) ?? [])) relations.set(regression, relation);
  };
  // Where it is known which line fails, a fix that wrote another one is not the cause, unless it added a case.
  relate(failingLines.length > 0 ? rowLines : lines, 'changed');
  relate(failingLines, 'failing-line');
  if (addedBy) relations.set(addedBy, 'added');
  return [...relations].map(([regression, relation]) => ({ regression, path, name, relation }));
}

function headingNames(
  heading: string,
  { name, titles, isTitle }: Pick<BlamedTest, 'name' | 'titles' | 'isTitle'>,
): boolean {
  if (!isTitle)
    return (
      heading.includes(name) &&
      heading
        .replace(/\[.*/, '')
        .split(/[^\p{L}\w]+/u)
        .includes(name)
    );
  const parts = name.trim().split(placeholder);
  if (!parts.every((part) => heading.includes(part)) || !/\w/.test(parts.join(''))) return false;
  const start = heading.search(
    new RegExp(`${parts.slice(0, 4).map(escapeRegExp).join('.{0,200}?')}${parts.length > 4 ? '' : ':?$'}`),
  );
  if (start === -1) return false;
  // Some runners join the titles with a space alone.
  const before = heading.slice(0, start).trimEnd();
  return (
    /(?:^|[>›#:/])$/.test(before) || before.endsWith(titles.at(-2) ?? '\0') || tokenise(name).length >= distinctiveWords
  );
}
