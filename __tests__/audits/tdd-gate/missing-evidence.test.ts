import { describe, expect, it } from '@jest/globals';
import { drift } from '../../../src/audits/drift/audit.js';
import { openProject } from '../../../src/hosts/cli/open-project.js';
import { scratchFolder, type Files } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';
import { featureFiles, folder, gate, gateIn, reviewLog, table } from './project.js';

const ready = featureFiles([{}]);
const audit = (status: string) =>
  table(['ID', 'Severity', 'Status', 'Description'], ['F-1', 'C', status, 'Charges twice']);
const blocked = { ...ready, [`${folder}/p7-audit.md`]: audit('Open') };
const removing = (part: string) =>
  Object.fromEntries(Object.keys(ready).flatMap((path) => (path.includes(part) ? [[path, null]] : [])));

describe('a change that deletes documents', () => {
  function judge(before: Files, change: Files) {
    const repo = TempRepo.create();
    const base = repo.commit('feat: cart', before);
    repo.commit('docs: tidy', change);
    return gateIn(repo.dir, { junit: ['results/*.xml'] }, { base });
  }
  const [lastRound, secondAudit] = [`${folder}/review-log-p5-r4.md`, `${folder}/p7-security.md`];

  it.each<[string, Files, Files]>([
    ['that of phase 6', blocked, removing('p6-')],
    ['the requirements', blocked, removing('p1-')],
    ['the whole folder', blocked, removing(folder)],
    ['one of two audits', { ...ready, [secondAudit]: audit('Open') }, { [secondAudit]: null }],
    ['a failed round', { ...ready, [lastRound]: reviewLog(5, 2).replace('Round 1', 'Round 4') }, { [lastRound]: null }],
    ['a document by renaming it', blocked, { ...removing('p6-'), 'notes.txt': ready[`${folder}/p6-pre-release.md`] }],
  ])('lifts no no-go by deleting %s', async (_, before, change) => {
    const { feature, warnings } = await judge(before, change);
    expect([feature.decision, warnings]).toEqual(['no-go', ['document-deleted']]);
  });

  it.each<[string, Files, Files]>([
    ['clear away a feature that is go', ready, removing(folder)],
    ['abandon a feature with its code', blocked, { ...removing(folder), ...removing('.js') }],
    [
      'replace a document',
      blocked,
      { ...removing('p7-'), [secondAudit]: `${'Done again.\n'.repeat(50)}\n${audit('Fixed')}` },
    ],
  ])('may %s', async (_, before, change) => {
    const { errors, warnings } = await judge(before, change);
    expect([errors, warnings]).toEqual([[], []]);
  });
});

describe('a test file that does not load', () => {
  const suite = (name: string, cases: string) =>
    `<testsuites><testsuite name="${name}">${cases}</testsuite></testsuites>`;
  const failed = (attributes: string) => `<testcase ${attributes}><error message="no such module"/></testcase>`;
  const [js, py, go, java] = [
    { 'test/cart.test.js': "it('AC-1 sums', () => { expect(sum()).toBe(1); });" },
    { 'tests/test_cart.py': 'def test_sums():\n    """AC-1"""\n    assert total()\n' },
    { 'go.mod': 'module shop\n', 'cart/cart_test.go': 'package cart\n\n// AC-1\nfunc TestSums(t *testing.T) {\n}\n' },
    {
      'src/test/java/shop/CartTest.java': 'package shop;\nclass CartTest {\n  // AC-1\n  @Test void sums() {\n  }\n}\n',
    },
  ];

  async function statusIn(files: Files, report: string) {
    const repo = scratchFolder({ ...files, 'specs/cart/spec.md': '# Cart\n\n- **AC-1:** It sums\n', 'r.xml': report });
    const { context } = await openProject({ repo }, [drift], { info() {}, warn() {}, progress() {} });
    const [command] = drift.commands;
    return (await command.run(context, command.settings.parse({ junit: ['r.xml'] }))).result.criteria[0].status;
  }

  it.each<[string, Files, string]>([
    ['pytest', py, suite('pytest', failed('classname="" name="tests.test_cart"'))],
    ["pytest, for a folder's conftest.py", py, suite('pytest', failed('classname="" name="tests"'))],
    ['Vitest', js, suite('test/cart.test.js', failed('classname="test/cart.test.js" name="test/cart.test.js"'))],
    ['jest-junit', js, suite('', failed('name="Test suite failed to run" file="test/cart.test.js"'))],
    ['node:test', js, suite('', failed('classname="test" name="/ci/shop/test/cart.test.js"'))],
    ['gotestsum', go, suite('shop/cart', failed('classname="" name="TestMain"'))],
    ['Surefire', java, suite('shop.CartTest', failed('classname="shop.CartTest" name="initializationError"'))],
  ])('makes its criterion failing in drift, with %s', async (_, files, report) => {
    expect(await statusIn(files, report)).toBe('failing');
  });

  it('is not assumed from the failure of another file, or of a test with a computed name', async () => {
    const passed = '<testcase name="AC-1 sums" file="test/cart.test.js"/>';
    expect(await statusIn(js, suite('', passed + failed('name="row 2" file="test/cart.test.js"')))).not.toBe('failing');
    expect(await statusIn(py, suite('pytest', failed('classname="" name="tests.test_tax"')))).not.toBe('failing');
  });

  it('makes even a secondary criterion a blocker in the gate', async () => {
    const report = suite('', failed('name="Test suite failed to run" file="test/cart.test.js"'));
    const { feature } = await gate({ ...featureFiles([{ priority: 'Secondary' }]), 'results/cart.xml': report });
    expect(feature.criteria).toMatchObject([{ diagnosis: 'failing', status: 'blocker' }]);
  });
});
