import { Parser } from 'htmlparser2';
import { secondsPerDay } from '../../core/time.js';
import { maxNesting } from '../files/limits.js';
import { keptName } from './kept-text.js';

type XmlAttributes = Record<string, string | undefined>;

export interface ParsedSuite {
  name: string;
  /** Its own or an enclosing suite's. */
  file: string | undefined;
  /** Undefined for a suite that holds other suites. */
  durationMs: number | undefined;
}

export interface ParsedFailure {
  message: string;
  type: string;
  text: string;
}

/** A `testcase` element as it is written. */
export interface ParsedCase {
  name: string;
  classname: string;
  file: string | undefined;
  line: number | undefined;
  durationMs: number | undefined;
  suite: ParsedSuite;
  /** The first `failure` or `error`. */
  failure: ParsedFailure | undefined;
  /** The first `flakyFailure` or `flakyError`. */
  earlierFailure: ParsedFailure | undefined;
  /** It was retried and never passed. */
  failedAgain: boolean;
  /** As `hindsight test` marks it. */
  orderDependent: boolean;
  errorKind: string | undefined;
  /** The type of its `skipped` element, which may be empty. */
  skipped: string | undefined;
  /** GoogleTest and CTest say here that a case did not run. */
  status: string;
}

interface OpenSuite {
  suite: ParsedSuite;
  claimsFailures: boolean;
  failuresBefore: number;
}

const suiteTags = new Set(['testsuites', 'testsuite']);
const zoneless = /^[\d-]{10}[T ][\d:.]+$/;
const keptTextLength = 16_000;
/** A longer time is a broken timer's, such as the difference to a start of 0. */
const longestSeconds = 30 * secondsPerDay;
const rootSuite: ParsedSuite = { name: '', file: undefined, durationMs: undefined };

/** Reads one report of any dialect from chunks of text. It keeps no captured output, and expands no DTD entity. */
export class ReportParser {
  /** The first element's tag. */
  root: string | undefined;
  /** The root's name, by which some reporters can be told. */
  title = '';
  isBlank = true;
  /** The XML parser takes time in proportion to the depth for each tag. */
  isTooDeep = false;
  /** The suites that claim a failure or an error which none of their cases shows. */
  readonly unexplainedFailures: string[] = [];
  failures = 0;
  /** The earliest timestamp of a suite, in seconds since the epoch. */
  startedAt: number | undefined;
  /** Whether that timestamp names its time zone. */
  zoned = false;

  readonly #parser = new Parser(
    {
      onopentag: (tag, attributes) => {
        this.#open(tag, attributes);
      },
      ontext: (text) => {
        if (this.#failure) this.#failure.text = keepEnds(this.#failure.text + text);
      },
      onclosetag: (tag) => {
        this.#close(tag);
      },
    },
    { xmlMode: true },
  );
  readonly #suites: OpenSuite[] = [];
  #cases: ParsedCase[] = [];
  #depth = 0;
  #case: ParsedCase | undefined;
  #caseDepth = 0;
  #failure: ParsedFailure | undefined;
  #cypressFile: string | undefined;

  /** Returns the cases that this chunk completes. */
  write(chunk: string): ParsedCase[] {
    this.isBlank &&= chunk.trim() === '';
    this.#parser.write(chunk);
    return this.#cases.splice(0);
  }

  /** After the last chunk: the case in which the file is cut off, if it had already failed. */
  get unfinishedFailure(): ParsedCase | undefined {
    return this.#case?.failure && this.#case;
  }

  get isJUnit(): boolean {
    return suiteTags.has(this.root ?? '');
  }

  /** After the last chunk, this means that the file is cut off. */
  get isInsideRoot(): boolean {
    return this.#depth > 0;
  }

  #open(tag: string, attributes: XmlAttributes): void {
    if (this.root === undefined) [this.root, this.title] = [tag, attributes.name ?? ''];
    this.isTooDeep ||= this.#depth >= maxNesting.xml;
    this.#depth++;
    if (!this.isJUnit) return;
    if (this.#case) {
      if (this.#depth === this.#caseDepth + 1) this.#openResult(this.#case, tag, attributes);
      else if (tag.startsWith('system-')) this.#failure = undefined;
    } else if (tag === 'testcase') this.#openCase(attributes);
    else if (suiteTags.has(tag)) this.#openSuite(tag, attributes);
    else if (tag === 'failure' || tag === 'error') {
      const open = this.#suites.at(-1);
      if (open) open.claimsFailures = true;
    }
  }

  #openSuite(tag: string, { name = '', file, filepath, time, timestamp = '', failures, errors }: XmlAttributes): void {
    const outer = this.#suites.at(-1)?.suite;
    if (outer) outer.durationMs = undefined;
    // Cypress names the file once, on a suite that comes before the others.
    if (name === 'Root Suite') this.#cypressFile = file;
    const startedAt = secondsOf(timestamp);
    if (startedAt !== undefined && startedAt < (this.startedAt ?? Infinity)) {
      [this.startedAt, this.zoned] = [startedAt, !zoneless.test(timestamp)];
    }
    this.#suites.push({
      suite: {
        name: tag === 'testsuite' ? name : '',
        file: [file, filepath, outer?.file, this.#cypressFile].find(Boolean),
        durationMs: millisecondsOf(time),
      },
      claimsFailures: Number(failures) > 0 || Number(errors) > 0,
      failuresBefore: this.failures + this.unexplainedFailures.length,
    });
    // RSpec counts nothing but errors outside examples here, so a failed example does not explain them.
    if (name === 'rspec' && Number(errors) > 0) this.unexplainedFailures.push(keptName(name));
  }

  #openCase({ name = '', classname = '', file = '', line = '', time, status = '', ...others }: XmlAttributes): void {
    this.#caseDepth = this.#depth;
    // ExUnit's formatter can write the line into the file's name.
    const [, path = file, lineInPath = ''] = /^(.+\.\w+):(\d+)(?::\d+)?$/.exec(file) ?? [];
    const lineNumber = line || lineInPath;
    this.#case = {
      name,
      classname,
      file: path === '' ? undefined : path,
      line: /^\d{1,9}$/.test(lineNumber) ? Number(lineNumber) : undefined,
      durationMs: millisecondsOf(time),
      suite: this.#suites.at(-1)?.suite ?? rootSuite,
      failure: undefined,
      earlierFailure: undefined,
      failedAgain: false,
      orderDependent: others['order-dependent'] === 'true',
      errorKind: /^[\da-f]{10}$/.exec(others['error-kind'] ?? '')?.[0],
      skipped: undefined,
      status,
    };
  }

  #openResult(testCase: ParsedCase, tag: string, { message = '', type = '' }: XmlAttributes): void {
    const failure = { message: message.slice(0, keptTextLength), type, text: '' };
    if (tag === 'skipped') testCase.skipped = type;
    else if (tag === 'rerunFailure' || tag === 'rerunError') testCase.failedAgain = true;
    else if ((tag === 'failure' || tag === 'error') && !testCase.failure) testCase.failure = this.#failure = failure;
    else if ((tag === 'flakyFailure' || tag === 'flakyError') && !testCase.earlierFailure) {
      testCase.earlierFailure = this.#failure = failure;
    }
  }

  #close(tag: string): void {
    if (this.#case) {
      if (this.#depth === this.#caseDepth + 1) this.#failure = undefined;
      if (this.#depth === this.#caseDepth) {
        if (this.#case.failure ?? this.#case.earlierFailure) this.failures++;
        this.#cases.push(this.#case);
        this.#case = undefined;
      }
    } else if (suiteTags.has(tag)) {
      const closed = this.#suites.pop();
      if (closed?.claimsFailures && closed.failuresBefore === this.failures + this.unexplainedFailures.length) {
        this.unexplainedFailures.push(keptName(closed.suite.name));
      }
    }
    this.#depth--;
  }
}

/** Most runners name the failing line first, and pytest names it last. */
function keepEnds(text: string): string {
  if (text.length <= 4 * keptTextLength) return text;
  return `${text.slice(0, keptTextLength)}\n${text.slice(-keptTextLength)}`;
}

/** Seconds, perhaps written as 0,25 or as 1,200.5 or as 1.200,5. */
function millisecondsOf(time: string | undefined): number | undefined {
  if (!time?.trim()) return undefined;
  const seconds = Number(time.includes(',') ? time.replace(/[.,\s](?=\d{3}[.,])/g, '').replace(',', '.') : time);
  return seconds >= 0 && seconds <= longestSeconds ? Math.round(seconds * 1e6) / 1e3 : undefined;
}

/** A time with no zone is taken as UTC, so that no machine's own zone changes a result. */
function secondsOf(timestamp: string): number | undefined {
  const time = Date.parse(zoneless.test(timestamp) ? `${timestamp.replace(' ', 'T')}Z` : timestamp);
  // Reporters write the year 1 or 1970 for a suite that never started.
  return /\d{4}/.test(timestamp) && time > Date.UTC(1971, 0) ? Math.floor(time / 1000) : undefined;
}
