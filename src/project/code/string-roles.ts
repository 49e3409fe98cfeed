import type { SourceText, Span } from './source-text.js';

export type StringRole = 'docstring' | 'title' | 'tag' | 'message' | 'data';

const lookBack = 1500;
const dataAnnotation =
  /parametrize|patch|skip|xfail|given|example|fixture|Source$|Data$|DataRow|TestCase$|Disabled|Ignore/;
const taggingCall = /(?:^|\.)(?:tags?|labels?|req|requirements?|covers|verifies|traces?|tracesTo|story|tms)$/i;
const reportingCall =
  /^(?:[tb]\.(?:Error|Fatal|Log)f?|(?:pytest|self|[Aa]ssert)\.[Ff]ail|fail|XCTFail|AssertionError)$/;
const oneValueAssertion =
  /^(?:expect|assert|ok|#expect|#require)!?$|(?:True|False|Nil|Null|None|[.:]ok|[.:]Error|NoError|Empty|Assert)f?$/;

/** What a string literal is for, told from the code before it. Only data can hold an id that is no reference. */
export function roleOfString(path: string, source: SourceText, span: Span): StringRole {
  const before = source.code.slice(Math.max(0, span.start - lookBack), span.start);
  const { opener, callee, commas, statement } = enclosingCall(before);
  const lead = before.trimEnd().slice(-40);

  if (path.endsWith('.py')) {
    const standsAlone = /(?:^|\n) *[rRuU]?$/.test(before.slice(-80)) && !/[\\=,(+%]$/.test(lead);
    if (opener === undefined && standsAlone) return 'docstring';
    if (/^\s*assert\b/.test(statement) && hasTopLevelComma(statement)) return 'message';
    if (/\bid ?= ?$/.test(lead) && callee.endsWith('param')) return 'title';
  }
  // A project's own wrapper around `it`, or Kotest's `"title" { … }`.
  const after = source.code.slice(span.end, span.end + 60);
  const opensBody = path.endsWith('.kt') ? /^\)? \{/ : /^,\s*(?:async )?(?:function\b|\([^()]*\) =>)/;
  if (commas === 0 && opensBody.test(after) && !/[=!]=$/.test(lead)) return 'title';
  if (path.endsWith('.go') && /\b(?:name|desc|description|scenario):$/.test(lead)) return 'title';
  if (/\btags?(?::| ?=)(?: ?\[[\s",]*)?$/.test(lead) || source.text[span.start + 1] === '@') return 'tag';
  if (opener !== '(') return 'data';
  if (/^(?:@|#?\[)/.test(callee) || callee.startsWith('pytest.mark.'))
    return dataAnnotation.test(callee) ? 'data' : 'tag';
  if (taggingCall.test(callee)) return 'tag';
  if (reportingCall.test(callee) || (/\b(?:msg|message|because) ?=$/.test(lead) && /assert/i.test(callee)))
    return 'message';
  return commas >= valuesCompared(path, callee) ? 'message' : 'data';
}

/** How many arguments an assertion takes before its message. */
function valuesCompared(path: string, callee: string): number {
  if (!/assert|expect|^require\./i.test(callee) || /\.to[A-Z]|called|Raises|Match|Regex/.test(callee)) return Infinity;
  const handle = path.endsWith('.go') ? 1 : 0;
  return handle + (oneValueAssertion.test(callee) ? 1 : 2);
}

interface Call {
  /** The innermost bracket that is still open. */
  opener: string | undefined;
  callee: string;
  commas: number;
  /** From the start of the line on which the outermost open bracket stands. */
  statement: string;
}

function enclosingCall(before: string): Call {
  const open: { position: number; commas: number }[] = [];
  for (const { 0: sign, index } of before.matchAll(/[()[\]{},]/g)) {
    const innermost = open.at(-1);
    if (sign === ',') {
      if (innermost) innermost.commas++;
    } else if ('([{'.includes(sign)) open.push({ position: index, commas: 0 });
    else open.pop();
  }
  const { position = -1, commas = 0 } = open.at(-1) ?? {};
  return {
    opener: before[position],
    callee:
      /(?:@|#?\[|#)?[\w.:>$-]*!?$/.exec(before.slice(Math.max(0, position - 60), Math.max(0, position)))?.[0] ?? '',
    commas,
    statement: before.slice(statementStart(before, open[0]?.position ?? before.length)),
  };
}

/** The start of the line that holds `position`, or of an earlier one where a bracket that closes on it was opened. */
function statementStart(code: string, position: number): number {
  let depth = 0;
  for (let index = position - 1; index >= 0; index--) {
    const character = code.charAt(index);
    if (')]}'.includes(character)) depth++;
    else if ('([{'.includes(character)) depth--;
    else if (character === '\n' && depth <= 0 && code[index - 1] !== '\\') return index + 1;
  }
  return 0;
}

function hasTopLevelComma(statement: string): boolean {
  let depth = 0;
  for (const character of statement) {
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character)) depth--;
    else if (character === ',' && depth === 0) return true;
  }
  return false;
}
