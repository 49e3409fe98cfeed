import { describe, expect, it } from '@jest/globals';
import { renderMarkdown } from '../../../src/report/markdown.js';
import { featureFiles, folder, gate, junit, table, type PlannedCriterion } from './project.js';

const p1 = `${folder}/p1-requirements.md`;
const p2 = `${folder}/p2-design.md`;
const p3 = `${folder}/p3-test-plan.md`;
const p6 = `${folder}/p6-pre-release.md`;

function marked(planned: PlannedCriterion[], mark: string) {
  const files = featureFiles(planned);
  return { ...files, [p1]: `${files[p1]}\n${mark}\n` };
}

describe('diagnoses', () => {
  it('is a go when every criterion is covered', async () => {
    const { feature, findings, outputs } = await gate(featureFiles([{}, { priority: 'Secondary' }]));
    expect(findings).toEqual([]);
    expect(outputs).toEqual({ decision: 'go' });
    expect(feature).toMatchObject({ id: '260314-cart', decision: 'go', split: null, rollback: null });
    expect(feature.criteria).toMatchObject([
      { id: 'AC-1', priority: 'core', diagnosis: 'covered', evidence: 'L1', status: 'pass' },
      { id: 'AC-2', priority: 'secondary', diagnosis: 'covered', evidence: 'L1', status: 'pass' },
    ]);
  });

  it.each([
    ['undesigned', 'no-design', 2, 'warning'],
    ['unplanned', 'no-test-plan', 3, 'warning'],
    ['unwritten', 'no-test-code', 4, 'warning'],
    ['failed', 'failing', 5, 'blocker'],
    ['manual', 'weak', 4, 'warning'],
    ['skipped', 'unknown', 6, 'warning'],
  ] as const)('finds a criterion that is %s to be %s', async (state, diagnosis, phase, asSecondary) => {
    const core = await gate(featureFiles([{}, { state }]));
    expect(core.feature.criteria[1]).toMatchObject({ diagnosis, status: 'blocker' });
    expect(core.findings).toMatchObject([{ rule: diagnosis, level: 'error', path: p1, line: 4 }]);
    expect(core.feature).toMatchObject({ decision: 'no-go', rollback: { phase } });
    expect(core.feature.rollback.rerun).toEqual([1, 2, 3, 4, 5, 6, 7, 8].slice(phase - 1));

    const { feature } = await gate(featureFiles([{}, { state, priority: 'Secondary' }]));
    expect(feature.criteria[1]).toMatchObject({ diagnosis, status: asSecondary });
    expect(feature.decision).toBe(asSecondary === 'blocker' ? 'no-go' : 'go');
  });

  it('puts a bad requirement before every other diagnosis', async () => {
    const { feature } = await gate(
      marked([{ state: 'undesigned' }], '<!-- gate:bad-requirement AC-1 contradicts AC-9 -->'),
    );
    expect(feature).toMatchObject({ criteria: [{ diagnosis: 'bad-requirement' }], rollback: { phase: 1 } });
  });

  it('finds no implementation only where the design has a Files column', async () => {
    const unbuilt = { ...featureFiles([{}]), 'src/cart.js': null };
    expect((await gate(unbuilt)).feature).toMatchObject({
      criteria: [{ diagnosis: 'no-impl' }],
      rollback: { phase: 5 },
    });

    const undecided = await gate({ ...unbuilt, [p2]: table(['Component', 'Serves ACs'], ['Cart', 'AC-1']) });
    expect(undecided.feature.decision).toBe('go');
    expect(undecided.notes).toContain('Implementation is undecided');
  });

  it.each([
    ['`src/`', 'covered'],
    ['src/*.js', 'covered'],
    ['[cart.js](../../src/cart.js)', 'covered'],
    ['src/gone.js, src/cart.js (new)', 'covered'],
    ['test/cart.test.js', 'no-impl'],
    ['—', 'no-impl'],
  ])('takes the files %s as %s', async (files, diagnosis) => {
    const design = table(['Component', 'Serves ACs', 'Files'], ['Cart', 'AC-1', files]);
    expect((await gate({ ...featureFiles([{}]), [p2]: design })).feature.criteria[0].diagnosis).toBe(diagnosis);
  });

  it('blocks on a failing test of a secondary criterion whose diagnosis is an earlier one', async () => {
    const files = featureFiles([{}, { state: 'undesigned', priority: 'Secondary' }]);
    const { feature } = await gate({
      ...files,
      'results/cart.xml': junit({ 'does thing 1': 'passed', 'does thing 2': 'failed' }),
    });
    expect(feature.criteria[1]).toMatchObject({ diagnosis: 'no-design', status: 'blocker' });
  });

  it('takes a failed manual check as failing, and none as unknown', async () => {
    const withChecks = async (...rows: string[][]) => {
      const document = `${table(['Sub-phase', 'Result'], ['0', 'PASS'])}\n${table(['AC', 'Result'], ...rows)}`;
      return (await gate({ ...featureFiles([{ state: 'manual' }]), [p6]: document })).feature.criteria[0].diagnosis;
    };
    expect([await withChecks(['AC-1', '❌']), await withChecks()]).toEqual(['failing', 'unknown']);
  });

  it('takes the worst level across components', async () => {
    const files = featureFiles([{}, {}]);
    const row = (first: string, number: number) => [first, 'cart.test.js', `does thing ${number}`];
    const { feature, warnings } = await gate(
      {
        ...files,
        [p2]: table(['Component', 'Serves ACs'], ['Cart', 'AC-1, AC-2'], ['Till', 'AC-1'], ['Shelf', 'AC-2']),
        [p3]: [
          table(['AC', 'Test File', 'Test Name'], row('AC-1', 1), row('AC-1', 2), row('AC-2', 1)),
          table(['Design Element', 'Test File', 'Test Name'], row('Cart.total()', 1), row('Till', 2)),
        ].join('\n'),
        'results/cart.xml': junit({ 'does thing 1': 'passed' }),
        'integration.xml': junit({ 'does thing 2': 'passed' }),
      },
      { 'integration-junit': ['integration.xml'] },
    );
    expect(feature.criteria).toMatchObject([{ evidence: 'L2' }, { evidence: 'L1' }]);
    expect(warnings).toEqual(['untested-component']);
  });
});

describe('the quota of weak secondary criteria', () => {
  const secondaries = (amount: number, weak: number[]) =>
    Array.from({ length: amount }, (_, index): PlannedCriterion => ({
      priority: 'Secondary',
      state: weak.includes(index + 1) ? 'manual' : 'passed',
    }));
  const idsOf = (feature: { criteria: { id: string; status: string }[] }, status: string) =>
    feature.criteria.filter((one) => one.status === status).map(({ id }) => id);

  it.each([
    [4, [1], [], ['AC-1']],
    [5, [1, 2], ['AC-1'], ['AC-2']],
    [9, [1, 2], ['AC-1'], ['AC-2']],
    [10, [2, 9, 10], ['AC-2', 'AC-9'], ['AC-10']],
  ])('of %i secondary criteria, with %j weak, accepts %j', async (amount, weak, accepted, warned) => {
    const { feature } = await gate(featureFiles([...secondaries(amount, weak), {}]));
    expect([idsOf(feature, 'accepted'), idsOf(feature, 'warning'), feature.decision]).toEqual([accepted, warned, 'go']);
  });

  it('takes AC-2 before AC-10 whatever the order of the rows, and marks it', async () => {
    const files = featureFiles([{}, ...secondaries(9, [1, 9])]);
    const [header = '', rule = '', ...rows] = files[p1]!.trimEnd().split('\n');
    const { feature, saved } = await gate({ ...files, [p1]: [header, rule, ...rows.reverse()].join('\n') });
    expect([idsOf(feature, 'accepted'), idsOf(feature, 'warning')]).toEqual([['AC-2'], ['AC-10']]);
    expect(saved?.[0]?.path).toBe(`${folder}/p8-acceptance-report.md`);
    expect(JSON.stringify(saved?.[0]?.document).match(/weak ✱/g)).toHaveLength(1);
  });
});

describe("people's marks", () => {
  it.each([
    ['manual', '<!-- gate:non-automatable AC-1 visual -->'],
    ['skipped', '<!-- gate:accept-risk AC-1 no sandbox -->'],
    ['unrun', '<!--\n  gate:accept-risk AC-1: no sandbox\n-->'],
  ] as const)('accepts a %s criterion with %j', async (state, mark) => {
    const { feature } = await gate(marked([{ state }], mark));
    expect(feature).toMatchObject({ decision: 'go', criteria: [{ status: 'accepted' }] });
  });

  it.each([
    ['failed', '<!-- gate:accept-risk AC-1 we must ship -->', []],
    ['unwritten', '<!-- gate:accept-risk AC-1 we must ship -->', []],
    ['skipped', '<!-- gate:non-automatable AC-1 visual -->', []],
    ['skipped', '<!-- gate:accept-risk AC-1 -->', ['not-understood']],
    ['skipped', '<!-- gate:accept-risks AC-1 a reason -->', ['not-understood']],
    ['skipped', '<!-- gate:accept-risk AC-7 a reason -->', ['not-understood']],
    ['skipped', '```\n<!-- gate:accept-risk AC-1 an example -->\n```', []],
    ['skipped', 'Write `<!-- gate:accept-risk AC-1 an example -->`.', []],
  ] as const)('does not accept a %s criterion with %j', async (state, mark, expected) => {
    const { feature, warnings } = await gate(marked([{ state }], mark));
    expect([feature.decision, warnings]).toEqual(['no-go', expected]);
  });

  it("needs no id in the criterion's own row, and lists the reason in the report", async () => {
    const files = featureFiles([{ state: 'skipped' }]);
    const { saved } = await gate({
      ...files,
      [p1]: files[p1]!.replace('thing 1', 'thing 1 <!-- gate:accept-risk no sandbox -->'),
    });
    const links = { prefix: '', repositoryUrl: undefined, files: { relativeTo: 'report.md' } };
    expect(renderMarkdown(saved![0]!.document, { links })).toMatch(/Accepted Risks\n\n- AC-1: .*no sandbox/);
  });
});

describe('planned tests', () => {
  const diagnosisOf = async (file: string, name: string, path: string, source: string, testCase: string) => {
    const { feature } = await gate({
      ...featureFiles([{ state: 'unplanned' }]),
      [p3]: table(['AC', 'Test File', 'Test Name(s)'], ['AC-1', file, name]),
      [path]: source,
      'results/cart.xml': `<testsuite>${testCase.replace(/[^;]+/g, '<testcase $&/>')}</testsuite>`,
    });
    return feature.criteria[0].diagnosis;
  };
  const python = 'class TestCart:\n    def test_should_add(self):\n        pass\n';
  const script = (...titles: string[]) =>
    `describe('cart', () => {\n${titles.map((title) => `  it('${title}', () => {});\n`).join('')}});\n`;

  it.each([
    [
      'test_cart.py',
      '`should_add`',
      'tests/test_cart.py',
      python,
      'classname="tests.test_cart.TestCart" name="test_should_add[1-2]"',
    ],
    [
      'tests/test_cart.py',
      'TestCart::test_should_add',
      'tests/test_cart.py',
      python,
      'classname="tests.test_cart.TestCart" name="test_should_add"',
    ],
    [
      'a.test.js',
      '`should_add_tax`',
      'a.test.ts',
      script('should add tax'),
      'classname="cart should add tax" name="cart should add tax"',
    ],
    ['a.test.js', 'adds, then rounds', 'a.test.js', script('adds, then rounds'), 'name="cart › adds, then rounds"'],
    [
      'a.test.js',
      'TC-01–TC-02 (both ends)',
      'a.test.js',
      script('TC-01: a', 'TC-02: b'),
      'name="cart TC-01: a";name="cart TC-02: b"',
    ],
    ['a.test.js', 'TC-09 (implicit via TC-01)', 'a.test.js', script('TC-01: a'), 'name="cart TC-01: a"'],
    ['a.test.js', '拒绝空购物车', 'a.test.js', script('AC-1: 拒绝空购物车'), 'name="cart AC-1: 拒绝空购物车"'],
    [
      'cart_test.go',
      'TestAdds',
      'cart_test.go',
      'func TestAdds(t *testing.T) {\n}\n',
      'classname="shop" name="TestAdds"',
    ],
  ])('finds %s, %s in the code and in the results', async (...row) => {
    expect(await diagnosisOf(...row)).toBe('covered');
  });

  it.each([
    ['a longer name', 'should_add', script('should add tax')],
    ['a longer id', 'TC-1', script('TC-10: a', 'TC-1b: b')],
    ['a comment', 'adds', "// it('adds', () => {});\n"],
    ['one of two', '`adds`, `rounds`', script('adds')],
  ])('is not satisfied by %s', async (_, name, source) => {
    expect(await diagnosisOf('a.test.js', name, 'a.test.js', source, 'name="cart adds"')).toBe('no-test-code');
  });

  it("does not credit a namesake's result from another file", async () => {
    expect(
      await diagnosisOf('a.test.js', 'adds', 'a.test.js', script('adds'), 'name="cart adds" file="test/cart.test.js"'),
    ).toBe('unknown');
  });

  it('suggests a test that may have been renamed', async () => {
    const files = featureFiles([{}]);
    const { findings } = await gate({ ...files, [p3]: files[p3]!.replace('does thing 1', 'does one thing 1') });
    expect(findings[0]?.message).toContain('(is it `does thing 1`?)');
  });
});
