export type Outcome = 'passed' | 'failed' | 'flaky' | 'skipped';

/** Secrets in it are masked. */
export interface Failure {
  /** One line. */
  message: string;
  /** Such as `AssertionError`. Empty if the report does not say. */
  type: string;
  /** The start of the stack trace or output. */
  details: string;
  /** The failing line in the test's file or, failing that, in another file of the project. */
  location?: { path: string; line: number };
}

export interface TestCase {
  name: string;
  classname: string;
  /** The name of the nearest suite. */
  suite: string;
  /** The best name that the report has for what holds the case: a stated path, a class, a package or a suite. */
  group: string;
  outcome: Outcome;
  durationMs: number | undefined;
  /** The test file's path in the project. Undefined if no file matches, or several do. */
  file: string | undefined;
  /** Only a stack frame gave the file, so the same case has none when it passes. */
  fileFromStack: boolean;
  /** Where the case is defined, counted from 1. */
  line: number | undefined;
  /** Of a failed or flaky case. */
  failure: Failure | undefined;
  /** The runner retried it, and it never passed. */
  failedAgain?: boolean;
  /** It failed after other tests each time, and passed without them. */
  orderDependent?: boolean;
  /** The digest of its error, taken before the failure's text was redacted. */
  errorKind?: string;
  /** The path of the report that it is in. */
  report: string;
}

/** The fields of a case that a runner reported in some other form. */
export const notFromJunit = { classname: '', suite: '', fileFromStack: false, report: '' };

/** The same from run to run, whatever the outcome: the test file's path if it is known. */
export function testIdOf({ file, fileFromStack, group }: TestCase): string {
  return file === undefined || fileFromStack ? group : file;
}

/** The case's name, with its class or enclosing titles where the name lacks them. */
export function titleOf({ name, classname, suite, file }: TestCase): string {
  const isPlace = classname === 'test' || /[/\\]/.test(classname) || classname === file;
  const isQualified = /^\S+$/.test(classname) && classname.includes('.');
  const owner = isQualified ? (/\.([A-Z][^.]*)$/.exec(classname)?.[1] ?? '') : classname;
  const title = name.trim() || classname.trim() || suite;
  return isPlace || title.startsWith(owner.trim()) || title.endsWith(owner) ? title : `${owner} › ${title}`;
}
