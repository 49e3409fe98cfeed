import { posix } from 'node:path';
import { pick, uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import { fingerprint } from '../../core/plain-data.js';
import { writtenCitation } from '../code/test-words.js';
import type { IdGrammar, IdMention } from './ids.js';
import type { TestDeclaration } from '../code/model.js';
import { sliceLines } from '../code/source-text.js';
import { readTestFile, type Exemption, type Passage, type Reference, type TestFile } from '../code/test-file.js';
import { findNameMentions, type NameMention } from './spec-names.js';
import { scopesWithUndeclaredTests } from '../code/undeclared-tests.js';
import { keywordsOf, type Keywords } from '../words.js';

/** One id as one test cites it, however often. Outside tests, each comment cites for itself. */
export interface Citation extends Omit<IdMention, 'end'> {
  line: number;
  /** The index of the passage of its first reference, from which `start` counts. */
  passage: number;
  test: number | undefined;
  /** The words beside the id, and the test's name. */
  words: Keywords;
  /** Those, the file's name, and the words of the whole test or comment. */
  widerWords: Keywords;
  /** Identifies the text of its line in older versions of the file. */
  lineDigest: string;
  /** The test's data holds the id too, so the code under test may be about such ids. */
  isAlsoData: boolean;
}

/** A passage that may name a spec. */
export interface SpecHint {
  passage: number;
  line: number;
  test: number | undefined;
  /** It stands between tests, and not inside a function, so it applies to what follows it. */
  isBanner: boolean;
  names: (NameMention & {
    line: number;
    /** `link` wrote it, for its own line alone. */
    isLinked?: boolean;
    /** It stands in a remark after a semicolon, and so says nothing of the ids before it. */
    isInRemark?: boolean;
  })[];
}

const keptOfTest = ['kind', 'name', 'isTitle', 'line', 'firstLine', 'lastLine', 'parent', 'skipped'] as const;

/** All that drift needs of a test file. It does not depend on the specs. */
export interface TestDigest {
  tests: Pick<TestDeclaration, (typeof keptOfTest)[number]>[];
  citations: Citation[];
  specHints: SpecHint[];
  exemptions: Exemption[];
  /** Comment lines such as `Scenario: Idle for a day`. */
  titleComments: { title: string; line: number; test: number | undefined; passage: number; start: number }[];
  /** The suites, or the whole file, that run tests which they do not declare. */
  withUndeclaredTests: number[];
}

export const emptyDigest: TestDigest = {
  tests: [],
  citations: [],
  specHints: [],
  exemptions: [],
  titleComments: [],
  withUndeclaredTests: [],
};
const longestBody = 60;
const remark = /; *(?!(?:spec|feature|mission|see)\b)[a-z]+ [^;\n]*$/;

export async function digestTestFile(
  path: string,
  text: string,
  grammar: IdGrammar,
  withTitles: boolean,
): Promise<TestDigest> {
  if (text === '' || (!withTitles && !grammar.mayOccurIn(text))) return emptyDigest;
  const file = await readTestFile(path, text, grammar, !withTitles);
  if (!withTitles && file.references.length + file.exemptions.length === 0) return emptyDigest;
  return {
    tests: file.tests.map((test) => pick(test, keptOfTest)),
    citations: citationsOf(file, posix.parse(path).name),
    specHints: file.passages.flatMap((passage, index) => specHintOf(file, passage, index)),
    exemptions: file.exemptions,
    titleComments: withTitles ? file.passages.flatMap(titleCommentsOf) : [],
    withUndeclaredTests: scopesWithUndeclaredTests(path, file.source, file.tests),
  };
}

export function digestOfLine(line: string): string {
  return fingerprint(line.trim()).slice(0, 8);
}

function citationsOf(file: TestFile, fileName: string): Citation[] {
  const passageIndex = new Map(file.passages.map((passage, index) => [passage, index]));
  const holderOf = ({ passage }: Reference): string =>
    file.tests[passage.test ?? -1]?.kind === 'test'
      ? `test ${passage.test ?? 0}`
      : `passage ${passageIndex.get(passage) ?? 0}`;

  return [...groupBy(file.references, holderOf).values()].flatMap((held) => {
    const [{ passage }] = held as [Reference];
    const test = file.tests[passage.test ?? -1];
    const isOwn = test && (test.kind === 'test' || passage.line <= test.line + 1);
    const body = isOwn
      ? file.source.text.slice(
          test.commentsStart,
          Math.min(test.end, file.source.lineStarts[test.line + longestBody] ?? Infinity),
        )
      : passage.text;
    const bodyWords = keywordsOf(`${fileName} ${body}`, 80);

    // One test can cite the same id of two specs, but only on lines that tell them apart.
    const sameMeaning = (reference: Reference): string => `${reference.key} ${qualifierBeside(reference)}`;
    const groups = [...groupBy(held, sameMeaning).values()];
    return groups.map((references): Citation => {
      const first = (references.find(({ range }) => range === undefined) ?? references[0]) as Reference;
      const { id, key, scopedKey, prefix, start, line, range, doubtful } = first;
      const said = references.slice(0, 5).map(clauseAround).join(' ');
      const words = keywordsOf(`${isOwn ? test.name : ''} ${said}`, 40);
      return {
        id,
        key,
        scopedKey,
        prefix,
        start,
        line,
        range,
        doubtful: references.every((reference) => reference.doubtful) ? doubtful : undefined,
        test: first.passage.test,
        passage: passageIndex.get(first.passage) ?? 0,
        words,
        isAlsoData: file.keysInData.get(first.passage.test ?? -1)?.includes(key) ?? false,
        widerWords: uniq([...words, ...bodyWords]),
        lineDigest: digestOfLine(sliceLines(file.source, 'text', line).slice(0, 1000)),
      };
    });
  });
}

function qualifierBeside({ passage, start, end }: Reference): string {
  const before = /([\w-]+)\/$/.exec(passage.text.slice(Math.max(0, start - 60), start))?.[1];
  return (
    (before && !/^[A-Z]+-?\d/.test(before) ? before : /^ \(([\w-]+)\)/.exec(passage.text.slice(end, end + 60))?.[1]) ??
    ''
  );
}

/** The id's line, and the lines around it that cite nothing themselves. */
function clauseAround({ passage: { text }, start, end }: Reference): string {
  const before = text.slice(Math.max(0, start - 300), start).split('\n');
  const after = text.slice(end, end + 300).split('\n');
  const takeUncited = (lines: string[]): string[] => {
    const stop = lines.findIndex((line) => /[A-Z]{2}-\d/.test(line));
    return stop === -1 ? lines : lines.slice(0, stop);
  };
  const opensItem = /^[\W\d]*$/.test(before.at(-1) ?? '');
  const above = opensItem ? [] : takeUncited(before.slice(0, -1).reverse());
  return [before.at(-1), after[0], ...takeUncited(after.slice(1, 3)), ...above].join(' ');
}

function specHintOf(file: TestFile, passage: Passage, index: number): SpecHint[] {
  if (passage.place === 'name') return [];
  let [line, offset] = [passage.line, 0];
  const names = findNameMentions(passage.text).map((mention) => {
    line += passage.text.slice(offset, mention.start).split('\n').length - 1;
    offset = mention.start;
    const isLinked = sliceLines(file.source, 'text', line).slice(0, 1000).search(writtenCitation) === 0;
    return {
      ...mention,
      line,
      isLinked,
      isInRemark: remark.test(passage.text.slice(Math.max(0, offset - 60), offset)),
    };
  });
  if (names.length === 0) return [];

  const indentOf = (at: number): number => sliceLines(file.source, 'text', at).search(/\S/);
  const owner = file.tests[passage.test ?? -1];
  const standsAlone =
    passage.place === 'title' || /^[\s"r]*$/.test(sliceLines(file.source, 'code', passage.line).slice(0, 200));
  const room = owner ? indentOf(owner.line) + 4 : 1;
  const isBanner = owner?.kind !== 'test' && (standsAlone || passage.place === 'tag') && indentOf(passage.line) <= room;
  return [{ passage: index, line: passage.line, test: passage.test, isBanner, names }];
}

function titleCommentsOf({ place, text, line, test }: Passage, passage: number): TestDigest['titleComments'] {
  if (place !== 'comment') return [];
  let end = 0;
  return text.split('\n').flatMap((row, index) => {
    const start = end;
    end += row.length + 1;
    const title = /^[\s/#*"@-]*(?:Requirement|Scenario|Covers|Traces? [Tt]o): *(.+)/i.exec(row)?.[1];
    return title === undefined ? [] : { title, line: line + index, test, passage, start };
  });
}
