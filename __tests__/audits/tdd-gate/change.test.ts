import { describe, expect, it } from '@jest/globals';
import { findChangedTests } from '../../../src/audits/tdd-gate/change/changed-tests.js';
import { findPatterns } from '../../../src/audits/tdd-gate/change/patterns.js';
import { findUntestedCode } from '../../../src/audits/tdd-gate/change/test-order.js';
import { invocationOf } from '../../../src/runners/scratch-run.js';
import type { CommitEdits } from '../../../src/audits/tdd-gate/change/versions.js';
import { createClassifier } from '../../../src/project/commits/classifier.js';
import { TempRepo } from '../../support/temp-repo.js';
import { featureFiles, gateIn } from './project.js';

function step(message: string, files: Record<string, [before: string, after: string]>): CommitEdits {
  const commit = { sha: 'a'.repeat(40), parents: [], message, author: '', authoredAt: 0, committedAt: 0 };
  const edits = Object.entries(files).map(([path, [before, after]]) => ({ path, before, after }));
  return { commit, edits, paths: Object.keys(files) };
}

const total = 'export function total(items) {\n  return sum(items);\n}\n';
const discount = 'export const discount = (cents) => cents * 0.9;\n';
const code = { 'src/cart.js': [total, total + discount] as [string, string] };
const test = { 'test/cart.test.js': ['', "it('discounts', () => discount(1));"] as [string, string] };

describe('code before its test', () => {
  const find = (...steps: CommitEdits[]) => findUntestedCode(steps, new Map(), createClassifier());

  it('is a warning at its line, and a notice when tests follow', async () => {
    expect(await find(step('Discounts', code))).toMatchObject([
      { rule: 'code-before-test', level: 'warning', path: 'src/cart.js', line: 4 },
    ]);
    expect(await find(step('feat: discounts', code), step('test: discounts', test))).toMatchObject([
      { level: 'notice', message: expect.stringMatching(/`discount`.*later commit/) },
    ]);
    const unrelated = step('Set up', { 'tests/__init__.py': ['', '# Package\n'] });
    expect((await find(step('feat: discounts', code), unrelated))[0]?.message).toMatch(/beside it\.$/);
  });

  it('is found in a feature that adds no function, a fix that adds a branch, and after an unrelated test', async () => {
    expect(
      await find(step('fix(cart): none', { 'src/cart.js': [total, total.replace('return', 'if (items) return')] })),
    ).toHaveLength(1);
    expect(
      await find(step('feat: round', { 'src/cart.js': [total, total.replace('sum(items)', 'round(sum(items))')] })),
    ).toHaveLength(1);
    expect(
      await find(
        step('test: tax', { 'test/tax.test.js': ['', "it('taxes', () => {});"] }),
        step('feat: discounts', code),
      ),
    ).toHaveLength(1);
  });

  it.each([
    ['a test before it', [step('test: discounts', test), step('feat: discounts', code)]],
    ['a test beside it', [step('feat: discounts', { ...code, ...test })]],
    ['a refactoring', [step('refactor: discounts', code)]],
    ['a body that names its test', [step('fix: discounts\n\nThe nightly test caught this.', code)]],
    ['a fix within a line', [step('fix: round', { 'src/cart.js': [total, total.replace('sum', 'roundedSum')] })]],
    ['types', [step('fix: old Python', { 'src/a.py': ['A = B\n', 'if TYPE_CHECKING:\n    A = C\n'] })]],
    ['a new name', [step('feat: make it public', { 'src/cart.js': [total, total.replace('total', 'Total')] })]],
    [
      'a fix that names an expression',
      [step('fix: cycle', { 'src/cart.js': [total, `const add = (a) => sum(a);\n${total.replace('sum', 'add')}`] })],
    ],
    ['a comment', [step('fix: explain', { 'src/cart.js': [total, `// sum(items)\n${total}`] })]],
    ['a move', [step('feat: tidy', { 'src/cart.js': [total + discount, total], 'src/price.js': ['', discount] })]],
    [
      'a rewrite',
      [step('Use a loop', { 'src/cart.js': [total, total.replace('return', 'for (a of b) if (a) return')] })],
    ],
    ['a script', [step('feat: release', { 'scripts/release.js': ['', discount] })]],
    ['a test in the file', [step('feat: a', { 'src/a.rs': ['', 'fn a() {}\n#[test]\nfn b() {}\n'] })]],
    ['a parametrised one', [step('feat: a', { 'src/a.rs': ['', 'fn a() {}\n#[rstest]\nfn b() {}\n'] })]],
    [
      'one with options',
      [step('feat: a', { 'src/a.rs': ['', 'fn a() {}\n#[tokio::test(start_paused = true)]\nfn b() {}\n'] })],
    ],
  ])('is not found with %s', async (_, steps) => {
    expect(await find(...steps)).toEqual([]);
  });

  it('is not found where an earlier change brought the test', async () => {
    expect(
      await findUntestedCode(
        [step('feat: discounts', code)],
        new Map([['test/cart.test.js', 'discount(1)']]),
        createClassifier(),
      ),
    ).toEqual([]);
  });
});

describe('patterns', () => {
  const found = async (path: string, after: string, before = '') =>
    (await findPatterns([{ path, before, after }])).map(({ rule, line }) => `${rule}:${line}`);

  it.each([
    ['src/a.js', "const data = '/Users/alice/shop/data.json';", 'machine-path:1'],
    ['src/a.py', 'DATA = "C:\\\\Users\\\\alice\\\\data"', 'machine-path:1'],
    ['config.yml', 'a: 1\ndata: /home/alice/data', 'machine-path:2'],
    ['package.json', '{\n"dependencies": {\n"a": "^1.0.0",\n"b": "latest"\n}\n}', 'unpinned-dependency:4'],
    ['package.json', '{ "name": "", "dependencies": { "a": "1.0.0", "b": "*" } }', 'unpinned-dependency:1'],
    ['requirements.txt', 'flask==3.0\nrequests', 'unpinned-dependency:2'],
    ['Dockerfile', 'FROM node:latest AS build\nFROM build', 'unpinned-dependency:1'],
    ['.github/workflows/ci.yml', 'jobs:\n  a:\n    steps:\n    - uses: acme/lint@main', 'unpinned-dependency:4'],
    ['.github/workflows/ci.yml', 'jobs: { a: { steps: [{ uses: acme/lint@main }] } }', 'unpinned-dependency:1'],
    ['package.json', '{\n\t"dependencies": { "b": "*" },\n\t"engines": { "node": "*" }\n}', 'unpinned-dependency:2'],
    ['src/a.js', 'try {\n  save();\n} catch (error) {\n}', 'swallowed-error:3'],

    ['src/a.js', 'function a() {\n  try {\n    return load();\n  } catch {}\n}', 'swallowed-error:4'],
    ['src/a.py', 'try:\n    save(a=1)\nexcept:\n    pass\nreturn a', 'swallowed-error:3'],
    ['src/a.py', 'try:\n    save()\nexcept Exception:\n    pass', 'swallowed-error:3'],
    [
      'src/a.js',
      "for (const id of ids) {\n  await db.query('SELECT * FROM a WHERE id = $1', [id]);\n}",
      'query-in-loop:2',
    ],
    ['src/a.py', 'for order in orders:\n    User.objects.get(id=order.user_id)', 'query-in-loop:2'],
    ['src/a.js', 'await Promise.all(ids.map((id) => User.findById(id)));', 'query-in-loop:1'],
  ])('finds in %s: %j', async (path, text, expected) => {
    expect(await found(path, text)).toEqual([expected]);
  });

  it.each([
    ['src/a.js', '// see /Users/alice/notes\nconst a = "/home/runner/work/";'],
    ['src/a.js', "app.get('/home/feed/', show);"],
    ['test/a.test.js', "const a = '/Users/alice/a';"],
    ['.github/workflows/ci.yml', 'jobs:\n  a:\n    steps:\n    - run: |\n        uses: acme/lint@main'],
    ['.github/workflows/ci.yml', 'jobs:\n  a:\n    uses: acme/ci/.github/workflows/lint.yml@main'],
    ['package.json', '{ "dependencies": { "a": '],
    ['package.json', '{\n"peerDependencies": {\n"react": "*"\n},\n"dependencies": {\n"@shop/core": "*"\n}\n}'],
    ['src/a.js', 'try {\n  save();\n} catch {\n  // The cache is optional.\n}'],
    ['src/a.js', 'try {\n  mkdirSync(path);\n} catch {}'],
    ['src/a.py', 'try:\n    return parse(a)\nexcept Exception:\n    pass\nreturn guess(a)'],
    ['src/a.js', 'try {\n  a = probe();\n} catch {}\nuse(a ?? b);'],
    ['playground/package.json', '{ "dependencies": { "shop": "latest" } }'],
    ['src/a.js', 'ping().catch(() => {});'],
    ['web/package.json', '{ "dependencies": { "typescript": "*" } }'],
    ['src/a.py', 'try:\n    save()\nexcept KeyError:\n    pass'],
    ['src/a.py', 'for row in cursor.execute("SELECT 1"):\n    use(row)\nUser.objects.get(id=row)'],
    ['src/a.js', "for (const batch of batches) {\n  db.query('SELECT * FROM a WHERE id IN ?', batch);\n}"],
  ])('leaves alone in %s: %j', async (path, text) => {
    expect(await found(path, text)).toEqual([]);
  });

  it('reports only what the change brings in', async () => {
    const handler = (call: string) => `try {\n  ${call}();\n} catch {}\n`;
    expect(await found('src/a.js', handler('fresh') + handler('old'), handler('old'))).toEqual(['swallowed-error:3']);
    expect(await found('a.yml', 'data: /home/alice/new', 'data: /home/alice/old')).toEqual([]);
    expect(await found('a.yml', 'data: /home/alice/new', 'data: /home/bob/old')).toEqual(['machine-path:1']);
  });
});

describe('the tests of a change', () => {
  it('are those that are new or altered, and not those renamed or formatted', async () => {
    const [before, after] = [
      "it('a', () => one());\nit('b', () => two());\nit('c', () => three());\n",
      `it("a", () => one())\nit('b', () => other());\nit('renamed', () => three());\nit('d', () => one());\n`,
    ];
    const changed = await findChangedTests([{ path: 'a.test.js', before, after }]);
    expect(changed.map(({ test, isNew }) => [test.name, isNew])).toEqual([
      ['b', false],
      ['d', true],
    ]);
  });

  it.each([
    [
      'npm test',
      '--json --outputFile=/r.xml --testLocationInResults --watchAll=false --passWithNoTests --runTestsByPath a.test.js',
    ],
    [
      'yarn test',
      '--json --outputFile=/r.xml --testLocationInResults --watchAll=false --passWithNoTests --runTestsByPath a.test.js',
    ],
    ['npx vitest --run', '--passWithNoTests --reporter=default --reporter=json --outputFile=/r.xml a.test.js'],
    ['jest && npm run lint', ''],
  ])('are given to `%s`', async (command, args) => {
    expect(
      invocationOf(command, new Map([['test', 'tsc && jest']]), ['a.test.js', 'test_a.py'], '/r.xml').args.join(' '),
    ).toBe(args);
  });

  it('may end at the first failure', () => {
    const { args } = invocationOf('pytest', new Map(), ['test_a.py'], '/r.xml', { bails: true });
    expect(args.slice(-2)).toEqual(['--maxfail=1', 'test_a.py']);
  });
});

describe('on a change', () => {
  it('gates only the features that it touches, and points at the lines of its head', async () => {
    const repo = TempRepo.create();
    const base = repo.commit('feat: two', { ...featureFiles([{}]), ...featureFiles([{}], 'docs/260401-tax', 'tax') });
    const source = 'export const total = () => 0;\n';
    repo.commit('feat: discounts', { 'src/cart.js': source + discount });
    repo.commit('docs: explain', { 'src/cart.js': `// Prices\n${source}${discount}` });
    const { result, findings } = await gateIn(repo.dir, { junit: ['results/*.xml'] }, { base });
    expect(result.features).toMatchObject([{ id: '260314-cart', decision: 'go' }]);
    expect(findings).toMatchObject([{ rule: 'code-before-test', line: 3 }]);
    expect(
      (await gateIn(repo.dir, { junit: ['results/*.xml'], 'ignore-files': ['src/**'] }, { base })).findings,
    ).toEqual([]);

    const before = repo.head;
    repo.commit('chore: drop', { 'test/tax.test.js': null });
    expect((await gateIn(repo.dir, {}, { base: before })).result.features).toMatchObject([
      { id: '260401-tax', decision: 'no-go' },
    ]);
  });
});
