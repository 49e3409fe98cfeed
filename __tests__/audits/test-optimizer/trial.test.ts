import { describe, expect, test } from '@jest/globals';
import { measureBaseline } from '../../../src/audits/test-optimizer/measure/baseline.js';
import { compare, interleave } from '../../../src/audits/test-optimizer/measure/comparison.js';
import type { Experiment } from '../../../src/audits/test-optimizer/measure/experiment.js';
import { runInRandomOrders } from '../../../src/audits/test-optimizer/measure/gates.js';
import type { ProbeRequest } from '../../../src/runners/pytest-probe.js';
import type { Suite, SuiteRun } from '../../../src/audits/test-optimizer/measure/suite.js';
import { testsInTap } from '../../../src/audits/test-optimizer/measure/suite.js';
import { FlakyControl, runTrial } from '../../../src/audits/test-optimizer/measure/trial.js';
import { mad } from '../../../src/audits/test-optimizer/noise.js';

describe('comparison', () => {
  const five = (seconds: number) => Array(5).fill(seconds);

  test('a saving must exceed 50 ms even without any noise, and 3 MAD with it', () => {
    expect(compare({ without: five(1), with: five(0.95) }, 0)?.verdict).toBe('noise');
    expect(compare({ without: five(1), with: five(0.949) }, 0)?.verdict).toBe('faster');
    expect(compare({ without: [...five(9), ...five(9)], with: [...five(8.1), ...five(8.1)] }, 0.3)?.verdict).toBe(
      'noise',
    );
  });

  test('one contrary run asks for more, and two in ten are a refusal', () => {
    const once = [5, 5, 20, 5, 5];
    expect(compare({ without: five(9), with: once }, 0)).toBeUndefined();
    expect(compare({ without: [...five(9), ...five(9)], with: [...once, ...five(5)] }, 0)?.verdict).toBe('faster');
    expect(compare({ without: [...five(9), ...five(9)], with: [...once, ...once] }, 0)?.verdict).toBe('unsteady');
  });

  test('under skewed noise, useless changes almost never pass, and real ones do', async () => {
    let state = 1;
    const noise = () => -Math.log((state = (state * 48271) % 2147483647) / 2147483647) * 0.5;
    const passes = async (saving: number) => {
      let total = 0;
      for (let trial = 0; trial < 2000; trial++) {
        const time = async (side: string) => 10 + noise() - (side === 'with' ? saving : 0);
        if ((await interleave(time, mad(five(0).map(noise)))).verdict === 'faster') total++;
      }
      return total / 2000;
    };
    expect(await passes(0)).toBeLessThan(0.005);
    expect(await passes(3)).toBeGreaterThan(0.98);
  });
});

const passed = (...ids: string[]) => ids.map((id) => ({ id, outcome: 'passed' as const, phases: {} }));
const failed = (id: string) => ({ exitCode: 1, tests: [{ id, outcome: 'failed' as const, phases: {} }] });

/** A suite of two tests that takes `seconds`, unless `differ` says otherwise. */
function suiteOf(seconds: number, differ: (request: ProbeRequest) => Partial<SuiteRun> | false = () => false): Suite {
  return async (_, request = {}) => ({
    seconds,
    exitCode: 0,
    output: '',
    tests: passed('t.py::a', 't.py::b'),
    collected: ['t.py::a', 't.py::b'],
    ...differ(request),
  });
}

async function trialOf(more: Partial<Experiment>, changed: Suite, suite = suiteOf(10), canShuffle = true) {
  const baseline = await measureBaseline(suite, 'pytest');
  const experiment: Experiment = {
    id: 'x',
    heuristic: 'H00',
    action: '',
    evidence: '',
    effort: 'small',
    risk: 'low',
    ...more,
  };
  const shuffled = () => runInRandomOrders(suite, { serial: true });
  return runTrial(experiment, changed, { suite, baseline, canShuffle, shuffled });
}

describe('a trial', () => {
  const parallel = { heuristic: 'H19' };

  test('validates a faster run of the same tests, and no idle change', async () => {
    expect(await trialOf(parallel, suiteOf(6))).toMatchObject({
      validated: true,
      comparison: { saving: 4 },
      gates: { green: true, order_indep: true, collection_det: true },
    });
    expect(await trialOf({}, suiteOf(10))).toMatchObject({ validated: false, reason: 'It saves nothing.' });
  });

  test.each<[Partial<SuiteRun>, RegExp]>([
    [{ tests: passed('t.py::a') }, /1 test no longer ran: `t.py::b`/],
    [{ tests: [...passed('t.py::a'), { id: 't.py::b', outcome: 'skipped', phases: {} }] }, /no longer ran/],
    [{ tests: undefined }, /2 tests no longer ran/],
    [failed('t.py::b'), /`t.py::b` failed/],
    [{ exitCode: undefined }, /hung/],
  ])('rejects a faster run with %j', async (difference, reason) => {
    const trial = await trialOf(
      {},
      suiteOf(1, () => difference),
    );
    expect(trial).toMatchObject({ validated: false, reason: expect.stringMatching(reason) });
  });

  test('never validates without a list of tests, or by leaving tests out', async () => {
    const unlisted = () => ({ tests: undefined });
    expect((await trialOf({}, suiteOf(1, unlisted), suiteOf(9, unlisted))).reason).toMatch(
      /nothing shows that the same/,
    );
    expect(
      await trialOf(
        { leaveOut: ['t.py::b'] },
        suiteOf(1, () => ({ tests: passed('t.py::a') })),
      ),
    ).toMatchObject({
      validated: false,
      reason: 'It saves 9.00 s, but only by leaving out 1 test.',
    });
  });

  test('names the fix that parallelism needs', async () => {
    const fixOf = async (changed: Suite, suite?: Suite) => {
      const { validated, fix } = await trialOf(parallel, changed, suite);
      return validated ? undefined : `${fix?.id.slice(0, 3)} ${fix?.text}`;
    };
    const inThirdOrder = ({ shuffle, only }: ProbeRequest) =>
      only ? { tests: only.map((id) => ({ id, outcome: 'passed', phases: {} })) } : shuffle === 3 && failed('t.py::b');
    let runs = 0;
    const swapping = () => runs++ === 3 && { collected: ['t.py::b', 't.py::a'] };
    expect(await fixOf(suiteOf(1), suiteOf(9, inThirdOrder))).toMatch(/^H17 .*t.py::b.*passes alone/);
    expect(await fixOf(suiteOf(1, inThirdOrder))).toMatch(/^H16 .*own files, ports/);
    expect(await fixOf(suiteOf(1), suiteOf(9, swapping))).toMatch(/^H18 /);
    expect((await trialOf(parallel, suiteOf(1), suiteOf(9), false)).reason).toMatch(/shuffle-flags/);
  });

  test('sees an undeclared change of order or of sharing, with any runner', async () => {
    const inRandomOrder = ({ shuffle }: ProbeRequest) => shuffle === 2 && failed('t.py::b');
    const reversed = suiteOf(1, () => ({ tests: passed('t.py::b', 't.py::a') }));
    expect((await trialOf({}, reversed, suiteOf(9), false)).reason).toMatch(/shuffle-flags/);
    expect(await trialOf({}, suiteOf(1, inRandomOrder))).toMatchObject({
      validated: false,
      gates: { order_indep: false },
    });
    expect((await trialOf({}, suiteOf(1, inRandomOrder), suiteOf(9, inRandomOrder))).validated).toBe(true);
  });

  test('a flaky suite is not blamed on the change', async () => {
    const flaky = suiteOf(9, ({ serial }) => !serial && failed('t.py::a'));
    await expect(trialOf({}, suiteOf(1), flaky)).rejects.toBeInstanceOf(FlakyControl);
  });
});

test('TAP lists tests only if its beginning is there', () => {
  const tap = 'ok 1 - adds\n    not ok 2 - breaks\nok 3 - later # SKIP\nokay\n';
  expect(testsInTap(`TAP version 13\n${tap}`, '/copy')?.map(({ id, outcome }) => `${id} ${outcome}`)).toEqual([
    'adds passed',
    'breaks failed',
    'later skipped',
  ]);
  expect(testsInTap(tap, '/copy')).toBeUndefined();
});
