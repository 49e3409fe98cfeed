import { isTestFile } from '../../../project/roles.js';
import { sliceLines } from '../../../project/code/source-text.js';
import { readTestSource, type DeclaredTest, type TestSource } from '../test-source.js';
import type { Edit } from './versions.js';

export interface ChangedTest {
  file: TestSource;
  test: DeclaredTest;
  isNew: boolean;
}

/** The tests that the edits add or alter. One that is only renamed, moved or formatted again is neither. */
export function findChangedTests(edits: readonly Edit[]): ChangedTest[] {
  const files = edits
    .filter(({ path }) => isTestFile(path))
    .map(({ path, before, after }) => ({ old: readTestSource(path, before), file: readTestSource(path, after) }));
  const oldBodies = new Set(files.flatMap(({ old }) => testsOf(old).map((test) => bodyOf(old, test))));
  const titleOf = ({ titles }: DeclaredTest): string => titles.join('\n');
  const renamedBodies = new Set(
    files.flatMap(({ old, file }) => {
      const titles = new Set(testsOf(file).map(titleOf));
      return testsOf(old).flatMap((test) => (titles.has(titleOf(test)) ? [] : bodyOf(old, test)));
    }),
  );

  return files.flatMap(({ old, file }) => {
    const oldTitles = new Set(testsOf(old).map(titleOf));
    return testsOf(file).flatMap((test) => {
      const isNew = !oldTitles.has(titleOf(test));
      return (isNew ? renamedBodies : oldBodies).has(bodyOf(file, test)) ? [] : { file, test, isNew };
    });
  });
}

function testsOf({ declarations }: TestSource): DeclaredTest[] {
  return declarations.filter(({ kind }) => kind === 'test');
}

function bodyOf({ source }: TestSource, { name, firstLine, lastLine }: DeclaredTest): string {
  return sliceLines(source, 'text', firstLine, lastLine)
    .replace(name, '')
    .replace(/[\s"';,]/g, '');
}
