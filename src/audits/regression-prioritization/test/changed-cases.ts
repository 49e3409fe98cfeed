/* Whether a change added or edited a test case, as opposed to another case of its file. */
import type { TestDeclaration } from '../../../project/code/model.js';
import { readCode } from '../../../project/code/read-code.js';
import type { Context } from '../../../project/context.js';
import type { RunCase } from '../../../runners/driver.js';
import { readBothSides } from '../../../sources/files/file-tree.js';

export async function isNewOrChanged({ change, files }: Context, testCase: RunCase): Promise<boolean> {
  const changed = (await change?.changedFiles())?.find(({ path }) => path === testCase.file);
  if (!change || !changed) return false;
  const { before, after } = (await readBothSides(change.baseFiles, files, [changed]))[0] ?? {};
  if (before === undefined) return true;
  if (after === undefined) return false;

  const declarations = declarationsOf(testCase, (await readCode(changed.path, after)).tests);
  // Moving a test, or formatting it, does not change it.
  const oldText = normalised(before);
  return (
    declarations.length > 0 &&
    declarations.every(({ start, end }) => !oldText.includes(normalised(after.slice(start, end))))
  );
}

/** The declarations that the case may come from: by its title, or else by the line of its failure. */
function declarationsOf({ titles, line, failure, file }: RunCase, all: readonly TestDeclaration[]): TestDeclaration[] {
  const tests = all.filter(({ kind }) => kind === 'test');
  const names = titles.map((title) => (file?.endsWith('.py') ? title.replace(/\[.*/s, '') : title));
  const exact = tests.filter((test) => test.titles.join('\0') === names.join('\0'));
  if (exact.length > 0) return exact;
  const lines = [line, failure?.location?.path === file ? failure?.location?.line : undefined];
  const around = tests.filter((test) => lines.some((one) => one && test.firstLine <= one && one <= test.lastLine));
  return around.length > 0 ? around : tests.filter(({ name }) => names.includes(name));
}

function normalised(source: string): string {
  return source.replace(/[\s,;]+/g, '').replaceAll('"', "'");
}
