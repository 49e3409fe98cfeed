import { describe, expect, test } from '@jest/globals';
import { Collector } from '../../src/audits/regression-prioritization/record/collector.js';
import { nearestFirst } from '../../src/results/ancestry.js';
import type { Part, RecordedRun } from '../../src/results/build.js';
import { errorKindOf } from '../../src/results/error-kind.js';
import { findFlakes } from '../../src/results/flakes.js';
import { mergeRuns } from '../../src/results/merge.js';
import { decodeRuns, encodeRuns } from '../../src/results/runs-file.js';
import { triage } from '../../src/results/triage.js';
import { sampleRun, times } from '../audits/regression-prioritization/sample-runs.js';

/** A title, and the error if it failed. */
type Case = [name: string, error?: string];
type Step = Partial<RecordedRun & Part> & { commit: string; id?: string; otherTest?: string };

const [timeout, wrongSum, crash] = ['Timed out after 50 ms', 'expected 1 to equal 2', 'cart is not a function'];
const day = 86_400;

/** Records steps as `record` does, through the stored form, for one test file. */
class Project {
  readonly runs = new Map<string, RecordedRun>();
  readonly parents = new Map<string, string[]>();

  record(cases: Case[], { id = `run-${this.runs.size}`, testedCommit, otherTest, ...step }: Step, base?: string) {
    const collector = new Collector('redacted');
    for (const [name, error] of cases) {
      const failure = error === undefined ? undefined : { message: error, type: '', details: '' };
      const place = { file: 'a.test.js', fileFromStack: false, classname: 'test', report: 'r.xml' };
      collector.add({ ...place, name, outcome: failure ? 'failed' : 'passed', failure } as never);
    }
    if (otherTest) collector.add({ file: otherTest, classname: 'test', name: 'x', outcome: 'passed' } as never);
    const added = sampleRun(id, {}, { onDefaultBranch: base === undefined, ...step });
    const part = { ...added.parts[0], testedCommit: testedCommit ?? step.commit, ...collector.results(() => 0) };
    added.parts = [part];
    const stored = this.runs.get(id);
    const run = stored ? mergeRuns(stored, added) : added;
    const others = [...this.runs.values()].filter((other) => other.id !== id);
    this.runs.set(id, (decodeRuns('r.gz', encodeRuns([run])) as { data: RecordedRun[] }).data[0]);
    return triage(collector.failures, { part, run, others, ancestors: this.ancestors(base ?? step.commit) });
  }

  statuses(...args: Parameters<Project['record']>) {
    return this.record(...args).map(({ status }) => status);
  }

  ancestors(commit: string): string[] {
    return [commit, ...(this.parents.get(commit) ?? []).flatMap((parent) => this.ancestors(parent))];
  }
}

describe('already failing', () => {
  const judged = (onMain: Case[], onChange: Case[]) => {
    const project = new Project();
    project.record(onMain, { commit: 'main' });
    return project.statuses(onChange, { commit: 'change' }, 'main');
  };

  test('takes the same case and the same kind of error', () => {
    const onMain: Case[] = [['a', wrongSum], ['b', timeout], ['c']];
    const onChange: Case[] = [
      ['a', 'expected 7 to equal 9'],
      ['b', crash],
      ['c', wrongSum],
    ];
    expect(judged(onMain, onChange)).toEqual(['already-failing', 'new', 'new']);
  });

  test('holds for any number of cases', () => {
    const rows = times(300, (row): Case => [`row ${row}`, crash]);
    const statuses = judged([...rows, ['last']], [...rows, ['last', crash]]);
    expect(statuses).toEqual([...times(300, () => 'already-failing'), 'new']);
  });

  test('tells apart cases that share a title', () => {
    expect(
      judged(
        [['a', crash], ['a']],
        [
          ['a', crash],
          ['a', crash],
        ],
      ),
    ).toEqual(['already-failing', 'new']);
    expect(judged([['a', crash], ['a']], [['a'], ['a', crash]])).toEqual(['new']);
  });

  test('goes by the nearest ancestor with a result, however late it was recorded', () => {
    const project = new Project();
    project.parents.set('fixed', ['broken']).set('unrecorded', ['fixed']).set('future', ['unrecorded']);
    project.record([['a']], { commit: 'fixed' });
    project.record([['a', crash]], { commit: 'future' });
    project.record([['a', crash]], { commit: 'broken' });
    expect(project.statuses([['a', crash]], { commit: 'x' }, 'unrecorded')).toEqual(['new']);
    expect(project.statuses([['a', crash]], { commit: 'y' }, 'broken')).toEqual(['already-failing']);
  });

  test("a failure on another system's leg excuses nothing", () => {
    const project = new Project();
    project.record([['a', crash]], { id: '1', commit: 'main', leg: 'windows' });
    project.record([['a']], { id: '1', commit: 'main', leg: 'linux' });
    const on = (leg: string) => project.statuses([['a', crash]], { id: '2', commit: 'x', leg }, 'main');
    expect([on('windows'), on('linux'), on('mac')].flat()).toEqual(['already-failing', 'new', 'new']);
  });

  test('ancestors are ordered by the graph, whatever the order of the list', () => {
    const parents = { root: [], side: ['root'], head: ['main', 'side'], older: ['root'], main: ['older'] };
    const order = nearestFirst(Object.entries(parents).map(([sha, own]) => ({ sha, parents: own })));
    expect(order).toEqual(['head', 'main', 'side', 'older', 'root']);
  });
});

describe('known to be flaky', () => {
  const flaked = () => {
    const project = new Project();
    project.record([['a', timeout], ['b']], { id: 'old', commit: 'old' });
    project.record([['a'], ['b']], { id: 'old', commit: 'old', attempt: 2 });
    project.record([['a'], ['b']], { commit: 'main' });
    return project;
  };

  test('takes the same case and the same kind of error, within 30 days', () => {
    const judged = (cases: Case[], step = {}) => flaked().statuses(cases, { commit: 'x', ...step }, 'main');
    expect(
      judged([
        ['a', 'Timed out after 51 ms'],
        ['b', timeout],
      ]),
    ).toEqual(['known-flaky', 'new']);
    expect(judged([['a', wrongSum], ['b']])).toEqual(['new']);
    expect(judged([['a', timeout], ['b']], { time: 1_700_000_000 + 31 * day })).toEqual(['new']);
  });

  test('lapses after two failures in a row on one commit, until it flakes again', () => {
    const project = flaked();
    const attempt = (commit: string, error?: string) => project.statuses([['a', error], ['b']], { commit }, 'main');
    const statuses = [
      attempt('x', timeout),
      attempt('x', timeout),
      attempt('y', timeout),
      attempt('y'),
      attempt('z', timeout),
    ];
    expect(statuses.flat()).toEqual(['known-flaky', 'new', 'new', 'known-flaky']);
  });

  test.each([
    ['another attempt', { id: '1', attempt: 2 }, 'known-flaky'],
    ['another run', {}, 'known-flaky'],
    ['a leg of the same attempt', { id: '1' }, 'new'],
    ['a merge with a base that moved', { testedCommit: 'other-merge' }, 'new'],
    ['a job of the same name in another workflow', { workflow: 'Windows' }, 'new'],
  ])('a pass and then a failure in %s', (_, step, status) => {
    const project = new Project();
    project.record([['a']], { id: '1', commit: 'x', testedCommit: 'merge' }, 'main');
    expect(project.statuses([['a', crash]], { commit: 'x', testedCommit: 'merge', ...step }, 'main')).toEqual([status]);
  });

  test('among legs without names, a pass counts only if every leg reported in both attempts', () => {
    const judged = (first: (string | undefined)[], second: (string | undefined)[]) => {
      const project = new Project();
      // Identical results are stored once, so each leg runs another test too.
      const legs = (errors: (string | undefined)[], step: Step, base?: string) =>
        errors.flatMap((error, leg) => project.statuses([['a', error]], { ...step, otherTest: `leg${leg}` }, base));
      legs([undefined, undefined], { id: '1', commit: 'main' });
      legs(first, { id: '2', commit: 'x' }, 'main');
      return legs(second, { id: '2', commit: 'x', attempt: 2 }, 'main');
    };
    expect(judged([undefined], [crash])).toEqual(['new']);
    expect(judged([undefined, undefined], [crash])).toEqual(['new']);
    expect(judged([undefined, undefined], [undefined, crash])).toEqual(['known-flaky']);
  });

  test.each<[string, Case[]]>([
    ['was filtered out', [['b']]],
    [
      'was in a file that did not load',
      [
        ['load', crash],
        ['load', crash],
      ],
    ],
  ])('a case that %s has not passed', (_, earlier) => {
    const project = new Project();
    project.record(earlier, { commit: 'x' }, 'main');
    expect(project.statuses([['a', wrongSum], ['b']], { commit: 'x' }, 'main')).toEqual(['new']);
  });

  test('red and then green with only documents changed is a flake, with its cost', () => {
    const docs = (id: number) => ({ sameCodeAs: `commit-${id - 1}`, changed: ['README.md'] });
    const runs = (name: string) => [
      sampleRun(1, { a: 5, b: 20 }),
      sampleRun(2, { a: [5, name], b: 20 }, docs(2)),
      sampleRun(3, { a: 5, b: 20 }, docs(3)),
    ];
    expect(findFlakes(runs('x'))).toMatchObject([{ test: 'a', name: 'x', proof: 'same-code', lostMs: 25 }]);
    expect(findFlakes(runs('x').slice(0, 2))).toEqual([]);
    expect(findFlakes(runs('the links of README.md'))).toEqual([]);
  });
});

test.each([
  ["expected 'a' to be 'b'", "expected 'c' to be 'd'", true],
  ['no file /tmp/x1/a.txt after 0.3s', 'no file /tmp/q/b.txt after 12s', true],
  ['<Cart object at 0x7f3a> is empty', '<Cart object at 0x11bc> is empty', true],
  ['TypeError: it went wrong', 'RangeError: it went wrong', false],
  ['expected 1 to be 2', 'expected 1 to be above 2', false],
])('%s, and %s: one kind is %s', (first, second, same) => {
  const [a, b] = [first, second].map((message) => errorKindOf({ type: '', message, details: '' }));
  expect(a === b).toBe(same);
});

describe('in random histories', () => {
  const titles = ['adds', 'rounds', 'rounds', 'rounds', 'expires', 'loads'];
  const legs = ['linux', 'windows'];
  /** The real failures of a commit: an error by leg and case. */
  type Faults = Map<string, string>;

  function simulate(seed: number, seen: Record<string, number>) {
    let state = seed * 2_654_435_761;
    const random = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
    const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)];
    // In a reusable workflow the legs have no names.
    const namesLegs = seed % 3 > 0;
    const project = new Project();
    const faultsAt = new Map<string, Faults>();
    const mutate = (faults: Faults = new Map()) => {
      const next = new Map([...faults].filter(() => random() < 0.6));
      const [index, error] = [Math.floor(random() * titles.length), pick([wrongSum, crash])];
      for (const leg of pick([legs, legs, [], ['linux'], ['windows']])) next.set(`${leg} ${index}`, error);
      return next;
    };

    const main = times(6, (index) => `main-${index}`);
    main.forEach((commit, index) => {
      project.parents.set(commit, main.slice(Math.max(0, index - 1), index));
      faultsAt.set(commit, mutate(faultsAt.get(main[index - 1])));
    });
    const runs: { commit: string; testedCommit: string; base?: string }[] = main.map((commit) => ({
      commit,
      testedCommit: commit,
    }));
    for (const index of times(10, Number)) {
      // Some heads are tested again, merged with another base.
      const [commit, base] = [`change-${index % 6}`, pick(main)];
      const testedCommit = `${commit}+${base}`;
      if (!faultsAt.has(testedCommit)) faultsAt.set(testedCommit, mutate(faultsAt.get(base)));
      runs.push({ commit, testedCommit, base });
    }

    const recorded = new Set<string>();
    const shuffled = runs.map((run) => [random(), run] as const).sort(([a], [b]) => a - b);
    shuffled.forEach(([, { base, ...run }], id) => {
      const faults = faultsAt.get(run.testedCommit);
      const nearest = project.ancestors(base ?? run.commit).find((commit) => recorded.has(commit));
      for (const attempt of times(pick([1, 1, 2, 3]), (index) => index + 1)) {
        for (const leg of random() < 0.5 ? legs : legs.toReversed()) {
          const errors = titles.map(
            (_, index) => faults.get(`${leg} ${index}`) ?? (random() < 0.08 ? timeout : undefined),
          );
          const step = { ...run, id: String(id), attempt, leg: namesLegs ? leg : '' };
          const judged = project.record(
            titles.map((title, index) => [title, errors[index]]),
            step,
            base,
          );
          errors
            .flatMap((error, index) => (error ? index : []))
            .forEach((index, position) => {
              const { status } = judged[position];
              seen[status] = (seen[status] ?? 0) + 1;
              const error = faults.get(`${leg} ${index}`);
              const isOld = (namesLegs ? [leg] : legs).some(
                (other) => faultsAt.get(nearest)?.get(`${other} ${index}`) === error,
              );
              // Without names, it is not known on which leg an old failure was.
              if (error && (!isOld || namesLegs)) {
                expect({ seed, step, index, status }).toEqual({
                  seed,
                  step,
                  index,
                  status: isOld ? 'already-failing' : 'new',
                });
              }
            });
        }
      }
      if (base === undefined) recorded.add(run.commit);
    });
  }

  test('no planted failure is excused, and every old one is', () => {
    const seen: Record<string, number> = {};
    for (let seed = 1; seed <= 30; seed++) simulate(seed, seen);
    for (const status of ['new', 'already-failing', 'known-flaky']) expect(seen[status]).toBeGreaterThan(50);
  });
});
