import { sum } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { testIdOf, titleOf, type TestCase } from './test-case.js';

/** JUnit XML that reads back as these cases. Retries are in Surefire's form. */
export function junitText(cases: readonly TestCase[], setupMs: ReadonlyMap<string, number>): string {
  const suites = [...groupBy(cases, testIdOf)].map(([test, own]) => {
    const totalMs = sum(own.map(({ durationMs = 0 }) => durationMs)) + (setupMs.get(test) ?? 0);
    const header = attributes({ name: test, tests: own.length, time: seconds(totalMs) });
    return `<testsuite${header}>\n${own.map(caseText).join('')}</testsuite>\n`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n${suites.join('')}</testsuites>\n`;
}

function caseText(testCase: TestCase): string {
  const { outcome, failure, failedAgain, durationMs = 0, line } = testCase;
  const file = testCase.fileFromStack ? undefined : testCase.file;
  const { message, type, details = '' } = failure ?? {};
  const element = (tag: string): string => `<${tag}${attributes({ message, type })}>${escape(details)}</${tag}>`;
  const body = {
    passed: '',
    skipped: '<skipped/>',
    flaky: element('flakyFailure'),
    failed: element('failure') + (failedAgain ? '<rerunFailure/>' : ''),
  }[outcome];
  const mark = testCase.orderDependent ? { 'order-dependent': 'true' } : {};
  const header = attributes({
    name: titleOf(testCase),
    classname: file,
    file,
    line,
    time: seconds(durationMs),
    ...mark,
    'error-kind': testCase.errorKind,
  });
  return `<testcase${header}>${body}</testcase>\n`;
}

function seconds(milliseconds: number): string {
  return (milliseconds / 1000).toFixed(3);
}

function attributes(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${escape(String(value))}"`))
    .join('');
}

/** XML has no way to hold most control characters. */
function escape(text: string): string {
  return text
    .replace(/(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
