import type { ChangeFacts, TracedTest } from '../../../report/change-facts.js';
import { isNoticed } from '../../../runners/mutant-outcome.js';
import type { ChangedTest } from '../change/changed-tests.js';
import { crashed, isRefactoring, type TestProof } from '../change/red-verdicts.js';
import type { ChangeReview } from '../change/review-change.js';

const outcomes: Record<TestProof['outcome'], TracedTest['outcome']> = {
  'red-then-green': 'red-then-green',
  // Without the change no assertion was tried, so this is no more than a pass.
  'red-on-import': 'passed',
  'passes-without-change': 'passed',
  'still-failing': 'failed',
  unproved: undefined,
};

export function changeFactsOf({ changedTests, proof, mutation }: ChangeReview): ChangeFacts {
  const proofs = new Map(proof?.tests.map((one) => [`${one.path} ${one.line} ${one.name}`, one]));
  return {
    tests: changedTests.map((changed): TracedTest => {
      const { file, test, isNew } = changed;
      const name = test.titles.join(' › ');
      const own = proofs.get(`${file.path} ${test.line} ${name}`);
      // A refactoring's proof lists only the tests that did not pass.
      const outcome = own ? outcomes[own.outcome] : isRefactoring(proof) ? 'passed' : undefined;
      return {
        path: file.path,
        line: test.line,
        name,
        isNew,
        isSkipped: test.skipped,
        spans: spansOf(changed),
        outcome: own?.reason === crashed ? undefined : outcome,
      };
    }),
    mutants: mutation?.mutants
      .filter((mutant) => mutant.isChanged && (isNoticed(mutant) || mutant.status === 'survived'))
      .map((mutant) => ({ path: mutant.path, isKilled: isNoticed(mutant) })),
  };
}

function spansOf({ file, test }: ChangedTest): TracedTest['spans'] {
  const spans: TracedTest['spans'] = [[test.firstLine, test.lastLine]];
  for (let suite = file.tests[test.parent ?? -1]; suite; suite = file.tests[suite.parent ?? -1])
    spans.push([suite.firstLine, suite.line]);
  return spans;
}
