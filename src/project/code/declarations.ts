import { lineAt, sliceLines, type SourceText } from './source-text.js';

export interface TestDeclaration {
  kind: 'test' | 'suite';
  /** Its title, or the name of its function or class. */
  name: string;
  isTitle: boolean;
  /** Where the name starts in the file. */
  offset: number;
  line: number;
  /** From the comments and annotations directly above it to the end of its body. */
  firstLine: number;
  lastLine: number;
  /** The index of the suite or test around it. */
  parent: number | undefined;
  /** It, or a suite around it, is switched off whatever the circumstances. */
  skipped: boolean;
}

type Found = Pick<TestDeclaration, 'kind' | 'name' | 'isTitle' | 'offset' | 'line' | 'skipped'>;

const suiteWords = 'describe|context|suite|feature|group|Describe|Context|When|Suite';
const testWords = 'it|test|specify|scenario|testWidgets|It|Entry|Test|TEST_CASE|SCENARIO|SECTION';
const titledCall = new RegExp(
  String.raw`(?<![\w.$])(?:(?:RSpec|Deno|t)\.)?([xfXP]?)(?:${testWords}|(${suiteWords})|\w{1,9}\.Run)((?:\.\w{1,12}){0,3})(?=[ (]|")`,
  'g',
);
const namedDeclaration =
  /\b(?:(class|mod|struct)|def|func|fun|fn|function|void|Task|TEST(?:_[FP])?(?=\())(?: +(?:\([^()\n]{1,80}\) +)?|\(\w+, ?)([\p{L}_][\p{L}\w]*|")/gu;
const gherkinKeyword = /^[ \t]*([^\s:|"][^:\n"]{0,40}): (?=")/gm;

const testMark = /@(?:\w*Test|test)\b|\[(?:Fact|Theory|Test\w*|\w*:*test)\b/;
const skipMark =
  /@(?:pytest\.mark\.|unittest\.)?skip\b(?![-:])|@(?:Disabled|Ignore|ignore|wip|pending)\b|\[(?:Ignore|ignore)\b|\bSkip ?= ?"|\.disabled\(/;
const skipStatement =
  /^\s*(?:\w\.Skip(?:f|Now)?\(|pytest\.skip\(|self\.skipTest\(|\$this->markTest(?:Skipped|Incomplete)\(|throw XCTSkip\(|(?:skip|pending)(?: +" *)?$)/;
const skippedModule = /^pytestmark ?=.{0,200}\bmark\.skip\b/m;
const longestAnnotation = 200;

/** The tests and suites of a file, in order. Their extent comes from indentation, which every language keeps. */
export function findDeclarations(path: string, source: SourceText): TestDeclaration[] {
  const strings = new Map(source.spans.map(({ start, end }) => [start, end]));
  const stringAt = (offset: number): string => source.text.slice(offset, strings.get(offset));
  const found = path.endsWith('.feature')
    ? scenarios(source, stringAt)
    : [...(path.endsWith('.py') ? [] : titledCalls(path, source, stringAt)), ...namedTests(source, stringAt)];
  found.sort((a, b) => a.offset - b.offset);
  const isFileSkipped = path.endsWith('.py') && skippedModule.test(source.code);

  const declarations: TestDeclaration[] = [];
  const open: { declaration: TestDeclaration; index: number; indent: number }[] = [];
  let next = 0;
  let lastFilledLine = 0;
  const closeFrom = (indent: number): void => {
    for (let top = open.at(-1); top && top.indent >= indent; top = open.at(-1)) {
      top.declaration.lastLine = lastFilledLine;
      open.pop();
    }
  };

  for (let line = 1; line <= source.lineStarts.length; line++) {
    const code = sliceLines(source, 'code', line);
    const indent = code.search(/\S/);
    const startsInsideProse = line > 1 && source.code[(source.lineStarts[line - 1] ?? 0) - 1] !== '\n';
    if (indent === -1) {
      // A comment or a docstring that ends a body is still part of it.
      if (sliceLines(source, 'text', line).search(/\S/) > (open.at(-1)?.indent ?? Infinity)) lastFilledLine = line;
      continue;
    }
    if (!startsInsideProse && !/^(?:[)\]{}]|end\b)/.test(code.slice(indent, indent + 4))) closeFrom(indent);
    else if (!startsInsideProse) closeFrom(indent + 1);
    lastFilledLine = line;

    for (let item = found[next]; item?.line === line; item = found[++next]) {
      const firstLine = firstAttachedLine(source, line);
      const around = open.at(-1);
      const skipped =
        item.skipped || (around?.declaration.skipped ?? isFileSkipped) || isMarkedSkipped(source, firstLine, line);
      const declaration = { ...item, firstLine, lastLine: line, parent: around?.index, skipped };
      open.push({ declaration, index: declarations.push(declaration) - 1, indent });
    }
  }
  closeFrom(0);
  return declarations;
}

function titledCalls(path: string, source: SourceText, stringAt: (offset: number) => string): Found[] {
  return [...source.code.matchAll(titledCall)].flatMap((match): Found[] => {
    const [call, mark, suite, modifiers = ''] = match;
    let position = match.index + call.length;
    if (/\.(each|for|skipIf|runIf)$/.test(modifiers)) position = afterArguments(source.code, position);
    const opening = /^ *\(?\s*"/.exec(source.code.slice(position, position + 80))?.[0];
    if (opening === undefined || /\.(use|info|set\w+|before\w+|after\w+)$/.test(modifiers)) return [];
    const offset = position + opening.length - 1;
    // RSpec takes an example without a block as pending.
    const isPending = path.endsWith('.rb') && /^" *(?:\n|$)/.test(source.code.slice(offset, offset + 500));
    return [
      {
        kind: suite !== undefined || modifiers.includes('.describe') ? 'suite' : 'test',
        name: stringAt(offset).slice(1, -1).replace(/\\(.)/g, '$1'),
        isTitle: true,
        offset,
        line: lineAt(source, match.index),
        skipped: isPending || /[xXP]/.test(mark ?? '') || /\.(skip|todo|fixme)\b/.test(modifiers),
      },
    ];
  });
}

/** Steps over the table of `it.each([…])('title')`. */
function afterArguments(code: string, start: number): number {
  if (code[start] === '"') return start + 1 + code.slice(start + 1, start + 5000).search(/\S|$/);
  let depth = 0;
  for (let position = start; position < start + 5000; position++) {
    if (code[position] === '(') depth++;
    else if (code[position] === ')' && --depth === 0) return position + 1;
  }
  return start;
}

function namedTests(source: SourceText, stringAt: (offset: number) => string): Found[] {
  return [...source.code.matchAll(namedDeclaration)].flatMap((match): Found[] => {
    const [whole, container, written = ''] = match;
    const offset = match.index + whole.length - written.length;
    const line = lineAt(source, offset);
    const isTitle = written === '"';
    const name = isTitle ? stringAt(offset).slice(1, -1) : written;
    const isTest = container
      ? /test|spec/i.test(name)
      : /^(?:test|Test|Benchmark|Fuzz)/.test(name) ||
        whole.startsWith('TEST') ||
        testMark.test(annotationsOf(source, firstAttachedLine(source, line), line));
    return isTest ? [{ kind: container ? 'suite' : 'test', name, isTitle, offset, line, skipped: false }] : [];
  });
}

function scenarios(source: SourceText, stringAt: (offset: number) => string): Found[] {
  return [...source.code.matchAll(gherkinKeyword)]
    .filter(([, keyword = '']) => !/^(Given|When|Then|And|But|\*) /.test(keyword))
    .map((match, index) => {
      const offset = match.index + match[0].length;
      const kind = index === 0 || match[1] === 'Rule' ? 'suite' : 'test';
      return {
        kind,
        name: stringAt(offset).trim(),
        isTitle: true,
        offset,
        line: lineAt(source, offset),
        skipped: false,
      };
    });
}

/** Climbs over the comments and annotations that touch a declaration, however many lines each takes. */
function firstAttachedLine(source: SourceText, line: number): number {
  const indent = sliceLines(source, 'text', line).search(/\S/);
  let first = line;
  let isInsideAnnotation = false;
  for (let above = line - 1; above >= Math.max(1, line - longestAnnotation); above--) {
    const text = sliceLines(source, 'text', above);
    const code = sliceLines(source, 'code', above).trim();
    const depth = text.search(/\S/);
    // `@Test void a() {}` is the test before this one.
    if (depth === -1 || depth < indent || (depth === indent && /[};]$/.test(code))) break;
    if (depth === indent && /^(?:@|#?\[)/.test(code)) isInsideAnnotation = false;
    else if (depth === indent && /^[)\]]+$/.test(code)) isInsideAnnotation = true;
    else if (isInsideAnnotation ? depth === indent : code !== '' || depth > indent + 1) break;
    if (!isInsideAnnotation) first = above;
  }
  return first;
}

/** The annotations and tags above and on a declaration's line, without the sentences of its comments. */
function annotationsOf(source: SourceText, firstLine: number, line: number): string {
  const tags = sliceLines(source, 'text', firstLine, line).match(/^[ \t/*]*@.{0,200}/gm) ?? [];
  return sliceLines(source, 'code', firstLine, line).slice(0, 20_000) + tags.join('\n');
}

function isMarkedSkipped(source: SourceText, firstLine: number, line: number): boolean {
  if (skipMark.test(annotationsOf(source, firstLine, line))) return true;
  const body = source.code.slice(source.lineStarts[line] ?? Infinity, (source.lineStarts[line] ?? 0) + 1000);
  return skipStatement.test(/^[\s"{]*(.*)/.exec(body)?.[1] ?? '');
}
