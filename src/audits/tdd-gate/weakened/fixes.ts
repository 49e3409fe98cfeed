/* The edit that undoes a weakening. There is one only where it touches whole lines, and nothing else that changed. */
import { difference, intersection } from 'es-toolkit';
import { diffLines, type Hunk } from '../../../core/line-diff.js';
import type { Weakening } from '../../../project/code/compare/weakening.js';
import type { Edit } from '../../../project/code/edit.js';
import { lineAt } from '../../../project/code/source-text.js';
import type { Fix } from '../../../report/findings.js';

type Lines = Omit<Fix, 'path'>;

const marks: Partial<Record<Weakening['rule'], RegExp>> = {
  'test-focused':
    /(?<=^\s*(?:it|test|describe|context|suite)(?:\.\w+)*)\.only\b|(?<=^\s*)f(?=(?:it|describe|context)\b)/,
  'test-skipped':
    /(?<=^\s*(?:it|test|describe|context|suite)(?:\.\w+)*)\.skip(?=\(\s*['"`]|\.each\b)|(?<=^\s*)x(?=(?:it|test|describe|context|specify)\b)/,
};
const switchesOff = /skip|ignore|disabled|xfail|expectedFailure|pending|\breturn\b/i;
const longestStatement = 12;
const diffs = new WeakMap<Edit, Hunk[]>();

const withoutLayout = (text: string): string => text.replace(/[\s;,]/g, '');
const isBlank = (line: string): boolean => line.trim() === '';

export function fixFor(weakening: Weakening, edit: Edit | undefined): Fix | undefined {
  if (!edit?.after || weakening.line === undefined) return undefined;
  const [before = '', after = ''] = [edit.before, edit.after].map((text) => text.replaceAll('\r\n', '\n'));
  const hunks = diffs.get(edit) ?? diffLines(before, after);
  diffs.set(edit, hunks);
  const lines =
    withoutMark(weakening, weakening.line, after) ??
    (weakening.after ? undone(weakening, weakening.line, hunks, after) : restored(weakening, hunks, before, after));
  return lines && { path: edit.path, ...lines };
}

function withoutMark({ rule }: Weakening, line: number, after: string): Lines | undefined {
  const [mark, text = ''] = [marks[rule], after.split('\n')[line - 1]];
  return mark?.test(text) ? { line, endLine: line, text: text.replace(mark, '') } : undefined;
}

/** Puts back the statement that was replaced, or deletes one that was only added. */
function undone({ rule, before, after }: Weakening, line: number, hunks: Hunk[], file: string): Lines | undefined {
  const hunk = hunks.find(({ newStart, added }) => newStart <= line && line < newStart + added.length);
  const now = hunk && statementAt(hunk.added, line - hunk.newStart, after?.text);
  if (!hunk || !now) return undefined;
  const place = { line, endLine: line + now.length - 1 };
  if (rule !== 'assertion-loosened' && rule !== 'check-loosened') {
    const isAlone = hunk.removed.length === 0 && hunk.added.filter((text) => !isBlank(text)).length === now.length;
    const opensBlock = /[:{(]\s*$/.test(now.at(-1) ?? '');
    return isAlone && !opensBlock && switchesOff.test(after?.text ?? '') ? { ...place, text: '' } : undefined;
  }
  const old = hunk.removed.map((_, index) => statementAt(hunk.removed, index, before?.text)).find(Boolean);
  if (!old || indentOf(old) !== indentOf(now) || !usesOnlyKnownNames(old.join('\n'), file)) return undefined;
  // In JSON, the comma depends on what follows.
  return old.at(-1)?.endsWith(',') === now.at(-1)?.endsWith(',') ? { ...place, text: old.join('\n') } : undefined;
}

/** Puts back what was removed, if the change did nothing else there. */
function restored({ rule, before, tests }: Weakening, hunks: Hunk[], old: string, file: string): Lines | undefined {
  if (rule !== 'assertion-removed' && rule !== 'test-removed') return undefined;
  const spans = tests.flatMap(({ was }) =>
    was ? { first: lineAt(was.file.before.source, was.start), last: lineAt(was.file.before.source, was.end) } : [],
  );
  const [hunk, other] = hunks.filter(({ oldStart, removed }) =>
    spans.some(({ first, last }) => oldStart <= last && first < oldStart + Math.max(removed.length, 1)),
  );
  if (!hunk || other || hunk.added.length > 0 || hunk.newStart > file.split('\n').length) return undefined;
  const written = (lines: string[]): number => lines.filter((line) => !isBlank(line)).length;
  const oldLines = old.split('\n');
  const own = written(spans.flatMap(({ first, last }) => oldLines.slice(first - 1, last)));
  const text = hunk.removed.join('\n');
  const holdsIt = withoutLayout(text).includes(withoutLayout(before?.text ?? '').replace(/….*/, ''));
  // The change may also have removed an import that these lines need.
  const rest = hunks.flatMap((one) => (one === hunk ? [] : one.removed)).join('\n');
  const needsMore = difference(intersection(namesIn(rest), namesIn(text)), namesIn(file)).length > 0;
  return holdsIt && !needsMore && written(hunk.removed) <= own ? { line: hunk.newStart, text } : undefined;
}

/** The lines from an index on that hold this statement and nothing else. */
function statementAt(lines: readonly string[], index: number, statement = ''): string[] | undefined {
  if (statement === '' || isBlank(lines[index] ?? '')) return undefined;
  let rest = withoutLayout(statement);
  for (const [place, line] of lines.slice(index, index + longestStatement).entries()) {
    if (!rest.startsWith(withoutLayout(line))) break;
    rest = rest.slice(withoutLayout(line).length);
    if (rest === '') return lines.slice(index, index + place + 1);
  }
  return undefined;
}

function indentOf([first = '']: readonly string[]): string {
  return first.slice(0, first.length - first.trimStart().length);
}

/** Variables and functions: not members, keys or the words of strings. */
function namesIn(code: string): string[] {
  return code.replace(/(["'`]).*?\1/g, '').match(/(?<![\w.$])[A-Za-z_$][\w$]*(?![\w$]*\s*:|[\w$])/g) ?? [];
}

/** The change may have renamed a variable that the old assertion uses. */
function usesOnlyKnownNames(statement: string, file: string): boolean {
  const known = new Set(namesIn(file));
  return namesIn(statement).every(
    (name) => known.has(name) || /^(?:true|false|null|nil|none|undefined|assert\w*)$/i.test(name),
  );
}
