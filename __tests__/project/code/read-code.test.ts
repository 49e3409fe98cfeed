import { expect, test } from '@jest/globals';
import { readChecks } from '../../../src/project/code/checks/read-checks.js';
import { withSyntax } from '../../../src/project/code/parse.js';
import { readCode } from '../../../src/project/code/read-code.js';
import { findTests } from '../../../src/project/code/tests.js';

/** Each test as "titles [marks] (rows): the matcher or strength of each assertion". */
async function outline(path: string, text: string) {
  const [{ tests }, { bodies }] = [await readCode(path, text), await readChecks(path, text)];
  return tests.map(({ titles, marks, start }) => {
    const { rows = [], checks = [] } = bodies.find((body) => body.start === start) ?? {};
    return [
      titles.join(' > '),
      ...marks.map(({ kind }) => ` [${kind}]`),
      rows.length > 0 ? ` (${rows.length})` : '',
      checks.length > 0 ? `: ${checks.map(({ matcher, strength }) => matcher || strength).join(' ')}` : '',
    ].join('');
  });
}

test.each([
  [
    'a.test.ts',
    `describe.only(Cart.name, () => {
      it('a', async () => { await expect(f<string>(1)).rejects.toThrow(expect.any(E)); expect(b).to.be.true; });
      xit('b', () => {});
      test('c', { skip: true }, (t) => { t.assert.ok(1); });
      test.skipIf(onWindows)('d', () => { assert.equal(/a/.test('x'), 1); });
      it.failing.each([[1], { skip: true }])('e %s', () => {});
      it.each\`
        a    | b
        \${1} | \${2}
      \`('f', () => {});
      it('g', function () { this.skip(); });
      it('h', function () { if (slow) this.skip(); }).timeout(5);
      it(row.name, () => {});
      test.use('x'); test.skip(isMobile, 'why'); it('i');
    });`,
    [
      'Cart.name [focused]',
      ...[
        'a: throws boolean',
        'b [skipped]',
        'c [skipped]: anything',
        'd [conditional]: equal',
        'e %s [expectedFailure] (2)',
      ]
        .concat('f (1)', 'g [skipped]', 'h', '${row.name}', 'i [skipped]')
        .map((rest) => `Cart.name > ${rest}`),
    ],
  ],
  ['a.spec.js', `context.route('**', () => {}); group.forEach(() => {}); it.then(() => {}); test.step('a', f);`, []],
  ['APestTest.php', `<?php it('a', fn () => test()->get('/'));`, ['a']],
  [
    'b_spec.rb',
    `describe 'a' do\n  it { is_expected.to be_valid }\nend`,
    ['a', 'a > { is_expected.to be_valid }: valid'],
  ],
  ['a.test.tsx', `it('a', () => { render(<p>Don't \`</p>); });\nit('b', () => {});`, ['a', 'b']],
  ['a.test.jsx', `it('a', () => { render(<p>Don't \`</p>); });\nit('b', () => {});`, ['a', 'b']],
  [
    'test_a.py',
    `@pytest.fixture
def test_client(): pass

class CartCase(unittest.TestCase):
    @unittest.skipIf(WINDOWS, "slow")
    def test_a(self):
        def test_inner(): pass
        self.assertEqual(a, 1)

@pytest.mark.xfail
@pytest.mark.parametrize(("a", "b"), [(1, 2), (3, 4), (5, 6)], ids=["x"])
async def test_b(a, b):
    with pytest.raises(KeyError):
        assert (a
            == b)

def test_c():
    """Later."""
    pytest.skip("later")
`,
    [
      'CartCase',
      'CartCase > test_a [conditional]: equal',
      'test_b [expectedFailure] (3): throws equal',
      'test_c [skipped]',
    ],
  ],
  [
    'a_test.go',
    `package a
func TestMain(m *testing.M) {}
func TestA(t *testing.T) {
	rows := []struct{ name string }{{name: "a"}, {name: "b"}}
	for _, row := range rows { t.Run(row.name, func(t *testing.T) { if a != b { t.Fatalf("no") } }) }
	t.Run("b", func(t *testing.T) { t.Parallel(); t.Skip() })
}
var _ = FDescribe("c", func() { It("d", func() { Expect(a).To(Equal(1)) }) })
`,
    ['TestA (2): equal', 'TestA > b [skipped]', 'c [focused]', 'c > d: equal'],
  ],
  [
    'a.rs',
    `#[cfg(test)]\nmod tests {\n#[tokio::test]\n#[ignore = "slow"]\nasync fn a() { assert_eq!(f(1, 2), '"'); }
    fn helper() {}\n#[rstest]\n#[case(1)]\n#[case::b(2)]\nfn b(#[case] n: u8) { assert!(n > 0); }\n#[test]\nfn c() {} }`,
    ['tests', 'tests > a [skipped]: eq', 'tests > b (2): above', 'tests > c'],
  ],
  [
    'ATest.java',
    `class ATest { @Nested @Disabled class B { @Test void a() { assertThat(a).isEqualTo(1); assertThat(a, is(1)); } }
      @ParameterizedTest @DisabledOnOs(MAC) @ValueSource(ints = {1, 2}) void b(int n) { assert n > 0; }
      @Test(enabled = false) void c() {} void helper() {} }`,
    [
      'ATest',
      'ATest > B [skipped]',
      'ATest > B > a: equal is',
      'ATest > b [conditional] (2): above',
      'ATest > c [skipped]',
    ],
  ],
  [
    'ATest.kt',
    `class ATest : StringSpec({
      "a" { total(1) shouldBe 1 }
      "b".config(enabled = false) { }
      xtest("c") { }
    }) {
      @Test
      @Ignore
      fun \`d e\`() {
        assertEquals(1, a)
      }
    }\n`,
    ['ATest', 'ATest > a: be', 'ATest > b [skipped]', 'ATest > c [skipped]', 'ATest > d e [skipped]: equals'],
  ],
  [
    'a_spec.rb',
    `RSpec.describe Cart, :focus do
      it 'a', skip: true do
        expect(a).to eq(1)
        expect { b }.not_to raise_error
      end
    end
    class CartTest < Minitest::Test
      def test_b
        skip
        assert_equal 1, a
      end
    end`,
    ['Cart [focused]', 'Cart > a [skipped]: eq runs', 'CartTest', 'CartTest > test_b [skipped]: equal'],
  ],
  [
    'ATests.cs',
    `class ATests { [Fact(Skip = "slow")] public void A() { Assert.Equal<int>(1, a); a.Should().Be(1); }
      [TestCase(1), TestCase(2)] public void B(int n) => Assert.That(n, Is.EqualTo(1)); }`,
    ['ATests', 'ATests > A [skipped]: equal be', 'ATests > B (2): equal'],
  ],
  [
    'ATest.php',
    `<?php class ATest extends TestCase {
      /** @test */
      public function a() { $this->assertSame(1, $a); }
      #[Test]
      public function b() { $this->markTestSkipped(); }
      private function helper() {}
    }
    it('c', function () { expect($a)->not->toBe(1); })->with([1, 2])->skip();`,
    ['ATest', 'ATest > a: same', 'ATest > b [skipped]', 'c [skipped] (2): be'],
  ],
  [
    'ATests.swift',
    `class ATests: XCTestCase {\n  func testA() {\n    throw XCTSkip()\n  }\n  @Test\n  func b() {}\n}\nfunc c() {}`,
    ['ATests', 'ATests > testA [skipped]', 'ATests > b'],
  ],
])('the tests of %s', async (path, text, expected) => {
  expect(await outline(path, text)).toEqual(expected);
});

test('a backtick in a regular expression hides no test below it', async () => {
  const text = "it('a', () => {\n  if (a) /`/.test(b);\n});\nit('b', () => {});\n";
  expect(await outline('a.test.js', text)).toEqual(['a', 'b']);
});

test('an assertion wrapped over three lines has its arguments, and one in a helper names the helper', async () => {
  const text = `function check(a) { assert(a); }
// Why.
it('é 😀', () => {
  expect(
    total(1, 2), // Sum.
  ).not.toBe(3);
});`;
  const [{ tests }, { bodies }] = [await readCode('a.test.js', text), await readChecks('a.test.js', text)];
  expect(bodies).toMatchObject([
    {
      kind: 'test',
      checks: [
        { line: 4, text: 'expect(total(1, 2)).not.toBe(3)', negated: true, tokens: ['total', '1', ',', '2', '3'] },
      ],
    },
    { kind: 'helper', name: 'check', checks: [{ line: 1, subjects: ['a'] }] },
  ]);
  expect(tests[0]).toMatchObject({ firstLine: 2, line: 3, lastLine: 7 });
});

test('tests on one line keep their own ranges', async () => {
  const text = "it('a', () => { expect(1).toBe(1); }); it('b', () => { assert(2); });";
  expect(await outline('a.test.js', text)).toEqual(['a: be', 'b: anything']);
});

test('a syntax error is told, and the tests around it are read', async () => {
  const text = "it('a', () => {});\nconst = ;\nit('b', () => {});";
  expect((await readChecks('a.test.js', text)).hasErrors).toBe(true);
  expect(await outline('a.test.js', text)).toEqual(['a', 'b']);
});

test('thousands of Python comments in a row are parsed, each as a comment of its own', async () => {
  const notes = (indent: string) => Array.from({ length: 3000 }, (_, n) => `${indent}# Note ${n}`);
  const data = `DATA = """\n${notes('').join('\n')}\n# end """`;
  const text = [data, 'def test_a():', '    assert a', ...notes('    '), '', ...notes(''), 'def test_b(): assert b'];
  const [hasError, source] = await withSyntax(
    'a.py',
    text.join('\n'),
    (file) => [file.tree?.root.hasError, file.source] as const,
  );
  expect(hasError).toBe(false);
  expect(source.spans.map(({ start, end }) => source.text.slice(start, end))).toEqual([
    data.slice('DATA = '.length),
    ...notes(''),
    ...notes(''),
  ]);
});

test('a parse that takes too long is given up, and the next one starts afresh', async () => {
  const read = await withSyntax('a.test.js', `it('a', () => {});\n${'/* '.repeat(60_000)}`, (file) => [
    file.tree,
    findTests(file).map(({ name }) => name),
  ]);
  expect(read).toEqual([undefined, ['a']]);
  expect(await outline('b.test.js', "it('b', () => assert(a));")).toEqual(['b: truthy']);
});
