import type { Part, RecordedRun } from '../../../src/results/build.js';
import { buildOf } from '../../../src/results/merge.js';
import { learn, noKnowledge } from '../../../src/results/model/learn.js';
import { weightsSchema } from '../../../src/results/model/weighted.js';

/** Durations by test. A pair gives the duration and the failing cases. */
export type Tests = Record<string, number | [number, ...string[]]>;

export const usualSettings = {
  model: 'learned' as const,
  weights: weightsSchema.parse({}),
  'always-run': [],
  'run-all-on': [],
};

export function sampleRun(
  id: string | number,
  tests: Tests,
  {
    workflow = '',
    job = 'test',
    leg = '',
    attempt = 1,
    skipped = new Set(),
    unmapped = new Set(),
    ...header
  }: Partial<RecordedRun & Part> = {},
): RecordedRun {
  const results = Object.entries(tests)
    .map(([test, result]) => {
      const [durationMs, ...cases] = typeof result === 'number' ? [result] : result;
      return { test, durationMs, cases: cases.map((name) => ({ name, message: `${name} went wrong` })) };
    })
    .sort((a, b) => (a.test < b.test ? -1 : 1));
  const part: Part = {
    workflow,
    testedCommit: header.edited ? undefined : (header.commit ?? `commit-${id}`),
    job,
    leg,
    attempt,
    tests: results.map(({ test }) => test),
    durations: results.map(({ durationMs }) => durationMs),
    skipped,
    unmapped,
    failed: new Map(results.filter(({ cases }) => cases.length > 0).map(({ test, cases }) => [test, cases])),
    flaky: new Map(),
  };
  return {
    id: String(id),
    time: 1_700_000_000,
    ref: 'refs/heads/main',
    commit: `commit-${id}`,
    edited: false,
    onDefaultBranch: true,
    changed: undefined,
    renamed: [],
    closeness: new Map(),
    parts: [part],
    ...header,
  };
}

export function knowledgeOf(runs: RecordedRun[]) {
  const knowledge = noKnowledge();
  for (const run of runs) learn(knowledge, buildOf(run));
  return knowledge;
}

export function times<Item>(count: number, make: (index: number) => Item) {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function junitReport(tests: Tests) {
  const cases = Object.entries(tests).flatMap(([file, result]) => {
    const [durationMs, ...failing] = typeof result === 'number' ? [result] : result;
    return [
      `<testcase file="${file}" classname="${file}" name="works" time="${durationMs / 1000}"/>`,
      ...failing.map(
        (name) =>
          `<testcase file="${file}" line="2" classname="${file}" name="${name}"><failure message="${name} went wrong"/></testcase>`,
      ),
    ];
  });
  return `<testsuites><testsuite name="all">${cases.join('\n')}</testsuite></testsuites>`;
}
