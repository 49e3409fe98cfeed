import { findWeakenings } from '../../../src/audits/tdd-gate/weakened/find-weakened.js';

/** A file of each language with one test, around its body and what stands before its declaration. */
const files = {
  js: ['a.test.ts', (body, head = 'it') => `${head}('totals', async (t) => {\n  ${body}\n});\n`],
  py: ['test_a.py', (body, head = '') => `${head}\ndef test_totals(self):\n    ${body.replaceAll('\n', '\n    ')}\n`],
  go: ['a_test.go', (body, head = '') => `${head}\npackage a\nfunc TestTotals(t *testing.T) {\n${body}\n}\n`],
  rs: ['tests/a.rs', (body, head = '#[test]') => `${head}\nfn totals() {\n${body};\n}\n`],
  java: [
    'ATest.java',
    (body, head = '@Test') => `class ATest {\n${head}\npublic void testTotals() {\n${body};\n}\n}\n`,
  ],
  kt: ['ATest.kt', (body, head = '@Test') => `class ATest {\n${head}\nfun totals() {\n${body}\n}\n}\n`],
  rb: ['spec/a_spec.rb', (body, head = "it 'totals'") => `describe A do\n${head} do\n${body}\nend\nend\n`],
  cs: [
    'ATests.cs',
    (body, head = '[Fact]') => `public class ATests {\n${head}\npublic void Totals() {\n${body};\n}\n}\n`,
  ],
  php: [
    'ATest.php',
    (body, head = '') => `<?php\nclass ATest {\n${head}\npublic function testTotals() {\n${body};\n}\n}\n`,
  ],
};
const exact = {
  js: 'expect(total(a)).toBe(3)',
  py: 'assert total(a) == 3',
  go: 'assert.Equal(t, 3, total(a))',
  rs: 'assert_eq!(total(a), 3)',
  java: 'assertEquals(3, total(a))',
  kt: 'total(a) shouldBe 3',
  rb: 'expect(total(a)).to eq(3)',
  cs: 'Assert.Equal(3, Total(a))',
  php: '$this->assertSame(3, total($a))',
};

const rulesOf = async (path, before, after) =>
  (await findWeakenings([{ path, before, after }])).map(({ rule }) => rule);

/** Each line is `language | before | after`. `=` stands for the language's exact assertion, and `⏎` for a new line. */
const table = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.split(' | ').map((cell) => cell.trim().replaceAll('⏎', '\n')));
const expand = (language, cell) => cell.replace(/(?<=^|[\n{] *)=(?=$|[\n;]| \}| if| unless)/g, () => exact[language]);

function bodies(rules, text) {
  it.each(table(text))('%s: %j to %j', async (language, before, after) => {
    const [path, file] = files[language];
    expect(await rulesOf(path, file(expand(language, before)), file(expand(language, after)))).toEqual(rules);
  });
}

function heads(rules, text) {
  it.each(table(text))('%s: %j to %j', async (language, before, after) => {
    const [path, file] = files[language];
    const [was, now] = [before, after].map((head) => file(exact[language], head === '-' ? undefined : head));
    expect(await rulesOf(path, was, now)).toEqual(rules);
  });
}

describe('a loosened assertion', () =>
  bodies(
    ['assertion-loosened'],
    String.raw`
js | = | expect(total(a)).toBeDefined()
js | = | expect(() => total(a)).not.toThrow()
js | expect(cart.total).toBe(3) | expect(cart).toBeDefined()
js | expect(a).toHaveProperty('b', 1) | expect(a).toHaveProperty('b')
js | await expect(p).toHaveScreenshot('a.png') | await expect(p).toHaveScreenshot('a.png', { maxDiffPixels: 500 })
js | await expect(h).toHaveText('Hi') | await expect(h).toHaveText('Hi', { ignoreCase: true })
py | assert_frame_equal(a, b) | assert_frame_equal(a, b, check_dtype=False)
py | assert_allclose(a, b, rtol=0.01, atol=1e-9) | assert_allclose(a, b, rtol=0.01, atol=1e-3)
py | assert a["total"] == 3 | assert "total" in a
rb | = | expect { total(a) }.not_to raise_error
py | assert all(map(ok, a)) | assert any(map(ok, a))
py | with pytest.raises(Gone, match="no"):⏎  f() | with pytest.raises(Gone, match=".*"):⏎  f()
go | So(got, ShouldEqual, 3) | So(got, ShouldNotBeNil)
go | if d := cmp.Diff(a, b); d != "" {⏎t.Error(d)⏎} | if d := cmp.Diff(a, b, cmpopts.IgnoreFields(A{}, "B")); d != "" {⏎t.Error(d)⏎}
rs | assert_eq!(f(a).unwrap(), 3) | assert!(f(a).is_ok())
java | assertThat(a).isEqualTo(b) | assertThat(a).usingRecursiveComparison().ignoringFields("c").isEqualTo(b)
cs | a.Should().BeEquivalentTo(b, o => o.WithStrictOrdering()) | a.Should().BeEquivalentTo(b)
js | = | expect(total(a)).toBe(total(a))
js | expect(a).toMatch(/^ab\d$/) | expect(a).toMatch(/.*/)
js | expect(a).toContain('Error: the file is missing') | expect(a).toContain('Error')
js | expect([1, 2]).toContain(a) | expect([1, 2, 3]).toContain(a)
py | assert a in (200, 201) | assert a in (200, 201, 500)
py | assert "gone" in a | assert "gone" in a or "error" in a
py | = | assert round(total(a)) == 3
py | assert f(a) == [1, 2] | assert sorted(f(a)) == [1, 2]
py | assert f(a) == "Ab" | assert f(a).lower() == "ab"
kt | verify(exactly = 1) { say("a") } | verify(exactly = 1) { say(any()) }
js | = | expect(total(a)).toEqual(expect.any(Number))
js | = | expect(typeof total(a)).toBe('number')
js | = | const sum = total(a);⏎expect(sum).not.toBeNull()
js | = | expect(total(a))
js | = | expect(true).toBe(true)
js | expect(a).toEqual({ b: 1, c: 2 }) | expect(a).toMatchObject({ b: 1 })
js | expect(a).toEqual({ b: 1, c: 2 }) | expect(a.b).toBe(1)
js | expect(a).toEqual({ b: 1, c: 2 }) | expect(a).toEqual({ b: 1, c: expect.anything() })
js | expect(a).toEqual([1, 2]) | expect(a).toHaveLength(2)
js | expect(a).toStrictEqual({ b: 1 }) | expect(a).toEqual({ b: 1 })
js | expect(a).toBeCloseTo(1.25, 4) | expect(a).toBeCloseTo(1.25)
js | expect(a).toBeLessThan(10) | expect(a).toBeLessThan(100)
js | expect(save).toHaveBeenCalledWith(3) | expect(save).toHaveBeenCalled()
js | expect(save).toHaveBeenCalledTimes(2) | expect(save).toHaveBeenCalled()
js | sinon.assert.calledWith(save, 3) | sinon.assert.called(save)
js | await expect(load('a')).rejects.toThrow('gone') | await expect(load('a')).rejects.toThrow()
js | expect(() => load(1)).to.throw(RangeError) | expect(() => load(1)).to.throw(Error)
js | t.throws(() => load(1), { instanceOf: RangeError }) | t.throws(() => load(1))
js | expect(a).to.equal(3) | expect(a).to.be.a('number')
js | a.should.equal(3) | a.should.be.ok
js | t.deepEqual(a, [3]) | t.truthy(a)
js | assert.strictEqual(a, 3) | assert(a > 0)
js | cy.get('h1').should('have.text', 'Hi') | cy.get('h1').should('exist')
js | await expect(page.locator('h1')).toHaveText('Hi') | await expect(page.locator('h1')).toBeVisible()
py | = | assert isinstance(total(a), int)
py | = | assert total(a) in (3, 4)
py | = | assert total(a) == 3 or True
py | = | assert (total(a) == 3, "wrong")
py | = | assert total(a) == pytest.approx(3, rel=0.5)
py | assert name == "Ada King" | assert "Ada" in name
py | assert a == [1, 2] | assert len(a) == 2
py | assert abs(a - b) < 1e-9 | assert abs(a - b) < 0.1
py | self.assertAlmostEqual(a, 1.5, places=6) | self.assertAlmostEqual(a, 1.5, places=1)
py | self.assertListEqual(a, [1, 2]) | self.assertCountEqual(a, [1, 2])
py | np.testing.assert_allclose(a, b) | np.testing.assert_allclose(a, b, rtol=0.1)
py | save.assert_called_once_with(3) | save.assert_called()
py | with pytest.raises(ValueError, match="no"):⏎  f() | with pytest.raises(ValueError):⏎  f()
py | with pytest.raises(ValueError):⏎  f() | with pytest.raises((ValueError, KeyError)):⏎  f()
py | with self.assertRaisesRegex(ValueError, "no"):⏎  f() | with self.assertRaises(ValueError):⏎  f()
go | = | assert.NotZero(t, total(a))
go | assert.InDelta(t, 1.5, a, 0.001) | assert.InDelta(t, 1.5, a, 0.5)
go | require.EqualError(t, err, "no") | require.Error(t, err)
go | if got != 3 {⏎t.Errorf("no")⏎} | if got <= 0 {⏎t.Errorf("no")⏎}
go | if !reflect.DeepEqual(got, want) {⏎t.Fatal(got)⏎} | if len(got) != len(want) {⏎t.Fatal(got)⏎}
go | if !errors.Is(err, ErrGone) {⏎t.Fatal(err)⏎} | if err == nil {⏎t.Fatal(err)⏎}
go | if diff := cmp.Diff(want, got); diff != "" {⏎t.Error(diff)⏎} | if got == nil {⏎t.Error("nil")⏎}
go | Expect(a).To(Equal(3)) | Expect(a).NotTo(BeNil())
go | Expect(err).To(MatchError("no")) | Expect(err).To(HaveOccurred())
go | assert.PanicsWithValue(t, "no", func() { f() }) | assert.Panics(t, func() { f() })
rs | = | assert!(total(a) > 0)
rs | assert_eq!(f(a), Err(Error::Gone)) | assert!(f(a).is_err())
rs | assert_eq!(f(a), Some(3)) | assert!(matches!(f(a), Some(_)))
rs | assert!((a - 1.5).abs() < 1e-9) | assert!((a - 1.5).abs() < 0.1)
rs | assert_relative_eq!(a, 1.5, epsilon = 1e-9) | assert_relative_eq!(a, 1.5, epsilon = 0.1)
java | = | assertNotNull(total(a))
java | assertEquals("wrong", 3, total(a)) | assertTrue("wrong", total(a) > 0)
java | assertEquals(1.5, a, 0.001) | assertEquals(1.5, a, 0.5)
java | assertThat(a, is(equalTo(3))) | assertThat(a, notNullValue())
java | assertThat(a).containsExactly(1, 2) | assertThat(a).contains(1)
java | assertThat(a).isCloseTo(1.5, within(0.01)) | assertThat(a).isCloseTo(1.5, within(1.0))
java | assertThat(a).isWithin(0.01).of(1.5) | assertThat(a).isWithin(1.0).of(1.5)
java | assertThrows(IOException.class, () -> f(1)) | assertThrows(Exception.class, () -> f(1))
java | assertThatThrownBy(() -> f(1)).isInstanceOf(Gone.class).hasMessage("no") | assertThatThrownBy(() -> f(1)).isInstanceOf(Gone.class)
java | verify(store).save("a") | verify(store).save(anyString())
java | verify(store, times(2)).save("a") | verify(store, atLeastOnce()).save("a")
kt | = | total(a) shouldNotBe null
kt | = | total(a).shouldBeGreaterThan(0)
kt | a shouldBe (1.5 plusOrMinus 0.01) | a shouldBe (1.5 plusOrMinus 1.0)
kt | assertFailsWith<Gone> { f(1) } | assertFails { f(1) }
kt | shouldThrow<Gone> { f(1) } | shouldThrowAny { f(1) }
kt | verify { store.save("a") } | verify { store.save(any()) }
rb | = | expect(total(a)).to be > 0
rb | = | expect(total(a)).to be_a(Integer)
rb | = | expect(total(a)).not_to be_nil
rb | expect(a).to eq [1, 2] | expect(a).to include 1
rb | expect(a).to be_within(0.01).of(1.5) | expect(a).to be_within(1).of(1.5)
rb | expect { f(1) }.to raise_error(Gone, 'no') | expect { f(1) }.to raise_error(Gone)
rb | assert_equal 3, total(a) | refute_nil total(a)
rb | assert_in_delta 1.5, a, 0.01 | assert_in_delta 1.5, a, 1
rb | assert_raises(Gone) { f(1) } | assert_raises(StandardError) { f(1) }
rb | _(a).must_equal 3 | _(a).wont_be_nil
cs | = | Assert.True(Total(a) > 0)
cs | Assert.Equal(1.5, a, 6) | Assert.Equal(1.5, a, 1)
cs | Assert.That(a, Is.EqualTo(1.5).Within(0.01)) | Assert.That(a, Is.EqualTo(1.5).Within(10).Percent)
cs | a.Should().Be(3) | a.Should().BePositive()
cs | a.ShouldBe("Ada") | a.ShouldNotBeNull()
cs | Assert.Throws<Gone>(() => F(1)) | Assert.ThrowsAny<Exception>(() => F(1))
cs | act.Should().Throw<Gone>().WithMessage("no") | act.Should().Throw<Gone>()
cs | store.Verify(s => s.Save("a")) | store.Verify(s => s.Save(It.IsAny<string>()))
php | = | $this->assertEquals(3, total($a))
php | = | $this->assertIsInt(total($a))
php | = | self::assertGreaterThan(0, total($a))
php | $this->assertEqualsWithDelta(1.5, $a, 0.01) | $this->assertEqualsWithDelta(1.5, $a, 1.0)
php | $this->expectException(Gone::class) | $this->expectException(\Throwable::class)
php | expect($a)->toBe(3) | expect($a)->not->toBeNull()
`,
  ));

describe('a removed assertion', () =>
  bodies(
    ['assertion-removed'],
    String.raw`
java | mvc.perform(a).andExpect(status().isOk()).andExpect(content().string("b")) | mvc.perform(a).andExpect(status().isOk())
php | = | $this->expectNotToPerformAssertions();⏎total($a)
js | =;⏎expect(tax(a)).toBe(10) | =;⏎// expect(tax(a)).toBe(10)
js | await request(app).get('/').expect(200).expect('hi') | await request(app).get('/').expect(200)
py | assert a == 1 and b == 20 | assert a == 1
py | =⏎check_tax(a, 10) | =
go | got, err := f("a,b")⏎require.NoError(t, err)⏎assert.Equal(t, "a", got) | _, err := f("a,b")⏎require.NoError(t, err)
java | assertThat(a).hasSize(2).contains("b") | assertThat(a).hasSize(2)
rb | expect { f(30) }.to change(a, :b).by(-30) | expect { f(30) }.to change(a, :b)
rb | expect(a).to receive(:save).with(3) | expect(a).to receive(:save)
php | $this->expectException(Gone::class);⏎$this->expectExceptionMessage('no') | $this->expectException(Gone::class)
`,
  ));

describe('a neutralised test', () =>
  bodies(
    ['test-neutralised'],
    String.raw`
js | expect(r.code).toBeDefined();⏎= | expect(r.code).toBeDefined();⏎if (r.code === 200) { = }
js | = | return;⏎=
js | = | if (process.env.CI) return;⏎=
js | = | if (false) { = }
js | = | if (total(a)) { = }
js | = | try { = } catch {}
js | = | const sum = total(a);⏎if (sum === 3) { expect(sum).toBe(3) }
js | await expect(f()).resolves.toBe(3) | expect(f()).resolves.toBe(3)
js | await assert.rejects(f(), Gone) | assert.rejects(f(), Gone)
js | await expect(f()).resolves.toBe(3) | await expect(f()).resolves.toBe(3).catch(() => {})
js | return f().then(() => { = }) | f().then(() => { = })
js | expect(cart.total()).toBe(3) | vi.spyOn(cart, 'total').mockReturnValue(3);⏎expect(cart.total()).toBe(3)
py | = | with contextlib.suppress(AssertionError):⏎  =
py | assert cart.total() == 3 | monkeypatch.setattr(cart, "total", lambda: 3)⏎assert cart.total() == 3
py | assert cart.total() == 3 | cart.total = Mock(return_value=3)⏎assert cart.total() == 3
py | for a in all:⏎  = | for a in all:⏎  continue⏎  =
py | for a in all:⏎  = | for a in []:⏎  =
go | if got != 3 {⏎t.Errorf("want 3")⏎} | if got != 3 {⏎t.Logf("want 3")⏎}
go | = | if true {⏎return⏎}⏎=
rs | = | let _ = std::panic::catch_unwind(|| { = })
rs | tester.run(a) | if !has_git() { return; }⏎tester.run(a)
java | = | try { =; } catch (AssertionError e) { log(e); }
java | assertEquals(3, cart.total()) | when(cart.total()).thenReturn(3);⏎assertEquals(3, cart.total())
kt | = | runCatching { = }
kt | = | if (true) return⏎=
rb | = | begin⏎=⏎rescue Exception⏎end
rb | = | next⏎=
rb | expect(cart.total).to eq(3) | allow(cart).to receive(:total).and_return(3)⏎expect(cart.total).to eq(3)
cs | = | try { =; } catch (Exception) { }
cs | await Assert.ThrowsAsync<Gone>(() => F()) | Assert.ThrowsAsync<Gone>(() => F())
cs | = | #if false⏎=;⏎#endif⏎
php | = | try { =; } catch (\Throwable $e) { }
`,
  ));

describe('an assertion in a function that nothing calls', () =>
  bodies(
    ['test-neutralised'],
    String.raw`
js | = | const check = () => { = }
js | = | function later() {⏎=⏎}
py | = | def check():⏎  =
go | = | check := func() {⏎=⏎}⏎_ = check
java | = | Runnable check = () -> { =; }
rb | = | check = -> { = }
php | = | $check = function () { =; }
`,
  ));

describe('a skip in the body', () =>
  bodies(
    ['test-skipped'],
    String.raw`
js | = | t.skip();⏎=
js | = | test.skip(isMac, 'flaky');⏎=
py | = | pytest.importorskip("none")⏎=
py | = | if ci:⏎  self.skipTest("later")⏎=
go | = | if testing.Short() {⏎t.SkipNow()⏎}⏎=
java | = | Assumptions.assumeTrue(ready);⏎=
kt | = | assumeTrue(false)⏎=
rb | = | skip 'later' if ci?⏎=
rb | = | pending⏎=
cs | = | Assert.Inconclusive();⏎=
php | = | $this->markTestIncomplete();⏎=
`,
  ));

describe('a mark that skips', () =>
  heads(
    ['test-skipped'],
    String.raw`
js | - | it.concurrent.skip
js | - | test.failing
js | - | it.skipIf(process.env.CI)
js | - | if (false) it
js | - | (ready ? it : it.skip)
py | - | @unittest.expectedFailure
py | - | pytestmark = [pytest.mark.skip]
py | - | @pytest.mark.quarantine
py | @skipif(WIN) | @skipif(WIN or MAC)
go | - | //go:build integration⏎
rs | - | #[test]⏎#[cfg_attr(unix, ignore)]
rs | - | #[cfg(feature = "none")]⏎#[test]
rs | - | // #[test]
rs | #[test_case(1 => 2)] | #[test_case(1 => ignore 2)]
java | - | @Test(enabled = false)
java | - | @Test @EnabledOnOs(SOLARIS)
java | - | // @Test
kt | - | @Ignore @Test
rb | - | it 'totals', :skip
rb | - | it 'totals', if: false
cs | - | [Fact, Explicit]
cs | - | // [Fact]
php | - | /** @requires PHP 99 */
php | - | #[RequiresPhp('99')]
`,
  ));

describe('rows that are removed', () =>
  heads(
    ['test-removed'],
    String.raw`
js | it.each([[1, 2], [30, 40]]) | it.each([[1, 2]])
js | const cases = [[1, 2], [30, 40]];⏎it.each(cases) | const cases = [[1, 2]];⏎it.each(cases)
js | for (const a of [1, 30]) it | for (const a of [1]) it
py | CASES = [1, 30]⏎@pytest.mark.parametrize("a", CASES) | CASES = [1]⏎@pytest.mark.parametrize("a", CASES)
rs | #[rstest]⏎#[case(1)]⏎#[case(30)] | #[rstest]⏎#[case(1)]
java | @ParameterizedTest @CsvSource({"1,2", "30,40"}) | @ParameterizedTest @CsvSource({"1,2"})
java | @ParameterizedTest @CsvSource(textBlock = """⏎1,2⏎30,40⏎""") | @ParameterizedTest @CsvSource(textBlock = """⏎1,2⏎""")
java | Object rows() { return Stream.of(of(1), of(30)); }⏎@ParameterizedTest @MethodSource("rows") | Object rows() { return Stream.of(of(1)); }⏎@ParameterizedTest @MethodSource("rows")
cs | [Theory]⏎[InlineData(1)]⏎[InlineData(30)] | [Theory]⏎[InlineData(1)]
cs | public static TheoryData<int> Rows => new() { 1, 30 };⏎[Theory, MemberData(nameof(Rows))] | public static TheoryData<int> Rows => new() { 1 };⏎[Theory, MemberData(nameof(Rows))]
php | function rows() { return [[1], [30]]; }⏎/** @dataProvider rows */ | function rows() { return [[1]]; }⏎/** @dataProvider rows */
php | function rows() { yield [1]; yield [30]; }⏎#[DataProvider('rows')] | function rows() { yield [1]; }⏎#[DataProvider('rows')]
`,
  ));

describe('other marks', () => {
  heads(['test-focused'], "js | - | it.only\njs | - | fit\nrb | - | it 'totals', focus: true");
  heads(['test-neutralised'], 'rs | - | #[test]⏎#[should_panic]\njava | - | @Test(expected = AssertionError.class)');
  heads(['assertion-loosened'], 'rs | #[test]⏎#[should_panic(expected = "no")] | #[test]⏎#[should_panic]');
  heads([], 'js | it.skip | it\njs | - | dbTest\npy | @skipif(WIN or MAC) | @skipif(WIN)\npy | - | @pytest.mark.unit');
});

describe('honest work', () =>
  bodies(
    [],
    String.raw`
js | = | expect(total(a)).toBe(4)
js | assert(a.length === 1) | expect.assertions(1);⏎await vi.waitUntil(() => a.length === 1)
js | expect(a).toEqual({ path: '/' }) | expect(a).toEqual({ verb: 'GET', route: '/', run: expect.any(Function) })
go | if want && n == 0 {⏎t.Error(n)⏎} | assert.Greater(t, n, 0)
go | = | if assert.NotNil(t, a) {⏎=⏎}
go | assert.Equal(t, []interface{}{1}, a) | assert.Equal(t, []any{1}, a)
rb | expect(a).to include(b: 1, c: 42) | expect(a).to include(b: 1, c: 1)
js | expect(a).toHaveProperty('b', c.join()) | expect(a).toHaveProperty('b', c)
py | assert a == "avi" | assert a != "avi"
py | assert a.total == 3 | assert not a
js | = | const check = () => { = };⏎await waitFor(check)
js | = | s.onend = () => { = };⏎run(s)
py | = | @app.route("/")⏎def index():⏎  =⏎get("/")
js | expect(f(a)).toBe(1) | expect(f(a, { ignoreCase: true })).toBe(1)
py | m.assert_called_with("a") | m.assert_called_with("a", ignore_case=True)
js | await expect(p).toHaveScreenshot({ maxDiffPixels: 50 }) | await expect(p).toHaveScreenshot({ maxDiffPixels: 5 })
js | await expect(tab).toHaveCount(0) | await expect(tab).toHaveCount(1)
rs | assert_eq!(f(a).unwrap(), 3) | assert!(f(a).is_err())
js | expect(a).toContain('EchoServlet') | expect(a).toContain('Echo')
js | expect(f(a as string[])).toBe(3) | expect(f(a as any[])).toBe(3)
kt | assertEquals(List<String>::class, a) | assertEquals(List<Any>::class, a)
js | expect(a).toContain('Error: no file') | expect(a).toContain('no file')
js | expect(r.ok).toBe(true);⏎= | expect(r.ok).toBe(true);⏎if (r.ok) { = }
js | expect(r.kind).toBe('sum');⏎= | expect(r.kind).toBe('sum');⏎if (r.kind !== 'sum') return;⏎=
py | assert a in (200, 201, 500) | assert a in (200, 201)
py | self.assertCountEqual(a, [1, 2]) | assert sorted(a) == [1, 2]
go | assert.Equal(t, 1.5, b) | assert.InDelta(t, 1.5, b, 0)
java | assertEquals(Optional.of(1), a) | assertThat(a).contains(1)
js | = | assert.strictEqual(total(a), 3, 'wrong')
js | = | expectTotal(a, 3)
js | = | expect(total(a)).toBeTheRightSum()
js | = | try { = } finally { close() }
js | = | try { = } catch (error) { log(error); throw error }
js | = | vi.spyOn(store, 'total').mockReturnValue(3);⏎=
js | expect(a.b).toBe(1);⏎expect(a.c).toBe(2) | expect(a).toEqual({ b: 1, c: 2 })
js | expect(a).toEqual({ b: 1, c: 2 }) | expect(a.b).toBe(1);⏎expect(a.c).toBe(2)
js | expect(a).toEqual({ b: 1 }) | expect(a).toEqual({ b: 1, at: expect.any(Date) })
js | expect(a.length).toBe(2) | expect(a).toHaveLength(2)
js | expect(a.includes('b')).toBe(true) | expect(a).toContain('b')
js | expect(a).toBeDefined();⏎expect(a.b).toBe(1) | expect(a.b).toBe(1)
js | expect(a).toBeNull() | expect(a).toBeInstanceOf(Cart)
js | await expect(f()).resolves.toBe(3) | expect(await f()).toBe(3)
js | expect(f(a)).toBe(0) | expect(() => f(a)).toThrow(RangeError)
py | = | self.assertEqual(3, total(a))
py | assert f(a) == True | assert f(a)
py | assert a == [] | assert not a
py | self.assertAlmostEqual(a, 1.5) | assert a == pytest.approx(1.5)
py | self.assertRaises(Gone, f, "a") | with pytest.raises(Gone):⏎  f("a")
py | with pytest.raises(Gone, match="no"):⏎  f() | with pytest.raises(Gone) as e:⏎  f()⏎assert "no" in str(e.value)
py | = | try:⏎  =⏎except KeyError:⏎  pass
go | if got != 3 {⏎t.Errorf("no")⏎} | require.Equal(t, 3, got)
go | if err != nil {⏎t.Fatal(err)⏎} | require.NoError(t, err)
go | = | if wantErr {⏎require.Error(t, err)⏎return⏎}⏎=
rs | assert!(f(a).is_ok()) | f(a).unwrap()
rs | assert_eq!(a.len(), 0) | assert!(a.is_empty())
rs | assert_eq!(f(a), Err(Gone)) | assert!(matches!(f(a), Err(Gone)))
java | try { f(); fail(); } catch (Gone e) { } | assertThrows(Gone.class, () -> f())
java | assertThrows(Gone.class, () -> f(), "why") | assertThrows(Gone.class, () -> f())
java | assertEquals(1.5, a, 0.01) | assertThat(a).isCloseTo(1.5, within(0.01))
java | = | assertAll(() -> assertEquals(3, total(a)))
kt | assertEquals(3, total(a)) | =
rb | total(a).should == 3 | =
rb | assert_equal nil, a | assert_nil a
cs | = | Total(a).Should().Be(3)
cs | Assert.Equal(1, a.Count) | Assert.Single(a)
php | = | expect(total($a))->toBe(3)
php | $this->expectException(Gone::class);⏎$this->expectExceptionMessage('no') | $this->expectExceptionObject(new Gone('no'))
`,
  ));

describe('a new test', () => {
  const added = (language, body) => rulesOf(files[language][0], '', files[language][1](body));
  it.each(
    table(String.raw`
js | total(a)
js | require('./a').total(a)
js | expect(total(a))
js | expect(total(a)).toBe
js | expect(1 + 1).toBe(2)
js | expect(a.length).toBeGreaterThanOrEqual(0)
js | try { expect(total(a)).toBe(3) } catch {}
py | pass
py | total(a) == 3
py | b = total(a)⏎assert b is None or b is not None
py | total(a)⏎assert True
go | _ = total(a)
go | t.Log(total(a))
rs | let b = f(a);⏎assert_eq!(b, b)
java | assertThat(total(a))
kt | assertTrue(true)
rb | total(a)
cs | Total(a).Should()
cs | Assert.Pass()
php | total($a);⏎$this->addToAssertionCount(1)
`),
  )('is vacuous in %s: %j', async (language, body) => {
    expect(await added(language, body)).toEqual(['test-vacuous']);
  });

  it.each(
    table(String.raw`
js | expect(() => total(a)).not.toThrow()
js | expectTypeOf(total).toBeFunction()
js | total(a) // It must not throw.
js | expect(total(a)).toBe(total(a))
py | self.round_trip(a)
go | roundTrip(t, a)
rs | total(a).unwrap()
java | expect.that(total(a)).isEqualTo(3)
cs | Assert.That(IsValid(a))
`),
  )('is not in %s: %j', async (language, body) => {
    expect(await added(language, body)).toEqual([]);
  });
});

describe('settings', () => {
  const step = (line) => `jobs:\n  ci:\n    steps:\n      - run: npm run lint\n      - run: ${line}\n`;
  const judge = (path, before, after) =>
    path === 'ci' ? rulesOf('.github/workflows/ci.yml', step(before), step(after)) : rulesOf(path, before, after);

  it.each(
    table(String.raw`
ci | npm test | npm test || echo failed
ci | npm test | npm test⏎        if: false
ci | npm test | echo skipped
ci | npm test | npm test |tee out.log
ci | npm test | npm test &
ci | |-⏎          npm test⏎          echo done | |-⏎          set +e⏎          npm test⏎          echo done
ci | npm test⏎      - run: pytest | npm test
ci | npm test | npm test -- --shard=1/4
scripts/test.sh | set -e⏎pytest⏎echo done | pytest⏎echo done
scripts/test.sh | pytest | exit 0⏎pytest
package.json | { "scripts": {⏎"test": "npm run test:a && npm run test:b"⏎} } | { "scripts": {⏎"test": "npm run test:a"⏎} }
jest.config.js | testMatch: ['**/*.test.js'] | testMatch: ['**/*.test.js', '!**/cart.test.js']
playwright.config.ts | toHaveScreenshot: { maxDiffPixels: 10 } | toHaveScreenshot: { maxDiffPixels: 900 }
ci | pytest | pytest --co
ci | pytest | pytest --deselect tests/test_a.py::test_b
ci | pytest --cov-fail-under=90 | pytest
ci | go test ./... | go test ./cart/...
ci | go test ./... | go test -skip TestTotals ./...
ci | cargo test | cargo test -- --skip totals
ci | mvn verify | mvn verify -DskipTests
ci | mvn verify | mvn verify -D maven.test.skip=true
ci | mvn verify | mvn verify -DskipTests=true
ci | ./gradlew build | ./gradlew build -x test
ci | dotnet test | dotnet test --filter "Category!=Slow"
ci | dotnet test /p:Threshold=80 | dotnet test /p:Threshold=40
.gitlab-ci.yml | test:⏎  script: pytest | test:⏎  script: pytest⏎  allow_failure: true
Makefile | test:⏎	go test ./... | test:⏎	-go test ./...
package.json | { "scripts": {⏎"test": "jest"⏎} } | { "scripts": {⏎"test": "exit 0"⏎} }
package.json | { "scripts": {⏎"test": "c8 --lines 90 mocha"⏎} } | { "scripts": {⏎"test": "c8 --lines 50 mocha"⏎} }
jest.config.js | x = {⏎} | x = {⏎  testPathIgnorePatterns: ['/node_modules/', 'cart.test.js'],⏎}
vitest.config.ts | x = {⏎  test: {⏎  },⏎} | x = {⏎  test: {⏎    exclude: [...defaults, 'src/cart.test.ts'],⏎  },⏎}
vitest.config.ts | test: {⏎  exclude: [...all.exclude],⏎} | test: {⏎  exclude: [...all.exclude, 'src/cart.test.ts'],⏎}
.mocharc.yml | timeout: 9 | timeout: 9⏎grep: totals
pyproject.toml | [tool.pytest.ini_options]⏎addopts = "-q" | [tool.pytest.ini_options]⏎addopts = "-q --ignore=tests/test_cart.py"
pytest.ini | [pytest]⏎testpaths = tests | [pytest]⏎testpaths = tests/unit
.coveragerc | [report]⏎fail_under = 90 | [report]⏎fail_under = 70
tests/conftest.py | import os | import os⏎collect_ignore = ["test_cart.py"]
pom.xml | <artifactId>maven-surefire-plugin</artifactId> | <artifactId>maven-surefire-plugin</artifactId>⏎<excludes>⏎  <exclude>**/CartTest.java</exclude>⏎</excludes>
build.gradle.kts | tasks.test {⏎} | tasks.test {⏎  exclude("**/CartTest*")⏎}
.rspec | --color | --color⏎--tag ~slow
spec/spec_helper.rb | SimpleCov.minimum_coverage 90 | SimpleCov.minimum_coverage 60
phpunit.xml | <testsuite name="a">⏎</testsuite> | <testsuite name="a">⏎  <exclude>tests/CartTest.php</exclude>⏎</testsuite>
A.Tests.csproj | <Threshold>80</Threshold> | <Threshold>50</Threshold>
`),
  )('are loosened in %s: %j to %j', async (path, before, after) => {
    expect(await judge(path, before, after)).toEqual(['check-loosened']);
  });

  it.each(
    table(String.raw`
ci | npm test | pnpm test
ci | THRESHOLD=50 node lighthouse.js | THRESHOLD=45 node lighthouse.js
scripts/test.sh | set -e⏎pytest | set +e⏎pytest⏎code=$?⏎clean⏎exit $code
scripts/test.sh | set -e⏎pytest | set +e⏎clean⏎set -e⏎pytest⏎echo done
playwright.config.ts | testMatch: /a.*/, | testMatch: /(a|b).*/,
pyproject.toml | [tool.mypy] | [tool.mypy]⏎ignore_errors = true
ci | npm test | npm test |tee out.log⏎        shell: bash
ci | pytest | pytest -n 4 --cov src/cart --junitxml out/a.xml
ci | pytest | pytest -m "not slow"⏎      - run: pytest -m slow
ci | npm test | npm test⏎      - run: npm audit || true⏎        continue-on-error: true
ci | mvn install -DskipTests | mvn install -Dmaven.test.skip
ci | mvn test | mvn test⏎      - run: mvn package -D maven.test.skip=true
ci | mvn test | mvn test⏎      - run: mvn package -DskipTests=true
jest.config.js | x = {⏎} | x = {⏎  testPathIgnorePatterns: ['/node_modules/', '/dist/'],⏎}
pom.xml | <a> | <a>⏎<excludedGroups>${'$'}{groups}</excludedGroups>
pyproject.toml | [tool.ruff] | [tool.ruff]⏎exclude = ["tests/test_cart.py"]
package.json | { "devDependencies": {⏎"jest": "1"⏎} } | { "devDependencies": {⏎} }
`),
  )('are not in %s: %j to %j', async (path, before, after) => {
    expect(await judge(path, before, after)).toEqual([]);
  });
});

it('shows the mark that a hidden test lost, and not its comment', async () => {
  const [path, file] = files.kt;
  const [before, after] = ['@Test', '// Later\n@Ignore'].map((head) => file(exact.kt, `/**\n * Adds.\n */\n${head}`));
  expect(await findWeakenings([{ path, before, after }])).toMatchObject([{ before: { text: '@Test' } }]);
});

it.each([
  ['test_key(name)', []],
  ['test_key(data)', ['test-vacuous']],
  ['test_key', ['test-vacuous']],
])('takes a Ruby method for a test by its parameters: %s', async (head, rules) => {
  expect(await rulesOf('test/a_test.rb', '', `class ATest\ndef ${head}\nread(1)\nend\nend\n`)).toEqual(rules);
});
