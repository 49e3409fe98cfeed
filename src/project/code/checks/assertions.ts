/* The assertions of one test: what each claims, and whether it can fail the test. */
import type { Call, Range } from '../model.js';
import type { SourceText } from '../source-text.js';
import { allowancesOf, type Allowances } from './allowances.js';
import { claim, type AssertionClaim, type ClaimContext } from './claim.js';
import { errorClaim } from './error-claim.js';
import { excerptOf, type Excerpt } from './excerpt.js';
import { linksOf, readExpression, textOf, unwrap, type Expression } from './expression.js';
import { finderOf, findSwallowed, findUnawaited, findUncalled, holdsAny } from './flow.js';
import type { TestContext } from './obstacles.js';
import { claimsOfAssertion, claimsOfCondition } from './read-claims.js';

export interface Check extends AssertionClaim, Excerpt {
  /** Why it cannot fail the test, or can only under a condition, and the code that is the cause. */
  hindrance?: Excerpt & { kind: 'unreachable' | 'conditional' | 'swallowed' | 'unawaited' | 'stubbed' };
  allowances?: Allowances;
}

/** The calls that fail a test outright. The condition around one is the assertion. */
export const failingCall =
  /^(?:(?:t|b|f|tb|\w+\.T)\.(?:Error|Fatal|Fail)(?:f|Now)?|(?:\w+\.)*(?:[fF]ail|flunk)|panic|unreachable)$/;

/** `starts` are those of all the file's assertions, and `fileCalls` the calls outside its tests and helpers. */
export function checkReader(
  { tree, branchesAt, exits }: TestContext,
  starts: readonly number[],
  fileCalls: readonly Call[],
): (holder: Range & { annotations: Call[] }, assertions: Call[], calls: Call[]) => Check[] {
  const { source, language } = tree;
  const read = (range: Range): Expression => readExpression(source, range);
  const swallowedAt = finderOf(findSwallowed(tree, starts));
  const unawaitedAt = finderOf(findUnawaited(tree));
  const uncalledAt = finderOf(findUncalled(tree, starts));
  // An exit beside an assertion ends a case that has been checked.
  const exitAt = finderOf(exits.filter(({ guard }) => !guard || !holdsAny(guard, starts)));
  const stubsOf = (calls: readonly Call[]): [string, Call][] =>
    calls.flatMap((call) =>
      language.stubs?.callee.test(call.callee)
        ? language.stubs
            .targets(textOf(read(withAssignment(source, call))), source)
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
    const context: ClaimContext = { language, numberOf };
    const stubs = new Map(stubsOf(calls));

    const expected = holder.annotations.flatMap((annotation): Check | [] => {
      const terms = read(annotation).flatMap((term) => (term.text.startsWith('[') ? (term.inner ?? []) : term));
      if (!language.expectsError?.test(textOf(terms))) return [];
      return { ...errorClaim(linksOf(terms), terms), matcher: 'annotation', ...excerptOf(source, annotation) };
    });
    const checks = assertions.flatMap((call) => {
      const branches = branchesAt(call.start, holder.start);
      const guard = failingCall.test(call.callee) ? branches[0] : undefined;
      const terms = read(guard?.condition ?? call);
      const head = guard && read({ start: guard.statement.start, end: guard.start });
      const claims = guard
        ? (differenceIn(head ?? []) ?? claimsOfCondition(terms, !guard.negated, context))
        : claimsOfCall(call, terms, context);
      const allowances = allowancesOf(textOf(head ?? terms), claims);
      const excerpt = excerptOf(source, guard?.statement ?? call);

      const hindered = (kind: NonNullable<Check['hindrance']>['kind'], cause: Range | undefined): Check['hindrance'] =>
        cause && { kind, ...excerptOf(source, cause) };
      const within = <Found extends Range>(found: Found | undefined): Found | undefined =>
        found && found.start > holder.start ? found : undefined;
      const exit = within(exitAt(call.start));
      // A condition that is itself an assertion fails the test where it does not hold.
      const condition = branches
        .slice(guard ? 1 : 0)
        .find((branch) => !branch.runs && !branch.hasOtherArm && !holdsAny(branch.condition, starts));
      const certain =
        hindered('unreachable', branches.find(({ runs }) => runs === false)?.statement) ??
        hindered('unreachable', exit?.guard ? undefined : exit?.statement) ??
        hindered('unreachable', within(uncalledAt(call.start))) ??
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
        return { ...one, subjects, ...excerpt, allowances, hindrance: certain ?? stubbed ?? possible };
      });
    });
    return [...expected, ...checks];
  };
}

function claimsOfCall({ callee }: Call, terms: Expression, context: ClaimContext): AssertionClaim[] {
  if (failingCall.test(callee)) return [claim('fail', undefined, [])];
  if (context.language.assertion.test(callee)) return claimsOfAssertion(terms, context);
  return [claim(callee, undefined, linksOf(terms).at(-1)?.args ?? [])];
}

/** Go's `if diff := cmp.Diff(a, b); diff != ""` claims that the two are equal. */
function differenceIn(head: Expression): AssertionClaim[] | undefined {
  const at = head.findIndex(({ text }) => text === 'Diff');
  const args = at === -1 ? undefined : linksOf(head.slice(at, at + 2))[0]?.args;
  return args && [claim('equal', 'exact', args.slice(0, 2))];
}

/** A call with the `object.member =` before it, if there is one. */
function withAssignment({ code }: SourceText, { start, end }: Range): Range {
  const target = /\b\w+\.\w+ = $/.exec(code.slice(Math.max(0, start - 80), start))?.[0] ?? '';
  return { start: start - target.length, end };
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
