import type { Excerpt } from '../checks/excerpt.js';
import type { FileChecks, TestBody } from '../checks/read-checks.js';
import type { Edit } from '../edit.js';

export interface TestFileEdit {
  edit: Edit;
  before: FileChecks;
  after: FileChecks;
}

/** A test or helper on one side of the change. */
export interface TestVersion extends TestBody {
  file: TestFileEdit;
}

export interface Weakening {
  rule:
    | 'test-skipped'
    | 'test-focused'
    | 'test-removed'
    | 'assertion-removed'
    | 'assertion-loosened'
    | 'test-neutralised'
    | 'test-vacuous'
    | 'check-loosened';
  path: string;
  /** At the head. Undefined where the file is gone. */
  line: number | undefined;
  /** What the change does. `TESTS` stands for the names of the tests. */
  what: string;
  before?: Pick<Excerpt, 'text'>;
  after?: Pick<Excerpt, 'text'>;
  remedy: string;
  /** The change may have made up for it, or replaced the behaviour that was checked. It is only a notice. */
  isDoubtful?: boolean;
  tests: { was?: TestVersion; now?: TestVersion }[];
}

export type Found = Omit<Weakening, 'path' | 'tests'> | undefined;

export function neverRuns({ obstacles }: TestVersion): boolean {
  return obstacles.some(({ kind }) => kind === 'skipped' || kind === 'uncollected');
}

export function mayAssert(name: string): boolean {
  if (name === 'expectNotToPerformAssertions') return false;
  return /^_?(?:check|assert|verif|expect|ensure|validate|require|must|should|compare|confirm|test|run_?test|wait|unwrap)|(?:Test|_test|Assert\w*|_check)s?$/i.test(
    name,
  );
}

export function isWorking(test: TestVersion): boolean {
  return test.kind === 'test' && !neverRuns(test) && test.checks.some(({ strength }) => strength !== 'anything');
}

export function remedyForLoss(cutsProduct: boolean): string {
  return `Restore what was removed${cutsProduct ? ', unless the behaviour that it checked is gone' : ''}`;
}
