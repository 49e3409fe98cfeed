/* New tests that cannot fail. */
import { memoize } from 'es-toolkit';
import { tokenise } from '../../words.js';
import { hindranceEffects } from './compare-test.js';
import { mayAssert, neverRuns, type TestFileEdit, type TestVersion, type Weakening } from './weakening.js';

/** A name or a comment that says that to finish is all that the test asks. */
const onlyRuns =
  /\b(?:(?:not|no|never|without|doesn t|doesnt|don t|won t|wont|nothing|rather than|instead of)\b.{0,30}\b(?:throw|rais|panic|crash|fail|error|exception|hang|block|leak|deadlock|overflow|warn|break|blow|recurs|loop|abort)|(?:got|get|reach\w*) here|smoke|(?<!not )\b(?:import|call|runn|load|parse?|construct|instanti|seriali[sz]|pickl|hash|iter)[ai]ble\b|imports (?:normally|cleanly|ok)|fuzz|compil|typecheck|types?\b|noop|no op|safe|idempotent|race|bench|can be|is allowed|accepts|allows|tolerates|succeeds)/;

/** The test of such a fix fails without it, and needs no assertion for that. */
const fixesCrash =
  /^(?=.*\b(?:fix|avoid|prevent|guard|handl|do(?:n't| not)))(?=.*(?:\b(?:crash|panic|segfault|hang(?:s|ing)?\b|deadlock|infinite|NPE\b|A?IOOBE?\b)|(?:stack ?overflow|exception)\b))/i;

const requiresAssertions = /\brequire\(['"](?:node:)?(?:assert|chai|expect|should)\b/;

/** `fixes` are the messages of a change to the product. */
export function vacuousFinder(
  helpers: ReadonlySet<string>,
  fixes: readonly string[],
): (test: TestVersion) => Weakening | undefined {
  const isCrashFix = fixes.some((message) => fixesCrash.test(message));
  const factsOf = memoize(({ after }: TestFileEdit) => ({
    own: new Set(after.bodies.filter(({ kind }) => kind === 'helper').map(({ name }) => name)),
    imported: new Set(
      after.source.text
        .match(/^.{0,200}\b(?:import|use|require)\b[^;]{0,300}?(?:help|util|support|common|test|fixture|shared).*/gim)
        ?.flatMap((line) => line.match(/\w+/g) ?? []),
    ),
  }));
  // Where the old tests have no assertion that is known here, they have one that is not.
  const hasUnknownStyle = memoize(({ before }: TestFileEdit) => {
    const tests = before.bodies.filter(({ kind, delegates }) => kind === 'test' && !delegates);
    return tests.filter(({ checks }) => checks.length === 0).length > tests.length / 4;
  });

  return (test) => {
    const { file, checks } = test;
    const { source, language } = file.after;
    const isExpectedToFail = test.obstacles.some(({ kind }) => kind === 'expectedFailure');
    if (test.kind !== 'test' || test.delegates || neverRuns(test) || isExpectedToFail) return undefined;
    const isIdle = checks.map(
      ({ strength, hindrance }) => strength === 'anything' || (hindrance && hindrance.kind !== 'conditional'),
    );
    if (!isIdle.every(Boolean)) return undefined;

    const text = source.text.slice(test.start, test.end);
    const [first] = checks;
    const found = {
      rule: 'test-vacuous',
      path: file.edit.path,
      remedy: 'Assert on what the code gives',
      tests: [{ now: test }],
    } satisfies Partial<Weakening>;
    const { own, imported } = factsOf(file);
    const named = new Set(checks.flatMap(({ text }) => text.match(/\w+/g) ?? []));
    const mayCheck = (name: string): boolean =>
      helpers.has(name) || (!named.has(name) && (mayAssert(name) || (imported.has(name) && !own.has(name))));
    const loadsModule = /\brequire[( ]['"]/.test(text) && !requiresAssertions.test(text);
    if ([...test.calls].some((name) => mayCheck(name) && !(name === 'require' && loadsModule))) return undefined;
    const comments = text.match(/(?:\/\/|#|""").*/g) ?? [];
    const isMeant = [test.name, test.comments, ...comments].some((words) => onlyRuns.test(tokenise(words).join(' ')));
    if (isMeant && !first?.hindrance) return undefined;
    // Where the number of assertions is planned, one that always holds shows that its callback ran.
    if (first && !first.hindrance && /\b(?:plan|expect\.assertions)\([1-9]/.test(text)) return undefined;
    // The mock may itself be the code under test.
    if (first?.hindrance?.kind === 'stubbed' && /mock|stub|spy/i.test(file.edit.path)) return undefined;
    if (first) {
      // A test of equality itself may well compare a value with itself.
      if (
        !first.hindrance &&
        /equal|\beq\b|reflexive|itself|same|identity|compar/.test(tokenise(test.titles.join(' ')).join(' '))
      )
        return undefined;
      const why = first.hindrance
        ? `its assertion ${hindranceEffects[first.hindrance.kind].replace('no longer', 'not')}`
        : 'its assertion always holds';
      return { ...found, line: first.line, what: `adds TESTS, which cannot fail: ${why}`, after: first };
    }
    const inherited = [...text.matchAll(/\b(?:self|this)(?:\.|->|::)(\w+)\(/g)].some(([, name = '']) => !own.has(name));
    const throws = ['throw', 'raise', 'expect', 'assert', 'should'].some((word) => test.tokens.has(word));
    if (isCrashFix && test.calls.size > 0) return undefined;
    if (
      inherited ||
      throws ||
      test.comments.includes('@expectedException') ||
      language?.checksOtherwise?.test(text) ||
      hasUnknownStyle(file)
    )
      return undefined;
    return { ...found, line: test.line, what: 'adds TESTS with no assertion', after: test };
  };
}
