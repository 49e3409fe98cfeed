/*
 * A loss is certain only where it stands alone. Where the change writes tests or code anew around it, the behaviour
 * may be gone or be checked in another way, and comparing syntax cannot tell.
 */
import { differenceBy, intersection, memoize, sumBy } from 'es-toolkit';
import { append, groupBy } from '../../../core/collections.js';
import { jaccard, overlapCoefficient } from '../../words.js';
import type { Excuses } from './excuses.js';
import type { Gains } from './gains.js';
import { mostTestsPerToken, subjectWords, type Pairing } from './pair-tests.js';
import { isWorking, type TestFileEdit, type TestVersion, type Weakening } from './weakening.js';

/** The lines that the code under test must lose to count as touched, edited or written anew. */
const lostLines = { touched: 3, edited: 10, anew: 40 };
/** How many other tests of a file must be edited for it to count as written anew, with and without its code. */
const editedTests = { withCode: 3, alone: 5 };

export async function withDoubts(
  weakenings: readonly Weakening[],
  pairing: Pairing,
  gains: Gains,
  excuses: () => Promise<Excuses>,
): Promise<Weakening[]> {
  const isLoss = ({ rule }: Weakening): boolean => rule.endsWith('-removed') || rule === 'assertion-loosened';
  if (!weakenings.some(isLoss)) return [...weakenings];
  const { linesCutUnder, cutsMentionOf } = await excuses();
  const successorsOf = successorFinder(pairing);
  // One weakening is no excuse for another.
  const weakened = new Set(weakenings.flatMap(({ tests }) => tests.map(({ was }) => was)));
  const edited = groupBy(
    pairing.pairs.filter(({ was, now }) => was.fingerprint !== now.fingerprint && !weakened.has(was)),
    ({ was }) => was.file,
  );

  const isDoubtful = ({ rule, after }: Weakening, was: TestVersion, now: TestVersion | undefined): boolean => {
    const cut = linesCutUnder(was.file);
    const followsCode = now !== undefined && cut >= lostLines.edited && gainsMoreThan(after?.text ?? '', was, now);
    if (followsCode || rule === 'assertion-loosened') return followsCode;
    if (cut >= lostLines.anew || (now ? isSplit(was, now, gains) : keepsOwnValues(was, gains))) return true;

    const successors = now ? [] : successorsOf(was).filter((other) => isRelated(was, other));
    const others = edited.get(was.file)?.length ?? 0;
    if (successors.some((other) => isAlike(was, other))) return true;
    if (cut < lostLines.touched) return others >= editedTests.alone && keepsItsSize(was.file);
    const goesWithCode = [...was.tokens].some((token) => !now?.tokens.has(token) && cutsMentionOf(token, was.file));
    return goesWithCode || successors.length > 0 || (cut >= lostLines.edited && others >= editedTests.withCode);
  };
  return weakenings.map((one) =>
    isLoss(one) && one.tests.every(({ was, now }) => was && isDoubtful(one, was, now))
      ? { ...one, isDoubtful: true, remedy: 'It is part of a rewrite, so check that the new tests make up for it' }
      : one,
  );
}

/** The test has a new name or value outside this assertion. */
function gainsMoreThan(assertion: string, was: TestVersion, now: TestVersion): boolean {
  return [...now.tokens].some((token) => !was.tokens.has(token) && !assertion.includes(token.replaceAll('"', '')));
}

/** Of the assertions that it loses, some went to another test. */
function isSplit(was: TestVersion, now: TestVersion, { checks, subjects }: Gains): boolean {
  const lost = differenceBy(was.checks, now.checks, ({ key }) => key);
  return lost.length > 1 && lost.some((one) => checks.has(one.key) || subjects.has(one.subjects[0] ?? ''));
}

/** The texts that only this test had are now in others, as when it became a row. */
function keepsOwnValues({ file, tokens, start }: TestVersion, gains: Gains): boolean {
  const isOwn = (token: string): boolean =>
    file.before.bodies.every((one) => one.start === start || !one.tokens.has(token));
  const own = [...tokens].filter((token) => /^\$?".{5,}"$/.test(token) && isOwn(token));
  return own.length > 0 && own.filter((token) => gains.tokens.has(token)).length >= own.length / 2;
}

function keepsItsSize({ before, after }: TestFileEdit): boolean {
  const [was = 0, now = 0] = [before, after].map(({ bodies }) => sumBy(bodies, ({ checks }) => checks.length));
  return now >= was;
}

/** They share a word of their titles, or a name or value that most other tests of the file lack, unlike `expect`. */
function isRelated(was: TestVersion, now: TestVersion): boolean {
  if (was.file !== now.file || intersection(subjectWords(was), subjectWords(now)).length > 0) return true;
  const others = was.file.before.bodies
    .filter(({ kind, start }) => kind === 'test' && start !== was.start)
    .slice(0, mostTestsPerToken);
  const isRare = (token: string): boolean =>
    others.filter(({ tokens }) => tokens.has(token)).length <= others.length / 2;
  return [...was.tokens].some((token) => now.tokens.has(token) && isRare(token));
}

/** A successor in another file is alike by the name of that file. */
function isAlike(was: TestVersion, now: TestVersion): boolean {
  return was.file !== now.file || jaccard([...was.tokens], [...now.tokens]) >= 0.3;
}

/** The new tests that stand where a test stood or, if its file is gone, in a new file of much the same name. */
function successorFinder({ pairs, added }: Pairing): (was: TestVersion) => TestVersion[] {
  const kept = groupBy(
    pairs.filter(({ was, now }) => was.kind === 'test' && was.file === now.file),
    ({ now }) => now.file,
  );
  const fresh = groupBy(added.filter(isWorking), ({ file }) => file);
  const nameOf = memoize(({ edit }: TestFileEdit) => subjectWords({ name: edit.path.replace(/.*\/|\..*/g, '') }));
  const newFilesByWord = new Map<string, TestFileEdit[]>();
  for (const file of fresh.keys())
    if (file.edit.before === '') for (const word of nameOf(file)) append(newFilesByWord, word, file);
  const namesakeOf = memoize((file: TestFileEdit) =>
    nameOf(file)
      .flatMap((word) => newFilesByWord.get(word)?.slice(0, mostTestsPerToken) ?? [])
      .find((other) => overlapCoefficient(nameOf(file), nameOf(other)) >= 0.6),
  );

  return ({ file, start }) => {
    if (file.edit.after === '') return fresh.get(namesakeOf(file) ?? file) ?? [];
    const neighbours = fresh.has(file) ? (kept.get(file) ?? []) : [];
    const from = Math.max(-1, ...neighbours.flatMap(({ was, now }) => (was.start < start ? now.start : [])));
    const to = Math.min(...neighbours.flatMap(({ now }) => (now.start > from ? now.start : [])));
    return (fresh.get(file) ?? []).filter((now) => from < now.start && now.start < to).slice(0, mostTestsPerToken);
  };
}
