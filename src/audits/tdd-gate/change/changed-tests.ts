import { isTestFile } from '../../../project/roles.js';
import { withoutComments, withoutFormatting } from '../../../project/code/source-text.js';
import type { TestDeclaration } from '../../../project/code/model.js';
import type { Code } from '../../../project/code/read-code.js';
import type { Edit } from '../../../project/code/edit.js';
import { parseEdits } from './versions.js';

export interface ChangedTest {
  file: Code;
  test: TestDeclaration;
  isNew: boolean;
}

/** The tests that the edits add or alter. One that is only renamed, moved or formatted again is neither. */
export async function findChangedTests(edits: readonly Edit[]): Promise<ChangedTest[]> {
  const files = await parseEdits(edits.filter(({ path }) => isTestFile(path)));
  const oldBodies = new Set(files.flatMap(({ before: old }) => testsOf(old).map((test) => bodyOf(old, test))));
  const titleOf = ({ titles }: TestDeclaration): string => titles.join('\n');
  const renamedBodies = new Set(
    files.flatMap(({ before: old, after: file }) => {
      const titles = new Set(testsOf(file).map(titleOf));
      return testsOf(old).flatMap((test) => (titles.has(titleOf(test)) ? [] : bodyOf(old, test)));
    }),
  );

  return files.flatMap(({ before: old, after: file }) => {
    const oldTitles = new Set(testsOf(old).map(titleOf));
    return testsOf(file).flatMap((test) => {
      const isNew = !oldTitles.has(titleOf(test));
      return (isNew ? renamedBodies : oldBodies).has(bodyOf(file, test)) ? [] : { file, test, isNew };
    });
  });
}

function testsOf({ tests }: Code): TestDeclaration[] {
  return tests.filter(({ kind }) => kind === 'test');
}

function bodyOf({ source }: Code, test: TestDeclaration): string {
  return withoutFormatting(withoutComments(source, test).replace(test.name, ''));
}
