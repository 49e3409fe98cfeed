/* What else the change does that explains why a test, a row or an assertion is gone. */
import { memoize } from 'es-toolkit';
import { addTo, groupBy } from '../../../core/collections.js';
import { isLiteral } from '../checks/expression.js';
import { findDefinitions } from '../definitions.js';
import { withSyntax } from '../parse.js';
import { splitSource, withoutComments } from '../source-text.js';
import { testSubjectOf } from '../../roles.js';
import { tokenise } from '../../words.js';
import type { Edit } from '../edit.js';
import type { TestFileEdit, TestVersion } from './weakening.js';

export interface Excuses {
  /** The product is untouched, and the change says that the tests which it removes are elsewhere too. */
  onlyTidiesTests: boolean;
  /** The product is untouched, and the change says that it writes tests anew. */
  rewritesTests: boolean;
  /** The code names something that the change takes out of the product. */
  goesWithFeature(tokens: Iterable<string>, test: TestVersion): boolean;
  /** Its title spells out a name that the change takes out of the product, as `max line length` does `maxLineLength`. */
  namesFeature(test: TestVersion): boolean;
  /** Its values are in the lines that the change adds to the tests, as when it became a row or went into a helper. */
  livesOn(tokens: Iterable<string>, test: TestVersion): boolean;
}

const saysRemoval = /\b(?:remov|drop|delet|revert|deprecat|retir)\w*\b(?![^\n]{0,30}\b(?:tests?|specs?|assert\w*)\b)/i;

export async function findExcuses(
  product: readonly Edit[],
  tests: readonly Edit[],
  messages: readonly string[],
): Promise<Excuses> {
  const code = product.map(({ path, before, after }) => ({ before: codeOf(path, before), after: codeOf(path, after) }));
  const kept = namesAndLiteralsIn(code.map(({ after }) => after));
  const dropped = new Set(
    [...namesAndLiteralsIn(code.map(({ before }) => before))].filter(
      (word) => !kept.has(word) && /^[^\d"].{2}/.test(word),
    ),
  );
  const droppedPhrases = groupBy(
    [...dropped].map(tokenise).filter((words) => words.length > 2),
    (words) => words.slice(0, 3).join(' '),
  );
  const removedNames = await removedDefinitions(product);
  const deleted = new Set(product.filter(({ after }) => after === '').map(({ path }) => testSubjectOf(path)));
  const cutLines = product.flatMap(({ before, after }) => linesOnlyIn(before, after));
  const shrinks = cutLines.length > product.flatMap(({ before, after }) => linesOnlyIn(after, before)).length;
  const isRemoval = messages.some(
    (message) =>
      (product.length > 0 && /^revert\b/i.test(message)) || (shrinks && saysRemoval.test(message.split('\n')[0] ?? '')),
  );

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

  return {
    onlyTidiesTests:
      product.length === 0 && messages.some((message) => /^.*\b(?:duplicat|redundant|move)/i.test(message)),
    rewritesTests:
      product.length === 0 &&
      messages.some((message) => /^.*\b(?:re-?implement|re-?writ|rework|replac)/i.test(message)),
    goesWithFeature(tokens, { file }) {
      if (isRemoval || deleted.has(testSubjectOf(file.edit.path))) return true;
      return [...namesAndLiteralsIn(tokens)].some(
        (word) => removedNames.has(word) || (dropped.has(word) && !remainingIn(file).has(word)),
      );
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

/** The names that the product defines fewer times than it did. */
async function removedDefinitions(product: readonly Edit[]): Promise<Set<string>> {
  const balance = new Map<string, number>();
  for (const { path, before, after } of product) {
    if (linesOnlyIn(before, after).length === 0 && before !== '') continue;
    for (const [text, amount] of [
      [before, -1],
      [after, 1],
    ] as const)
      for (const { name } of await withSyntax(path, text, findDefinitions))
        addTo(balance, name.replace(/[?!]$/, ''), amount);
  }
  return new Set(
    [...balance].flatMap(([name, amount]) => (amount < 0 && !/^(?:new|default|from|fmt)$/.test(name) ? name : [])),
  );
}
