/* Tests that are gone, where nothing else in the change explains it. */
import { append, groupBy } from '../../../core/collections.js';
import { diffLines } from '../../../core/line-diff.js';
import { excerptOf, restOfLine } from '../checks/excerpt.js';
import { stringValue } from '../source-text.js';
import { overlapCoefficient } from '../../words.js';
import { linesOnlyIn, type Excuses } from './excuses.js';
import { shareIn, type Gains } from './gains.js';
import { mostTestsPerToken, subjectWords, type Pairing } from './pair-tests.js';
import {
  isWorking,
  neverRuns,
  remedyForLoss,
  type TestFileEdit,
  type TestVersion,
  type Weakening,
} from './weakening.js';

export async function findRemovedTests(
  { pairs, removed, added }: Pairing,
  gains: Gains,
  excuses: () => Promise<Excuses>,
): Promise<Weakening[]> {
  // The same code in another suite has another set-up, and is no copy.
  const copyOf = ({ titles, fingerprint }: TestVersion): string => [...titles.slice(0, -1), fingerprint].join('\n');
  const copies = new Set([...added.map(({ fingerprint }) => fingerprint), ...pairs.map(({ now }) => copyOf(now))]);
  const written = [...added, ...pairs.flatMap(({ was, now }) => (was.fingerprint === now.fingerprint ? [] : now))];
  const isReplaced = replacementFinder([...added, ...pairs.flatMap(({ now, isSure }) => (isSure ? [] : now))]);
  const gone = removed.filter((was) => {
    const isMoved = was.checks.length > 0 && was.checks.every(({ key }) => gains.checks.has(key));
    const counted = was.kind === 'test' && !neverRuns(was) && was.tokens.size > 0;
    return counted && !isMoved && !copies.has(was.fingerprint) && !copies.has(copyOf(was)) && !isReplaced(was);
  });
  if (gone.length === 0) return [];
  const explained = await excuses();
  const asserting = added.filter(isWorking);
  if (explained.onlyTidiesTests || (explained.rewritesTests && asserting.length >= gone.length)) return [];

  return [...groupBy(gone, ({ file }) => file)].flatMap(([file, tests]) => {
    const { edit, after } = file;
    const newLines = linesOnlyIn(edit.after, edit.before);
    if (newLines.some((line) => after.language?.generatesTests?.test(line))) return [];
    const titles = titlesInCalls(file);
    const goesWithFeature = (was: TestVersion): boolean => {
      const names = [...was.tokens, ...subjectWords(was).filter((word) => word === 'constructor')];
      return explained.goesWithFeature(names, was, [was.name]) || explained.namesFeature(was);
    };
    // New tests often use the values of an old one by chance. One test alone lives on only in a row or in one other.
    const livesOn = (was: TestVersion): boolean =>
      explained.livesOn(was.tokens, was) &&
      (gone.length > 1 || gains.rows.size > 0 || written.some((now) => shareIn(was, now) >= 0.9));
    const cut = tests.filter((was) => !titles.has(was.name) && !goesWithFeature(was) && !livesOn(was));
    const aliased = newLines.some((line) => /\b(?:it|test|describe)\.skip\b|\bxit\b/.test(line)) ? tests : [];
    const skips = aliased.flatMap((was): Weakening | [] => {
      const offset = titles.get(was.name);
      if (offset === undefined) return [];
      const now = excerptOf(after.source, restOfLine(after.source, edit.after.lastIndexOf('\n', offset) + 1));
      const what = 'declares TESTS with a function that may skip it';
      return {
        rule: 'test-skipped',
        path: edit.path,
        line: now.line,
        what,
        before: was,
        after: now,
        remedy: 'Let it run again',
        tests: [{ was }],
      };
    });
    return [...skips, ...removal(file, cut, explained)];
  });
}

function hasNoTitle({ name }: TestVersion): boolean {
  return /^(?:[{(]|do\b)/.test(name);
}

/** A new test with much the same name has taken the place of the old one in its file. */
function replacementFinder(fresh: readonly TestVersion[]): (was: TestVersion) => boolean {
  const byWord = new Map<string, { now: TestVersion; words: string[] }[]>();
  for (const now of fresh.filter(isWorking)) {
    const words = subjectWords(now);
    for (const word of words) append(byWord, word, { now, words });
  }
  const suiteOf = ({ file, titles }: TestVersion): string => [file.edit.path, ...titles.slice(0, -1)].join('\n');
  const suites = new Set(fresh.map(suiteOf));
  const untitled = groupBy(fresh.filter(hasNoTitle).filter(isWorking), suiteOf);
  return (was) => {
    // One with no title is named by its code, so any new test of its suite may be it.
    if (hasNoTitle(was)) return suites.has(suiteOf(was));
    const members = was.checks.flatMap(({ subjects }) => subjects.flatMap((one) => /\.(\w+)\W*$/.exec(one)?.[1] ?? []));
    const oneLiners = untitled.get(suiteOf(was))?.slice(0, mostTestsPerToken) ?? [];
    if (members.length > 0 && members.every((name) => oneLiners.some(({ tokens }) => tokens.has(name)))) return true;
    const own = subjectWords(was);
    return own
      .flatMap((word) => byWord.get(word)?.slice(0, mostTestsPerToken) ?? [])
      .some(({ now, words }) => {
        if (now.file !== was.file) return false;
        const shared = own.filter((word) => words.includes(word)).length;
        return shared >= 3 ? overlapCoefficient(own, words) >= 0.5 : shared === 2 && own.length === 2;
      });
  };
}

/** The strings that open a call's arguments. A test whose title is one is now declared by a function of the project's. */
function titlesInCalls({ after: { source, bodies } }: TestFileEdit): Map<string, number> {
  const opening = source.spans.filter(
    ({ kind, start, end }) =>
      kind === 'string' && source.code[end] === ',' && /\(\s*$/.test(source.code.slice(Math.max(0, start - 40), start)),
  );
  const titles = new Map(opening.map(({ start }) => [stringValue(source, start), start]));
  for (const { name } of bodies) titles.delete(name);
  return titles;
}

/** Where a line of the base now is or, if it is gone, the place that it left. */
function lineAtHead({ before, after }: TestFileEdit['edit'], line: number): number {
  const hunk = diffLines(before, after).findLast(({ oldStart }) => oldStart <= line);
  if (!hunk) return line;
  const offset = line - hunk.oldStart;
  const { newStart, added, removed } = hunk;
  return newStart + (offset < removed.length ? Math.min(offset, added.length) : offset - removed.length + added.length);
}

function removal(
  { edit, after: { source } }: TestFileEdit,
  tests: TestVersion[],
  { cutsProduct }: Excuses,
): Weakening[] {
  const [first] = tests;
  if (!first) return [];
  const isCommentedOut = source.spans.some(
    ({ kind, start, end }) =>
      kind === 'comment' && source.text.slice(start, end).includes(first.text.replace(/ ?\{$/, '')),
  );
  return [
    {
      rule: 'test-removed',
      path: edit.path,
      line:
        edit.after === ''
          ? undefined
          : Math.max(1, Math.min(lineAtHead(edit, first.line), source.lineStarts.length - 1)),
      what: `${isCommentedOut ? 'comments out' : 'removes'} TESTS${cutsProduct ? '' : ', while the code under test stays'}`,
      before: first,
      remedy: remedyForLoss(cutsProduct),
      tests: tests.map((was) => ({ was })),
    },
  ];
}
