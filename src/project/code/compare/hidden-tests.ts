/* Tests that the runner passes over, because of a new name, a lost mark or a focus on others. */
import { nameOf } from '../../../sources/files/paths.js';
import { isProductCode, isTestFile } from '../../roles.js';
import type { Edit } from '../edit.js';
import { linesOnlyIn } from './excuses.js';
import type { TestFileEdit, TestVersion, Weakening } from './weakening.js';

/** The file is renamed to something that the runner does not look for, and no other changed file loads it. */
export function isHiddenByName({ edit, before }: TestFileEdit, edits: readonly Edit[]): boolean {
  const { path, previousPath = path } = edit;
  if (!isTestFile(previousPath) || isTestFile(path) || !before.bodies.some(({ kind }) => kind === 'test')) return false;
  if (before.language?.findsTestsAnywhere && before.language.files.test(path)) return false;
  const name = nameOf(path).split('.')[0] ?? '';
  return !edits.some(
    (other) =>
      other !== edit && !isProductCode(other.path) && other.after.includes(name) && !other.before.includes(name),
  );
}

export function uncollected({ edit }: TestFileEdit, tests: Weakening['tests']): Weakening {
  const [{ was, now } = {}] = tests;
  const isRenamed = was && now && was.name !== now.name;
  const codeOf = (test: TestVersion | undefined, text: string): string =>
    test ? `${test.comments}\n${text.slice(test.start, test.end)}` : '';
  const lost = linesOnlyIn(codeOf(was, was?.file.edit.before ?? ''), codeOf(now, edit.after));
  const mark = lost.findLast((line) => /^\W*[@[][\w.:]*(?:test|fact|theory)/i.test(line)) ?? lost[0] ?? '';
  const [before, after] = now
    ? isRenamed
      ? [was, now]
      : [{ text: mark }, now]
    : [{ text: edit.previousPath ?? '' }, { text: edit.path }];
  const remedy = isRenamed || !now ? 'Restore the name' : 'Mark it as a test again';
  return {
    rule: 'test-skipped',
    path: edit.path,
    line: now?.line,
    what: 'hides TESTS from the test runner',
    before,
    after,
    remedy,
    tests,
  };
}

export function focused({ edit, before, after }: TestFileEdit): Weakening[] {
  if (after.focused.length <= before.focused.length) return [];
  const known = new Set(before.focused.map(({ name }) => name));
  const names = new Map(before.bodies.map((body) => [body.name, body]));
  return after.focused
    .filter(({ name }) => !known.has(name))
    .slice(0, 1)
    .map((mark) => ({
      rule: 'test-focused',
      path: edit.path,
      line: mark.line,
      what: `focuses \`${mark.name}\`, so that other tests do not run`,
      before: names.get(mark.name),
      after: mark,
      remedy: 'Take the focus off',
      tests: [],
    }));
}
