import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { drift } from '../../../src/audits/drift/audit.js';
import { linkSettings, runLink } from '../../../src/audits/drift/link/run.js';
import { openProject } from '../../../src/hosts/cli/open-project.js';
import { renderTerminal } from '../../../src/report/terminal.js';
import { insertLines } from '../../../src/sources/files/insert-lines.js';
import { scratchFolder } from '../../support/scratch.js';
import { silentLog } from '../../support/silent-log.js';
import { TempRepo } from '../../support/temp-repo.js';
import { audit, cart, cartPath, cartTests, login, loginPath, spec, tests, twoSpecs } from './project.js';

const expires = 'an idle basket expires after one day';
const citation = `Covers: ${cartPath} AC-001`;
const cartSpec = { [cartPath]: spec(cart) };

async function link(repo: string, settings = {}, { write = true, answers = undefined } = {}) {
  const { context } = await openProject({ repo, write }, [drift], silentLog);
  const ask = answers && (() => Promise.resolve(answers.shift()));
  return (await runLink({ ...context, ask }, linkSettings.parse(settings))).result.links;
}

const read = (repo: string, path: string) => readFileSync(join(repo, path), 'utf8');
const levels = ({ findings }) => findings.map(({ rule, level }) => `${level} ${rule}`);

describe('candidates', () => {
  test('a likely test is told from none, and is no coverage', async () => {
    const report = await audit({ ...cartSpec, 'cart.test.ts': tests('draws the logo', expires, 'shows the price') });
    const [first, second] = report.result.criteria;
    expect(first.candidates[0]).toMatchObject({ path: 'cart.test.ts', line: 3, title: expires });
    expect(first.candidates[0].confidence).toBeGreaterThanOrEqual(0.9);
    expect(second.candidates[0].confidence).toBeLessThan(0.2);
    expect(report.withStatus('orphaned')).toHaveLength(2);
    const text = renderTerminal(report.document, { colour: false, unfold: true });
    expect(text).toMatch(/No test found \(1\)[^]*AC-002[^]*Probably tested[^]*AC-001/);
  });

  test('a script without spaces is matched', async () => {
    const { result } = await audit({
      [cartPath]: spec(['放置された買い物かごは一日後に失効する']),
      'cart.test.ts': tests('ロゴを描画する', '放置された買い物かごが失効する'),
    });
    expect(result.criteria[0].candidates[0].line).toBe(3);
  });

  test.each([
    ['cart.test.ts', `it.skip('${expires}', () => {});\n`],
    ['test_cart.py', '@pytest.mark.skip\ndef test_idle_basket_expires():\n    pass\n'],
  ])('a skipped test in %s is none', async (path, text) => {
    expect((await audit({ ...cartSpec, [path]: text })).result.criteria[0].candidates).toEqual([]);
  });

  test('the words of a task tell like tests apart, where it names no file', async () => {
    const { result } = await audit({
      ...cartSpec,
      'specs/001-cart/tasks.md': '- [x] Test the nightly sweeper (AC-001)\n',
      'a.test.ts': tests('an idle basket expires in the browser tab'),
      'b.test.ts': tests('an idle basket expires in the nightly sweeper'),
    });
    expect(result.criteria[0].candidates[0].path).toBe('b.test.ts');
  });

  test('a task, or else a commit, tells like tests apart', async () => {
    const repo = TempRepo.create();
    repo.commit('Start', { 'a.test.ts': tests(expires), 'c.test.ts': tests(expires) });
    repo.commit('Add the cart', { ...cartSpec, 'b.test.ts': tests(expires) });
    const best = async () => (await audit(repo.dir)).result.criteria[0].candidates[0].path;
    expect(await best()).toBe('b.test.ts');
    repo.commit('Plan', { 'specs/001-cart/tasks.md': '- [x] T001 Test AC-001 in c.test.ts\n' });
    expect(await best()).toBe('c.test.ts');
  });
});

describe('link', () => {
  const name = 'IdleBasketExpiresAfterOneDay';
  const snake = 'idle_basket_expires_after_one_day';
  // ^ stands where the citation goes.
  test.each([
    [
      'cart.test.ts',
      '//',
      `describe('x', () => {\n\t^// eslint-disable-next-line\n\tit('${expires}', () => {});\n});\n`,
    ],
    [
      'test_cart.py',
      '#',
      `class TestCart:\n    ^@mark.slow(\n        1,\n    )\n    def test_${snake}(self):\n        pass\n`,
    ],
    ['cart_test.go', '//', `package cart\n\n// Slow.\n^func Test${name}(t *testing.T) {}\n`],
    ['CartTest.java', '//', `class CartTest {\n  ^@Test\n  void an${name}() {}\n}\n`],
    ['CartTest.kt', '//', `class CartTest {\n  ^@Test\n  fun \`${expires}\`() {}\n}\n`],
    ['CartTests.cs', '//', `class CartTests {\n  ^[Fact]\n  public void ${name}() {}\n}\n`],
    ['tests/cart.rs', '//', `^#[test]\nfn ${snake}() {}\n`],
    ['cart_spec.rb', '#', `describe 'x' do\n  ^it '${expires}' do\n  end\nend\n`],
    ['CartTest.php', '//', `<?php\nclass CartTest {\n  ^public function test${name}() {}\n}\n`],
    ['CartTests.swift', '//', `class CartTests {\n  ^func test${name}() {\n  }\n}\n`],
    ['cart.feature', '#', `Feature: x\n  ^@slow\n  Scenario: ${expires}\n    Given it\n`],
  ])('writes one line in %s, once', async (path, mark, text) => {
    const repo = scratchFolder({ ...twoSpecs, [path]: text.replace('^', '') });
    expect(await link(repo)).toMatchObject([{ spec: cartPath, id: 'AC-001', path }]);
    expect(read(repo, path)).toBe(text.replace(/([ \t]*)\^/, `$1${mark} ${citation}\n$1`));
    expect((await audit(repo)).withStatus('covered')).toEqual(['cart AC-001']);
    expect(await link(repo)).toEqual([]);
  });

  test.each([
    ['.kiro/specs/cart/requirements.md', `### Requirement 2\n\n1. ${cart[0]}\n`, 1],
    ['openspec/specs/cart/spec.md', `### Requirement: Tidying\n\n#### Scenario: Idle basket\n\n- ${cart[0]}\n`, 2],
  ])('cites a criterion of %s', async (path, text, covered) => {
    const repo = scratchFolder({ [path]: text, 'cart.test.ts': tests(expires) });
    await link(repo);
    expect((await audit(repo)).withStatus('covered')).toHaveLength(covered);
  });

  test("leaves the test's other references their spec", async () => {
    const text = `// Spec: ${loginPath}\n\n${tests('AC-001')}\n// AC-002\n${tests(expires)}`;
    const repo = scratchFolder({ ...twoSpecs, 'a.test.ts': text });
    await link(repo, { criterion: '001-cart:ac-1' });
    expect((await audit(repo)).withStatus('covered')).toEqual(['cart AC-001', 'login AC-001', 'login AC-002']);
  });

  test('edits only with --write, and only the criterion that is named', async () => {
    const text = tests(expires, login[1]);
    const repo = scratchFolder({ ...twoSpecs, 'a.test.ts': text });
    expect(await link(repo, { 'min-confidence': 0.5 }, { write: false })).toHaveLength(2);
    expect(read(repo, 'a.test.ts')).toBe(text);
    expect(await link(repo, { criterion: `${loginPath}:AC-002` })).toMatchObject([{ line: 3 }]);
    await expect(link(repo, { criterion: 'AC-002' })).rejects.toThrow('not SPEC:ID');
    await expect(link(repo, { criterion: `${cartPath}:AC-009` })).rejects.toThrow('does not define AC-009');
  });

  test('leaves the other criteria their likely tests, and makes a draft due', async () => {
    const repo = scratchFolder({ [cartPath]: spec(cart, 'Status: Draft'), 'a.test.ts': tests(cart[1], expires) });
    const before = await audit(repo);
    await link(repo, { criterion: 'cart:AC-001' });
    const after = await audit(repo);
    expect(after.result.criteria[1].candidates).toEqual(before.result.criteria[1].candidates);
    expect(after.result.criteria[1].candidates[0].title).toBe(cart[1]);
    expect([before, after].map(({ findings }) => findings.at(-1)?.level)).toEqual(['notice', 'warning']);
  });

  test('asks about the doubtful ones', async () => {
    const repo = scratchFolder({ ...twoSpecs, 'a.test.ts': tests(expires, login[1]) });
    const settings = { interactive: true, 'min-confidence': 1 };
    await expect(link(repo, settings)).rejects.toThrow('needs a terminal');
    expect(await link(repo, settings, { answers: ['q'] })).toEqual([]);
    expect(await link(repo, settings, { answers: ['n', 'y'] })).toHaveLength(1);
  });

  test('leaves a test that shares its line', async () => {
    const repo = scratchFolder({
      ...cartSpec,
      'cart.test.ts': `describe('x', () => { it('${expires}', () => {}); });`,
    });
    expect(await link(repo)).toEqual([]);
  });

  test.each([
    ['CRLF and a BOM', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
    ['CR', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
    ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['Latin-1', (text) => Buffer.from(text, 'latin1')],
  ])('keeps %s', async (_, encode) => {
    const [repo, text] = [scratchFolder(cartSpec), `${tests(expires)}// café`];
    writeFileSync(join(repo, 'cart.test.ts'), encode(text));
    await link(repo);
    expect(readFileSync(join(repo, 'cart.test.ts'))).toEqual(encode(`// ${citation}\n${text}`));
  });

  test('guesses no encoding for new text', () => {
    expect(insertLines(Buffer.from('é\n', 'latin1'), [{ line: 1, text: 'é' }])).toBeUndefined();
  });
});

describe('a change', () => {
  const change = async (before, after) => {
    const repo = TempRepo.create();
    repo.commit('Start', before);
    repo.commit('Change', after);
    return audit(repo.dir, { base: 'HEAD~1' });
  };
  const plan = (first: string) => ({
    'specs/001-cart/tasks.md': `- [${first}] T001 Build AC-001\n- [x] T002 Build AC-002\n`,
  });

  test('gets a notice and the edit for a criterion that comes with its test', async () => {
    const report = await change({ [loginPath]: spec(login) }, { ...cartSpec, 'cart.test.ts': tests(expires) });
    expect(levels(report)).toEqual(['notice orphaned-criterion', 'warning orphaned-criterion']);
    expect(report.findings[0].fix).toEqual({ path: 'cart.test.ts', line: 1, text: `// ${citation}` });
    expect(report.result.criteria.filter(({ candidates }) => candidates)).toHaveLength(2);
  });

  test('gets one notice for a new spec with no code', async () => {
    expect(levels(await change({ [loginPath]: spec(login) }, cartSpec))).toEqual(['notice spec-not-started']);
  });

  test('is warned when it ticks the last task of an untested criterion, or takes a test away', async () => {
    expect(levels(await change({ ...cartSpec, ...plan(' ') }, plan('x')))).toEqual(['warning orphaned-criterion']);
    const before = { ...cartSpec, ...plan(' '), 'a.test.ts': cartTests('AC-001') };
    expect(levels(await change(before, { 'a.test.ts': tests(expires) }))).toEqual(['warning orphaned-criterion']);
  });

  test('open tasks make a notice, and a finished plan ends a draft', async () => {
    const levelsWith = async (files) => (await audit(files)).findings.map(({ level }) => level);
    expect(await levelsWith({ ...cartSpec, ...plan(' ') })).toEqual(['notice', 'warning']);
    expect(await levelsWith({ [cartPath]: spec(cart, 'Status: Draft'), ...plan('x') })).toEqual(['warning', 'warning']);
  });
});
