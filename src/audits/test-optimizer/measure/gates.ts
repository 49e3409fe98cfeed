import type { FollowUp } from '../files/formats.js';
import { idOf } from './experiment.js';
import { failedIn, failureOf, nameTests } from './outcomes.js';
import type { ProbeRequest } from '../../../runners/pytest-probe.js';
import type { Suite, SuiteRun } from './suite.js';

export interface GateFailure {
  gate: 'order_indep' | 'collection_det';
  reason: string;
  fix: FollowUp;
}

export interface Shuffled {
  runs: SuiteRun[];
  failure?: GateFailure;
}

const randomOrders = 3;

export async function runInRandomOrders(suite: Suite, request: ProbeRequest): Promise<Shuffled> {
  const runs: SuiteRun[] = [];
  for (let shuffle = 1; shuffle <= randomOrders; shuffle++) {
    const run = await suite(`random order ${shuffle} of ${randomOrders}`, { ...request, shuffle });
    const failure = failureOf(run);
    if (failure !== undefined) {
      const reason = `It needs tests that pass in any order, but in a random order ${failure}.`;
      return { runs, failure: { gate: 'order_indep', reason, fix: await orderFix(suite, run, request) } };
    }
    runs.push(run);
  }
  return { runs };
}

export function unstableCollection(test: string): GateFailure {
  return {
    gate: 'collection_det',
    reason: `It needs stable collection, but the id or place of ${nameTests([test])} differs from run to run.`,
    fix: {
      id: idOf('H18', 'collection'),
      text: `Make collection stable near ${nameTests([test])}: sort parameters that come from a set, and give fixed ids to random or timed ones.`,
      ...placeOf(test),
    },
  };
}

/** Running the test alone tells one that needs another from one that another disturbs. */
async function orderFix(suite: Suite, run: SuiteRun, { fixtures = [] }: ProbeRequest): Promise<FollowUp> {
  const [test] = failedIn(run);
  if (test === undefined) return { id: idOf('H17', 'order'), text: 'Make the suite pass in a random order.' };
  const name = nameTests([test]);
  const { tests = [] } = await suite('the failing test alone', { serial: true, only: [test] });
  // Not every runner can be made to run one test.
  const [alone, other] = tests.filter(({ outcome }) => outcome !== 'skipped');
  const cause =
    alone?.id !== test || other
      ? 'Have it set up what it needs, and have the others clean up.'
      : alone.outcome === 'failed'
        ? 'It fails alone too, so it relies on an earlier test: move that set-up into a fixture.'
        : `It passes alone, so another test leaves state behind${fixtures.length > 0 ? `, perhaps in ${nameTests(fixtures)}` : ''}: reset that after each test.`;
  return {
    id: idOf('H17', test.split('::').at(-1) ?? test, test),
    text: `Make ${name} independent of the order of tests. ${cause}`,
    ...placeOf(test),
  };
}

function placeOf(test: string): { path?: string } {
  const [path = ''] = test.split('::');
  return /\.(py|[cm]?[jt]sx?)$/.test(path) && !path.startsWith('..') ? { path } : {};
}
