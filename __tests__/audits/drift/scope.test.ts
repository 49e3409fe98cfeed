import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { drift } from '../../../src/audits/drift/audit.js';
import { seeded } from '../../support/hostile-text.js';
import { runInProcess, runSuiteInProcess } from '../../support/in-process.js';
import type { Files } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';
import { cart, cartPath, cartTests, login, loginPath, spec, tests, twoSpecs } from './project.js';

/** The change's own analysis, having checked it against that of the whole project, which `write` asks for. */
async function judge(repo: TempRepo, base: string, typed = {}) {
  const narrow = await runInProcess(drift, { repo: repo.dir, base }, typed);
  const whole = await runInProcess(drift, { repo: repo.dir, base, write: true }, typed);
  expect(narrow.findings).toEqual(whole.findings);
  expect(narrow.result.mended).toEqual(whole.result.mended);
  expect(narrow.result.changedCriteria).toEqual(whole.result.changedCriteria);
  const listed = narrow.result.specs.map(({ path }) => path);
  expect(narrow.result.criteria).toEqual(whole.result.criteria.filter((one) => listed.includes(one.spec)));
  expect(whole.result.isWholeProject).toBe(true);
  return { ...narrow, listed };
}

function change(start: Files, ...steps: Files[]) {
  const repo = TempRepo.create();
  repo.commitAll([start, ...steps].map((files) => ({ message: 'step', files })));
  return repo;
}

const start = { ...twoSpecs, 'a.test.ts': cartTests('AC-001', 'AC-002') };

test.each<[string, Files, string[]]>([
  ['code', { 'src/cart.ts': 'export {};\n' }, []],
  ['a test that cites nothing', { 'b.test.ts': tests('adds up') }, []],
  ['a test that goes on citing the same', { 'a.test.ts': cartTests('AC-001', 'AC-002', 'adds up') }, []],
  ['a citation', { 'a.test.ts': cartTests('AC-001') }, [cartPath]],
  ['a wording', { [loginPath]: spec([login[0], 'Passwords are never logged']) }, [loginPath]],
  ['a plan', { 'specs/002-login/tasks.md': '- [x] T001 Lock the account\n' }, [loginPath]],
])('a change to %s lists only what it affects', async (_, files, affected) => {
  const { listed, result, saved } = await judge(change(start, files), 'HEAD~1');
  expect(listed).toEqual(affected);
  expect([result.isWholeProject, saved]).toEqual([false, []]);
});

test('a project with no criteria is still told so', async () => {
  const repo = change({ [cartPath]: '# Cart\n' }, { 'src/cart.ts': 'export {};\n' });
  await expect(runInProcess(drift, { repo: repo.dir, base: 'HEAD~1' })).rejects.toThrow('No criteria were found');
});

test('an edit that the change takes back is still in the history', async () => {
  const repo = change(start, { [cartPath]: spec(cart, 'A note.') }, twoSpecs);
  expect((await judge(repo, 'HEAD~2', { staleness: 'file' })).findings).toHaveLength(2);
});

test('a test is touched through a symbolic link', async () => {
  const repo = change({ ...twoSpecs, 'shared/checks.ts': cartTests('AC-001') });
  symlinkSync('shared/checks.ts', join(repo.dir, 'a.test.ts'));
  repo.commit('link');
  repo.commit('drop', { 'shared/checks.ts': tests('adds up') });
  expect((await judge(repo, 'HEAD~1')).findings).toMatchObject([{ rule: 'orphaned-criterion', path: cartPath }]);
});

test('a task that a message names has its criteria, though no file of theirs changed', async () => {
  const repo = change({ ...start, 'specs/001-cart/tasks.md': '- [ ] T001 Expire baskets (AC-001)\n' });
  repo.commit('Implement T001', { 'src/cart.ts': 'export {};\n' });
  const { report } = await runSuiteInProcess([drift], { repo: repo.dir, base: 'HEAD~1' });
  expect(report.result.claims).toMatchObject([{ task: 'T001', criteria: ['AC-001'], tests: ['a.test.ts'] }]);
});

const wordings = [...cart, ...login, 'Invoices are mailed monthly', 'A refund must reach the card in 5 days'];
const folders = ['specs/001-cart', 'specs/002-login', 'specs/003-billing'];
const testPaths = ['cart.test.ts', 'a/login.test.ts', 'b/login.test.ts', 'a/other.test.ts'];
const ids = ['AC-001', 'AC-002', 'AC-003', 'AC-004', 'AC-002a', 'AC-001..003', 'AC-001-003', 'AC-CART-002', 'FR-001'];
const oneOf = <Value>(values: readonly Value[]) => fc.constantFrom(...values);

const specText = fc
  .tuple(
    fc.array(fc.option(oneOf(wordings), { nil: undefined }), { minLength: 2, maxLength: 4 }),
    oneOf(['', '', '', '**Status:** Draft', '<!-- drift:suppress AC-002 by hand -->', '- **FR-001:** Totals round up']),
  )
  .map(([own, preamble]) => spec(own, preamble));
const planText = fc
  .array(fc.tuple(oneOf([' ', 'x']), oneOf(ids), oneOf(['', 'login.test.ts', 'a/other.test.ts'])), { maxLength: 2 })
  .map((tasks) =>
    tasks.map(([box, id, file], index) => `- [${box}] T00${index + 1} Do ${id} in \`${file}\`\n`).join(''),
  );
const testText = fc
  .tuple(
    oneOf(['', '', ...folders.map((folder) => `// Spec: ${folder}/spec.md`), '// drift:exempt AC-004 a smoke test']),
    fc.array(fc.tuple(oneOf(['it', 'it', 'it.skip']), oneOf(['', ...ids]), oneOf(['works', ...wordings])), {
      maxLength: 3,
    }),
  )
  .map(
    ([head, own]) => `${head}\n\n${own.map(([it, id, title]) => `${it}('${id} ${title}', () => {});\n`).join('\n')}`,
  );
const filesAt = (paths: string[], text: fc.Arbitrary<string | null>) =>
  fc.record(Object.fromEntries(paths.map((path) => [path, text])));
const edit = (paths: string[], text: fc.Arbitrary<string>) =>
  fc.tuple(oneOf(paths), fc.option(text, { freq: 8 })).map(([path, content]): Files => ({ [path]: content }));
const [specPaths, planPaths] = ['spec', 'tasks'].map((name) => folders.map((folder) => `${folder}/${name}.md`));
const anyEdit = fc.oneof(
  { weight: 3, arbitrary: edit(testPaths, testText) },
  { weight: 2, arbitrary: edit(specPaths, specText) },
  { weight: 1, arbitrary: edit(planPaths, planText) },
);
const project = fc
  .tuple(filesAt(specPaths, specText), filesAt(planPaths, planText), filesAt(testPaths, testText))
  .map((parts): Files => Object.assign({ 'specs/004-fixed/spec.md': spec([wordings[4]]) }, ...parts));

test('any change has the findings of the whole analysis, with or without the cache', async () => {
  let narrowed = 0;
  await fc.assert(
    fc.asyncProperty(
      project,
      fc.array(anyEdit, { maxLength: 3 }),
      fc.array(anyEdit, { minLength: 1, maxLength: 2 }),
      oneOf(['wording', 'wording', 'file']),
      async (first, earlier, own, staleness) => {
        const repo = change(first, ...earlier, ...own);
        const base = `HEAD~${own.length}`;
        const cold = await judge(repo, base, { staleness });
        const warm = await runInProcess(drift, { repo: repo.dir, base }, { staleness });
        expect([warm.document, warm.result, warm.notes]).toEqual([cold.document, cold.result, cold.notes]);
        if (!cold.result.isWholeProject && cold.findings.length > 0) narrowed++;
      },
    ),
    { ...seeded, numRuns: 25 },
  );
  expect(narrowed).toBeGreaterThan(5);
}, 300_000);
