import { createHash } from 'node:crypto';
import { codeOf, messageOf, UsageError } from '../../core/errors.js';
import { enumerate, shorten } from '../../core/wording.js';
import { isTestFile } from '../../project/roles.js';
import { listPaths, type FileTree } from '../files/file-tree.js';
import { maxNesting } from '../files/limits.js';
import { toStorableFailure } from './failures.js';
import { findReports, type ReportFile } from './find-reports.js';
import { keptName } from './kept-text.js';
import { mappingAdvice, mappingRemedyFor, type Remedy } from './mapping-advice.js';
import { PathIndex } from './path-index.js';
import { ReportParser, type ParsedCase } from './report-parser.js';
import { Retries } from './retries.js';
import { SetupTimes } from './setup-times.js';
import { testIdOf, type Outcome, type TestCase } from './test-case.js';
import { TestFiles } from './test-files.js';
import { endOfFile, xmlChunks } from './xml-text.js';

const tooDeep = `is nested deeper than the limit of ${maxNesting.xml} levels`;
const cutOffAfterFailure = 'is cut off, so only its failures were read';

export interface Project {
  root: string;
  workTree: FileTree;
}

export interface ReportsRead {
  /**
   * The usable ones. `startedAt` is the earliest suite's; unless it is `zoned`, it may be off by a time zone.
   * `digest` tells a report that was seen before.
   */
  reports: { path: string; startedAt: number | undefined; zoned: boolean; digest: string }[];
  /** Of `testcase` elements, by their children. Repeated attempts count once each. */
  counts: { testcases: number; failed: number; skipped: number; flaky: number };
  /** Evidence that is missing. With any of these, the results must not be shown as "all passed". */
  problems: {
    path: string;
    message: string;
    /** The report tells of a failure that none of its cases shows. */
    failed?: true;
  }[];
  /** How many cases have no file, or have one only from a stack frame. */
  unmapped: number;
  mappingAdvice: string | undefined;
  /** By test id: the time that its suites took besides their cases, for loading and hooks. */
  setupMs: Map<string, number>;
}

/**
 * Hands over the cases of every report that the patterns match, one at a time, so that memory does not grow with
 * the reports. Throws a UsageError if no report is usable.
 */
export async function streamReports(
  { root, workTree }: Project,
  patterns: readonly string[],
  onCase: (testCase: TestCase) => void,
): Promise<ReportsRead> {
  const files = findReports(root, patterns);
  const sought = `${enumerate(patterns, 5) || 'an empty pattern'} in ${root}`;
  if (files.length === 0) {
    throw new UsageError(
      `No JUnit report matches ${sought}.`,
      'Check the pattern, and that the tests have run and written a report before this step.',
    );
  }

  const paths = await listPaths(workTree);
  const reader = new ReportReader(new PathIndex(root, paths), workTree, onCase);
  for (const file of files) await reader.read(file);

  const read = reader.result();
  if (read.reports.length === 0) {
    const reasons = read.problems.slice(0, 5).map(({ message }) => message);
    throw new UsageError(
      `No usable JUnit report matches ${sought}. ${reasons.join(' ')}`,
      'Check that the tests ran to their end, and that their reporter writes JUnit XML there.',
    );
  }
  return read;
}

/** Like {@link streamReports}, but keeps every case. */
export async function readReports(
  project: Project,
  patterns: readonly string[],
): Promise<ReportsRead & { cases: TestCase[] }> {
  const cases: TestCase[] = [];
  return { ...(await streamReports(project, patterns, (testCase) => cases.push(testCase))), cases };
}

class ReportReader {
  readonly #testFiles: TestFiles;
  readonly #reports: ReportsRead['reports'] = [];
  readonly #problems: ReportsRead['problems'] = [];
  readonly #counts = { testcases: 0, failed: 0, skipped: 0, flaky: 0 };
  readonly #remedies = new Set<Remedy>();
  readonly #setupTimes = new SetupTimes();
  #unmapped = 0;

  constructor(
    private readonly index: PathIndex,
    files: FileTree,
    private readonly onCase: (testCase: TestCase) => void,
  ) {
    this.#testFiles = new TestFiles(index, files);
  }

  async read(file: ReportFile): Promise<void> {
    const { path } = file;
    const flaw = file.leadsOut
      ? 'leads out of the project through a symbolic link, so it is read only by its real path'
      : flawOf(file.absolutePath);
    if (flaw === undefined || flaw === cutOffAfterFailure) await this.#readCases(file, flaw !== undefined);
    else this.#problems.push({ path, message: `${path} ${flaw}.` });
  }

  result(): ReportsRead {
    return {
      reports: this.#reports,
      counts: this.#counts,
      problems: this.#problems,
      unmapped: this.#unmapped,
      mappingAdvice: mappingAdvice(this.#unmapped, this.#counts.testcases, this.#remedies),
      setupMs: this.#setupTimes.result(),
    };
  }

  /** A failure before a cut is a failure, but a pass there says nothing of the rest of its file. */
  async #readCases({ path, absolutePath }: ReportFile, failuresOnly: boolean): Promise<void> {
    const parser = new ReportParser();
    const retries = new Retries();
    const hash = createHash('sha1');
    const casesBefore = this.#counts.testcases;
    const handOver = async (cases: readonly ParsedCase[]): Promise<void> => {
      for (const final of cases) if (!failuresOnly || final.failure) await this.#handOver(final, path, parser.title);
    };
    const take = async (parsed: ParsedCase): Promise<void> => {
      if (!failuresOnly || parsed.failure) this.#count(parsed);
      await handOver(retries.add(parsed));
    };
    for (const chunk of xmlChunks(absolutePath, (bytes) => hash.update(bytes))) {
      for (const parsed of parser.write(chunk)) await take(parsed);
      if (parser.isTooDeep) break;
    }
    if (parser.unfinishedFailure) await take(parser.unfinishedFailure);
    await handOver(retries.flush());
    this.#reports.push({ path, startedAt: parser.startedAt, zoned: parser.zoned, digest: hash.digest('hex') });

    const remarks = [
      parser.isTooDeep && `${tooDeep}, so tests may be missing from it`,
      failuresOnly && cutOffAfterFailure,
      parser.isInsideRoot &&
        !parser.isTooDeep &&
        !failuresOnly &&
        'is cut off or malformed, so tests may be missing from it',
      this.#counts.testcases === casesBefore && 'holds no test cases',
    ].filter((remark) => remark !== false);
    for (const remark of remarks) this.#problems.push({ path, message: `${path} ${remark}.` });
    if (parser.unexplainedFailures.length === 0) return;
    const suites = parser.unexplainedFailures.map((name) => shorten(name, 100) || 'its header');
    const message = `${path} reports a failure or error that no test case shows, in ${enumerate(suites, 3)}.`;
    this.#problems.push({ path, message, failed: true });
  }

  #count({ failure, earlierFailure, skipped }: ParsedCase): void {
    this.#counts.testcases++;
    if (failure) this.#counts.failed++;
    else if (earlierFailure) this.#counts.flaky++;
    if (skipped !== undefined) this.#counts.skipped++;
  }

  async #handOver(parsed: ParsedCase, report: string, reportTitle: string): Promise<void> {
    const placement = await this.#testFiles.place(parsed, report);
    const outcome = outcomeOf(parsed);
    const cause = outcome === 'skipped' ? undefined : (parsed.failure ?? parsed.earlierFailure);
    const failure = cause && toStorableFailure(cause, { index: this.index, report, file: placement.file });
    const framed = failure?.location && isTestFile(failure.location.path) ? failure.location.path : undefined;
    const file = placement.file ?? framed;
    if (placement.file === undefined) {
      this.#unmapped++;
      this.#remedies.add(mappingRemedyFor(placement.miss, parsed, reportTitle));
    }
    const testCase: TestCase = {
      name: keptName(parsed.name),
      classname: keptName(parsed.classname),
      suite: keptName(parsed.suite.name),
      group: placement.group,
      outcome,
      durationMs: parsed.durationMs,
      file,
      fileFromStack: file !== placement.file,
      line: this.#lineOf(parsed, placement.file),
      failure,
      ...(parsed.failedAgain && outcome === 'failed' && { failedAgain: true }),
      ...(parsed.orderDependent && { orderDependent: true }),
      ...(parsed.errorKind !== undefined && { errorKind: parsed.errorKind }),
      report,
    };
    this.#setupTimes.add(parsed.suite, testIdOf(testCase), testCase.durationMs);
    this.onCase(testCase);
  }

  #lineOf({ file: stated, line, suite }: ParsedCase, file: string | undefined): number | undefined {
    if (line === undefined || file === undefined) return undefined;
    if (stated !== undefined && !this.index.matches(stated).includes(file)) return undefined;
    // pytest counts from 0.
    return suite.name === 'pytest' ? line + 1 : line || undefined;
  }
}

/** Why a file gives no cases, or only its failures. It is known beforehand, since cases that were handed over cannot be taken back. */
function flawOf(path: string): string | undefined {
  const parser = new ReportParser();
  try {
    const end = endOfFile(path);
    for (const chunk of xmlChunks(path)) {
      parser.write(chunk);
      if (parser.root === undefined) continue;
      if (!parser.isJUnit) return `is not a JUnit report: its root element is <${shorten(parser.root, 40)}>`;
      if (parser.isTooDeep) return tooDeep;
      if (end.endsWith(`</${parser.root}>`)) return undefined;
    }
    if (parser.isBlank) return 'is empty';
    if (parser.root === undefined) return 'is not a JUnit report, or is cut off: it has no XML element';
  } catch (error) {
    if (!codeOf(error)) throw error;
    return `cannot be read: ${messageOf(error)}`;
  }
  if (!parser.isInsideRoot) return undefined;
  const showsFailure = parser.failures > 0 || parser.unfinishedFailure !== undefined;
  return showsFailure ? cutOffAfterFailure : 'is cut off and was left out';
}

function outcomeOf({ failure, earlierFailure, skipped, status }: ParsedCase): Outcome {
  // node:test does not count a failing todo.
  if (failure && skipped !== 'todo') return 'failed';
  if (skipped !== undefined || /^(?:notrun|disabled|skipped)$/.test(status)) return 'skipped';
  return earlierFailure ? 'flaky' : 'passed';
}
