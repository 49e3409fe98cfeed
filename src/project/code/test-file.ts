import { append } from '../../core/collections.js';
import type { IdGrammar, IdMention } from '../specs/ids.js';
import { disclaimersIn } from './disclaimers.js';
import type { TestDeclaration } from './model.js';
import { withSyntax, type ParsedFile } from './parse.js';
import { lineAt, type SourceText, type Span } from './source-text.js';
import { isDocstring, roleOfString } from './string-roles.js';
import { findTests } from './tests.js';

/** A piece of a test file that is written for people: a run of comment lines, a docstring, a title, a name. */
export interface Passage {
  place: 'comment' | 'title' | 'name' | 'tag' | 'message';
  text: string;
  line: number;
  /** The index of the innermost test or suite that it describes or lies in. */
  test: number | undefined;
}

/** `start` and `end` count from the start of the passage. */
export interface Reference extends IdMention {
  line: number;
  passage: Passage;
}

/** A `drift:exempt ID reason` comment. */
export interface Exemption {
  id: string;
  key: string;
  reason: string;
  line: number;
  /** The index of the test or suite that it stands on. */
  test: number | undefined;
}

export interface TestFile {
  tests: TestDeclaration[];
  passages: Passage[];
  /** Without ids in fixture data, in code that is commented out, and in notes that something is not tested here. */
  references: Reference[];
  exemptions: Exemption[];
  /** The keys of the ids in the fixture data of each test, by its index. */
  keysInData: Map<number, string[]>;
  source: SourceText;
}

/** `text` has LF line ends. With `onlyCiting`, passages may be missing from the functions that hold no id. */
export async function readTestFile(
  path: string,
  text: string,
  grammar: IdGrammar,
  onlyCiting = false,
): Promise<TestFile> {
  const read = (file: ParsedFile): Omit<TestFile, 'references' | 'exemptions'> => {
    const tests = findTests(file);
    return { source: file.source, tests, ...findPassages(file, tests, grammar) };
  };
  const matters = onlyCiting ? (code: string) => grammar.mayOccurIn(code) : undefined;
  const { source, tests, passages, keysInData } = await withSyntax(path, text, read, matters);
  const mentioning = passages.filter((passage) => grammar.mayOccurIn(passage.text));
  return {
    tests,
    passages,
    references: mentioning.flatMap((passage) => referencesIn(passage, grammar)),
    exemptions: mentioning.flatMap((passage) => exemptionsIn(passage, grammar)),
    keysInData,
    source,
  };
}

function findPassages(
  file: ParsedFile,
  tests: TestDeclaration[],
  grammar: IdGrammar,
): Pick<TestFile, 'passages' | 'keysInData'> {
  const { source } = file;
  const owners = new Int32Array(source.lineStarts.length + 1).fill(-1);
  tests.forEach(({ firstLine, lastLine }, index) => owners.fill(index, firstLine, lastLine + 1));
  const titles = new Set(tests.map(({ offset }) => offset));

  const passages = tests.map(({ name, isTitle, offset }, test): Passage => ({
    place: isTitle ? 'title' : 'name',
    text: name,
    line: lineAt(source, offset),
    test,
  }));
  const keysInData = new Map<number, string[]>();
  for (const span of joinComments(source)) {
    if (titles.has(span.start)) continue;
    const text = source.text.slice(span.start, span.end);
    const place = placeOf(file, span, text, grammar);
    if (!place && !grammar.mayOccurIn(text)) continue;
    const line = lineAt(source, span.start);
    const owner = owners[line] ?? -1;
    if (place) passages.push({ place, text, line, test: owner === -1 ? undefined : owner });
    else if (owner !== -1) for (const { key } of grammar.find(text)) append(keysInData, owner, key);
  }
  return { passages: passages.sort((a, b) => a.line - b.line), keysInData };
}

function placeOf(file: ParsedFile, span: Span, text: string, grammar: IdGrammar): Passage['place'] | undefined {
  if (span.kind === 'comment') return 'comment';
  const mayCite = grammar.mayOccurIn(text);
  if ((mayCite || /^r?(?:"{3}|'{3})/.test(text)) && isDocstring(file, span)) return 'comment';
  const role = mayCite ? roleOfString(file, span) : 'data';
  return role === 'data' ? undefined : role;
}

/** Line comments that follow one another are one comment. */
function joinComments({ spans, text }: SourceText): Span[] {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    const continues =
      span.kind === 'comment' && last?.kind === 'comment' && /^\n[ \t]*$/.test(text.slice(last.end, span.start));
    if (continues) last.end = span.end;
    else joined.push({ ...span });
  }
  return joined;
}

function referencesIn(passage: Passage, grammar: IdGrammar): Reference[] {
  if (passage.place === 'name') {
    return grammar.findInName(passage.text).map((mention) => ({ ...mention, line: passage.line, passage }));
  }
  const references: Reference[] = [];
  const isDisclaimed = passage.place === 'comment' ? disclaimersIn(passage.text) : undefined;
  let offset = 0;
  for (const [index, line] of passage.text.split('\n').entries()) {
    for (const mention of grammar.find(line)) {
      if (isDisclaimed?.(offset + mention.start)) continue;
      const place = { start: offset + mention.start, end: offset + mention.end, line: passage.line + index };
      references.push({ ...mention, ...place, passage });
    }
    offset += line.length + 1;
  }
  return references;
}

function exemptionsIn({ place, text, line, test }: Passage, grammar: IdGrammar): Exemption[] {
  if (place !== 'comment' || !text.includes('drift:exempt')) return [];
  return text.split('\n').flatMap((row, index) => {
    const rest = /drift:exempt[ \t]+(.*)/.exec(row)?.[1] ?? '';
    const { mentions, reason } = grammar.directive(rest.replace(/(?:\*\/|-->|"""|''').*/, ''));
    return mentions.map(({ id, key }) => ({ id, key, reason, line: line + index, test }));
  });
}
