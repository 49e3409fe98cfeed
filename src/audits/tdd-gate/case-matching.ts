import { posix } from 'node:path';
import { append, groupBy } from '../../core/collections.js';
import type { TestCase } from '../../sources/junit/test-case.js';
import { wordsOf, type DeclaredTest, type TestSource } from './test-source.js';

export type Case = Pick<TestCase, 'name' | 'classname' | 'file' | 'outcome'>;

interface Candidate {
  path: string;
  test: DeclaredTest;
}

const placeholder = /%[sdifjop#]|\$\{[^{}]*\}|\$[\w.]+/;

/** The cases of a run that each declared test gave rise to. */
export function matchCases<Result extends Case>(
  files: readonly TestSource[],
  cases: readonly Result[],
): Map<DeclaredTest, Result[]> {
  const tests = files.flatMap(({ path, declarations }) =>
    declarations.filter(({ kind }) => kind === 'test').map((test) => ({ path, test })),
  );
  const byTitles = groupBy(tests, ({ test }) => wordsOf(test.titles.join(' ')));
  const byName = groupBy(tests, ({ test }) => wordsOf(test.name));
  const templates = tests.filter(({ test }) => test.titles.some((title) => placeholder.test(title)));

  const candidatesOf = ({ name, classname, file }: Case): Candidate[] => {
    // Parameters follow the name in pytest and JUnit, and subtests in Go.
    const bare = wordsOf(name.replace(/^(\w+)[[(/].*/s, '$1'));
    const searches = [
      () => byTitles.get(wordsOf(`${classname} ${name}`)),
      () => byTitles.get(wordsOf(`${classname.slice(classname.lastIndexOf('.') + 1)} ${name.replace(/\[.*/s, '')}`)),
      () => byTitles.get(wordsOf(name)),
      () => byName.get(wordsOf(name)),
      () => byName.get(bare),
      () => templates.filter(({ test }) => fits(test, name)),
    ];
    for (const search of searches) {
      const found = search()?.filter(({ path }) => (file ?? path) === path) ?? [];
      const named = found.filter(({ path }) => classname.includes(posix.parse(path).name));
      const exact = (named.length > 0 ? named : found).filter(({ test }) => name.endsWith(test.name));
      if (found.length > 0) return [exact, named].find((narrowed) => narrowed.length > 0) ?? found;
    }
    return [];
  };

  const matched = new Map<DeclaredTest, Result[]>();
  for (const alike of groupBy(cases, ({ name, classname, file }) => [name, classname, file].join('\n')).values()) {
    const candidates = alike[0] ? candidatesOf(alike[0]) : [];
    // Of namesakes that the report does not tell apart, none has passed unless all have run.
    const credited = alike.length >= candidates.length ? alike : alike.filter(({ outcome }) => outcome === 'failed');
    for (const { test } of candidates) for (const one of credited) append(matched, test, one);
  }
  return matched;
}

/** Whether a title such as "adds %i items" could have given this name. */
function fits({ titles }: DeclaredTest, name: string): boolean {
  let position = 0;
  return titles
    .flatMap((title) => title.split(placeholder))
    .every((part) => {
      const found = name.indexOf(part.trim(), position);
      position = found + part.trim().length;
      return found !== -1;
    });
}
