import { describe, expect, it } from '@jest/globals';
import { workTree } from '../../../src/sources/files/work-tree.js';
import { readReports } from '../../../src/sources/junit/reports.js';
import { scratchFolder, writeFiles } from '../../support/scratch.js';

const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));

const root = scratchFolder({
  ...empty('src/cart.js', 'src/cart.test.js', 'e2e/sub/pay.spec.ts', 'src/my cart.test.js', 'test.py'),
  ...empty('packages/a/test/index.test.js', 'packages/b/test/index.test.js', 'packages/a/test/only.test.js'),
  ...empty('py/tests/unit/test_cart.py', 'py/tests/base.py', 'py/tests.py', 'backend/tests/Unit/CartTest.php'),
  ...empty('one/src/test/java/shop/SameTest.java', 'two/src/test/java/shop/SameTest.java'),
  ...empty('one/src/test/java/shop/CartTest.java', 'one/src/main/java/Parser.java'),
  'one/src/test/kotlin/Checks.kt': 'package shop.pay\n\ninternal class PayTest {\n}\n',
  'svc/go.mod': 'module example.com/shop/v2\n',
  'svc/cart/add_test.go': 'package cart\n\nfunc TestAdd(t *testing.T) {}\n',
  'svc/cart/sum_test.go': 'package cart\n\nfunc TestSum(t *testing.T) {}\nfunc TestOS(t *testing.T) {}\n',
  'svc/cart/sum_windows_test.go': 'package cart\n\nfunc TestOS(t *testing.T) {}\n',
  'svc/main_test.go': 'package main\n\nfunc TestAdd(t *testing.T) {}\n',
  'crate/Cargo.toml': '[package]\nname = "shop-core"\n',
  ...empty('crate/tests/basic.rs', 'crate/src/cart/mod.rs', 'crate/src/lib.rs'),
});

function read(xml: string, report = 'out/r.xml') {
  writeFiles(root, { [report]: xml });
  return readReports({ root, workTree: workTree(root) }, [report]);
}

const one = (testCase: string, suite = 'name="s"') => `<testsuite ${suite}><testcase ${testCase}/></testsuite>`;
const fileOf = async (xml: string, report?: string) => (await read(xml, report)).cases[0].file;

describe('a case is placed in its test file', () => {
  it.each([
    ['file="./src/cart.test.js"', 'name="s"', 'src/cart.test.js'],
    [`file="${root}/src/cart.test.js"`, 'name="s"', 'src/cart.test.js'],
    ['file="D:\\a\\shop\\src\\cart.test.js"', 'name="s"', 'src/cart.test.js'],
    ['file="file:///C:/ci/src/my%20cart.test.js"', 'name="s"', 'src/my cart.test.js'],
    ['file="/var/www/html/tests/Unit/CartTest.php"', 'name="s"', 'backend/tests/Unit/CartTest.php'],
    ['name="a b"', 'file="/ci/src/cart.test.js"', 'src/cart.test.js'],
    ['name="a b"', 'name="src\\cart.test.js"', 'src/cart.test.js'],
    ['classname="sub/pay.spec.ts" name="pays"', 'name="sub/pay.spec.ts"', 'e2e/sub/pay.spec.ts'],
    ['classname="src/cart.js" name="in source"', 'name="src/cart.js"', 'src/cart.js'],
    [
      'classname="tests.unit.test_cart.TestA.TestB" name="test_p[a.b/c]"',
      'name="pytest"',
      'py/tests/unit/test_cart.py',
    ],
    ['classname="" name="tests.unit.test_cart"', 'name="pytest"', 'py/tests/unit/test_cart.py'],
    ['classname="tests.unit.test_cart.TestA" name="test_x" file="tests/base.py"', '', 'py/tests/unit/test_cart.py'],
    ['classname="shop.CartTest$Empty" name="is free"', 'name="shop.AllTests"', 'one/src/test/java/shop/CartTest.java'],
    ['classname="shop.CartTest(H2)" name="adds"', 'name="s"', 'one/src/test/java/shop/CartTest.java'],
    ['classname="A cart" name="adds"', 'name="shop.CartTest"', 'one/src/test/java/shop/CartTest.java'],
    ['classname="shop.pay.PayTest" name="pays"', 'name="s"', 'one/src/test/kotlin/Checks.kt'],
    ['classname="cart" name="TestSum/a_b"', 'name="example.com/shop/v2/cart"', 'svc/cart/sum_test.go'],
    ['classname="example.com/shop/v2" name="TestAdd"', 'name="example.com/shop/v2"', 'svc/main_test.go'],
    ['classname="shop-core::basic" name="adds"', 'name="shop-core::basic"', 'crate/tests/basic.rs'],
    ['classname="shop-core" name="cart::tests::adds"', 'name="shop-core"', 'crate/src/cart/mod.rs'],
    ['classname="shop-core" name="tests::adds"', 'name="shop-core"', 'crate/src/lib.rs'],
  ])('%s in %s', async (testCase, suite, file) => {
    expect(await fileOf(one(testCase, suite))).toBe(file);
  });

  it("by Cypress's root suite", async () => {
    const xml = `<testsuites><testsuite name="Root Suite" file="e2e/sub/pay.spec.ts"/>${one('name="pays"')}</testsuites>`;
    expect(await fileOf(xml)).toBe('e2e/sub/pay.spec.ts');
  });

  it.each([
    ['file="test/index.test.js"', 'packages/b/junit.xml', 'packages/b/test/index.test.js'],
    ['classname="shop.SameTest" name="a"', 'two/target/surefire-reports/r.xml', 'two/src/test/java/shop/SameTest.java'],
  ])('in the package of the report: %s', async (testCase, report, file) => {
    expect(await fileOf(one(testCase), report)).toBe(file);
  });

  it('with its line counted from 1', async () => {
    const stated = 'classname="tests.unit.test_cart" name="test_x" line="0"';
    const lineOf = async (file: string) => (await read(one(`${stated} file="${file}"`, 'name="pytest"'))).cases[0].line;
    expect(await lineOf('tests/unit/test_cart.py')).toBe(1);
    expect(await lineOf('tests/base.py')).toBeUndefined();
  });
});

describe('a case is left unplaced, with advice', () => {
  it.each([
    ['file="test/index.test.js"', 'name="s"', 'several files'],
    ['classname="shop.SameTest" name="a"', 'name="s"', 'several files'],
    ['classname="cart" name="TestOS"', 'name="example.com/shop/v2/cart"', 'several files'],
    ['file="/ci/packages/gone/test/only.test.js"', 'name="s"', 'project lacks'],
    [`file="${root}/test/only.test.js"`, 'name="s"', 'project lacks'],
    ['file="/ci/node_modules/x/src/cart.test.js"', 'name="s"', 'project lacks'],
    ['file="../../etc/passwd"', 'name="s"', 'project lacks'],
    ['classname="cart.js adds" name="cart.js adds"', 'name="cart.js"', 'JEST_JUNIT_ADD_FILE_ATTRIBUTE=true'],
    ['classname="test" name="adds"', 'name="cart"', 'Node 24'],
    ['classname="Parser" name="parses"', 'name="s"', 'file attribute'],
    ['classname="tests.unit.test_gone" name="test_x"', 'name="pytest"', 'junit_family=xunit1'],
    ['classname="example.com/shop/v2" name="[build failed]"', 'name="example.com/shop/v2"', 'fails as a whole'],
  ])('%s in %s', async (testCase, suite, advice) => {
    const { cases, unmapped, mappingAdvice } = await read(one(testCase, suite));
    expect([cases[0].file, unmapped]).toEqual([undefined, 1]);
    expect(mappingAdvice).toContain('1 of 1 test case could not be mapped');
    expect(mappingAdvice).toContain(advice);
  });
});
