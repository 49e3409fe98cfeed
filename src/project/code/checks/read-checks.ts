/* What each test of a file checks, and what may keep it from doing so. */
import { append } from '../../../core/collections.js';
import { findDefinitions } from '../definitions.js';
import type { Call, Definition, Range, TestDeclaration } from '../model.js';
import { withSyntax } from '../parse.js';
import type { SourceText } from '../source-text.js';
import type { SyntaxTree } from '../syntax-tree.js';
import { findTests } from '../tests.js';
import { claim, type Claim, type Reading } from './claim.js';
import { errorClaim } from './error-claim.js';
import { excerptOf, restOfLine, type Excerpt } from './excerpt.js';
import { isLiteral, linksOf, readExpression, textOf, tokensOf, unwrap, type Expression } from './expression.js';
import { findBranches, finderOf, findExits, findSwallowed, findUnawaited, holdsAny } from './flow.js';
import { findObstacles, type Obstacle, type Surroundings } from './obstacles.js';
import { claimsOfAssertion, claimsOfCondition } from './read-claims.js';
import { findRows } from './tables.js';

export interface Check extends Claim, Excerpt {
  /** Why it cannot fail the test, or can only under a condition, and the code that is the cause. */
  hindrance?: Excerpt & { kind: 'unreachable' | 'conditional' | 'swallowed' | 'unawaited' | 'stubbed' };
}

export interface Row extends Excerpt {
  tokens: string[];
  isSkipped: boolean;
}

/** A test, or a function beside the tests. The excerpt is the line that declares it. */
export interface TestBody extends Range, Excerpt {
  kind: 'test' | 'helper';
  name: string;
  titles: string[];
  /** Its code without its name, layout and comments. */
  fingerprint: string;
  /** Its names and literals, without the messages of its failures. */
  tokens: Set<string>;
  /** The last name of each call in it. */
  calls: Set<string>;
  checks: Check[];
  obstacles: Obstacle[];
  rows: Row[];
  hasSubtests: boolean;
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

const checkingName = /^_?(?:check|assert|verify|expect|ensure|require)(?:[A-Z_]|$)/;
const failure =
  /^(?:(?:t|b|f|tb|\w+\.T)\.(?:Error|Fatal|Fail)(?:f|Now)?|(?:\w+\.)*(?:[fF]ail|flunk)|panic|unreachable)$/;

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
    const calls = tree
      .callNodes()
      .map((node) => tree.callAt(node))
      .filter((call) => !declaring.has(call));
    const surroundings = { tree, tests, definitions, calls, branchesAt, exits: findExits(tree, branchesAt) };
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
      bodies: readBodies(surroundings, isProduct ? testsStart : 0),
      focused,
      testsStart,
    };
  });
}

function readBodies(surroundings: Surroundings, helpersStart: number): TestBody[] {
  const { tree, tests, definitions, calls } = surroundings;
  const { source, language } = tree;
  const cases = tests.filter(({ kind, titles }) => kind === 'test' && titles.length < 20);
  const caseAt = finderOf(cases);
  const helpers = definitions.filter(
    ({ kind, offset, parent }) =>
      kind === 'function' &&
      offset >= helpersStart &&
      !caseAt(offset) &&
      definitions[parent ?? -1]?.kind !== 'function',
  );
  const holderAt = finderOf<TestDeclaration | Definition>([...helpers, ...cases]);
  const nameOf = ({ callee }: Call): string => callee.slice(callee.lastIndexOf('.') + 1);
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
  const readChecksOf = checkReader(surroundings, starts, callsOf.get(undefined) ?? []);
  const obstacles = new Map(findObstacles(surroundings).map((found, index) => [tests[index] as Range, found]));
  const rows: Map<Range, Range[]> = findRows(tree, tests, definitions, starts);
  const parents = new Set<Range | undefined>(cases.map(({ parent }) => tests[parent ?? -1]));

  return [...cases, ...helpers].map((holder): TestBody => {
    const { name, start, end, offset } = holder;
    const own = callsOf.get(holder) ?? [];
    const isTest = 'titles' in holder;
    const block = isTest
      ? holder.call?.steps.flatMap(({ args }) => args).find(({ kind }) => kind === 'function')
      : undefined;
    const terms = readExpression(source, block ?? { start: Math.min(end, offset + name.length), end });
    const messages = new Set(
      own
        .filter(({ callee }) => failure.test(callee))
        .flatMap((call) => tokensOf(readExpression(source, call)).filter(isLiteral)),
    );
    return {
      kind: isTest ? 'test' : 'helper',
      name,
      titles: isTest ? holder.titles : [name],
      start,
      end,
      ...excerptOf(source, restOfLine(source, Math.max(start, source.lineStarts[holder.line - 1] ?? 0))),
      fingerprint: textOf(terms),
      tokens: new Set(tokensOf(terms).filter((text) => /^[\p{L}\w$"]/u.test(text) && !messages.has(text))),
      calls: new Set(own.flatMap((call) => [nameOf(call), ...call.steps.map((step) => step.name.replace(/.*\./, ''))])),
      checks: readChecksOf(
        holder,
        own.filter((call) => isCheck.has(call)),
        own,
      ),
      obstacles: obstacles.get(holder) ?? [],
      rows: (rows.get(holder) ?? []).flatMap((row) => {
        const cells = readExpression(source, row);
        const isSkipped = /\bmarks=.*(?:skip|xfail)|\b(?:skip\w*|ignore|disabled)[=:](?:true|")/i.test(textOf(cells));
        return cells.length > 0 ? { ...excerptOf(source, row), tokens: tokensOf(cells), isSkipped } : [];
      }),
      hasSubtests: parents.has(holder),
    };
  });
}

function checkReader(
  { tree, branchesAt, exits }: Surroundings,
  starts: readonly number[],
  fileCalls: readonly Call[],
): (holder: Range & { annotations: Call[] }, assertions: Call[], calls: Call[]) => Check[] {
  const { source, language } = tree;
  const read = (range: Range): Expression => readExpression(source, range);
  const swallowedAt = finderOf(findSwallowed(tree, starts));
  const unawaitedAt = finderOf(findUnawaited(tree));
  // An exit beside an assertion ends a case that has been checked.
  const exitAt = finderOf(exits.filter(({ guard }) => !guard || !holdsAny(guard, starts)));
  const stubsOf = (calls: readonly Call[]): [string, Call][] =>
    calls.flatMap((call) =>
      language.stubs?.callee.test(call.callee)
        ? language.stubs
            .targets(textOf(read(call)), source)
            .map((target): [string, Call] => [target.toLowerCase(), call])
        : [],
    );
  const fileStubs = new Map(stubsOf(fileCalls));
  const constants = assignmentsIn(source, { start: 0, end: source.text.length });

  return (holder, assertions, calls) => {
    const variables = assignmentsIn(source, holder);
    const valueOf = (name: string, among = variables): string | undefined => {
      const range = among.get(name);
      return range && textOf(unwrap(read(range)));
    };
    const numberOf = (terms: Expression | undefined): number | undefined => {
      const text = textOf(terms ?? []).replace(/^(?:self|this)\./, '');
      const number = Number(valueOf(text) ?? valueOf(text, constants) ?? (text || NaN));
      return Number.isNaN(number) ? undefined : number;
    };
    const reading: Reading = { language, numberOf };
    const stubs = new Map(stubsOf(calls));

    const expected = holder.annotations.flatMap((annotation): Check | [] => {
      const terms = read(annotation).flatMap((term) => (term.text.startsWith('[') ? (term.inner ?? []) : term));
      if (!language.expectsError?.test(textOf(terms))) return [];
      return { ...errorClaim(linksOf(terms), terms), matcher: 'annotation', ...excerptOf(source, annotation) };
    });
    const checks = assertions.flatMap((call) => {
      const branches = branchesAt(call.start, holder.start);
      const guard = failure.test(call.callee) ? branches[0] : undefined;
      const terms = read(guard?.condition ?? call);
      const claims = guard
        ? claimsOfCondition(terms, !guard.negated, reading)
        : failure.test(call.callee)
          ? [claim('fail', undefined, [])]
          : language.assertion.test(call.callee)
            ? claimsOfAssertion(terms, reading)
            : [claim(call.callee, undefined, linksOf(terms).at(-1)?.args ?? [])];
      const excerpt = excerptOf(source, guard?.statement ?? call);

      const hindered = (kind: NonNullable<Check['hindrance']>['kind'], cause: Range | undefined): Check['hindrance'] =>
        cause && { kind, ...excerptOf(source, cause) };
      const within = <Found extends Range>(found: Found | undefined): Found | undefined =>
        found && found.start > holder.start ? found : undefined;
      const exit = within(exitAt(call.start));
      const condition = branches.slice(guard ? 1 : 0).find(({ runs, hasOtherArm }) => !runs && !hasOtherArm);
      const certain =
        hindered('unreachable', branches.find(({ runs }) => runs === false)?.statement) ??
        hindered('unreachable', exit?.guard ? undefined : exit?.statement) ??
        hindered('swallowed', within(swallowedAt(call.start))?.cause) ??
        hindered('unawaited', within(unawaitedAt(call.start)));
      const possible = hindered(
        'conditional',
        (claims[0]?.matcher === 'fail' ? undefined : exit?.statement) ?? condition?.statement,
      );

      return claims.map((one): Check => {
        const subjects = one.subjects.flatMap((subject) => [subject, valueOf(subject) ?? []].flat());
        const called = subjects.flatMap(
          (subject) =>
            /^(\$?\w+(?:\.\w+)*)(?:\(.*\))?$/s
              .exec(subject.replace(/^(?:self|\$?this)\.|^@/, ''))?.[1]
              ?.toLowerCase() ?? [],
        );
        const isOfMock = /call|await|receive|verify/i.test(call.callee + one.matcher);
        const isCalled = subjects.some((subject) => subject.endsWith(')')) || language.callsWithoutParentheses;
        const stub = called.map((name) => stubs.get(name) ?? fileStubs.get(name)).find(Boolean);
        const stubbed = isCalled && !isOfMock ? hindered('stubbed', stub) : undefined;
        return { ...one, subjects, ...excerpt, hindrance: certain ?? stubbed ?? possible };
      });
    });
    return [...expected, ...checks];
  };
}

/** The values of the names that are assigned once, each as far as the end of its line. */
function assignmentsIn({ code }: SourceText, { start, end }: Range): Map<string, Range | undefined> {
  const values = new Map<string, Range | undefined>();
  const assignment = /(?<![\w$.])(\$?\w{1,60})(?:: ?\w{1,20}| float64)? :?= ([^\n;]{1,300})/g;
  for (const { 0: found, 1: name = '', 2: value = '', index } of code.slice(start, end).matchAll(assignment)) {
    const valueEnd = start + index + found.length;
    values.set(name, values.has(name) ? undefined : { start: valueEnd - value.length, end: valueEnd });
  }
  return values;
}
