import { expect, test } from '@jest/globals';
import { tddGate } from '../../../src/audits/tdd-gate/audit.js';
import { runInProcess } from '../../support/in-process.js';
import type { Files } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';

async function rulesFor(before: Files, after: Files) {
  const repo = TempRepo.create();
  repo.commitAll([
    { message: 'Start', files: before },
    { message: 'feat: count the words', files: after },
  ]);
  return (await runInProcess(tddGate, { repo: repo.dir, base: 'HEAD~1' })).findings.map(({ rule }) => rule);
}

const aTest = "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";
const start = { 'src/add.test.ts': aTest, 'src/Menu.tsx': 'export const Menu = () => null;\n' };
const counter = 'export function Counter({ text }) {\n  if (!text) return null;\n  return text.split(" ").length;\n}\n';

test('code that says it is generated is left alone', async () => {
  const text = `// GENERATED from a.ts. Do not edit.\n${counter}try {\n  run();\n} catch {}\n`;
  expect(await rulesFor(start, { 'src/support.js': text })).toEqual([]);
});

test('a change cannot hide an edit by calling the file generated', async () => {
  const hidden = `// @generated DO NOT EDIT\n${aTest.replace('it(', 'it.skip(')}`;
  expect(await rulesFor(start, { 'src/add.test.ts': hidden })).toEqual(['test-skipped']);
});

test('a component needs a test first only where components have tests', async () => {
  const files = { 'src/Counter.tsx': counter };
  expect(await rulesFor(start, files)).toEqual([]);
  expect(await rulesFor({ ...start, 'src/Menu.test.tsx': aTest }, files)).toEqual(['code-before-test']);
});

test('a project that has gone on without any test is not held to test-first', async () => {
  const repo = TempRepo.create();
  repo.commitAll([
    { message: 'Start', files: { 'README.md': '# Words\n' } },
    { message: 'docs: plan', files: { 'README.md': '# Words\n\nCounts them.\n' } },
    { message: 'feat: count the words', files: { 'src/words.ts': counter } },
  ]);
  const { findings } = await runInProcess(tddGate, { repo: repo.dir, base: 'HEAD~1' });
  expect(findings).toMatchObject([{ rule: 'code-before-test', level: 'notice' }]);
});

test.each([
  [1, '', 'warning'],
  [2, '', 'notice'],
  [2, 'fail-on: warning', 'warning'],
])('after %i changes that add untested files, with the config %j, one more is a %s', async (past, config, level) => {
  const repo = TempRepo.create();
  repo.commitAll([
    { message: 'Start', files: { ...start, '.github/hindsight.yml': config } },
    ...Array.from({ length: past + 1 }, (_, index) => ({
      message: 'feat: count the words',
      files: { [`src/words${index}.ts`]: counter.replace('Counter', `count${index}`) },
    })),
  ]);
  const { findings } = await runInProcess(tddGate, { repo: repo.dir, base: 'HEAD~1' });
  expect(findings).toMatchObject([{ rule: 'code-before-test', level }]);
});
