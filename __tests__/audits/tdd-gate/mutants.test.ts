import { describe, expect, it } from '@jest/globals';
import { changedLines, lineIn } from '../../../src/project/code/changed-lines.js';
import { openProject } from '../../../src/hosts/cli/open-project.js';
import { collect } from '../../../src/reach/collect.js';
import { storeMeasurements } from '../../../src/reach/stored-reach.js';
import { commitTree } from '../../../src/sources/files/file-tree.js';
import { scratchFolder, type Files } from '../../support/scratch.js';
import { silentLog } from '../../support/silent-log.js';
import { TempRepo } from '../../support/temp-repo.js';
import { gateIn, type GateOptions } from './project.js';

const node = JSON.stringify(process.execPath);
const fee = 'exports.fee = (total) => {\n  if (total >= 50) return 0;\n  return 5;\n};\n';
const testsOf = (path: string, ...checks: string[]) =>
  [
    `const { test } = require('node:test');\nconst assert = require('assert');\nconst { fee } = require(${path});`,
    ...checks.map((check, index) => `test('case ${index}', () => {\n  ${check};\n});`),
  ].join('\n');
const usual = testsOf("'../src/fee'", 'assert.equal(fee(80), 0)', 'assert.equal(fee(10), 5)');
const change = { 'src/fee.js': fee, 'test/fee.test.js': usual };

function repoWith(files: Files, before: Files = {}) {
  const repo = TempRepo.create();
  const base = repo.commit('feat: fee', { 'src/fee.js': 'exports.fee = () => 5;\n', ...before });
  repo.commit('feat: free delivery', files);
  return { repo, base };
}

async function mutate(files: Files, settings: object = {}, before: Files = {}, options: GateOptions = {}) {
  const { repo, base } = repoWith(files, before);
  const all = { 'test-command': `${node} --test`, mutants: 1, ...settings };
  const report = await gateIn(repo.dir, all, { base, ...options });
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
  const message = (rule: string) => report.findings.find((one) => one.rule === rule)?.message;
  return { ...report, message, statuses: report.result.mutants.map(({ status }: { status: string }) => status) };
}

/** These need no run of prove-red. */
const withOldTests = (tests: Files, settings: object = {}) => mutate({ 'src/fee.js': fee }, settings, tests);

describe('mutants', () => {
  it('show the boundary that no test tries, in a file with CRLF, and take a guard for a notice', async () => {
    const files = { ...change, 'src/fee.js': `\ufeff${fee.replaceAll('\n', '\r\n')}` };
    const { result, findings, warnings, message } = await mutate(files, { mutants: 2 });
    expect(result.mutants).toMatchObject([
      { path: 'src/fee.js', line: 2, original: '>=', replacement: '>', status: 'survived' },
      { line: 3, original: '5', replacement: '6', status: 'killed' },
    ]);
    expect(warnings).toEqual(['mutant-survived']);
    expect(message('mutant-survived')).toContain('No test notices if `>=` becomes `>` here.');
    expect(findings).toContainEqual(expect.objectContaining({ rule: 'passes-without-change', level: 'notice' }));
  });

  it('leave the warning on a new test that passes on the base where none was red', async () => {
    const files = { ...change, 'test/fee.test.js': testsOf("'../src/fee'", 'assert.equal(fee(10), 5)') };
    expect((await mutate(files, { mutants: 0 })).warnings).toEqual(['passes-without-change']);
  });

  it('are killed by a test that reaches the code in a way that no import shows', async () => {
    const hidden = testsOf("['..', 'src', 'fee'].join('/')", 'assert.equal(fee(50), 0)');
    const { statuses } = await withOldTests({ 'test/fee.test.js': usual, 'test/far.test.js': hidden });
    expect(statuses).toEqual(['killed']);
  });

  it('need only the tests that can reach them, where that was measured', async () => {
    const [near, far] = ['test/fee.test.js', 'test/far.test.js'];
    const repo = TempRepo.create();
    const base = repo.commit('feat: fee', { 'src/fee.js': fee.replace('50', '60'), [near]: usual, [far]: 'throw 1;' });
    const { context } = await openProject({ repo: repo.dir, state: scratchFolder() }, [], silentLog);
    const empty = { executed: {}, idle: {}, loaded: [], read: [], listed: [], checked: [], opaque: false };
    const records = [
      { ...empty, test: near, executed: { 'src/fee.js': ['', 'fee'] } },
      { ...empty, test: far },
    ];
    const run = { commit: base, source: 'job', isShard: false, passed: [near, far], pathOf: String };
    const files = await context.files.list();
    await storeMeasurements(context, [collect(records, { ...run, measuredAt: context.run.startedAt, files })]);
    repo.commit('feat: sooner', { 'src/fee.js': fee });
    const settings = { 'test-command': `${node} --test`, mutants: 1 };
    const { result } = await gateIn(repo.dir, settings, { base, context: () => ({ state: context.state }) });
    expect(result.mutants).toMatchObject([{ status: 'survived' }]);
  });

  it('do not survive where the tests use a built copy of the code', async () => {
    const tests = { 'out/fee.js': fee, 'test/fee.test.js': usual.replace('src', 'out') };
    const { statuses, message } = await withOldTests(tests);
    expect([statuses, message('mutant-not-run')]).toEqual([['not-run'], expect.stringContaining('no test loads')]);
  });

  it.each([
    ['fail', `${usual}\ntest('is broken', () => assert.fail('secret'));`, 'fail without any fault'],
    ['are all skipped', usual.replaceAll("test('", "test.skip('"), 'ran no test'],
  ])('are not judged by tests that %s', async (_, text, reason) => {
    const { statuses, message } = await withOldTests({ 'test/fee.test.js': text });
    expect([statuses, message('mutant-not-run')]).toEqual([['not-run'], expect.stringContaining(reason)]);
    expect(message('mutant-not-run')).not.toContain('secret');
  });

  it.each([
    ['src/fee.ts(2,7): error TS2365: no', 'invalid'],
    ['FAIL\texample.com/fee [build failed]', 'invalid'],
    ['error[E0308]: mismatched types', 'invalid'],
    ['AssertionError: 5 == 0', 'killed'],
  ])('go by the output of a command that has no report: %s', async (output, status) => {
    const check = `if (require('./src/fee').fee(50)) { console.log(${JSON.stringify(output)}); process.exit(1); }`;
    const { statuses } = await withOldTests({ 'check.js': check }, { 'test-command': `${node} check.js` });
    expect(statuses).toEqual([status]);
  });

  it('count as noticed where they hang', async () => {
    const check = "if (require('./src/fee').fee(50)) setInterval(() => {}, 1000);";
    const { statuses } = await withOldTests({ 'check.js': check }, { 'test-command': `${node} check.js` });
    expect(statuses).toEqual(['timeout']);
  });

  it('keep to the time limit, and do not take it for a hang', async () => {
    const check = "if (require('./src/fee').fee(50)) setInterval(() => {}, 1000);";
    const settings = { 'test-command': `${node} check.js`, 'time-limit': 1.5 };
    const { statuses, message } = await withOldTests({ 'check.js': check }, settings);
    expect([statuses, message('mutant-not-run')]).toEqual([['not-run'], expect.stringContaining('`time-limit`')]);
  });

  it('never run where commands are refused', async () => {
    const context = () => ({ commandsRefused: 'Not on this event.' });
    const { statuses, message } = await mutate(change, {}, {}, { context });
    expect([statuses, message('mutant-not-run')]).toEqual([['not-run'], expect.stringContaining('on this event')]);
  });

  it('need a test command', async () => {
    const { statuses, notes } = await mutate(change, { 'test-command': undefined });
    expect([statuses, notes]).toEqual([[], expect.stringContaining('`mutants` needs `test-command`')]);
  });

  it('find their line in a checkout that has merged other work', async () => {
    const { repo, base } = repoWith({ 'src/fee.js': fee }, { 'test/fee.test.js': usual });
    const head = repo.git('rev-parse', 'HEAD');
    repo.write({ 'src/fee.js': `// Merged.\n${fee}` });
    const { result } = await gateIn(
      repo.dir,
      { 'test-command': `${node} --test`, mutants: 1 },
      { base, context: ({ history }) => ({ files: commitTree(async () => (await history()).history, head) }) },
    );
    expect(result.mutants).toMatchObject([{ line: 2, status: 'survived' }]);
  });

  it('give one warning for a branch that no test enters, and five in all', async () => {
    const guard = (limit: number) => `  if (total === ${limit}) {\n    throw new Error('no');\n  }\n`;
    const code = `exports.fee = (total) => {\n${[1, 2, 3, 4, 5, 6].map(guard).join('')}};\n`;
    const settings = { 'test-command': `${node} src/fee.js`, mutants: 12 };
    const { findings } = await mutate({ 'src/fee.js': code }, settings);
    const lines = findings.filter(({ rule }) => rule === 'mutant-survived').map(({ line }) => line);
    expect(lines).toEqual([2, 5, 8, 11, 14]);
  });

  it('go first to the file that was fixed most', async () => {
    const repo = TempRepo.create();
    repo.commit('feat: start', { 'src/a.js': '', 'src/b.js': '' });
    const base = repo.commit('fix: a crash', { 'src/b.js': '\n' });
    repo.commit('feat: fees', { 'src/a.js': fee, 'src/b.js': fee });
    const context = () => ({ commandsRefused: 'No.' });
    const { result } = await gateIn(repo.dir, { 'test-command': 'exit 1', mutants: 1 }, { base, context });
    expect(result.mutants).toMatchObject([{ path: 'src/b.js' }]);
  });
});

describe('a weakened test', () => {
  const double = 'exports.fee = (total) => total * 2;\n';
  const before = { 'src/fee.js': double, 'test/fee.test.js': testsOf("'../src/fee'", 'assert.equal(fee(3), 6)') };
  const loosened = { 'test/fee.test.js': testsOf("'../src/fee'", 'assert.ok(fee(3))') };

  it('is proved so by a mutant that only its old version kills', async () => {
    const { result, warnings, message } = await mutate(loosened, {}, before);
    expect(result.mutants).toMatchObject([{ status: 'survived', proves: [{ name: 'case 0' }] }]);
    expect(warnings).toEqual(['assertion-loosened']);
    expect(message('assertion-loosened')).toContain(
      'The old test noticed if `*` becomes `/` at `src/fee.js:1`, and now no test does.',
    );
  });

  it('is said to hide a failure where its old version fails on the new code', async () => {
    const { message } = await mutate({ ...loosened, 'src/fee.js': double.replace('2', '3') }, {}, before);
    expect(message('assertion-loosened')).toContain('The old test fails with this change.');
  });
});

describe('changed lines', () => {
  it('are not those that only move, to another file too, or are formatted again', () => {
    const lines = changedLines([
      { path: 'a', before: 'moved();\nkeep\nf(a, b);\nkeep\nold', after: 'keep\nf(\n  a,\n  b,\n)\nkeep\nnew' },
      { path: 'b', before: '', after: '  moved()\nmoved()' },
    ]);
    expect([...lines].map(([path, own]) => [path, [...own]])).toEqual([
      ['a', [7]],
      ['b', [2]],
    ]);
  });

  it('are found in another version unless they differ there', () => {
    expect([1, 2, 3].map((line) => lineIn('new\na\nB\nc', 'a\nb\nc', line))).toEqual([2, undefined, 4]);
  });
});
