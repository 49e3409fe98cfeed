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
  tests: { was?: TestVersion; now?: TestVersion }[];
}
