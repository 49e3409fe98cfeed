import { memoize } from 'es-toolkit';
import type { Language } from '../language.js';
import type { SourceText } from '../source-text.js';
import { methodStubs } from './stubs.js';

/** pytest and unittest, with mock, NumPy's assertions and parameterized. */
export const python: Language = {
  grammar: 'python',
  files: /\.py$/,
  nodes: {
    strings: 'string',
    calls: 'call assert_statement',
    lambdas: 'lambda',
    annotations: 'decorator',
    classes: 'class_definition',
    functions: 'function_definition',
    variables: 'assignment',
  },
  isTest: ({ name }, { annotated }) => name.startsWith('test') && !annotated(/^fixture$/),
  marks: {
    skipped: /^@(?:\w+\.)*(?:skip\(|skip[iI]f\(True\b|skipUnless\(False\b)/,
    conditional: /^@(?:\w+\.)*(?:skip|(?:requires?|needs|only)_)/,
    expectedFailure: /^@(?:\w+\.)*(?:xfail|expectedFailure)\(/,
  },
  skipStatement: /^(?:pytest\.skip|self\.skipTest)\(|^raise (?:unittest\.)?SkipTest\b/,
  isFileSkipped: ({ code }) => /^pytestmark ?=.{0,200}\bmark\.skip\b/m.test(code),
  assertion:
    /(?:^|\.)_?assert\w*$|^(?:assert_that|expect)\.|^(?:pytest\.)?(?:raises|warns|deprecated_call)$|^(?:pytest|self)\.fail$/,
  table: { list: /\b(?:parametrize|parameterized(?:\.expand)?)$/, row: /\bexample$/ },
  hasDocstrings: true,
  joinComments: (text) => text.replace(runOfComments, (run) => run.replaceAll('\n', ' ')),
  abridge,
  skips:
    /\b(?:pytest\.(?:skip|xfail)|self\.skipTest)\(|\braise (?:\w+\.)*SkipTest\b|\b(?<assumes>pytest\.importorskip)\(/g,
  fileConditions: /^pytestmark ?=[^=]{0,200}?\bmark\.(?:skip|xfail).*|^__test__ ?= ?False/gm,
  tags: /@(?:pytest\.)?mark\.(?!skip|xfail|parametrize)(\w+)|@tag\(/g,
  isCollected({ kind, name, offset, end }, _, { code }) {
    if (kind === 'test') return true;
    const body = code.slice(offset + name.length, end);
    const hasBase = /^\((?!\)|object\))/.test(body);
    if (/^ +__test__ ?= ?False/m.test(body)) return false;
    return hasBase || /Mixin|Base/.test(name) || (name.startsWith('Test') && !/^ {1,4}def __init__\(/m.test(body));
  },
  generatesTests: /\bdef (?:pytest_generate_tests|load_tests)\b/,
  redefinesTests: true,
  catchesFailure: /^except\s*:|\b(?:AssertionError|(?:Base)?Exception)\b/,
  swallows: /\bwith (?:contextlib\.)?suppress\([^)]{0,80}\b(?:AssertionError|(?:Base)?Exception)\b[^)]{0,80}\)/g,
  stubs: methodStubs(
    /\b(?:patch(?:\.object)?|setattr|(?:Magic|Async)?Mock)$/,
    /^(\w+)\.(\w+)=.*return_value/,
    /(?:patch|setattr)\("(?:\w+\.)*(\w+)\.(\w+)"/,
    /(?:object|setattr)\((?:\w+\.)*(\w+),"(\w+)"/,
  ),
  countsDigits: /[aA]lmost_?[eE]qual/,
  checksOtherwise: /\bbenchmark\b|filterwarnings\(|simplefilter\(|check=True|raise_for_status/,
  lenientMatchers: [['all', 'any']],
  hasTuples: true,
};

// A line with three quotes may be the end of a string.
const commentLine = String.raw`#(?![^\n]*(?:"""|'''))[^\n]*`;
/** At each comment the grammar looks past all that follow it, which takes a second for 800 of them. */
const runOfComments = new RegExp(String.raw`^([ \t]*)${commentLine}(?:\n+\1${commentLine}){20,1000}`, 'gm');

/** A function or method, up to its first statement and from there to the end of its last. */
const functionWithBody =
  /^(( {0,4})(?:async )?def .*(?:\n\2[ )].*){0,50}?(?<=: {0,200})\n(?: *\n)*(\2 +))(\S.*(?:\n(?: *\n)*\2 +\S.*)*)/gm;

/** Puts an empty tuple in the place of a whole body or, in one that matters, of each statement with no prose. */
function abridge({ text, code }: SourceText, matters: (code: string) => boolean): string {
  let [result, position] = ['', 0];
  const leaveOut = (start: number, part: string, orIf?: RegExp): boolean => {
    const written = text.slice(start, start + part.length);
    if (part.length < 2 || /skip/i.test(part) || orIf?.test(written) || matters(written)) return false;
    result += `${text.slice(position, start)}(${' '.repeat(part.length - 2)})`;
    position = start + part.length;
    return true;
  };
  for (const { 1: head = '', 3: indent = '', 4: body = '', index } of code.matchAll(functionWithBody)) {
    let start = index + head.length;
    if (!isWhole(body) || leaveOut(start, body)) continue;
    const parts = body.split(statementBreak(indent));
    if (!parts.every(isWhole)) continue;
    for (const part of parts) {
      // A string or comment at the end of the last line is blank too, and belongs to the statement.
      const lineEnd = part.indexOf('\n', part.trimEnd().length);
      leaveOut(start, lineEnd === -1 ? part : part.slice(0, lineEnd), /^(?:@|def |async def |class |r?["'])|#/);
      start += part.length + 1 + indent.length;
    }
  }
  return result + text.slice(position);
}

const statementBreak = memoize(
  (indent: string) => new RegExp(String.raw`\n${indent}(?![\s)\]}]|(?:else|elif|except|finally)\b)`),
);

/** Brackets or a backslash may continue a statement on a line with any indentation. */
function isWhole(code: string): boolean {
  return code.replace(/[^([{]+/g, '').length === code.replace(/[^)\]}]+/g, '').length && !code.endsWith('\\');
}
