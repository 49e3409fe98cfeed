import { describe, expect, it } from '@jest/globals';
import type { Files } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';
import { gateIn, type GateOptions } from './project.js';

const node = JSON.stringify(process.execPath);
const source = { 'src/cart.js': 'exports.total = () => 2;' };
const tests = {
  'test/cart.test.js':
    "const { test } = require('node:test');\ntest('totals', () => require('assert').equal(require('../src/cart').total(), 2));\n",
};

function prove(files: Files, settings: object, message = 'feat: totals', options: GateOptions = {}) {
  const repo = TempRepo.create();
  const base = repo.commit('feat: cart', { 'src/cart.js': 'exports.total = () => 1;' });
  repo.commit(message, files);
  return gateIn(repo.dir, settings, { base, ...options });
}

describe('proving red', () => {
  it.each([
    ['a change to tests alone', { ...tests, 'README.md': 'Shop' }, 'test: totals', 'exempt'],
    ['new tests and their dependency', { ...tests, 'package.json': '{}' }, 'test: totals', 'exempt'],
    ['a refactoring that alters no test', source, 'refactor(cart): totals', 'exempt'],
    ['a change with no test', source, 'chore: totals', 'no-new-tests'],
  ])('runs nothing for %s', async (_, files, message, status) => {
    const { result, findings } = await prove(files, { 'test-command': 'exit 1' }, message);
    expect([result.proveRed.status, findings]).toEqual([status, []]);
  });

  it('runs nothing where commands are refused, and is no success', async () => {
    const context = () => ({ commandsRefused: 'Not on this event.' });
    const { result, inconclusive } = await prove({ ...source, ...tests }, { 'test-command': 'exit 1' }, 'feat: a', {
      context,
    });
    expect([result.proveRed.status, inconclusive]).toEqual(['refused', true]);
  });

  it.each([
    [3, ['still-failing'], ''],
    [2, [], expect.stringContaining('No test was recognised in `test/cart.test.js`')],
  ])('runs a file whose tests only the runner knows, which expects %d', async (total, rules, note) => {
    const wrapped = `const check = require('node:test');
check('totals', () => require('assert').equal(require('../src/cart').total(), ${total}));`;
    const files = { ...source, 'test/cart.test.js': wrapped };
    const { findings, notes } = await prove(files, { 'test-command': 'node --test' });
    expect([findings.map(({ rule }) => rule), notes]).toEqual([rules, note]);
  });

  it('fills in {files} and {junit}', async () => {
    const command = `${node} --test --test-reporter=junit --test-reporter-destination={junit} {files}`;
    const { result, notes } = await prove({ ...source, ...tests }, { 'test-command': command });
    expect([result.proveRed.tests[0].outcome, notes]).toEqual(['red-then-green', '']);
  });

  it('goes by the exit code of a command that it does not know, and says so', async () => {
    const { result, notes } = await prove({ ...source, ...tests }, { 'test-command': `${node} test/cart.test.js` });
    expect(result.proveRed.tests[0].outcome).toBe('red-then-green');
    expect(notes).toContain('its exit code stands for all');
  });

  it('does not call each of several tests red by one exit code', async () => {
    const two = { 'test/cart.test.js': `${tests['test/cart.test.js']}test('is idle', () => {});\n` };
    const { result } = await prove({ ...source, ...two }, { 'test-command': `${node} test/cart.test.js` });
    expect(result.proveRed.tests).toMatchObject([{ outcome: 'unproved' }, { outcome: 'unproved' }]);
  });

  it('fails a test that hangs with the change', async () => {
    const settings = { 'test-command': `${node} -e "setInterval(() => {}, 1000)"`, 'time-limit': 0.2 };
    const { result, errors } = await prove({ ...source, ...tests }, settings);
    expect([result.proveRed.tests[0].outcome, errors]).toEqual(['still-failing', ['still-failing']]);
  });

  it.each([
    ['exports.total = () => 2;', []],
    ['exports.total = () => 3;', ['still-failing']],
  ])("has a refactoring's tests pass, and not fail first: %s", async (code, expected) => {
    const files = { 'src/cart.js': code, ...tests };
    const { result, findings } = await prove(files, { 'test-command': `${node} --test` }, 'refactor: totals');
    expect([result.proveRed.status, findings.map(({ rule }) => rule)]).toEqual(['exempt', expected]);
  });

  it.each([
    ['no report', ''],
    ['an empty report', "require('fs').writeFileSync(process.argv[2], '<testsuite></testsuite>');"],
  ])("shows the runner's message where it crashes and leaves %s", async (_, write) => {
    const files = { ...source, ...tests, 'test/run.js': `${write} throw new Error('no database');` };
    const { findings, facts, notes } = await prove(files, { 'test-command': `${node} test/run.js {junit}` });
    expect(findings).toMatchObject([{ rule: 'test-run-failed', level: 'error', failure: 'Error: no database' }]);
    expect(findings[0].message).not.toContain('database');
    expect([facts.tests[0].outcome, notes]).toEqual([undefined, '']);
  });

  it('does not judge a test by a runner that cannot take it', async () => {
    const files = { ...source, 'tests/test_cart.py': 'def test_totals():\n    assert True\n' };
    const { result } = await prove(files, { 'test-command': `${node} --test` });
    expect(result.proveRed.tests).toMatchObject([{ outcome: 'unproved', detail: 'the command did not run it' }]);
  });

  const reading = (path: string) => ({
    'test/rate.test.js': `const { test } = require('node:test');\ntest('has a rate', () => require('assert').equal(require('fs').readFileSync('${path}', 'utf8'), '20'));\n`,
  });
  const outcomeIn = async (repo: TempRepo, base: string) =>
    (await gateIn(repo.dir, { 'test-command': `${node} --test` }, { base })).result.proveRed.tests[0].outcome;

  it('does not call a test red for want of build output', async () => {
    const repo = TempRepo.create();
    const base = repo.commit('feat: cart', { '.gitignore': 'built\n' });
    repo.commit('feat: totals', { ...source, ...reading('built/rate.txt') });
    repo.write({ 'built/rate.txt': '20' });
    expect(await outcomeIn(repo, base)).toBe('unproved');
  });

  it('gives the base its own commit of each submodule, or else proves nothing', async () => {
    const [rates, repo] = [TempRepo.create(), TempRepo.create()];
    const old = rates.commit('feat: rate', { 'rate.txt': '19' });
    const current = rates.commit('feat: raise', { 'rate.txt': '20' });
    repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', rates.dir, 'rates');
    const pinning = (sha: string) => {
      repo.git('update-index', '--cacheinfo', `160000,${sha},rates`);
      repo.git('commit', '--quiet', '--message', 'chore: pin the rates');
      return repo.git('rev-parse', 'HEAD');
    };
    const bases = ['1'.repeat(40), old, current].map(pinning);
    repo.commit('feat: totals', { ...source, ...reading('rates/rate.txt') });
    const outcomes = [];
    for (const base of bases) outcomes.push(await outcomeIn(repo, base));
    expect(outcomes).toEqual(['unproved', 'red-then-green', 'passes-without-change']);
  });

  it.each([
    ['is not found', 'no-such-runner'],
    ['fails', `${node} -e "process.exit(1)"`],
  ])('proves nothing where, without the change, the command %s before any test', async (_, setUp) => {
    const command = `${node} -e "process.exitCode = +!fs.existsSync('ready.js')" || ${setUp} && ${node} --test`;
    const { result, errors } = await prove({ ...source, ...tests, 'ready.js': '' }, { 'test-command': command });
    expect([result.proveRed.tests[0].outcome, errors]).toEqual(['unproved', []]);
  });

  it.each([
    ['no-such-runner', /could not be started: .*no-such-runner/],
    // Without its site packages, Python has no pytest.
    ['python3 -S -m pytest', /could not be started: .*No module named pytest/],
    ['npm --loglevel=error test', /could not be started: .*Missing script/],
  ])('says that `%s` could not be started, and why', async (command, message) => {
    const files = { ...source, ...tests, 'package.json': '{}', 'test/test_cart.py': 'def test_a():\n    assert a\n' };
    await expect(prove(files, { 'test-command': command })).rejects.toThrow(message);
  });
});
