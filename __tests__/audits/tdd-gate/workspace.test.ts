import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { TempRepo } from '../../support/temp-repo.js';
import { gateIn } from './project.js';

const manifest = (name: string, script = 'node --test') => JSON.stringify({ name, scripts: { test: script } });
const testOf = (title: string, claim: string) =>
  `const { test } = require('node:test');\ntest('${title}', () => require('assert').ok(${claim}));\n`;

test('proves and mutates each package of a workspace with its own tests and those of its neighbours', async () => {
  const repo = TempRepo.create();
  const base = repo.commit('feat: shop', {
    '.gitignore': 'node_modules\n',
    'package.json': '{"workspaces": ["packages/*"]}',
    'packages/tax/package.json': manifest('tax'),
    'packages/tax/index.js': 'exports.vat = (cents) => cents;\n',
    'packages/my cart/package.json': manifest('cart'),
    'packages/site/package.json': manifest('site', 'playwright test'),
    'templates/app/package.json': manifest('app', 'jest'),
  });
  mkdirSync(join(repo.dir, 'node_modules'));
  symlinkSync(join(repo.dir, 'packages/tax'), join(repo.dir, 'node_modules/tax'), 'junction');
  repo.commit('feat: tax', {
    'packages/tax/index.js': 'exports.vat = (cents) => cents / 5;\n',
    'packages/tax/index.test.js': testOf('is a function', "typeof require('./index').vat === 'function'"),
    'packages/my cart/index.test.js': testOf('adds tax', "require('tax').vat(10) === 2"),
    'packages/site/index.test.js': testOf('opens', 'page.isOpen'),
    'templates/app/index.test.js': testOf('starts', 'app.isUp'),
  });

  const { result, errors } = await gateIn(
    repo.dir,
    { 'test-command': 'cd {package} && npm test', mutants: 1 },
    { base },
  );
  expect(Object.fromEntries(result.proveRed.tests.map(({ name, outcome }) => [name, outcome]))).toEqual({
    'adds tax': 'red-then-green',
    'is a function': 'passes-without-change',
    opens: 'unproved',
    starts: 'unproved',
  });
  expect([result.mutants.map(({ status }) => status), errors]).toEqual([['killed'], []]);
});
