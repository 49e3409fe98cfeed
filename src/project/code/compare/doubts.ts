/*
 * A loss is certain only where it stands alone. Where the change writes tests or code anew around it, the behaviour
 * may be gone or be checked in another way, and comparing syntax cannot tell.
 */
import { differenceBy, sumBy } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { jaccard, overlapCoefficient } from '../../words.js';
import type { Excuses } from './excuses.js';
import type { Gains } from './gains.js';
import { mostTestsPerToken, subjectWords, type Pairing } from './pair-tests.js';
import { isWorking, type TestFileEdit, type TestVersion, type Weakening } from './weakening.js';

/** The lines that the code under test must lose to count as touched, edited or written anew. */
const lostLines = { touched: 3, edited: 10, anew: 40 };
/** How many other tests of a file must be edited for it to count as written anew, with and without its code. */
const editedTests = { withCode: 2, alone: 5 };

export async function withDoubts(
  weakenings: readonly Weakening[],
  pairing: Pairing,
  { checks: gained }: Gains,
  excuses: () => Promise<Excuses>,
): Promise<Weakening[]> {
  const isLoss = ({ rule }: Weakening): boolean => rule.endsWith('-removed') || rule === 'assertion-loosened';
  if (!weakenings.some(isLoss)) return [...weakenings];
  const { linesCutUnder, dropsText } = await excuses();
  const hasSuccessor = successorFinder(pairing);
  const edited = groupBy(
    pairing.pairs.filter(({ was, now }) => was.fingerprint !== now.fingerprint),
    ({ was }) => was.file,
  );

  const isDoubtful = ({ rule, after }: Weakening, was: TestVersion, now: TestVersion | undefined): boolean => {
    const cut = linesCutUnder(was.file);
    const followsCode = now !== undefined && cut >= lostLines.edited && gainsMoreThan(after?.text ?? '', was, now);
    if (followsCode || rule === 'assertion-loosened') return followsCode;
    const lost = differenceBy(was.checks, now?.checks ?? [], ({ key }) => key);
    if (cut >= lostLines.anew || (cut >= lostLines.touched && lost.some(({ tokens }) => tokens.some(dropsText))))
      return true;
    const isSplit = lost.length > 1 && lost.some(({ key }) => gained.has(key));
    if (now ? isSplit : hasSuccessor(was)) return true;
    const others = (edited.get(was.file)?.length ?? 0) - (now ? 1 : 0);
    return cut >= lostLines.edited
      ? others >= editedTests.withCode
      : others >= editedTests.alone && keepsItsSize(was.file);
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

function keepsItsSize({ before, after }: TestFileEdit): boolean {
  const [was = 0, now = 0] = [before, after].map(({ bodies }) => sumBy(bodies, ({ checks }) => checks.length));
  return now >= was;
}

/** A test was renamed and rewritten if a like one stands where it stood, or a new file has much the name of its own. */
function successorFinder({ pairs, added }: Pairing): (was: TestVersion) => boolean {
  const kept = groupBy(
    pairs.filter(({ was }) => was.kind === 'test'),
    ({ now }) => now.file,
  );
  const fresh = groupBy(added.filter(isWorking), ({ file }) => file);
  const newFiles = [...fresh.keys()].filter(({ edit }) => edit.before === '');
  const nameOf = ({ edit }: TestFileEdit): string[] => subjectWords({ name: edit.path.replace(/.*\/|\..*/g, '') });

  return ({ file, start, tokens }) => {
    if (file.edit.after === '') return newFiles.some((other) => overlapCoefficient(nameOf(file), nameOf(other)) >= 0.6);
    const neighbours = (kept.get(file) ?? []).filter(({ was }) => was.file === file);
    const from = Math.max(-1, ...neighbours.flatMap(({ was, now }) => (was.start < start ? now.start : [])));
    const to = Math.min(...neighbours.flatMap(({ now }) => (now.start > from ? now.start : [])));
    return (fresh.get(file) ?? [])
      .filter((now) => from < now.start && now.start < to)
      .slice(0, mostTestsPerToken)
      .some((now) => jaccard([...tokens], [...now.tokens]) >= 0.3);
  };
}
