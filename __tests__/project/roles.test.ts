import { expect, test } from '@jest/globals';
import { isCodeOrSettings, isProductCode, isSample, roleOf, testSubjectOf } from '../../src/project/roles.js';

const roles = {
  product: [
    'src/tools/search.ts',
    'agent/tools/search.py',
    'packages/agent/src/tools/search.ts',
    'src/main/java/com/example/Cart.java',
    'src/bin/server.rs',
    'src/setup.ts',
    'cart.go',
  ],
  support: [
    'tools/release.ts',
    'tools/release/src/main.ts',
    'packages/agent/tools/release.ts',
    'backend/scripts/seed.py',
    'examples/shop/src/cart.ts',
    'src/db/migrations/001.ts',
    'src/cart.d.ts',
    'jest.config.js',
    'setup.py',
    'Dockerfile',
    '.github/workflows/ci.yml',
  ],
  test: ['src/cart.test.ts', 'tests/helpers.py', 't/basic.t'],
  documentation: ['README.md', 'docs/layout.html', 'logo.PNG'],
  derived: ['package-lock.json', 'dist/index.js', 'vendor/x/x_test.go'],
};

test.each(Object.entries(roles).flatMap(([role, paths]) => paths.map((path) => [path, role])))(
  '%s is %s',
  (path, role) => {
    expect(roleOf(path)).toBe(role);
    expect(isProductCode(path)).toBe(role === 'product');
    expect(isCodeOrSettings(path)).toBe(role === 'product' || role === 'support');
  },
);

test.each([
  'src/shopping-cart.ts',
  'src/shopping_cart/__init__.py',
  'src/shopping-cart.test.ts',
  'tests/test_shopping_cart.py',
  'shopping_cart_test.go',
  'spec/shopping_cart_spec.rb',
  'ShoppingCartTests.cs',
  'ShoppingCartIT.java',
  'TestShoppingCart.java',
])('the subject of %s is the shopping cart', (path) => {
  expect(testSubjectOf(path)).toBe('shoppingcart');
});

test.each([
  ['test/fixtures/app/a.test.js', true],
  ['packages/cli/templates/react/package.json', true],
  ['example/package.json', true],
  ['src/test/java/com/example/CartTest.java', false],
  ['packages/snapshot/test/state.test.ts', false],
])('whether %s is a sample', (path, expected) => {
  expect(isSample(path)).toBe(expected);
});
