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
    ['a refactoring', { ...source, ...tests }, 'refactor(cart): totals', 'exempt'],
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

  it('proves nothing past the time limit', async () => {
    const settings = { 'test-command': `${node} -e "setInterval(() => {}, 1000)"`, 'time-limit': 0.2 };
    const { result, warnings } = await prove({ ...source, ...tests }, settings);
    expect([result.proveRed.tests[0].outcome, warnings]).toEqual(['unproved', ['unproved-test']]);
  });

  it.each([
    ['is not found', 'no-such-runner'],
    ['fails', `${node} -e "process.exit(1)"`],
  ])('proves nothing where, without the change, the command %s before any test', async (_, setUp) => {
    const command = `${node} -e "process.exitCode = +!fs.existsSync('ready.js')" || ${setUp} && ${node} --test`;
    const { result, errors } = await prove({ ...source, ...tests, 'ready.js': '' }, { 'test-command': command });
    expect([result.proveRed.tests[0].outcome, errors]).toEqual(['unproved', []]);
  });

  it('names a command that does not exist', async () => {
    await expect(prove({ ...source, ...tests }, { 'test-command': 'no-such-runner' })).rejects.toThrow(
      'could not be started',
    );
  });
});
