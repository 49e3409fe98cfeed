/* What each test of a file checks, and what may keep it from doing so. */
import { append, groupBy } from '../../../core/collections.js';
import { findDefinitions } from '../definitions.js';
import { matchesIn } from '../language.js';
import { byPosition, callbackOf, type Call, type Definition, type Range, type TestDeclaration } from '../model.js';
import { withSyntax } from '../parse.js';
import { withoutComments, type SourceText } from '../source-text.js';
import type { SyntaxTree } from '../syntax-tree.js';
import { findTests } from '../tests.js';
import { checkReader, failingCall, type Check } from './assertions.js';
import { excerptOf, restOfLine, type Excerpt } from './excerpt.js';
import { isLiteral, readExpression, textOf, tokensOf } from './expression.js';
import { findBranches, finderOf, findExits } from './flow.js';
import { findObstacles, type Obstacle, type TestContext } from './obstacles.js';
import { findRows } from './tables.js';

export interface Row extends Excerpt {
  tokens: string[];
  isSkipped: boolean;
}

/** A test, or a function beside the tests. The excerpt is the line that declares it. */
export interface TestBody extends Range, Excerpt {
  kind: 'test' | 'helper';
  name: string;
  titles: string[];
  /** The comments that stand directly above it. */
  comments: string;
  /** Its code without its name, layout and comments. */
  fingerprint: string;
  /** Its names and literals, without the messages of its failures. */
  tokens: Set<string>;
  /** The last name of each call in it. */
  calls: Set<string>;
  checks: Check[];
  obstacles: Obstacle[];
  rows: Row[];
  /** Its own bare `return`s. */
  exits: Excerpt[];
  /** Its work is done by subtests, or by a function that it only names. */
  delegates: boolean;
}

export interface FileChecks {
  source: SourceText;
  /** Undefined without a syntax tree. */
  language: SyntaxTree['language'] | undefined;
  hasErrors: boolean;
  bodies: TestBody[];
  focused: (Obstacle & { name: string })[];
  /** Where the first test or suite starts. */
  testsStart: number;
}

const checkingName = /^_?(?:check|assert|verify|expect(?!NotToPerform)|ensure|require)(?:[A-Z_]|$)/;
/** With `isProduct`, the functions outside the suites are not helpers. */
export function readChecks(path: string, text: string, isProduct = false): Promise<FileChecks> {
  return withSyntax(path, text, (file): FileChecks => {
    const { source, tree } = file;
    const none = {
      source,
      language: tree?.language,
      hasErrors: false,
      bodies: [],
      focused: [],
      testsStart: text.length,
    };
    if (!tree) return none;
    const [tests, definitions] = [findTests(file), findDefinitions(file)];
    const branchesAt = findBranches(tree);
    const declaring = new Set(tests.map(({ call }) => call));
    const calls = findCalls(tree).filter((call) => !declaring.has(call));
    const context = { tree, tests, definitions, calls, branchesAt, exits: findExits(tree, branchesAt) };
    const focused = tests.flatMap(({ marks, name }) =>
      marks
        .filter(({ kind }) => kind === 'focused')
        .map((mark) => ({
          kind: mark.kind,
          weight: 1,
          name,
          ...excerptOf(source, restOfLine(source, mark.start)),
        })),
    );
    const testsStart = tests[0]?.start ?? text.length;
    return {
      ...none,
      hasErrors: tree.root.hasError,
      bodies: readBodies(context, isProduct),
      focused,
      testsStart,
    };
  });
}

function findCalls(tree: SyntaxTree): Call[] {
  const calls = new Map(tree.callNodes().map((node) => [node.startIndex, tree.callAt(node)]));
  for (const { 0: found, index } of matchesIn(tree.source.code, tree.language.otherAssertions)) {
    const callee = /^[\w$.]+/.exec(found)?.[0] ?? '';
    if (!calls.has(index)) calls.set(index, { start: index, end: index + found.length, callee, steps: [] });
  }
  return [...calls.values()].sort(byPosition);
}

function readBodies(context: TestContext, isProduct: boolean): TestBody[] {
  const { tree, tests, definitions, calls } = context;
  const { source, language } = tree;
  const cases = tests.filter(({ kind, titles }) => kind === 'test' && titles.length < 20);
  const [caseAt, suiteAt] = [finderOf(cases), finderOf(tests)];
  const helpers = definitions.filter(
    ({ kind, offset, parent }) =>
      kind === 'function' &&
      (!isProduct || suiteAt(offset)) &&
      !caseAt(offset) &&
      definitions[parent ?? -1]?.kind !== 'function',
  );
  const holderAt = finderOf<TestDeclaration | Definition>([...helpers, ...cases]);
  const isAssertion = ({ callee }: Call): boolean => language.assertion.test(callee);
  const asserting = new Set(calls.filter(isAssertion).map(({ start }) => holderAt(start)));
  const helperNames = new Set(helpers.filter((helper) => asserting.has(helper)).map(({ name }) => name));
  const isHelperCall = ({ callee }: Call): boolean => {
    const name = callee.replace(/^\$?(?:self|this|s|suite)\./, '');
    return (helperNames.has(name) || checkingName.test(name)) && name !== 'require' && !name.includes('.');
  };
  const assertions = calls.filter((call) => isAssertion(call) || isHelperCall(call));
  const starts = assertions.map(({ start }) => start);

  const callsOf = new Map<Range | undefined, Call[]>();
  for (const call of calls) append(callsOf, holderAt(call.start), call);
  const isCheck = new Set(assertions);
  const readChecksOf = checkReader(context, starts, callsOf.get(undefined) ?? []);
  const obstacles = new Map(findObstacles(context).map((found, index) => [tests[index] as Range, found]));
  const rows: Map<Range, Range[]> = findRows(tree, tests, definitions, starts);
  const bareExits = context.exits.filter(({ start }) => /return;?$/.test(source.code.slice(start - 7, start)));
  const exitsOf = groupBy(bareExits, ({ start, end }) => {
    const holder = holderAt(start - 1);
    return holder && /^[\s,);]*$/.test(source.code.slice(end, Math.min(holder.end, end + 50))) ? holder : undefined;
  });
  const parents = new Set<Range | undefined>(cases.map(({ parent }) => tests[parent ?? -1]));

  return [...cases, ...helpers].map((holder): TestBody => {
    const { name, start, end, offset } = holder;
    const own = callsOf.get(holder) ?? [];
    const isTest = 'titles' in holder;
    const block = isTest ? callbackOf(holder.call) : undefined;
    const nameEnd = offset + name.length + (isTest && holder.isTitle ? 2 : 0);
    const terms = readExpression(source, block ?? { start: Math.min(end, nameEnd), end });
    const messages = new Set(
      own
        .filter(({ callee }) => failingCall.test(callee))
        .flatMap((call) => tokensOf(readExpression(source, call)).filter(isLiteral)),
    );
    const checks = readChecksOf(
      holder,
      own.filter((call) => isCheck.has(call)),
      own,
    );
    return {
      kind: isTest ? 'test' : 'helper',
      name,
      titles: isTest ? holder.titles : [name],
      start,
      end,
      ...excerptOf(source, restOfLine(source, Math.max(start, source.lineStarts[holder.line - 1] ?? 0))),
      comments: isTest ? source.text.slice(holder.commentsStart, start) : '',
      fingerprint: textOf(terms),
      tokens: new Set(tokensOf(terms).filter((text) => /^[\p{L}\w$"]/u.test(text) && !messages.has(text))),
      calls: new Set(
        own.flatMap((call) => (call.start < offset ? [] : call.steps.map((step) => step.name.replace(/.*\./, '')))),
      ),
      checks,
      obstacles: obstacles.get(holder) ?? [],
      rows: (rows.get(holder) ?? []).flatMap((row) => readRow(source, row)),
      exits: (exitsOf.get(holder) ?? []).map(({ statement }) => excerptOf(source, statement)),
      delegates: parents.has(holder) || (isTest && holder.call !== undefined && !block && checks.length === 0),
    };
  });
}

function readRow(source: SourceText, row: Range): Row[] {
  const terms = readExpression(source, row);
  // A row of a table in a string has no code.
  const cells = terms.length > 0 ? [] : (withoutComments(source, row).match(/[\p{L}\w.-]+/gu) ?? []);
  const tokens = [...tokensOf(terms), ...cells.map((cell) => `"${cell}"`)];
  const isSkipped =
    /=>(?:ignore|inconclusive)|\bmarks=.*(?:skip|xfail)|\b(?:skip\w*|ignore|disabled)[=:](?:true|")/i.test(
      textOf(terms),
    );
  return terms.length + cells.length > 0 ? [{ ...excerptOf(source, row), tokens, isSkipped }] : [];
}
