import { uniq } from 'es-toolkit';
import { python } from './languages/python.js';
import type { TestDeclaration } from './model.js';
import { withSyntax, type ParsedFile } from './parse.js';
import { lineAt, splitSource, type SourceText } from './source-text.js';
import { findTests } from './tests.js';
import { identifiersOf, keywordsOf, tokenise, type Keywords } from '../words.js';

/** What a test is about. */
export interface TestWords {
  title: string;
  line: number;
  firstLine: number;
  lastLine: number;
  titleWords: Keywords;
  isNegative: boolean;
  /** Of the comments above it and at the start of its body, or its docstring. */
  comments: Keywords;
  /** Of the titles of the suites around it. */
  suites: Keywords;
  /** With its identifiers. */
  body: Keywords;
}

export interface TestFileWords {
  /** Those that can run. */
  tests: TestWords[];
  /** Of the comments above the first test. */
  header: Keywords;
  /** The names in its imports, as `testSubjectOf` spells them. */
  imports: string[];
  /** The lines that `link` wrote. They are kept out of the search, so that one link never leads to another. */
  linkedLines: number[];
}

/** Matches each line that `link` wrote. */
export const writtenCitation =
  /^[ \t]*(?:\/\/|#|--|;;|%|') Covers: (?:[^,;\n]*\.(?:md|markdown|mdx|txt|feature) (?:Requirement )?[\w.-]+|.* \(.*\.(?:md|markdown|mdx|txt|feature)\))\n/gm;

const longestBody = 1200;
const longestHeader = 4000;

export async function readTestWords(path: string, text: string): Promise<TestFileWords> {
  if (!isFoundByKeywords(path, text)) return withSyntax(path, text, wordsOfFile);
  return wordsOfFile({ path, source: splitSource(path, text), tree: undefined });
}

/** Whether it mentions something that is refused, fails or is absent. A test of that rarely checks the good case. */
export function isNegative(text: string): boolean {
  return /\b(?:not?|never|none|nothing|without|cannot|(?:don|doesn|isn|can|won).t|only|unless|blocks|blocked|skip\w*|empty|missing|absent|invalid|un(?:known|supported|authori[sz]ed)|disabled|(?:refus|reject|den[iy]|forbid|prevent|exclud|ignor|fail|throw|rais|error|warn)\w*)\b|ない|エラー|失敗|不|无|未/i.test(
    text,
  );
}

/** Every test file is read for the search, and the lexer is several times quicker than a parse. */
function isFoundByKeywords(path: string, text: string): boolean {
  return path.endsWith('.py') || (/\.[cm]?[jt]s$/.test(path) && !/\.(?:each|for|\w+If)\b/.test(text));
}

function wordsOfFile(file: ParsedFile): TestFileWords {
  const { source } = file;
  const declared = findTests(file);
  const skipped = new Set<number | undefined>();
  const isFileSkipped = python.isFileSkipped?.(source) === true;
  const linkedLines = [...source.text.matchAll(writtenCitation)].map(({ index }) => lineAt(source, index));
  const slice = (start: number, end: number): string => {
    const text = source.text.slice(start, end);
    return linkedLines.length > 0 ? text.replace(writtenCitation, '') : text;
  };

  const tests = declared.flatMap((test, index): TestWords | [] => {
    const { name, line, firstLine, lastLine, start, offset, end } = test;
    if (test.skipped || skipped.has(test.parent) || /\.skip\b/.test(source.code.slice(start, offset)))
      skipped.add(index);
    if (test.kind !== 'test' || skipped.has(index) || isFileSkipped) return [];
    // What stands before it on its line may be other tests.
    const previous = declared[index - 1];
    const previousEnd = previous && previous.lastLine === line && previous.end <= start ? previous.end : 0;
    const above = slice(Math.max(source.lineStarts[firstLine - 1] ?? 0, previousEnd), start);
    const body = slice(offset + name.length, Math.min(end, offset + longestBody));
    return {
      // A slice would keep the whole file in memory.
      title: Buffer.from(name).toString(),
      line,
      firstLine,
      lastLine,
      titleWords: keywordsOf(name, 30),
      isNegative: isNegative(tokenise(name).join(' ')),
      comments: keywordsOf(`${above} ${openingProse(source, test)}`, 40),
      suites: keywordsOf(test.titles.slice(0, -1).join(' '), 20),
      body: [...keywordsOf(body, 45), ...identifiersOf(`${above} ${name} ${body}`).slice(0, 15)],
    };
  });

  const opening = slice(0, source.lineStarts[(declared[0]?.firstLine ?? 1) - 1] ?? 0).slice(0, longestHeader);
  const prose = opening.match(/^\s{0,8}(?:\/\/|#|\/?\*).*|^r?"""[^]*?(?:"""|$(?![^]))/gm) ?? [];
  return { tests, header: keywordsOf(prose.slice(0, 40).join(' '), 60), imports: importsIn(opening), linkedLines };
}

/** A docstring, or the comments with which a body opens. */
function openingProse({ text }: SourceText, { offset, end }: TestDeclaration): string {
  const opening = text.slice(offset, Math.min(end, offset + 1500));
  return /[:{] ?\n\s*(r?"""[^]*?(?:"""|$)|(?:(?:\/\/|#).*\n\s*)+)/.exec(opening)?.[1] ?? '';
}

function importsIn(opening: string): string[] {
  const lines = opening.match(/^\s{0,8}(?:import|from|use|using|require\w*|\} from|const .*require\()\W.*/gm) ?? [];
  return uniq(
    lines
      .join(' ')
      .replace(/[-_]/g, '')
      .toLowerCase()
      .match(/\w{3,}/g) ?? [],
  );
}
