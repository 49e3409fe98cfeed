import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { idGrammar } from '../../../src/project/specs/ids.js';
import { readTestFile } from '../../../src/project/code/test-file.js';

const grammar = idGrammar(['AC', 'TC']);

/** Each reference as "number test", with a ! where the test is skipped. Ids from 90 up must never appear. */
async function read(path: string, text: string) {
  const { references, tests } = await readTestFile(path, text, grammar);
  return references.map(({ key, passage }) => {
    const owner = tests[passage.test ?? -1];
    return `${key.slice(3)} ${owner?.name ?? '-'}${owner?.skipped ? '!' : ''}`;
  });
}

test('TypeScript', async () => {
  const text = `// Covers AC-1

describe('cart [AC-2]', () => {
  // AC-3
  it('expires', () => {
    const spec = \`
- AC-90: sample\`;
    expect(parse('AC-91')).toBe('AC-92');
    expect(/['"]/.test('AC-93'), 'AC-4 is broken').toBe(true);
  });
  it.skip('AC-5', () => {});
  it.each([['AC-94']])('AC-6 %s', () => {});
  test('tagged', { tag: '@AC-7' }, () => {});
  // it('AC-95', () => {});
  // TODO: AC-96

  // AC-8 holds; AC-97 is tested elsewhere
});`;
  expect(await read('a.test.ts', text)).toEqual([
    '1 -',
    '2 cart [AC-2]',
    '3 expires',
    '4 expires',
    '5 AC-5!',
    '6 AC-6 %s',
    '7 tagged',
    '8 cart [AC-2]',
  ]);
});

test('Python', async () => {
  const text = `"""AC-1"""
SAMPLE = """
AC-90
"""

class TestCart:
    @pytest.mark.parametrize(
        "id", ["AC-91"],
    )
    @pytest.mark.requirement("AC-2")
    def test_ac_003_expires(self):
        """Traces to: AC-4"""
        write(
            "| AC-92 |\\n"
            "| AC-93 |"
        )
        assert "AC-94" in out
        assert out == ["x", "AC-95"], (
            f"AC-5 broke"
        )
        self.assertEqual(out, "AC-96")

    @pytest.mark.skip(reason="AC-97")
    def test_later(self):
        # AC-6
        pass

@pytest.mark.skipif(WINDOWS, reason="slow")
def test_only_docstring():
    """AC-7
    """
`;
  expect(await read('test_a.py', text)).toEqual([
    '1 -',
    ...[2, 3, 4, 5].map((number) => `${number} test_ac_003_expires`),
    '6 test_later!',
    '7 test_only_docstring',
  ]);
});

test('leaving out the Python functions that cite nothing changes no test and no reference', async () => {
  const head = fc.constantFrom(
    'def test_a():',
    'async def test_b(\n  a,\n) -> None:  # AC-1',
    '@pytest.mark.skip\ndef test_c(a={1: 2}):',
    'def test_d(): pass\nif a:',
    'class TestE:\n  def test_f(self):',
  );
  const statement = fc.constantFrom(
    'a',
    '',
    '# AC-2',
    '# A note',
    'assert a, "AC-3"',
    '"""Text\ndef test_g():\n    b"""',
    'f(\n1,\n      2)',
    'b = \\\n1',
    'if a:\n      b\n    else:\n      c  # AC-4',
    'if a:\n      b\n    else:\n      c',
    'f(\n    "AC-5",\n    )',
    'g(\n    1)',
    '@a\n    def b(): pass',
    'pytest.skip("later")',
  );
  const block = fc.tuple(head, statement, statement).map(([top, a, b]) => `${top}\n    ${a}\n    c()\n    ${b}\n`);
  const summary = async (text: string, onlyCiting: boolean) => {
    const { tests, references } = await readTestFile('test_a.py', text, grammar, onlyCiting);
    return [
      tests.map(({ titles, firstLine, lastLine, skipped }) => [titles, firstLine, lastLine, skipped]),
      references.map(({ key, line, passage }) => [key, line, passage.place, passage.test]),
    ];
  };
  await fc.assert(
    fc.asyncProperty(fc.array(block, { maxLength: 4 }), async (blocks) => {
      expect(await summary(blocks.join(''), true)).toEqual(await summary(blocks.join(''), false));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('Go', async () => {
  const text = `package cart

// AC-1: expires
func TestExpiry(t *testing.T) {
	cases := []row{{name: "AC-2 idle", input: "AC-90"}}
	assert.Equal(t, got, "AC-91")
	assert.Equal(t, got, 1, "AC-3")
	t.Run("AC-4", func(t *testing.T) {
		t.Errorf("AC-5")
	})
}

func TestAC006(t *testing.T) {
	t.Skip("later")
}
`;
  expect(await read('a_test.go', text)).toEqual([
    ...[1, 2, 3].map((number) => `${number} TestExpiry`),
    '4 AC-4',
    '5 AC-4',
    '6 TestAC006!',
  ]);
});

test.each([
  ['CartTest.java', '@Test\n@DisplayName("AC-1 expires")\nvoid expires() {\n  load("AC-90");\n}', '1 expires'],
  ['CartTest.java', '@Disabled\n@Test\nvoid ac001Expires() {}', '1 ac001Expires!'],
  ['CartTest.java', '@Test @Tag("AC-1") void expires() {}\n@Disabled @Test void later() {}', '1 expires'],
  ['cart_spec.rb', "it 'AC-1'\n", '1 AC-1!'],
  ['test_a.py', 'pytestmark = pytest.mark.skip("later")\n\ndef test_ac_001():\n    pass', '1 test_ac_001!'],
  ['a.test.ts', "signedInTest('AC-1 expires', async ({ page }) => {});", '1 -'],
  ['CartTest.kt', '"AC-1 expires" {\n  if (id == "AC-90") {}\n}', '1 AC-1 expires'],
  ['CartTest.kt', '@Test\nfun `AC-1 expires`() {}', '1 AC-1 expires'],
  ['CartTests.swift', '/// AC-1\nfunc testExpires() {\n  XCTAssertEqual(a, "AC-90")\n}', '1 testExpires'],
  ['CartTest.php', '<?php\n# AC-1\npublic function testExpires() {\n  $a = <<<MD\n// AC-90\nMD;\n}', '1 testExpires'],
  ['cart_spec.rb', "it 'expires (AC-1)' do\n  a = <<~MD\n  # AC-90\n  MD\nend", '1 expires (AC-1)'],
  [
    'CartTests.cs',
    '[Fact]\n[Trait("Criterion", "AC-1")]\n[InlineData("AC-90")]\npublic void Expires()\n{\n}',
    '1 Expires',
  ],
  ['cart.rs', 'fn a<\'a>() {}\n#[test]\nfn ac_001_expires() {\n  load(r#"\n// AC-90"#);\n}', '1 ac_001_expires'],
  ['a.feature', 'Feature: Cart\n\n  @smoke @AC-1\n  Scenario: Idle\n    Given the id "AC-90"\n    | AC-91 |', '1 Idle'],
  ['a.feature', 'Feature: Cart\n\n  @wip\n  Scenario Outline: AC-1\n    Given a cart', '1 AC-1!'],
])('%s', async (path, text, expected) => {
  expect(await read(path, text)).toEqual([expected]);
});

test('an exemption is no reference', async () => {
  const text = '/* drift:exempt TC-004 a smoke test */\n// drift:exempt TC-005';
  const { exemptions, references } = await readTestFile('a.test.js', text, grammar);
  expect(references).toEqual([]);
  expect(exemptions).toMatchObject([
    { id: 'TC-004', key: 'TC-4', reason: 'a smoke test', line: 1 },
    { id: 'TC-005', key: 'TC-5', reason: '', line: 2 },
  ]);
});

test.each([
  ['AC-1 holds. This test does not\n// exercise AC-90.', [1]],
  ['The timing tests (AC-90)\n// moved to tests/perf/.\n// AC-1: expires', [1]],
  ['Not covered here:\n// - AC-90\n// - AC-91\n//\n// AC-1', [1]],
  ['AC-1: expires\n// TODO: more cases', [1]],
  ['AC-1: refuses an address that is not verified', [1]],
  ['AC-1: the old resend case was removed with its route', []],
  ['The existing `test_cart.py` suite covers AC-1', []],
  ['AC-1: hides an item once the cart was removed', [1]],
  ['AC-1: refuses a claim when the loss is not covered', [1]],
])('what a comment disclaims: %j', async (comment, numbers) => {
  expect(await read('a.test.ts', `// ${comment}`)).toEqual(numbers.map((number) => `${number} -`));
});
