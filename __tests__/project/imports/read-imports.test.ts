import { describe, expect, it } from '@jest/globals';
import type { FileTree } from '../../../src/sources/files/file-tree.js';
import { workTree } from '../../../src/sources/files/work-tree.js';
import { findCheckout, type Checkout } from '../../../src/sources/git/checkout.js';
import { readImportGraph, type GraphOptions } from '../../../src/project/imports/read-imports.js';
import { folderCache } from '../../../src/state/cache.js';
import { scratchFolder, type Files } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';

const graphOf = (files: Files, options?: GraphOptions) => readImportGraph(workTree(scratchFolder(files)), options);
const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));

async function imports(path: string, files: Files, implicit = false) {
  const links = (await graphOf(files)).linksOf(path);
  return links.filter((link) => link.implicit === implicit).flatMap((link) => link.files);
}

describe('JavaScript and TypeScript', () => {
  it.each([
    `import a from './a'`,
    `import './a'`,
    `import type { A } from "./a.js";`,
    `import {\n  x, // it's here\n  y,\n} from './a';`,
    `export * from './a'`,
    `export{x}from"./a"`,
    `import a = require('./a')`,
    `function late() { return require(\n './a'\n); }`,
    'await import(/* chunk */ `./a`)',
    `jest.mock('./a', () => ({}))`,
    `vi.mock(import('./a'))`,
    `await vi.importActual<Module>('./a')`,
    `import text from './a.ts?raw'`,
    `\ufeffimport a from './a'\r\n`,
  ])('follows %j', async (text) => {
    const graph = await graphOf({ 'main.ts': text, 'a.ts': '' });
    expect(graph.linksOf('main.ts').flatMap(({ files }) => files)).toEqual(['a.ts']);
    expect(graph.isOpaque('main.ts')).toBe(false);
  });

  it.each([
    `// import a from './a'`,
    `/* require('./a') */`,
    `const fixture = "import a from './a'";`,
    "const fixture = `\nimport a from './a'\n`;",
    `Array.from('./a'); parser.import('./a')`,
    `import a from '../a'`,
  ])('does not follow %j', async (text) => {
    expect(await imports('main.ts', { 'main.ts': text, 'a.ts': '' })).toEqual([]);
  });

  it('lists the names taken', async () => {
    const text = `import d, { x, type Y, z as w } from './a';\nconst { p, q: r } = require('./a');\nimport * as all from './a';`;
    const graph = await graphOf({ 'main.ts': text, 'a.ts': '' });
    expect(graph.linksOf('main.ts').map(({ names }) => names)).toEqual([['x', 'Y', 'z'], ['p', 'q'], []]);
  });

  it('finds index files, data, components, and the source of build output', async () => {
    const targets = ['src/cart/index.tsx', 'src/a.service.ts', 'data.json', 'src/b.mts', 'src/C.vue', 'src/index.ts'];
    const specifiers = ['../src/cart', '../src/a.service', '../data', '../dist/esm/b.mjs', '../src/C.vue', '..'];
    const files = {
      'package.json': '{ "main": "dist/index.js" }',
      'test/t.js': specifiers.map((specifier) => `require('${specifier}')`).join('\n'),
      ...empty(...targets),
    };
    expect(await imports('test/t.js', files)).toEqual(targets);
  });

  it('applies paths and baseUrl through extends, each relative to the file that sets it', async () => {
    const files = {
      'config/base.json': `{ // shared\n "compilerOptions": { "baseUrl": "../lib", "paths": { "@x/*": ["none/*", "x/*"], "@x/deep/*": ["y/*"], }, }, }`,
      'app/tsconfig.json': '{ "extends": ["./tsconfig.json", "../config/base"] }',
      'app/main.ts': `import '@x/a'; import '@x/deep/b'; import 'plain';`,
      ...empty('lib/x/a.ts', 'lib/x/deep/b.ts', 'lib/y/b.ts', 'lib/plain.ts'),
    };
    expect(await imports('app/main.ts', files)).toEqual(['lib/x/a.ts', 'lib/y/b.ts', 'lib/plain.ts']);
  });

  it('follows workspaces, exports, imports and self-reference', async () => {
    const files = {
      'core/package.json': JSON.stringify({
        name: '@shop/core',
        exports: { '.': { types: './dist/main.d.ts', import: './dist/main.js' }, './tax/*': './dist/rates/*.js' },
      }),
      'app/package.json': JSON.stringify({ name: 'app', exports: './entry.js', imports: { '#db/*': './store/*.js' } }),
      'app/fixtures/react/package.json': '{ "name": "react" }',
      'app/t.js': `import '@shop/core'; import '@shop/core/tax/eu'; import '#db/sql'; import 'app'; import 'react';`,
      ...empty('core/src/main.ts', 'core/src/rates/eu.ts', 'app/store/sql.js', 'app/entry.js'),
      ...empty('app/fixtures/react/index.js'),
    };
    expect(await imports('app/t.js', files)).toEqual([
      'core/src/main.ts',
      'core/src/rates/eu.ts',
      'app/store/sql.js',
      'app/entry.js',
    ]);
  });

  it.each([
    [`import 'node:fs'; import 'path'; import 'left-pad/x';`, false],
    [`require(name)`, true],
    [`require('./locale/' + name)`, true],
    ['import(`./${name}.js`)', true],
    [`import.meta.glob('./missing/*.js')`, true],
    [`import { spawn } from 'node:child_process'`, true],
    [`import 'mapped-in-jest-config'`, true],
    [`import './generated'`, true],
  ])('tells whether %j hides what it runs', async (text, opaque) => {
    const graph = await graphOf({ 'package.json': '{ "dependencies": { "left-pad": "1" } }', 'main.js': text });
    expect(graph.isOpaque('main.js')).toBe(opaque);
  });

  it.each(['', '{', 'null', '[1]', '{ "exports": 7, "name": {}, "extends": 1, "compilerOptions": { "paths": 3 } }'])(
    'survives the manifest %j',
    async (text) => {
      const files = { 'package.json': text, 'tsconfig.json': text, 'main.js': `import './a'`, 'a.js': '' };
      expect(await imports('main.js', files)).toEqual(['a.js']);
    },
  );
});

describe('Python', () => {
  const shop = empty('src/shop/__init__.py', 'src/shop/cart.py', 'src/shop/pay/__init__.py', 'src/shop/pay/card.py');

  it.each([
    ['import os, shop.cart as c', ['src/shop/cart.py']],
    ['from shop import cart, Thing', ['src/shop/cart.py', 'src/shop/__init__.py']],
    ['from shop.pay import (\n  # a (note)\n  card,\n)', ['src/shop/pay/card.py']],
    ['from shop import \\\n  cart', ['src/shop/cart.py']],
    ['from shop.cart import *', ['src/shop/cart.py']],
    ['def test():\n    from shop.cart import total', ['src/shop/cart.py']],
    ['@mock.patch("shop.pay.card.charge")\ndef test(): pass', ['src/shop/pay/card.py']],
    ['pytest_plugins = [\n  "shop.cart",\n  "shop.pay",\n]', ['src/shop/cart.py', 'src/shop/pay/__init__.py']],
    ['"""\nimport shop.cart\n"""\n# import shop\nimport cart', []],
  ])('resolves %j in a src layout', async (text, expected) => {
    expect(await imports('tests/test_a.py', { ...shop, 'tests/test_a.py': text })).toEqual(expected);
  });

  it('resolves relative imports, and does not take a sibling for the standard library', async () => {
    const text = 'import json\nfrom . import card\nfrom ..cart import total\nfrom .. import Thing';
    const files = { ...shop, 'src/shop/pay/json.py': '', 'src/shop/pay/bank.py': text };
    expect(await imports('src/shop/pay/bank.py', files)).toEqual([
      'src/shop/pay/card.py',
      'src/shop/cart.py',
      'src/shop/__init__.py',
    ]);
  });

  it('reaches through re-exports, conftest files, namespace packages and same-named test folders', async () => {
    const graph = await graphOf({
      ...shop,
      'src/shop/__init__.py': 'from .cart import Cart',
      'tools/seed.py': '',
      'tests/conftest.py': 'import tools.seed',
      'tests/shop/__init__.py': '',
      'tests/test_a.py': 'from shop.pay import card',
    });
    const reached = graph.importedBy(['tests/test_a.py']);
    expect(reached.get('src/shop/pay/card.py')).toMatchObject({ distance: 1, implicit: false });
    expect(reached.get('src/shop/cart.py')).toMatchObject({ through: 'src/shop/__init__.py', implicit: true });
    expect(reached.get('tools/seed.py')).toMatchObject({ distance: 2, through: 'tests/conftest.py' });
  });

  it.each([
    ['import_module("shop.cart")', false],
    ['import_module("shop." + name)', true],
    ['import_module(f"shop.{name}")', true],
    ['import subprocess', true],
  ])('tells whether %j hides what it runs', async (text, opaque) => {
    expect((await graphOf({ ...shop, 'a.py': text })).isOpaque('a.py')).toBe(opaque);
  });
});

it('links Go files to their own package and to the packages of every module', async () => {
  const files = {
    'go.mod': 'module example.com/shop\n',
    'pay/go.mod': 'module example.com/shop/pay/v2\n',
    'cart/cart_test.go': `/*\nfunc Example() {}\n*/\npackage cart_test\nimport (\n"fmt"\n// "example.com/shop"\n p "example.com/shop/pay/v2/card"\n)\nvar x = "example.com/shop"`,
    ...empty('shop.go', 'cart/cart.go', 'pay/card/a.go', 'pay/card/b.go', 'pay/card/a_test.go'),
  };
  expect(await imports('cart/cart_test.go', files)).toEqual(['pay/card/a.go', 'pay/card/b.go']);
  expect(await imports('cart/cart_test.go', files, true)).toContain('cart/cart.go');
});

it('links Java files to their own package, and to classes, members and whole packages', async () => {
  const test = 'src/test/java/shop/CartTest.java';
  const files = {
    [test]: `package shop;\nimport static shop.pay.Card.Kind.VISA;\nimport shop.tax.*;\nimport java.util.List;\n// import shop.pay.Bank;`,
    'src/main/java/shop/Cart.java': 'package shop;',
    'src/main/java/shop/pay/Card.java': 'package shop.pay;',
    'src/main/java/shop/pay/Bank.java': 'package shop.pay;',
    'elsewhere/Rate.java': '/* package wrong; */ package shop.tax;',
  };
  expect(await imports(test, files)).toEqual(['src/main/java/shop/pay/Card.java', 'elsewhere/Rate.java']);
  expect(await imports(test, files, true)).toContain('src/main/java/shop/Cart.java');
  expect(await imports('src/main/java/shop/Cart.java', files, true)).not.toContain(test);
});

describe('the graph', () => {
  it('gives the shortest way to a file through cycles, also once the file is removed', async () => {
    const files = {
      'a.js': `import './b'; import './gone'`,
      'b.js': `import './a'`,
      't.js': `import './b'`,
      'u.js': '',
    };
    const routes = (await graphOf(files, { removed: ['gone.js'] })).importersOf(['gone.js']);
    expect([...routes].map(([path, { distance, through }]) => [path, distance, through])).toEqual([
      ['gone.js', 0, 'gone.js'],
      ['a.js', 1, 'gone.js'],
      ['b.js', 2, 'a.js'],
      ['t.js', 3, 'b.js'],
    ]);
  });

  it('reads again only what has changed', async () => {
    const repo = TempRepo.create();
    repo.commit('Start', { 'a.js': `import './b'`, 'b.js': '', 'c.js': '' });
    const cache = folderCache(scratchFolder());
    async function read() {
      const files = workTree(repo.dir, (await findCheckout(repo.dir)) as Checkout);
      const asked: string[] = [];
      const tree: FileTree = { list: files.list, read: (paths) => (asked.push(...paths), files.read(paths)) };
      return { asked, reached: [...(await readImportGraph(tree, { cache })).importedBy(['a.js']).keys()] };
    }
    expect(await read()).toEqual({ asked: ['a.js', 'b.js', 'c.js'], reached: ['a.js', 'b.js'] });
    repo.write({ 'b.js': `import './c'` });
    expect(await read()).toEqual({ asked: ['b.js'], reached: ['a.js', 'b.js', 'c.js'] });
  });

  it('keeps to a limit, reading the most wanted files and counting the rest', async () => {
    const limit = { bytes: 1, priority: (path: string) => Number(path === 'c.js') };
    const graph = await graphOf(empty(...Array.from({ length: 1001 }, (_, index) => `a${index}.js`), 'c.js'), {
      limit,
    });
    expect([graph.has('c.js'), graph.unread]).toEqual([true, 2]);
  });

  it.each(['js', 'py', 'go', 'java'])('gets through hostile and binary .%s files', async (ending) => {
    const texts = [
      'import ',
      'import (',
      'from ',
      'require(',
      '{ ',
      '"',
      ' ',
      ': ',
      'jest.mock<',
      'patch(',
      '\n',
      '\0\xff',
    ];
    const files = Object.fromEntries(
      texts.map((text, index) => [`${index}.${ending}`, `${text.repeat(40_000)} import "`]),
    );
    expect((await graphOf(files)).linksOf(`0.${ending}`).filter(({ implicit }) => !implicit)).toEqual([]);
  });
});

describe('what no import names', () => {
  const loadedBy = async (path: string, files: Files) =>
    [...(await graphOf(files)).importedBy([path]).keys()].slice(1).sort();
  const samples = empty('[id]/in/a.txt', '[id]/in/deep/b.txt', '[id]/in/c.md', 'other/a.txt');

  it.each([
    [`import.meta.glob('./in/*.txt', { eager: true })`, ['a.txt']],
    [
      `import.meta.glob<string>([\n  './in/**/*.txt',\n  "./in/*.{md,rst}",\n  '!**/x',\n])`,
      ['a.txt', 'c.md', 'deep/b.txt'],
    ],
    [`require.context('./in', true)`, ['a.txt', 'c.md', 'deep/b.txt']],
    ['import(`./in/${name}.txt`)', ['a.txt']],
    [`new URL('./in/c.md', import.meta.url)`, ['c.md']],
  ])('follows %j', async (text, names) => {
    const loaded = await loadedBy('[id]/main.ts', { ...samples, '[id]/main.ts': text });
    expect(loaded).toEqual(names.map((name) => `[id]/in/${name}`));
  });

  it('follows the blocks of a Vue component', async () => {
    const view = `<template src='./view.html'/>\n<script lang="ts" src="./code.ts"></script>\n<style src="./look.css"/>`;
    const files = { 'View.vue': view, 'code.ts': `import './words'`, ...empty('words.ts', 'view.html', 'look.css') };
    expect(await loadedBy('View.vue', files)).toEqual(['code.ts', 'look.css', 'view.html', 'words.ts']);
  });

  it.each([
    [`jest.mock('./src/mail')`, ['src/__mocks__/mail.ts', 'src/mail.js']],
    [`vi.mock('./src/mail.js')`, ['src/__mocks__/mail.ts', 'src/mail.js']],
    [`require('./src/mail')`, ['src/mail.js']],
    [`require('@scope/http')`, ['__mocks__/@scope/http.js']],
  ])('finds the manual mock for %j', async (text, loaded) => {
    const files = { 'a.test.js': text, ...empty('src/mail.js', 'src/__mocks__/mail.ts', '__mocks__/@scope/http.js') };
    expect(await loadedBy('a.test.js', files)).toEqual(loaded);
  });

  it.each([
    ['jest.config.js', `module.exports = { setupFilesAfterEnv: ['<rootDir>/boot.js'], other: 'unused.js' }`],
    ['jest.config.json', `{ "rootDir": "src", "setupFiles": ["../boot"] }`],
    ['package.json', `{ "jest": { "setupFiles": ["./boot.js"] } }`],
    [
      'vite.config.ts',
      `// setupFiles: 'unused.js'\nexport default { test: { setupFiles: resolve(__dirname, 'boot.js') } }`,
    ],
    ['vitest.config.mts', `export default { test: { globalSetup: ['./boot.js'] } }`],
    ['.mocharc.json', `{ "require": "boot.js" }`],
  ])('ties the tests below %s to its set-up files', async (name, text) => {
    const files = {
      [`app/${name}`]: text,
      'app/boot.js': `require('./routes')`,
      ...empty('app/routes.js', 'app/unused.js', 'app/src/a.test.js', 'other/b.test.js'),
    };
    const loaded = await loadedBy('app/src/a.test.js', files);
    expect(loaded.filter((path) => path !== `app/${name}`)).toEqual(['app/boot.js', 'app/routes.js']);
    expect(await loadedBy('other/b.test.js', files)).toEqual([]);
  });

  it('follows go:embed, and ties testdata to its tests', async () => {
    const source = 'package web\n\nfunc A() {}\n\n//go:embed all:static "my pages/*.html"\nvar files embed.FS\n';
    const data = ['web/my pages/a.html', 'web/static/css/a.css', 'web/testdata/in.txt'];
    const files = { 'web/web.go': source, 'web/web_test.go': 'package web', ...empty(...data, 'web/my pages/a.txt') };
    expect(await loadedBy('web/web_test.go', files)).toEqual([...data, 'web/web.go']);
  });
});
