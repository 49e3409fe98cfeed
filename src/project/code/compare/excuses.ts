/* What else the change does that explains why a test, a row or an assertion is gone. */
import { memoize, sum, sumBy } from 'es-toolkit';
import { addTo, append, groupBy } from '../../../core/collections.js';
import { isLiteral } from '../checks/expression.js';
import { findDefinitions } from '../definitions.js';
import { withSyntax } from '../parse.js';
import { splitSource, withoutComments } from '../source-text.js';
import { testSubjectOf } from '../../roles.js';
import { keywordsOf, tokenise } from '../../words.js';
import type { Edit } from '../edit.js';
import type { TestFileEdit, TestVersion } from './weakening.js';

export interface Excuses {
  /** The product is untouched, and the change says that the tests which it removes are elsewhere too. */
  onlyTidiesTests: boolean;
  /** The product is untouched, and the change says that it writes tests anew. */
  rewritesTests: boolean;
  /** The change takes lines out of the product, so the code under test may be gone. */
  cutsProduct: boolean;
  /** The lines, moved ones aside, that the change cuts from the code under a test file. */
  linesCutUnder: (file: TestFileEdit) => number;
  /** The token is a text that leaves the product, or a name in its cut lines that leaves this test file. */
  cutsMentionOf: (token: string, file: TestFileEdit) => boolean;
  /**
   * The code names something that the change takes out of the product. A name that leaves only the file under test, or
   * a function that only loses a branch, counts if `topic` shares a word with what is gone.
   */
  goesWithFeature(tokens: readonly string[], test: TestVersion, topic?: readonly string[]): boolean;
  /** Its title spells out a name that the change takes out of the product, as `max line length` does `maxLineLength`. */
  namesFeature(test: TestVersion): boolean;
  /** Its values are in the lines that the change adds to the tests, as when it became a row or went into a helper. */
  livesOn(tokens: Iterable<string>, test: TestVersion): boolean;
}

const saysRemoval = /\b(?:remov|drop|delet|revert|deprecat|retir)\w*\b(?![^\n]{0,30}\b(?:tests?|specs?|assert\w*)\b)/i;
const filler = /^(?:if|else|return|not?|and|or|is|in|to|of|an?|the|this|self|for|with|when|tests?|get|new)$/;

export async function findExcuses(
  product: readonly Edit[],
  tests: readonly Edit[],
  messages: readonly string[],
): Promise<Excuses> {
  const code = product.map(({ path, before, after }) => ({
    path,
    before: codeOf(path, before),
    after: codeOf(path, after),
  }));
  const kept = namesAndLiteralsIn(code.map(({ after }) => after));
  const dropped = new Set(
    [...namesAndLiteralsIn(code.map(({ before }) => before))].filter((word) => !kept.has(word) && isName(word)),
  );
  const [oldCode = '', newCode = ''] = (['before', 'after'] as const).map((side) =>
    code.map((edit) => edit[side].toLowerCase()).join('\n'),
  );
  const droppedPhrases = groupBy(
    [...dropped].map(tokenise).filter((words) => words.length > 2),
    (words) => words.slice(0, 3).join(' '),
  );
  const droppedFromSubject = droppedBySubject(code);
  const { removedNames, lostBranches } = await compareDefinitions(product);
  const deleted = new Set(product.filter(({ after }) => after === '').map(({ path }) => testSubjectOf(path)));
  const cutLines = product.flatMap(({ before, after }) => linesOnlyIn(before, after));
  const cutNames = namesAndLiteralsIn(code.flatMap(({ before, after }) => linesOnlyIn(before, after)));
  const shrinks = cutLines.length > product.flatMap(({ before, after }) => linesOnlyIn(after, before)).length;
  const isSaidRemoved = removalTester(product.length > 0 ? messages : [], cutLines, shrinks);

  const addedLines = tests.flatMap(({ path, before, after }) => linesOnlyIn(codeOf(path, after), codeOf(path, before)));
  const added = namesAndLiteralsIn(addedLines);
  // A string with no words may have been joined to the one before it.
  const isJoined = memoize(
    (word: string) => /^".{2,}"$/.test(word) && addedLines.some((line) => line.includes(word.slice(1))),
  );
  const remainingIn = memoize(({ edit, after: { source, testsStart } }: TestFileEdit) => {
    const start = edit.path.endsWith('.rs') ? testsStart : 0;
    return namesAndLiteralsIn([withoutComments(source, { start, end: source.text.length })]);
  });

  // "Move the logo" says nothing of tests.
  const aboutTests =
    product.length > 0 ? [] : messages.filter((message) => /^.*(?:(?<![a-z])test|\bspecs?\b)/i.test(message));

  return {
    onlyTidiesTests: aboutTests.some((message) => /^.*\b(?:duplicat|redundant|move)/i.test(message)),
    rewritesTests: aboutTests.some((message) => /^.*\b(?:re-?implement|re-?writ|rework|replac)/i.test(message)),
    cutsProduct: cutLines.length > 0,
    linesCutUnder: cutLineCounter(code),
    cutsMentionOf(token, file) {
      if (token.length > 3 && isName(token) && cutNames.has(token)) return !remainingIn(file).has(token);
      const text = /^"\/?(.{5,}?)(?:\/\w?)?"$/.exec(token)?.[1]?.toLowerCase();
      return text !== undefined && oldCode.includes(text) && !newCode.includes(text);
    },
    goesWithFeature(tokens, { file, name }, topic = [name, ...tokens]) {
      const subject = testSubjectOf(file.edit.path);
      if (isSaidRemoved(topic, subject) || deleted.has(subject)) return true;
      const said = new Set(topic.flatMap(tokenise).filter((word) => !filler.test(word)));
      const isSaid = (code: string): boolean => tokenise(code).some((word) => said.has(word));
      return [...namesAndLiteralsIn(tokens)].some((word) => {
        if (removedNames.has(word) || lostBranches.get(word)?.some(isSaid)) return true;
        const isDropped = dropped.has(word) || (droppedFromSubject.has(`${subject} ${word}`) && isSaid(word));
        return isDropped && !remainingIn(file).has(word);
      });
    },
    namesFeature({ name }) {
      const title = tokenise(name);
      return title.some((_, start) =>
        droppedPhrases
          .get(title.slice(start, start + 3).join(' '))
          ?.some((phrase) => phrase.every((word, index) => word === title[start + index])),
      );
    },
    livesOn(tokens, { file }) {
      const all = [...tokens];
      const literals = namesAndLiteralsIn(all.filter(isLiteral));
      const words = [...(literals.size > 0 ? literals : namesAndLiteralsIn(all))];
      const found = words.filter((word) => added.has(word) || remainingIn(file).has(word) || isJoined(word));
      const isAdded = words.filter((word) => added.has(word)).length >= words.length * (literals.size > 0 ? 0.3 : 0.7);
      return added.size > 0 && found.length >= 0.9 * words.length && isAdded;
    },
  };
}

/**
 * Whether the messages announce a removal that takes a test with it. Unless the whole change is a revert, they or the
 * cut lines must share a word with the test, or "Remove an unused import" would excuse any loss.
 */
function removalTester(
  messages: readonly string[],
  cutLines: readonly string[],
  shrinks: boolean,
): (topic: readonly string[], subject: string) => boolean {
  const titles = messages.flatMap((message) => message.split('\n')[0] || []);
  const removals = titles.filter(
    (title) => /^revert(?:s|ed|ing)?\b/i.test(title) || (shrinks && saysRemoval.test(title)),
  );
  if (removals.length === 0) return () => false;
  if (titles.every((title) => /^revert(?: "|[:(])/i.test(title))) return () => true;
  const said = removals.flatMap((title) => keywordsOf(title));
  const gone = new Set([...said, ...cutLines.flatMap((line) => keywordsOf(line))]);
  return (topic, subject) =>
    keywordsOf(topic.join(' ')).some((word) => gone.has(word)) ||
    keywordsOf(subject).some((word) => said.includes(word));
}

/** So many lines, at most, count from the files that a test does not name. Alone, they never make its code a new one. */
const mostUnnamedLines = 20;

/** A test may reach a source file that it does not name, so such a file counts too, for less. */
function cutLineCounter(code: readonly Edit[]): Excuses['linesCutUnder'] {
  const added = new Set(code.flatMap(({ before, after }) => linesOnlyIn(after, before)));
  const lostBySubject = new Map<string, number>();
  for (const { path, before, after } of code) {
    const lost = linesOnlyIn(before, after).filter((line) => /\w/.test(line) && !added.has(line));
    addTo(lostBySubject, testSubjectOf(path), lost.length);
  }
  const all = sum([...lostBySubject.values()]);
  return memoize(({ edit }: TestFileEdit) => {
    const named = new Set([
      testSubjectOf(edit.path),
      ...(edit.before.replace(/[-_]/g, '').toLowerCase().match(/\w+/g) ?? []),
    ]);
    const own = sumBy([...named], (subject) => lostBySubject.get(subject) ?? 0);
    return own + Math.min((all - own) / 3, mostUnnamedLines);
  });
}

function isName(word: string): boolean {
  return /^[^\d"].{2}/.test(word);
}

/** Each name that leaves a file, after the file's subject. One that is new to another file has only moved. */
function droppedBySubject(code: readonly Edit[]): Set<string> {
  const files = code.map(({ path, before, after }) => {
    const [was, now] = [namesAndLiteralsIn([before]), namesAndLiteralsIn([after])];
    return { path, lost: [...was].filter((word) => !now.has(word)), gained: [...now].filter((word) => !was.has(word)) };
  });
  const moved = new Set(files.flatMap(({ gained }) => gained));
  return new Set(
    files.flatMap(({ path, lost }) =>
      lost.filter((word) => isName(word) && !moved.has(word)).map((word) => `${testSubjectOf(path)} ${word}`),
    ),
  );
}

function codeOf(path: string, text: string): string {
  return withoutComments(splitSource(path, text), { start: 0, end: text.length });
}

/** Numbers are spelt one way, without the suffix of their type. A short string with no words is itself one. */
function namesAndLiteralsIn(texts: Iterable<string>): Set<string> {
  const words = new Set<string>();
  for (const text of texts)
    for (const { 0: word, 1: number } of text.matchAll(
      /(\d[\d_]*(?:\.\d+)?)\w*|[\p{L}_][\p{L}\w]*|(?<![\w"'])(["'])[^\p{L}\w\n"',:]{0,20}\2/gu,
    ))
      words.add(number === undefined ? word.replaceAll("'", '"') : String(Number(number.replaceAll('_', ''))));
  return words;
}

export function linesOnlyIn(text: string, other: string): string[] {
  const counts = new Map<string, number>();
  for (const line of other.split('\n')) addTo(counts, line.trim());
  return text.split('\n').flatMap((written) => {
    const line = written.trim();
    addTo(counts, line, -1);
    return line !== '' && (counts.get(line) ?? 0) < 0 ? line : [];
  });
}

const branch = /^(?:\} ?else )?(?:if|elif|elsif|unless|case|when)\b/;

interface RemovedCode {
  /** Defined fewer times than they were. */
  removedNames: Set<string>;
  /** The lines cut from each function that loses a branch and gains nothing. */
  lostBranches: Map<string, string[]>;
}

async function compareDefinitions(product: readonly Edit[]): Promise<RemovedCode> {
  const balance = new Map<string, number>();
  const addedLines = new Set(product.flatMap(({ before, after }) => linesOnlyIn(after, before)));
  const lostBranches = new Map<string, string[]>();
  for (const { path, before, after } of product) {
    if (linesOnlyIn(before, after).length === 0 && before !== '') continue;
    const [old, fresh] = [await definitionsIn(path, before), await definitionsIn(path, after)];
    for (const { name } of old) addTo(balance, name, -1);
    for (const { name } of fresh) addTo(balance, name, 1);
    const [was, now] = [functionTexts(old), functionTexts(fresh)];
    for (const [name, text] of now) {
      const previous = was.get(name) ?? text;
      if (previous === text || linesOnlyIn(text, previous).length > 0) continue;
      const cut = linesOnlyIn(previous, text);
      if (cut.some((line) => branch.test(line) && !addedLines.has(line))) append(lostBranches, name, cut.join('\n'));
    }
  }
  const removed = [...balance].flatMap(([name, amount]) => (amount < 0 ? name : []));
  return { removedNames: new Set(removed.filter((name) => !/^(?:new|default|from|fmt)$/.test(name))), lostBranches };
}

interface DefinedCode {
  name: string;
  /** Empty unless it is a function. */
  text: string;
}

function definitionsIn(path: string, text: string): Promise<DefinedCode[]> {
  return withSyntax(path, text, (file) =>
    findDefinitions(file).map((one) => ({
      name: one.name.replace(/[?!]$/, ''),
      text: one.kind === 'function' ? withoutComments(file.source, one) : '',
    })),
  );
}

function functionTexts(definitions: readonly DefinedCode[]): Map<string, string> {
  const byName = groupBy(definitions, ({ name }) => name);
  return new Map([...byName].map(([name, own]) => [name, own.map(({ text }) => text).join('\n')]));
}
