/* Files with no syntax tree: Gherkin, Swift, Dart, Elixir, C++ and others. Keywords find things, and indentation ends them. */
import type { Definition, FoundTest, Range } from './model.js';
import { lineAt, sliceLines, stringValue, type SourceText } from './source-text.js';

const titledCall =
  /(?<![\w.$])(?:t\.)?([xf]?)(?:(describe|context|suite|feature|group|Describe|Context)|it|It|test|testWidgets|specify|scenario|TEST_CASE|SCENARIO|SECTION)((?:\.\w{1,12}){0,3}) ?\(?\s{0,40}(?=")/g;
const gherkinKeyword = /(?<=^[ \t]{0,40})(?!(?:Given|When|Then|And|But|\*) )([^\s:|"][^:\n"]{0,40}): (?=")/gm;
const definition =
  /\b(?:(class|struct|defmodule)|def|func|fun|fn|function|void|(TEST(?:_[FP])?)(?=\())(?: +|\(\w+, ?)([\p{L}_][\p{L}\w]*)/gu;
const skipMark = /@(?:tag :)?(?:skip|[iI]gnore|Disabled|wip|pending)\b(?![-:])|\.disabled\(/;

export function scanDefinitions(source: SourceText): Definition[] {
  const matches = [...source.code.matchAll(definition)];
  const ranges = extentsOf(source, matches);
  return matches.map(({ 0: whole, 1: container, 3: name = '', index }, position): Definition => {
    const range = ranges[position] as Range;
    const lines = { line: lineAt(source, index), lastLine: lineAt(source, range.end - 1) };
    const offset = index + whole.length - name.length;
    return {
      kind: container ? 'class' : 'function',
      name,
      offset,
      ...range,
      ...lines,
      parent: undefined,
      annotations: [],
      isMember: false,
    };
  });
}

export function scanTests(path: string, source: SourceText): FoundTest[] {
  const isGherkin = path.endsWith('.feature');
  const matches = [...source.code.matchAll(isGherkin ? gherkinKeyword : titledCall)];
  const ranges = extentsOf(source, matches);
  const titled = matches.map(({ 0: whole, 1: first = '', 2: suite, 3: modifiers = '', index }, position) => {
    const offset = index + whole.length;
    const isSuite = isGherkin ? position === 0 || first === 'Rule' : suite !== undefined;
    const isOff = first === 'x' || /\.(?:skip|todo)\b/.test(modifiers);
    const name = stringValue(source, offset).trim();
    return { isSuite, isOff, name, isTitle: true, offset, ...(ranges[position] as Range) };
  });
  const named = (isGherkin ? [] : scanDefinitions(source))
    .filter(({ kind, name, start, offset }) =>
      kind === 'class'
        ? /test|spec/i.test(name)
        : /^test/i.test(name) || /@Test\b|\bTEST/.test(source.code.slice(start, offset)),
    )
    .map(({ kind, name, offset, start, end }) => {
      const isOff =
        name.startsWith('DISABLED_') || /^[^{]*\{\s*throw XCTSkip\(/.test(source.code.slice(offset, offset + 300));
      return { isSuite: kind === 'class', isOff, name, isTitle: false, offset, start, end };
    });

  return [...titled, ...named].map(({ isSuite, isOff, ...test }): FoundTest => {
    const { start, offset } = test;
    const isSkipped = isOff || skipMark.test(source[isGherkin ? 'text' : 'code'].slice(start, offset));
    const marks = isSkipped ? [{ kind: 'skipped' as const, start, end: offset }] : [];
    return {
      ...test,
      kind: isSuite ? 'suite' : 'test',
      line: lineAt(source, offset),
      call: undefined,
      annotations: [],
      marks,
    };
  });
}

/** From the annotations above each match to the last line that is indented deeper, or closes it. */
function extentsOf(source: SourceText, matches: readonly RegExpExecArray[]): Range[] {
  const { lineStarts, text } = source;
  const lastLines = new Map<number, number>();
  const open: { line: number; indent: number }[] = [];
  let lastFilled = 0;
  const closeFrom = (indent: number): void => {
    while ((open.at(-1)?.indent ?? -1) >= indent) lastLines.set(open.pop()?.line ?? 0, lastFilled);
  };
  for (let line = 1; line <= lineStarts.length; line++) {
    const code = sliceLines(source, 'code', line);
    const indent = code.search(/\S/);
    if (indent === -1 || source.code[(lineStarts[line - 1] ?? 0) - 1] === ' ') continue;
    closeFrom(indent + Number(/^(?:[)\]{}]|end\b)/.test(code.slice(indent, indent + 4))));
    open.push({ line, indent });
    lastFilled = line;
  }
  closeFrom(0);

  const lines = matches.map(({ index }) => lineAt(source, index));
  return matches.map(({ index }, position) => {
    const line = lines[position] ?? 1;
    let first = line;
    const sharesLine = lines[position - 1] === line;
    while (!sharesLine && first - 1 > (lines[position - 1] ?? 0) && /^\s*@/.test(sliceLines(source, 'text', first - 1)))
      first--;
    const next = lines[position + 1] === line ? matches[position + 1]?.index : lineStarts[lastLines.get(line) ?? line];
    return { start: sharesLine ? index : (lineStarts[first - 1] ?? 0), end: next ?? text.length };
  });
}
